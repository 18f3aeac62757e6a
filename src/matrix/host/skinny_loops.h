/*
 * Products with a side of at most SKINNY. BLAS would spend most of their time repacking the large
 * factor; these loops read it where it lies, a few rows at a time. They are a part of wide.h.
 */
#ifndef FERRY_MATRIX_HOST_SKINNY_LOOPS_H
#define FERRY_MATRIX_HOST_SKINNY_LOOPS_H

#include "matrix/host/product.h"

#include <string.h>

enum {
    STEP = 8,     /* rows of the large factor that are in hand at once */
    DOT_ROWS = 4, /* a tile of dot products, sized to stay in registers */
    DOT_COLS = VECTORS_IN_HAND,
    SHORT_ROW_BYTES = 512,
};

/* For each of STEP rows of the large factor, a number for each line of the skinny side. */
typedef real row_weights[STEP][SKINNY];

INLINED real sum_of_lanes(const wide *lanes)
{
    enum { NARROW_BYTES = 16, PARTS = VECTOR_BYTES / NARROW_BYTES };
    typedef real narrow __attribute__((vector_size(NARROW_BYTES)));
    narrow parts[PARTS];
    memcpy(parts, lanes, sizeof parts);
    for (size_t i = 1; i < PARTS; i++)
        parts[0] += parts[i];
    real sum = parts[0][0];
    for (size_t lane = 1; lane < VECTOR_LANES / PARTS; lane++)
        sum += parts[0][lane];
    return sum;
}

/* A processor foresees reads of short rows, which are nearly in order, but not of longer ones side
 * by side. This asks, in order, for the tile that lies a step ahead of the one at cell `i`. */
INLINED void fetch_next_step(const real *tile, size_t length, size_t i)
{
    if (length * sizeof(real) < SHORT_ROW_BYTES)
        return;
    for (size_t row = 0; row < DOT_ROWS; row++)
        FETCH(tile, (STEP * length + i * DOT_ROWS + row * VECTOR_LANES) * sizeof(real));
}

INLINED void dot_tile(real (*out)[SKINNY], size_t first_col, int cols, const real *const *x,
                      const real *v, size_t length)
{
    wide sums[DOT_ROWS][DOT_COLS];
    for (int row = 0; row < DOT_ROWS; row++)
        for (int col = 0; col < cols; col++)
            sums[row][col] = ZERO_WIDE;
    size_t packed = length - length % VECTOR_LANES;
    v += first_col * length;
    for (size_t i = 0; i < packed; i += VECTOR_LANES) {
        fetch_next_step(x[0], length, i);
        for (int col = 0; col < cols; col++)
            for (int row = 0; row < DOT_ROWS; row++)
                sums[row][col] += LOAD_WIDE(x[row] + i) * LOAD_WIDE(v + col * length + i);
    }

    real totals[DOT_ROWS][DOT_COLS];
    for (int row = 0; row < DOT_ROWS; row++)
        for (int col = 0; col < cols; col++)
            totals[row][col] = packed ? sum_of_lanes(&sums[row][col]) : 0;
    for (size_t i = packed; i < length; i++)
        for (int row = 0; row < DOT_ROWS; row++)
            for (int col = 0; col < cols; col++)
                totals[row][col] += x[row][i] * v[col * length + i];
    for (int row = 0; row < DOT_ROWS; row++)
        for (int col = 0; col < cols; col++)
            out[row][first_col + col] = totals[row][col];
}

/* out[r][j] is the dot product of row r of `x` with row j of `v`. */
INSTRUCTIONS static void find_dots(row_weights out, const real *x, size_t rows, const real *v,
                                   size_t lines, size_t length)
{
    for (size_t top = 0; top < rows; top += DOT_ROWS) {
        const real *tile_rows[DOT_ROWS];
        for (size_t row = 0; row < DOT_ROWS; row++)
            tile_rows[row] = x + smaller(top + row, rows - 1) * length;
        size_t col = 0;
        for (; col + DOT_COLS <= lines; col += DOT_COLS)
            dot_tile(out + top, col, DOT_COLS, tile_rows, v, length);
        for (; col + 2 <= lines; col += 2)
            dot_tile(out + top, col, 2, tile_rows, v, length);
        if (col < lines)
            dot_tile(out + top, col, 1, tile_rows, v, length);
    }
}

INLINED void add_rows(real *out, size_t lines, row_weights by, const real *x, int rows,
                      size_t length)
{
    size_t packed = length - length % VECTOR_LANES;
    for (size_t i = 0; i < packed; i += VECTOR_LANES) {
        wide cells[STEP];
        for (int row = 0; row < rows; row++)
            cells[row] = LOAD_WIDE(x + row * length + i);
        for (size_t line = 0; line < lines; line++) {
            wide sum = LOAD_WIDE(out + line * length + i);
            for (int row = 0; row < rows; row++)
                sum += by[row][line] * cells[row];
            STORE_WIDE(out + line * length + i, sum);
        }
    }
    for (size_t line = 0; line < lines; line++) {
        for (size_t i = packed; i < length; i++) {
            real sum = out[line * length + i];
            for (int row = 0; row < rows; row++)
                sum += by[row][line] * x[row * length + i];
            out[line * length + i] = sum;
        }
    }
}

/* Adds by[r][j] times row r of `x` to row j of `out`. */
INSTRUCTIONS static void add_weighted_rows(real *out, size_t lines, row_weights by, const real *x,
                                           size_t rows, size_t length)
{
    if (rows == STEP)
        add_rows(out, lines, by, x, STEP, length);
    else
        for (size_t row = 0; row < rows; row++)
            add_rows(out, lines, by + row, x + row * length, 1, length);
}

static ferry_status row_dots(const ferry_piece *piece)
{
    const product_plan *plan = piece->values[0];
    for (size_t i = 0; i < piece->count; i++) {
        host_item item = host_item_of(piece, i);
        for (size_t top = 0; top < item.rows; top += STEP) {
            size_t rows = smaller(STEP, item.rows - top);
            row_weights dots;
            find_dots(dots, item.a + top * item.depth, rows, item.b, plan->cols, item.depth);
            for (size_t row = 0; row < rows; row++) {
                real *out = item.out + (top + row) * plan->out_step;
                for (size_t col = 0; col < plan->cols; col++)
                    out[col] = plan->accumulate ? out[col] + dots[row][col] : dots[row][col];
            }
        }
    }
    return FERRY_OK;
}

static ferry_status weighted_rows(const ferry_piece *piece)
{
    const product_plan *plan = piece->values[0];
    for (size_t i = 0; i < piece->count; i++) {
        host_item item = host_item_of(piece, i);
        if (!plan->accumulate)
            memset(item.out, 0, item.rows * plan->cols * sizeof(real));
        for (size_t top = 0; top < item.depth; top += STEP) {
            size_t rows = smaller(STEP, item.depth - top);
            row_weights by;
            for (size_t row = 0; row < rows; row++)
                for (size_t line = 0; line < item.rows; line++)
                    by[row][line] = item.a[(top + row) * plan->a_term_step + line];
            const real *x = item.b + top * plan->cols;
            add_weighted_rows(item.out, item.rows, by, x, rows, plan->cols);
        }
    }
    return FERRY_OK;
}

static ferry_status gram_multiply(const ferry_piece *piece)
{
    const product_plan *plan = piece->values[0];
    for (size_t i = 0; i < piece->count; i++) {
        host_item item = host_item_of(piece, i);
        memset(item.out, 0, item.rows * plan->cols * sizeof(real));
        for (size_t top = 0; top < item.depth; top += STEP) {
            size_t rows = smaller(STEP, item.depth - top);
            const real *x = item.a + top * plan->cols;
            row_weights dots;
            find_dots(dots, x, rows, item.b, item.rows, plan->cols);
            add_weighted_rows(item.out, item.rows, dots, x, rows, plan->cols);
        }
    }
    return FERRY_OK;
}

#endif
