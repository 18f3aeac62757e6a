/* Moving cells from one place to another. What is written may not overlap what is read. */
#ifndef FERRY_MATRIX_MOVE_H
#define FERRY_MATRIX_MOVE_H

#include "matrix/site.h"

/* Copies `cols` columns between two bands of as many rows. */
ferry_status dense_copy_columns(const site *at, dense out, size_t out_col, dense in, size_t in_col,
                                size_t cols);

/* Copies all the cells, of which `out` has as many, in whatever shape. */
ferry_status dense_copy(const site *at, dense out, dense in);

/* The last row comes first. */
ferry_status dense_reverse(const site *at, dense out, dense in);

ferry_status dense_transpose(const site *at, dense out, dense in);

/* The symmetric matrix that has the upper triangle of `in`, which is within at->max_whole. */
ferry_status dense_mirror(const site *at, dense out, dense in);

#endif
