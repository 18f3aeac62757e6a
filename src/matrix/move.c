#include "matrix/move.h"

#include "matrix/sweep.h"

#include <math.h>

/* The cells whose transfer costs about as much as one more task does. */
enum { CELLS_PER_TASK = 16 * STRIP };

static ferry_status run_copy(const site *at, dense out, size_t out_col, dense in, size_t in_col,
                             dense copied)
{
    copy_plan plan = {
        .over = sweep_over(at, copied, 1, out.cols + in.cols),
        .out_step = out.cols,
        .out_col = out_col,
        .in_step = in.cols,
        .in_col = in_col,
    };
    size_t rows = plan.over.rows_per_item;
    ferry_mode mode = copied.count == out.count ? FERRY_OVERWRITE : FERRY_READWRITE;
    return site_run(at, ROUTINE_COPY, sweep_extent(plan.over, 1),
                    FERRY_ARGS(dense_by_rows(out, mode, rows), dense_by_rows(in, FERRY_READ, rows),
                               ferry_value(&plan, sizeof plan)));
}

ferry_status dense_copy(const site *at, dense out, dense in)
{
    if (in.count == 0)
        return FERRY_OK;
    in = sweep_goes_row_by_row(at, in) ? dense_wrapped(in, STRIP) : sweep_joined(in);
    return run_copy(at, dense_wrapped(out, in.cols), 0, in, 0, in);
}

/* Whether to give each row a task, rather than bring in the whole of it for `cols` columns. */
static bool is_cheaper_row_by_row(const site *at, dense a, size_t cols)
{
    return a.rows == 1 || a.cols > at->max_row ||
           (a.count > at->max_whole && a.cols - cols > CELLS_PER_TASK);
}

ferry_status dense_copy_columns(const site *at, dense out, size_t out_col, dense in, size_t in_col,
                                size_t cols)
{
    if (in.rows == 0 || cols == 0)
        return FERRY_OK;
    if (cols == in.cols && cols == out.cols)
        return dense_copy(at, out, in);
    if (!is_cheaper_row_by_row(at, in, cols) && !is_cheaper_row_by_row(at, out, cols))
        return run_copy(at, out, out_col, in, in_col, dense_of(NULL, in.rows, cols));

    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < in.rows && status == FERRY_OK; row++)
        status =
            dense_copy(at, dense_run(out, row, out_col, cols), dense_run(in, row, in_col, cols));
    return status;
}

static ferry_status run_reverse(const site *at, dense out, dense in)
{
    copy_plan plan = {
        .over = sweep_over(at, out, 1, out.cols),
        .out_step = out.cols,
        .in_step = in.cols,
        .reversed = true,
    };
    return site_run(at, ROUTINE_COPY, sweep_extent(plan.over, 1),
                    FERRY_ARGS(dense_by_rows(out, FERRY_OVERWRITE, plan.over.rows_per_item),
                               dense_whole(in, FERRY_READ), ferry_value(&plan, sizeof plan)));
}

ferry_status dense_reverse(const site *at, dense out, dense in)
{
    if (in.count == 0)
        return FERRY_OK;
    size_t height = sweep_goes_row_by_row(at, in) ? 1 : at->max_whole / in.cols;
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < out.rows && status == FERRY_OK; row += height) {
        dense to = dense_band(out, row, height);
        dense from = dense_band(in, in.rows - row - to.rows, to.rows);
        status = (to.rows == 1 ? dense_copy : run_reverse)(at, to, from);
    }
    return status;
}

static ferry_status run_transpose(const site *at, dense out, dense in, bool symmetric)
{
    size_t rows = site_rows_per_item(at, TRANSPOSE_TILE, out.cols);
    transpose_plan plan = {out.rows, out.cols, rows, symmetric};
    extent size = {parts_of(out.rows, rows), rows, out.cols, smaller(rows, out.rows) * out.cols};
    return site_run(at, ROUTINE_TRANSPOSE, size,
                    FERRY_ARGS(dense_by_rows(out, FERRY_OVERWRITE, rows),
                               dense_whole(in, FERRY_READ), ferry_value(&plan, sizeof plan)));
}

/*
 * Copies between a panel and a matrix that does not fit. Short runs would cost the device a task
 * each, so they are left to the host, which such a matrix passes through in any case.
 */
static ferry_status copy_panel(const site *at, dense out, size_t out_col, dense in, size_t in_col,
                               size_t cols)
{
    site host = site_on(at->engine, at->engine->host, at->type);
    return dense_copy_columns(cols < CELLS_PER_TASK ? &host : at, out, out_col, in, in_col, cols);
}

/* Some rows of `in` become columns of `out`. */
static ferry_status transpose_rows(const site *at, dense out, dense in, size_t first, size_t count)
{
    dense turned;
    ferry_status status = site_scratch(at, in.cols, count, &turned);
    if (status == FERRY_OK)
        status = dense_transpose(at, turned, dense_band(in, first, count));
    if (status == FERRY_OK)
        status = copy_panel(at, out, first, turned, 0, count);
    scratch_free(turned);
    return status;
}

/* Some columns of `in` become rows of `out`. */
static ferry_status transpose_columns(const site *at, dense out, dense in, size_t first,
                                      size_t count)
{
    dense panel;
    ferry_status status = site_scratch(at, in.rows, count, &panel);
    if (status == FERRY_OK)
        status = copy_panel(at, panel, 0, in, first, count);
    if (status == FERRY_OK)
        status = dense_transpose(at, dense_band(out, first, count), panel);
    scratch_free(panel);
    return status;
}

ferry_status dense_transpose(const site *at, dense out, dense in)
{
    if (in.count == 0 || dense_is_vector(in))
        return dense_copy(at, out, in);
    if (in.count <= at->max_whole)
        return run_transpose(at, out, in, false);

    /* Cut the longer side. If that leaves parts that are still too large, the other side is next.
     */
    size_t length = larger(in.rows, in.cols), breadth = smaller(in.rows, in.cols);
    size_t square = (size_t)sqrt((double)at->max_whole);
    size_t step = power_of_two_within(larger(at->max_whole / breadth, square));
    ferry_status status = FERRY_OK;
    for (size_t first = 0; first < length && status == FERRY_OK; first += step)
        status = (length == in.rows ? transpose_rows : transpose_columns)(
            at, out, in, first, smaller(step, length - first));
    return status;
}

ferry_status dense_mirror(const site *at, dense out, dense in)
{
    return run_transpose(at, out, in, true);
}
