/* Copies and transposes. */
#include "matrix/host/real.h"

#include <string.h>

/* `end` is just past the row that comes first. */
static void reverse_rows(real *out, const real *end, size_t rows, size_t cols)
{
    if (cols == 1)
        for (size_t row = 0; row < rows; row++)
            out[row] = *--end;
    else
        for (size_t row = 0; row < rows; row++)
            memcpy(out + row * cols, end - (row + 1) * cols, cols * sizeof *out);
}

ferry_status TYPED(host_copy)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const copy_plan *plan = piece->values[0];
    sweep_part part = sweep_part_of(&plan->over, piece);
    real *out = (real *)piece->views[0].data + plan->out_col;
    const real *in = (const real *)piece->views[1].data + plan->in_col;
    size_t cols = plan->over.cols;

    if (plan->reversed)
        reverse_rows(out, in + (plan->over.rows - part.first_row) * cols, part.rows, cols);
    else if (plan->out_step == cols && plan->in_step == cols)
        memcpy(out, in, part.count * sizeof *out);
    else if (cols == 1)
        for (size_t row = 0; row < part.rows; row++)
            out[row * plan->out_step] = in[row * plan->in_step];
    else
        for (size_t row = 0; row < part.rows; row++)
            memcpy(out + row * plan->out_step, in + row * plan->in_step, cols * sizeof *out);
    return FERRY_OK;
}

/* Through a buffer, so that rows which fall in one cache set are each visited once. */
static void transpose_tile(real *out, size_t out_step, const real *in, size_t in_step, size_t rows,
                           size_t cols)
{
    real square[TRANSPOSE_TILE][TRANSPOSE_TILE];
    for (size_t col = 0; col < cols; col++)
        for (size_t row = 0; row < rows; row++)
            square[row][col] = in[col * in_step + row];
    for (size_t row = 0; row < rows; row++)
        memcpy(out + row * out_step, square[row], cols * sizeof *out);
}

ferry_status TYPED(host_transpose)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const transpose_plan *plan = piece->values[0];
    real *out = piece->views[0].data;
    const real *in = piece->views[1].data;
    size_t first = piece->first * plan->rows_per_item, cols = plan->cols;
    size_t rows = smaller(piece->count * plan->rows_per_item, plan->rows - first);

    for (size_t row = 0; row < rows; row += TRANSPOSE_TILE)
        for (size_t col = 0; col < cols; col += TRANSPOSE_TILE)
            transpose_tile(out + row * cols + col, cols, in + col * plan->rows + first + row,
                           plan->rows, smaller(TRANSPOSE_TILE, rows - row),
                           smaller(TRANSPOSE_TILE, cols - col));
    for (size_t row = 0; plan->symmetric && row < rows; row++) {
        size_t diagonal = first + row;
        memcpy(out + row * cols + diagonal, in + diagonal * cols + diagonal,
               (cols - diagonal) * sizeof *out);
    }
    return FERRY_OK;
}
