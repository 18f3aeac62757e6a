/* What a script says to the person who runs it: printing, stopping and timing. */
#include "dml/builtins/builtin.h"
#include "dml/matrices/layout.h"
#include "dml/support/clock.h"
#include "dml/values/format.h"

#include <errno.h>
#include <string.h>

/* No double has a digit beyond this place. */
enum { MOST_DECIMALS = 1074 };

static const dml_layout default_layout = {
    .rows = 100, .cols = 100, .decimals = 3, .separator = " ", .line_separator = "\n"};

static ferry_status to_string(const dml_call *call, dml_value *out)
{
    enum { TARGET, ROWS, COLS, DECIMAL, SEP, LINESEP, SPARSE };
    int64_t decimals = dml_int_or(call, DECIMAL, default_layout.decimals);
    if (decimals > MOST_DECIMALS)
        return DML_MISTAKE("decimal can be %d at the most", MOST_DECIMALS);
    const dml_layout how = {
        /* A negative size means all, and wraps round to just that. */
        .rows = (size_t)dml_int_or(call, ROWS, (int64_t)default_layout.rows),
        .cols = (size_t)dml_int_or(call, COLS, (int64_t)default_layout.cols),
        .decimals = decimals < 0 ? default_layout.decimals : (int)decimals,
        .separator = dml_string_or(call, SEP, default_layout.separator),
        .line_separator = dml_string_or(call, LINESEP, default_layout.line_separator),
        .sparse = dml_int_or(call, SPARSE, default_layout.sparse),
        .trims_zeros = decimals < 0,
    };
    return dml_lay_out(&call->arguments[TARGET], &how, dml_new_string(out));
}

static ferry_status compose_line(const dml_call *call, dml_text **line)
{
    dml_value *first = &call->arguments[0];
    if (call->argument_count == 1)
        return dml_lay_out(first, &default_layout, line);
    DML_TRY(dml_value_convert(first, DML_TYPE_STRING));
    return dml_format(first->string->chars, first + 1, call->argument_count - 1, line);
}

/** Flushes each line, so that a log shows the progress of a long run as it is made. */
static ferry_status write_line(const dml_text *line, FILE *stream)
{
    if (fwrite(line->chars, 1, line->length, stream) != line->length ||
        fputc('\n', stream) == EOF || fflush(stream) != 0)
        return DML_FAIL(FERRY_ERR_IO, "cannot print: %s", strerror(errno));
    return FERRY_OK;
}

static ferry_status print(const dml_call *call, dml_value *out)
{
    (void)out;
    dml_text *line = NULL;
    ferry_status status = compose_line(call, &line);
    if (status == FERRY_OK)
        status = write_line(line, call->environment->output);
    dml_text_release(line);
    return status;
}

static ferry_status stop(const dml_call *call, dml_value *out)
{
    (void)out;
    return DML_MISTAKE("%s", call->arguments[0].string->chars);
}

static ferry_status check(const dml_call *call, dml_value *out)
{
    (void)out;
    return call->arguments[0].integer ? FERRY_OK : DML_MISTAKE("this assertion is false");
}

/** Nanoseconds from some fixed moment. Work that is still queued would make a timing a lie. */
static ferry_status now(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_wait_for_matrices(call->environment->engine));
    *out = dml_int(dml_clock_nanoseconds());
    return FERRY_OK;
}

static const dml_signature takes_layout = {
    DML_PARAMETERS({"target", DML_TYPE_ANY, DML_REQUIRED}, {"rows", DML_TYPE_INT, DML_OPTIONAL},
                   {"cols", DML_TYPE_INT, DML_OPTIONAL}, {"decimal", DML_TYPE_INT, DML_OPTIONAL},
                   {"sep", DML_TYPE_STRING, DML_OPTIONAL},
                   {"linesep", DML_TYPE_STRING, DML_OPTIONAL},
                   {"sparse", DML_TYPE_BOOLEAN, DML_OPTIONAL}),
    .result_count = 1,
};

static const dml_signature takes_values = {
    DML_PARAMETERS({"target", DML_TYPE_ANY, DML_REQUIRED}),
    .variadic = true,
};

static const dml_signature takes_message = {
    DML_PARAMETERS({"message", DML_TYPE_STRING, DML_REQUIRED}),
};

static const dml_signature takes_condition = {
    DML_PARAMETERS({"condition", DML_TYPE_BOOLEAN, DML_REQUIRED}),
};

static const dml_signature takes_nothing = {.result_count = 1};

const dml_builtin dml_console_builtins[] = {
    {"toString", &takes_layout, to_string, 0}, {"print", &takes_values, print, 0},
    {"stop", &takes_message, stop, 0},         {"assert", &takes_condition, check, 0},
    {"time", &takes_nothing, now, 0},          {0},
};
