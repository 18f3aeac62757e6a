/* The outline of a trace. json-c reads one event at a time, since a tree of them all would take
 * many times the file's size. */
#include "base/try.h"
#include "report/events.h"
#include "trace/trace.h"

#include <errno.h>
#include <string.h>

/* Far more than any event takes. In json-c's tree, a byte of text can come to hundreds. */
#define LONGEST_VALUE (256 * FERRY_KIB)

typedef struct {
    FILE *file;
    json_tokener *tokener;
    char buffer[16384];
    size_t at, filled, line;
    report_trace *trace;
    bool has_version, has_events;
} reader;

/* Whether any bytes are left. */
static bool refill(reader *in)
{
    if (in->at == in->filled) {
        in->filled = fread(in->buffer, 1, sizeof in->buffer, in->file);
        in->at = 0;
    }
    return in->at < in->filled;
}

static void consume(reader *in, size_t length)
{
    for (size_t end = in->at + length; in->at < end; in->at++)
        in->line += in->buffer[in->at] == '\n';
}

/* The next byte that is not a space, or EOF. */
static int peek(reader *in)
{
    for (; refill(in); consume(in, 1))
        if (!in->buffer[in->at] || !strchr(" \t\r\n", in->buffer[in->at]))
            return (unsigned char)in->buffer[in->at];
    return EOF;
}

static bool accept(reader *in, char wanted)
{
    bool is_there = peek(in) == wanted;
    consume(in, is_there);
    return is_there;
}

static ferry_status refuse_end(const reader *in)
{
    in->trace->is_cut_short = !ferror(in->file);
    return ferror(in->file) ? ferry_error_set(FERRY_ERR_IO, "cannot read: %s", strerror(errno))
                            : ferry_error_set(FERRY_ERR_FORMAT, "the file ends too soon");
}

static ferry_status expect(reader *in, char wanted)
{
    if (accept(in, wanted))
        return FERRY_OK;
    return peek(in) == EOF ? refuse_end(in)
                           : ferry_error_set(FERRY_ERR_FORMAT, "'%c' should come next", wanted);
}

/* Gives the next value to `use`. */
static ferry_status read_value(reader *in, ferry_status (*use)(reader *, json_object *))
{
    json_tokener_reset(in->tokener);
    for (size_t taken = 0; refill(in);) {
        if (taken > LONGEST_VALUE)
            return ferry_error_set(FERRY_ERR_FORMAT, "a value is longer than any in a trace");
        json_object *value =
            json_tokener_parse_ex(in->tokener, in->buffer + in->at, (int)(in->filled - in->at));
        enum json_tokener_error error = json_tokener_get_error(in->tokener);
        if (error == json_tokener_continue) {
            taken += in->filled - in->at;
            consume(in, in->filled - in->at);
            continue;
        }
        size_t length = json_tokener_get_parse_end(in->tokener);
        /* The blank lines that it has passed are no part of the value, for messages. */
        while (length && error == json_tokener_success &&
               strchr(" \t\r\n", in->buffer[in->at + length - 1]))
            length--;
        consume(in, length);
        if (error != json_tokener_success)
            return ferry_error_set(FERRY_ERR_FORMAT, "it is not JSON: %s",
                                   json_tokener_error_desc(error));
        ferry_status status = use ? use(in, value) : FERRY_OK;
        json_object_put(value);
        return status;
    }
    return refuse_end(in);
}

static ferry_status use_event(reader *in, json_object *event)
{
    return report_event_add(in->trace, event);
}

static ferry_status read_events(reader *in)
{
    in->has_events = true;
    FERRY_TRY(expect(in, '['));
    if (accept(in, ']'))
        return FERRY_OK;
    do
        FERRY_TRY(read_value(in, use_event));
    while (accept(in, ','));
    return expect(in, ']');
}

static ferry_status use_header(reader *in, json_object *header)
{
    ferry_status status = FERRY_OK;
    report_fields fields = {header, &status};
    if (!report_has(fields, "ferryTrace"))
        return FERRY_OK;
    in->has_version = true;
    size_t version = report_number(fields, "ferryTrace", 1, REPORT_MOST);
    if (status != FERRY_OK || version == FERRY_TRACE_VERSION)
        return status;
    return ferry_error_set(FERRY_ERR_UNSUPPORTED,
                           "the trace has version %zu, and this ferry reads version %d", version,
                           FERRY_TRACE_VERSION);
}

static ferry_status use_key(reader *in, json_object *key)
{
    if (!json_object_is_type(key, json_type_string))
        return ferry_error_set(FERRY_ERR_FORMAT, "a name in quotes should come next");
    FERRY_TRY(expect(in, ':'));
    const char *name = json_object_get_string(key);
    if (strcmp(name, "traceEvents") == 0)
        return read_events(in);
    return read_value(in, strcmp(name, "otherData") == 0 ? use_header : NULL);
}

static ferry_status read_members(reader *in)
{
    do
        FERRY_TRY(read_value(in, use_key));
    while (accept(in, ','));
    FERRY_TRY(expect(in, '}'));
    return peek(in) == EOF ? FERRY_OK
                           : ferry_error_set(FERRY_ERR_FORMAT, "more follows the end of the trace");
}

static ferry_status refuse_stranger(const char *why)
{
    return ferry_error_set(FERRY_ERR_FORMAT,
                           "%s; a trace is what FERRY_TRACE=FILE or --trace FILE writes", why);
}

static ferry_status read_trace(reader *in)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (refill(in) && in->filled >= 3 && memcmp(in->buffer, byte_order_mark, 3) == 0)
        consume(in, 3);
    int first = peek(in);
    if (first == EOF)
        return ferror(in->file) ? refuse_end(in) : refuse_stranger("it is empty");
    if (first == 0x1f)
        return ferry_error_set(FERRY_ERR_FORMAT, "it is compressed; gunzip it first");
    if (first >= 0xfe || (in->filled > 1 && !(in->buffer[0] && in->buffer[1])))
        return refuse_stranger("it is not in UTF-8");
    if (!accept(in, '{'))
        return refuse_stranger("it is not a JSON object");

    ferry_status status = accept(in, '}') ? FERRY_OK : read_members(in);
    /* A signal that ends a program can stop its last write partway. */
    bool is_usable = in->trace->is_cut_short && in->has_version && in->has_events;
    if (status != FERRY_OK && !is_usable)
        return ferry_error_set(status, "line %zu: %s", in->line, ferry_error_message());
    if (!in->has_version || !in->has_events)
        return refuse_stranger(in->has_version ? "it has no \"traceEvents\""
                                               : "Ferry did not write it");
    REPORT_EACH (recording, in->trace->contexts)
        report_recording_settle(recording);
    return FERRY_OK;
}

ferry_status report_trace_read(FILE *file, report_trace *trace)
{
    reader in = {.file = file, .tokener = json_tokener_new(), .line = 1, .trace = trace};
    if (!in.tokener)
        return ferry_error_set(FERRY_ERR_HOST_MEMORY, "the host has no memory to read JSON");
    ferry_status status = read_trace(&in);
    json_tokener_free(in.tokener);
    return status;
}
