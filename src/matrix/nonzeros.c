/* Building a matrix from its nonzeros, and reading them back. */
#include "matrix/forms.h"
#include "matrix/reserved.h"
#include "matrix/sparse/collector.h"
#include "matrix/sparse/convert.h"

#include <stdlib.h>

struct ferry_builder {
    collector entries;
    bool has_failed;
};

ferry_status ferry_builder_create(ferry_engine *engine, ferry_type type, ferry_builder **out)
{
    if (out)
        *out = NULL;
    if (!engine || !out)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the engine or the output is NULL");
    TRY(matrix_check_layout(type, 0, 0));
    *out = calloc(1, sizeof **out);
    if (!*out)
        return no_memory_for("a builder");
    collector_init(&(*out)->entries, (layout){.engine = engine, .type = type});
    return FERRY_OK;
}

void ferry_builder_destroy(ferry_builder *builder)
{
    if (builder)
        collector_clear(&builder->entries);
    free(builder);
}

void ferry_builder_expect(ferry_builder *builder, size_t count)
{
    if (builder)
        builder->entries.expected = count;
}

static ferry_status check_builder(const ferry_builder *builder, bool has_arrays)
{
    if (builder && has_arrays && !builder->has_failed)
        return FERRY_OK;
    ferry_error_set(FERRY_ERR_ARGUMENT, builder && has_arrays
                                            ? "the builder has failed, and lacks entries"
                                            : "the builder, an array or the output is NULL");
    return FERRY_ERR_ARGUMENT;
}

static ferry_status check_cell(size_t row, size_t col)
{
    if (row < FERRY_SPARSE_MAX && col < FERRY_SPARSE_MAX)
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_ARGUMENT,
                           "row %zu, column %zu lies beyond the %d of each that a sparse matrix "
                           "can have",
                           row, col, FERRY_SPARSE_MAX);
}

ferry_status ferry_builder_add(ferry_builder *builder, size_t count, const size_t *rows,
                               const size_t *cols, const double *values)
{
    TRY(check_builder(builder, count == 0 || (rows && cols && values)));
    for (size_t i = 0; i < count; i++)
        TRY(check_cell(rows[i], cols[i]));
    builder->has_failed = true;
    for (size_t i = 0; i < count; i++)
        TRY(collector_add(&builder->entries, rows[i], cols[i], values[i]));
    builder->has_failed = false;
    return FERRY_OK;
}

ferry_status ferry_builder_add_rows(ferry_builder *builder, size_t first_row, size_t rows,
                                    const uint64_t *offsets, const uint32_t *cols,
                                    const double *values)
{
    TRY(check_builder(builder,
                      rows == 0 || (offsets && (offsets[0] == offsets[rows] || (cols && values)))));
    TRY(check_cell(first_row, 0));
    for (size_t row = 0; row < rows; row++)
        if (offsets[row] > offsets[row + 1])
            return ferry_error_set(FERRY_ERR_ARGUMENT, "row %zu ends before it starts",
                                   first_row + row);
    for (size_t row = 0; row < rows; row++)
        for (uint64_t i = offsets[row]; i < offsets[row + 1]; i++)
            TRY(check_cell(first_row + row, cols[i]));
    builder->has_failed = true;
    for (size_t row = 0; row < rows; row++)
        for (uint64_t i = offsets[row]; i < offsets[row + 1]; i++)
            TRY(collector_add(&builder->entries, first_row + row, cols[i], values[i]));
    builder->has_failed = false;
    return FERRY_OK;
}

ferry_status ferry_builder_finish(ferry_builder *builder, size_t rows, size_t cols, ferry_form form,
                                  ferry_matrix **out)
{
    if (out)
        *out = NULL;
    TRY(check_builder(builder, out));
    TRY(matrix_check_form(form));
    builder->has_failed = true;
    TRY(collector_drain(&builder->entries));
    builder->has_failed = false;
    layout least = builder->entries.extent;
    if (least.rows > rows || least.cols > cols)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "the entries need a matrix of at least %zu x %zu, not %zu x %zu",
                               least.rows, least.cols, rows, cols);
    TRY(layout_check_sparse(layout_sized(least, rows, cols), 0));
    csr *made;
    ferry_status status = collector_finish(&builder->entries, rows, cols, &made);
    status = matrix_from_csr(made, status, form, out);
    builder->has_failed = status != FERRY_OK;
    return status;
}

ferry_status ferry_matrix_count_nonzeros(const ferry_matrix *a, size_t *out_count)
{
    if (!out_count)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the output is NULL");
    *out_count = 0;
    TRY(matrix_check_block(a, (ferry_block){0}));
    return source_count_nonzeros(matrix_source(a), out_count);
}

ferry_status ferry_matrix_get_nonzeros(const ferry_matrix *a, ferry_cursor *cursor, size_t capacity,
                                       size_t *out_rows, size_t *out_cols, double *out_values,
                                       size_t *out_count)
{
    if (out_count)
        *out_count = 0;
    if (!cursor || !out_count || (capacity > 0 && !(out_rows && out_cols && out_values)))
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the cursor or an output is NULL");
    if (!IS_ZEROED(cursor->reserved))
        return refuse_unzeroed("ferry_cursor");
    TRY(matrix_check_block(a, (ferry_block){.row = cursor->row, .col = cursor->col}));

    ferry_status status = FERRY_OK;
    ferry_cursor at = *cursor;
    size_t count = 0;
    reader r = reader_in_order(matrix_source(a));
    while (at.row < a->rows && count < capacity && status == FERRY_OK) {
        entries found;
        status = reader_part(&r, at.row, at.col, a->cols, &found);
        size_t i = 0;
        for (; i < found.count && count < capacity; i++) {
            out_rows[count] = at.row;
            out_cols[count] = entry_col(&found, i);
            out_values[count] = entry_value(&found, i);
            count += out_values[count] != 0;
        }
        at.col = i < found.count ? entry_col(&found, i) : 0;
        at.row += i == found.count;
    }
    reader_close(&r);
    if (status == FERRY_OK) {
        *cursor = at;
        *out_count = count;
    }
    return status;
}
