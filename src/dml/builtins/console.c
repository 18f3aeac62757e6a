/* What a script says to the person who runs it: printing, stopping and timing. */
#include "dml/builtins/builtin.h"
#include "dml/builtins/cells.h"
#include "dml/support/clock.h"
#include "dml/support/limits.h"
#include "dml/values/format.h"
#include "dml/values/list.h"

#include <ferry/sparse.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No double has a digit beyond this place. */
enum { MOST_DECIMALS = 1074 };

typedef struct {
    size_t rows, cols;
    int decimals;
    const char *separator, *line_separator;
    bool sparse;
    bool trims_zeros; /* from the end of the decimals */
} layout;

static const layout default_layout = {100, 100, 3, " ", "\n", false, false};

static void trim_zeros(dml_text *text)
{
    while (text->chars[text->length - 1] == '0')
        text->length--;
    text->length -= text->chars[text->length - 1] == '.';
    text->chars[text->length] = '\0';
}

static ferry_status spell_cell(double cell, const layout *how, const char *after, dml_text **text)
{
    dml_value number = dml_double(cell);
    DML_TRY(isfinite(cell) ? dml_format_fixed(cell, how->decimals, text)
                           : dml_value_spell(&number, text));
    if (how->trims_zeros)
        trim_zeros(*text);
    return dml_text_append(text, after, strlen(after));
}

static ferry_status spell_rows(const ferry_matrix *matrix, const layout *how, dml_text **text)
{
    dml_shape shape = dml_shape_of(matrix);
    if (2.0 * (double)shape.rows * (double)shape.cols > DML_MAX_STRING)
        return dml_text_refuse_length();
    double *cells = NULL;
    ferry_status status = dml_matrix_to_doubles(matrix, &cells);
    for (size_t i = 0; status == FERRY_OK && i < shape.rows * shape.cols; i++) {
        bool ends_line = (i + 1) % shape.cols == 0;
        status = spell_cell(cells[i], how, ends_line ? how->line_separator : how->separator, text);
    }
    free(cells);
    return status;
}

static ferry_status spell_nonzeros(const ferry_matrix *matrix, const layout *how, dml_text **text)
{
    enum { BATCH = 256 };
    size_t rows[BATCH], cols[BATCH], count;
    double cells[BATCH];
    ferry_cursor cursor = {0};
    do {
        DML_TRY(ferry_matrix_get_nonzeros(matrix, &cursor, BATCH, rows, cols, cells, &count));
        for (size_t i = 0; i < count; i++) {
            DML_TRY(dml_text_printf(text, "%zu%s%zu%s", rows[i] + 1, how->separator, cols[i] + 1,
                                    how->separator));
            DML_TRY(spell_cell(cells[i], how, how->line_separator, text));
        }
    } while (count == BATCH);
    return FERRY_OK;
}

static ferry_status spell_matrix(const ferry_matrix *matrix, const layout *how, dml_text **text)
{
    dml_shape shape = dml_shape_of(matrix);
    ferry_block shown = {
        .rows = shape.rows < how->rows ? shape.rows : how->rows,
        .cols = shape.cols < how->cols ? shape.cols : how->cols,
    };
    DML_TRY(dml_text_append(text, "", 0));
    if (shown.rows == 0 || shown.cols == 0)
        return FERRY_OK;

    ferry_matrix *corner;
    DML_TRY(ferry_matrix_slice(matrix, shown, &corner));
    ferry_status status = (how->sparse ? spell_nonzeros : spell_rows)(corner, how, text);
    ferry_matrix_destroy(corner);
    return status;
}

static ferry_status spell(const dml_value *value, const layout *how, dml_text **text);

/** The words and the brackets, balanced or not, are SystemDS's. */
static ferry_status spell_list(const dml_list *list, const layout *how, dml_text **text)
{
    DML_TRY(dml_text_printf(text, "List containing:"));
    for (size_t i = 0; i < list->count; i++) {
        const dml_value *value = &list->entries[i].value;
        DML_TRY(dml_text_printf(text, "%s%s", i == 0 ? "\n[" : ", ",
                                value->kind == DML_MATRIX ? "\nMatrix:\n" : ""));
        DML_TRY(spell(value, how, text));
    }
    return dml_text_printf(text, "]");
}

static ferry_status spell(const dml_value *value, const layout *how, dml_text **text)
{
    if (value->kind == DML_LIST)
        return spell_list(value->list, how, text);
    return value->kind == DML_MATRIX ? spell_matrix(value->matrix, how, text)
                                     : dml_value_spell(value, text);
}

static ferry_status to_string(const dml_call *call, dml_value *out)
{
    enum { TARGET, ROWS, COLS, DECIMAL, SEP, LINESEP, SPARSE };
    int64_t decimals = dml_int_or(call, DECIMAL, default_layout.decimals);
    if (decimals > MOST_DECIMALS)
        return DML_MISTAKE("decimal can be %d at the most", MOST_DECIMALS);
    const layout how = {
        /* A negative size means all, and wraps round to just that. */
        .rows = (size_t)dml_int_or(call, ROWS, (int64_t)default_layout.rows),
        .cols = (size_t)dml_int_or(call, COLS, (int64_t)default_layout.cols),
        .decimals = decimals < 0 ? default_layout.decimals : (int)decimals,
        .separator = dml_string_or(call, SEP, default_layout.separator),
        .line_separator = dml_string_or(call, LINESEP, default_layout.line_separator),
        .sparse = dml_int_or(call, SPARSE, default_layout.sparse),
        .trims_zeros = decimals < 0,
    };
    return spell(&call->arguments[TARGET], &how, dml_new_string(out));
}

static ferry_status compose_line(const dml_call *call, dml_text **line)
{
    dml_value *first = &call->arguments[0];
    if (call->argument_count == 1)
        return spell(first, &default_layout, line);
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
