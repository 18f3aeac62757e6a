#include "dml/values/indexing.h"

#include "dml/values/list.h"

#include <ferry/sparse.h>

#include <inttypes.h>

/** One dimension of a block, from the two bounds at `range`. */
static ferry_status locate_range(const dml_value *subject, const char *noun, size_t extent,
                                 const dml_value *range, size_t *out_start, size_t *out_count)
{
    *out_start = 0;
    *out_count = extent;
    if (range[0].kind == DML_UNSET)
        return FERRY_OK;

    int64_t first = range[0].integer, last = range[1].kind == DML_UNSET ? first : range[1].integer;
    if (first > last)
        return DML_MISTAKE("%ss %" PRId64 ":%" PRId64 " run backwards", noun, first, last);
    if (first < 1 || (uint64_t)last > extent)
        return DML_MISTAKE("%s has no %s %" PRId64 "%s", dml_value_describe(subject).text, noun,
                           first < 1 ? first : last, first == 0 ? "; indexes start at 1" : "");
    *out_start = (size_t)first - 1;
    *out_count = (size_t)(last - first) + 1;
    return FERRY_OK;
}

static ferry_status locate_entries(const dml_value *subject, const dml_value *bounds,
                                   ferry_block *out)
{
    dml_value range[] = {bounds[DML_FIRST_ROW], bounds[DML_LAST_ROW]};
    for (size_t i = 0; i < sizeof range / sizeof *range; i++) {
        if (range[i].kind != DML_STRING)
            continue;
        size_t position;
        DML_TRY(dml_list_find(subject->list, range[i].string->chars, &position));
        range[i] = dml_int((int64_t)position + 1);
    }
    DML_TRY(locate_range(subject, "position", subject->list->count, range, &out->row, &out->rows));
    return locate_range(subject, "column", 1, &bounds[DML_FIRST_COL], &out->col, &out->cols);
}

ferry_status dml_index_locate(const dml_value *subject, const dml_value *bounds, ferry_block *out)
{
    *out = (ferry_block){0};
    if (subject->kind == DML_LIST)
        return locate_entries(subject, bounds, out);
    if (subject->kind != DML_MATRIX)
        return DML_MISTAKE("only a matrix or a list can be indexed, but this is %s",
                           dml_value_describe(subject).text);
    dml_shape shape = dml_shape_of(subject->matrix);
    DML_TRY(
        locate_range(subject, "row", shape.rows, &bounds[DML_FIRST_ROW], &out->row, &out->rows));
    return locate_range(subject, "column", shape.cols, &bounds[DML_FIRST_COL], &out->col,
                        &out->cols);
}

ferry_status dml_index_read(const dml_value *subject, const dml_value *bounds, dml_value *out)
{
    ferry_block block;
    DML_TRY(dml_index_locate(subject, bounds, &block));
    if (subject->kind == DML_LIST)
        return dml_list_slice(subject->list, block.row, block.rows, out);
    return ferry_matrix_slice(subject->matrix, block, dml_new_matrix(out));
}

static ferry_status write_cell(ferry_engine *engine, ferry_matrix *matrix, ferry_block block,
                               double number)
{
    if (ferry_matrix_is_sparse(matrix))
        return ferry_matrix_set(matrix, block.row, block.col, number);
    /* As an operation, it neither waits nor brings the matrix back from a device. */
    ferry_matrix *cell;
    DML_TRY(ferry_matrix_constant(engine, ferry_matrix_type(matrix), 1, 1, number, &cell));
    ferry_status status = ferry_matrix_assign(matrix, block.row, block.col, cell);
    ferry_matrix_destroy(cell);
    return status;
}

/** The entries of a list take the places of as many; anything else takes the place of one. */
static ferry_status write_entries(dml_list **list, ferry_block block, const dml_value *source)
{
    if (block.rows != (source->kind == DML_LIST ? source->list->count : 1))
        return DML_MISTAKE("cannot assign %s to %zu position%s of a list",
                           dml_value_describe(source).text, block.rows, dml_plural(block.rows));
    if (source->kind != DML_LIST)
        return dml_list_replace(list, block.row, NULL, source);
    if (block.rows == (*list)->count && dml_list_is_named(source->list)) { /* names and all */
        dml_list_share(source->list);
        dml_list_release(*list);
        *list = source->list;
        return FERRY_OK;
    }
    for (size_t i = 0; i < block.rows; i++) {
        const dml_entry *entry = &source->list->entries[i];
        DML_TRY(dml_list_replace(list, block.row + i, entry->name, &entry->value));
    }
    return FERRY_OK;
}

ferry_status dml_index_write(ferry_engine *engine, dml_value *subject, const dml_value *bounds,
                             const dml_value *cells)
{
    ferry_block block;
    DML_TRY(dml_index_locate(subject, bounds, &block));
    if (subject->kind == DML_LIST)
        return write_entries(&subject->list, block, cells);

    dml_shape selected = {block.rows, block.cols};
    if (cells->kind == DML_MATRIX && dml_shape_equals(dml_shape_of(cells->matrix), selected))
        return ferry_matrix_assign(subject->matrix, block.row, block.col, cells->matrix);
    if (dml_is_number(cells) && dml_shape_equals(selected, (dml_shape){1, 1}))
        return write_cell(engine, subject->matrix, block, dml_number(cells));
    return DML_MISTAKE("cannot assign %s to %s cells%s", dml_value_describe(cells).text,
                       dml_shape_describe(selected).text,
                       dml_is_number(cells) ? "; fill them with matrix(value, rows, cols)" : "");
}
