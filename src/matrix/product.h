/* Products that go by rows: every row of the factors and of the result is within at->max_row. */
#ifndef FERRY_MATRIX_PRODUCT_H
#define FERRY_MATRIX_PRODUCT_H

#include "matrix/site.h"

typedef struct {
    dense cells;
    bool transposed;
} factor;

static inline size_t factor_rows(factor a)
{
    return a.transposed ? a.cells.cols : a.cells.rows;
}

static inline size_t factor_cols(factor a)
{
    return a.transposed ? a.cells.rows : a.cells.cols;
}

/* No dimension is 0, and at most one factor is transposed. */
typedef struct {
    dense out;
    factor a, b;
    bool accumulate; /* add to what `out` holds */
    bool upper;      /* t(x) %*% x, whose cells below the diagonal may be left undefined */
} product;

ferry_status product_run(const site *at, product p);

/* Whether a product of this size is best run with a `b` that is not transposed. */
bool product_is_thin(const site *at, size_t rows, size_t depth, size_t cols, bool a_transposed);

/* Whether product_run_fused() can take `x` with a `vt` of this many rows. */
bool product_can_fuse(const site *at, dense x, size_t vt_rows);

/* vt %*% t(x) %*% x, reading each row of `x` once. */
ferry_status product_run_fused(const site *at, dense out, dense x, dense vt);

#endif
