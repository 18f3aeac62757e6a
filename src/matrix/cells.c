/* Putting cells into a matrix, and taking them out. */
#include "matrix/forms.h"
#include "matrix/map.h"
#include "matrix/placement.h"
#include "matrix/sparse/convert.h"

#include <math.h>
#include <string.h>

/* Each limits the cells that one view holds. */
enum { CELLS_PER_VIEW = 1 << 22, VIEWS_PER_BUDGET = 8 };

ferry_status ferry_matrix_constant(ferry_engine *engine, ferry_type type, size_t rows, size_t cols,
                                   double value, ferry_matrix **out)
{
    ferry_status status = ferry_matrix_create(engine, type, rows, cols, out);
    if (status != FERRY_OK || (value == 0 && !signbit(value)))
        return status;
    site at = placement_choose(engine, type, &(workload){.cells_written = rows * cols});
    return matrix_publish(*out, dense_fill(&at, matrix_cells(*out), value), out);
}

ferry_status ferry_matrix_sequence(ferry_engine *engine, ferry_type type, size_t rows, double first,
                                   double step, ferry_matrix **out)
{
    TRY(ferry_matrix_create(engine, type, rows, 1, out));
    site at = placement_choose(engine, type, &(workload){.cells_written = rows});
    return matrix_publish(*out, dense_sequence(&at, matrix_cells(*out), first, step), out);
}

/* Copies `from` the caller's memory into the cells, or else the cells `to` it. */
static ferry_status exchange(dense cells, const char *from, char *to)
{
    size_t cell_size = ferry_type_size(ferry_array_type(cells.array));
    size_t budget =
        ferry_queue_device(ferry_context_host_queue(ferry_array_context(cells.array)))->budget;
    size_t per_view = smaller(larger(budget / VIEWS_PER_BUDGET / cell_size, 1), CELLS_PER_VIEW);
    dense parts = dense_wrapped(cells, per_view);
    for (size_t i = 0; i < parts.rows; i++) {
        ferry_ptr view;
        ferry_status status = ferry_acquire_host(
            dense_whole(dense_band(parts, i, 1), from ? FERRY_OVERWRITE : FERRY_READ), &view);
        if (status != FERRY_OK)
            return status;
        size_t done = i * per_view * cell_size;
        if (from)
            memcpy(view.data, from + done, view.count * cell_size);
        else if (to)
            memcpy(to + done, view.data, view.count * cell_size);
        ferry_release(&view);
    }
    return FERRY_OK;
}

static ferry_status check_rows(const ferry_matrix *a, size_t first_row, size_t rows,
                               const void *cells)
{
    ferry_block block = {.row = first_row, .rows = rows, .cols = a ? a->cols : 0};
    ferry_status status = matrix_check_block(a, block);
    if (status == FERRY_OK && !cells && block.rows * block.cols > 0)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the pointer to the cells is NULL");
    return status;
}

ferry_status ferry_matrix_set_rows(ferry_matrix *a, size_t first_row, size_t rows,
                                   const void *cells)
{
    ferry_status status = check_rows(a, first_row, rows, cells);
    if (status != FERRY_OK)
        return status;
    if (ferry_matrix_is_sparse(a))
        return matrix_assign_entries(
            a, first_row, 0,
            (source){.layout = layout_sized(matrix_layout(a), rows, a->cols), .memory = cells});
    site host = site_on(a->engine, a->engine->host, a->type);
    status = matrix_unshare(&host, a);
    if (status != FERRY_OK)
        return status;
    return exchange(dense_band(matrix_cells(a), first_row, rows), cells, NULL);
}

ferry_status ferry_matrix_get_rows(const ferry_matrix *a, size_t first_row, size_t rows,
                                   void *out_cells)
{
    ferry_status status = check_rows(a, first_row, rows, out_cells);
    if (status != FERRY_OK)
        return status;
    if (ferry_matrix_is_sparse(a))
        return source_spread_rows(matrix_source(a), first_row, rows, out_cells);
    return exchange(dense_band(matrix_cells(a), first_row, rows), NULL, out_cells);
}

ferry_status ferry_matrix_get(const ferry_matrix *a, size_t row, size_t col, double *out_value)
{
    if (!out_value)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the output is NULL");
    *out_value = 0;
    ferry_block block = {.row = row, .col = col, .rows = 1, .cols = 1};
    ferry_status status = matrix_check_block(a, block);
    if (status != FERRY_OK)
        return status;
    if (ferry_matrix_is_sparse(a))
        return source_get(matrix_source(a), row, col, out_value);
    dense cell = dense_run(matrix_cells(a), row, col, 1);
    if (a->type == FERRY_F64)
        return exchange(cell, NULL, (char *)out_value);
    float value = 0;
    status = exchange(cell, NULL, (char *)&value);
    *out_value = value;
    return status;
}

ferry_status ferry_matrix_set(ferry_matrix *a, size_t row, size_t col, double value)
{
    TRY(matrix_check_block(a, (ferry_block){.row = row, .col = col, .rows = 1, .cols = 1}));
    float narrow = (float)value;
    const void *cell = a->type == FERRY_F64 ? (const void *)&value : &narrow;
    layout one = layout_sized(matrix_layout(a), 1, 1);
    if (ferry_matrix_is_sparse(a))
        return matrix_assign_entries(a, row, col, (source){.layout = one, .memory = cell});
    site host = layout_host(one);
    TRY(matrix_unshare(&host, a));
    return exchange(dense_run(matrix_cells(a), row, col, 1), cell, NULL);
}
