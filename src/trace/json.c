#include "trace/tracer.h"

#include "base/utf8.h"

#include <string.h>

#define BATCH_SIZE (64 * FERRY_KIB)
#define BATCH_SECONDS 0.5 /* so that a program that is killed loses little */

static void put(ferry_text *text, const char *string)
{
    ferry_text_add(text, string, strlen(string));
}

/* By hand, since most of a trace is numbers, and printf() would be most of its cost. */
static void put_number(ferry_text *text, uint64_t value, size_t fewest_digits)
{
    char digits[20], *end = digits + sizeof digits, *first = end;
    for (; value || (size_t)(end - first) < fewest_digits; value /= 10)
        *--first = (char)('0' + value % 10);
    ferry_text_add(text, first, (size_t)(end - first));
}

static uint64_t nanoseconds(double time)
{
    double since = time - ferry_trace_epoch();
    return since > 0 ? (uint64_t)(1e9 * since) : 0;
}

static void put_microseconds(ferry_text *text, uint64_t time)
{
    put_number(text, time / 1000, 1);
    put(text, ".");
    put_number(text, time % 1000, 3);
}

static void put_string(ferry_text *text, const char *string)
{
    put(text, "\"");
    for (const char *at = string; *at;) {
        size_t plain = 0, length;
        while ((unsigned char)at[plain] >= ' ' && at[plain] != '"' && at[plain] != '\\' &&
               (length = ferry_utf8_length(at + plain)))
            plain += length;
        ferry_text_add(text, at, plain);
        at += plain;
        if (*at) {
            ferry_text_print(text, "\\u%04x", ferry_utf8_length(at) ? (unsigned)*at : 0xfffdU);
            at++;
        }
    }
    put(text, "\"");
}

static ferry_text *put_key(ferry_tracer *tracer, const char *key)
{
    ferry_text *text = &tracer->event;
    if (text->length && !strchr("[{", text->data[text->length - 1]))
        put(text, ",");
    if (key) {
        put_string(text, key);
        put(text, ":");
    }
    return text;
}

void ferry_json_begin(ferry_tracer *tracer, const char *category, const char *name, uint64_t track)
{
    put(&tracer->event, ",\n{");
    ferry_json_string(tracer, "name", name);
    ferry_json_string(tracer, "cat", category);
    ferry_json_number(tracer, "pid", tracer->number);
    ferry_json_number(tracer, "tid", track);
    ferry_json_open(tracer, "args", '{');
}

void ferry_json_string(ferry_tracer *tracer, const char *key, const char *value)
{
    put_string(put_key(tracer, key), value);
}

void ferry_json_number(ferry_tracer *tracer, const char *key, uint64_t value)
{
    put_number(put_key(tracer, key), value, 1);
}

void ferry_json_time(ferry_tracer *tracer, const char *key, double time)
{
    put_microseconds(put_key(tracer, key), nanoseconds(time));
}

void ferry_json_span(ferry_tracer *tracer, ferry_span span)
{
    ferry_json_number(tracer, "begin", span.begin);
    ferry_json_number(tracer, "end", span.end);
}

void ferry_json_open(ferry_tracer *tracer, const char *key, char bracket)
{
    ferry_text_add(put_key(tracer, key), &bracket, 1);
}

void ferry_json_close(ferry_tracer *tracer, char bracket)
{
    ferry_text_add(&tracer->event, &bracket, 1);
}

void ferry_json_flush(ferry_tracer *tracer)
{
    tracer->written = ferry_clock();
    if (tracer->writes)
        tracer->writes = ferry_trace_file_append(&tracer->file, &tracer->batch);
}

static void put_phase(ferry_tracer *tracer, char phase, double time)
{
    ferry_json_close(tracer, '}');
    ferry_json_string(tracer, "ph", (char[]){phase, '\0'});
    ferry_json_time(tracer, "ts", time);
}

static void add_to_batch(ferry_tracer *tracer, double now)
{
    ferry_json_close(tracer, '}');
    if (tracer->event.status != FERRY_OK)
        tracer->batch.status = tracer->event.status;
    if (tracer->writes)
        ferry_text_add(&tracer->batch, tracer->event.data, tracer->event.length);
    tracer->event.length = 0;
    if (tracer->batch.length >= BATCH_SIZE || now > tracer->written + BATCH_SECONDS)
        ferry_json_flush(tracer);
}

void ferry_json_end(ferry_tracer *tracer, char phase)
{
    double now = ferry_clock();
    put_phase(tracer, phase, now);
    add_to_batch(tracer, now);
}

void ferry_json_end_span(ferry_tracer *tracer, double start, double stop)
{
    put_phase(tracer, 'X', start);
    put_microseconds(put_key(tracer, "dur"), ferry_subtract(nanoseconds(stop), nanoseconds(start)));
    add_to_batch(tracer, stop);
}
