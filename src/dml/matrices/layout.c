#include "dml/matrices/layout.h"

#include "dml/matrices/batches.h"
#include "dml/support/limits.h"
#include "dml/values/format.h"
#include "dml/values/list.h"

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

typedef struct {
    const dml_layout *how;
    size_t cols;
    dml_text **text;
} page;

static ferry_status spell_batch(void *state, const dml_batch *batch)
{
    const page *p = state;
    for (size_t i = 0; i < batch->count; i++) {
        bool ends_line = (batch->first + i + 1) % p->cols == 0;
        DML_TRY(spell_cell(batch->cells[0][i], p->how,
                           ends_line ? p->how->line_separator : p->how->separator, p->text));
    }
    return FERRY_OK;
}

static ferry_status spell_nonzero(void *state, size_t row, size_t col, double value)
{
    const page *p = state;
    if (value == 0)
        return FERRY_OK;
    const char *separator = p->how->separator;
    DML_TRY(dml_text_printf(p->text, "%zu%s%zu%s", row + 1, separator, col + 1, separator));
    return spell_cell(value, p->how, p->how->line_separator, p->text);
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
    if (!how->sparse && 2.0 * (double)shown.rows * (double)shown.cols > DML_MAX_STRING)
        return dml_text_refuse_length();

    dml_value corner;
    DML_TRY(ferry_matrix_slice(matrix, shown, dml_new_matrix(&corner)));
    page p = {how, shown.cols, text};
    ferry_status status =
        how->sparse ? dml_walk_rows(corner.matrix, (dml_visitor){.cell = spell_nonzero}, &p)
                    : dml_read_batches(&corner, 1, spell_batch, &p);
    dml_value_release(&corner);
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
