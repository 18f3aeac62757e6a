/* What a script says to the person who runs it: printing, stopping and timing. */
#include "dml/builtins/builtin.h"
#include "dml/builtins/cells.h"
#include "dml/support/clock.h"
#include "dml/values/format.h"
#include "dml/values/list.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No double has a digit beyond this place. */
enum { MOST_DECIMALS = 1074 };

typedef struct {
    size_t rows, cols, decimals;
    const char *separator, *line_separator;
    bool sparse;
} layout;

static const layout default_layout = {100, 100, 3, " ", "\n", false};

static ferry_status spell_cell(double cell, const layout *how, const char *after, dml_text **text)
{
    if (isfinite(cell))
        return dml_text_printf(text, "%.*f%s", (int)how->decimals, cell == 0 ? 0 : cell, after);
    char spelling[FERRY_DOUBLE_TEXT_SIZE];
    ferry_double_format(cell, spelling);
    return dml_text_printf(text, "%s%s", spelling, after);
}

static ferry_status spell_cells(const double *cells, dml_shape shape, const layout *how,
                                dml_text **text)
{
    const char *gap = how->separator;
    for (size_t row = 0; row < shape.rows; row++) {
        for (size_t col = 0; col < shape.cols; col++, cells++) {
            if (how->sparse && *cells == 0)
                continue;
            if (how->sparse)
                DML_TRY(dml_text_printf(text, "%zu%s%zu%s", row + 1, gap, col + 1, gap));
            bool ends_line = how->sparse || col + 1 == shape.cols;
            DML_TRY(spell_cell(*cells, how, ends_line ? how->line_separator : gap, text));
        }
    }
    return FERRY_OK;
}

static ferry_status spell_matrix(const ferry_matrix *matrix, const layout *how, dml_text **text)
{
    dml_shape shown = dml_shape_of(matrix);
    shown.rows = shown.rows < how->rows ? shown.rows : how->rows;
    shown.cols = shown.cols < how->cols ? shown.cols : how->cols;
    DML_TRY(dml_text_append(text, "", 0));
    if (shown.rows == 0 || shown.cols == 0)
        return FERRY_OK;

    double *cells = calloc(shown.rows * shown.cols, sizeof *cells);
    if (!cells)
        return DML_OUT_OF_MEMORY();
    ferry_matrix *corner;
    ferry_status status =
        ferry_matrix_slice(matrix, (ferry_block){.rows = shown.rows, .cols = shown.cols}, &corner);
    if (status == FERRY_OK)
        status = dml_rows_get(corner, 0, shown.rows, cells);
    if (status == FERRY_OK)
        status = spell_cells(cells, shown, how, text);
    ferry_matrix_destroy(corner);
    free(cells);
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
    layout how = {
        .separator = dml_string_or(call, SEP, default_layout.separator),
        .line_separator = dml_string_or(call, LINESEP, default_layout.line_separator),
        .sparse = dml_int_or(call, SPARSE, default_layout.sparse),
    };
    DML_TRY(dml_size_or(call, ROWS, default_layout.rows, &how.rows));
    DML_TRY(dml_size_or(call, COLS, default_layout.cols, &how.cols));
    DML_TRY(dml_size_or(call, DECIMAL, default_layout.decimals, &how.decimals));
    if (how.decimals > MOST_DECIMALS)
        return DML_MISTAKE("decimal can be %d at the most", MOST_DECIMALS);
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
