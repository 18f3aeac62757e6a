#include "dml/matrices/layout.h"

#include "dml/matrices/cells.h"
#include "dml/support/limits.h"
#include "dml/values/format.h"
#include "dml/values/list.h"

#include <ferry/sparse.h>

#include <math.h>
#include <string.h>

static void trim_zeros(dml_text *text)
{
    while (text->chars[text->length - 1] == '0')
        text->length--;
    text->length -= text->chars[text->length - 1] == '.';
    text->chars[text->length] = '\0';
}

static ferry_status spell_cell(double cell, const dml_layout *how, const char *after,
                               dml_text **text)
{
    dml_value number = dml_double(cell);
    DML_TRY(isfinite(cell) ? dml_format_fixed(cell, how->decimals, text)
                           : dml_value_spell(&number, text));
    if (how->trims_zeros)
        trim_zeros(*text);
    return dml_text_append(text, after, strlen(after));
}

static ferry_status spell_rows(const ferry_matrix *matrix, const dml_layout *how, dml_text **text)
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

static ferry_status spell_nonzeros(const ferry_matrix *matrix, const dml_layout *how,
                                   dml_text **text)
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

static ferry_status spell_matrix(const ferry_matrix *matrix, const dml_layout *how, dml_text **text)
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

/** The words and the brackets, balanced or not, are SystemDS's. */
static ferry_status spell_list(const dml_list *list, const dml_layout *how, dml_text **text)
{
    DML_TRY(dml_text_printf(text, "List containing:"));
    for (size_t i = 0; i < list->count; i++) {
        const dml_value *value = &list->entries[i].value;
        DML_TRY(dml_text_printf(text, "%s%s", i == 0 ? "\n[" : ", ",
                                value->kind == DML_MATRIX ? "\nMatrix:\n" : ""));
        DML_TRY(dml_lay_out(value, how, text));
    }
    return dml_text_printf(text, "]");
}

ferry_status dml_lay_out(const dml_value *value, const dml_layout *how, dml_text **text)
{
    if (value->kind == DML_LIST)
        return spell_list(value->list, how, text);
    return value->kind == DML_MATRIX ? spell_matrix(value->matrix, how, text)
                                     : dml_value_spell(value, text);
}
