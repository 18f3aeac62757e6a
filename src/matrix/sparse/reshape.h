/* Work that moves entries to other places. It runs on the host and waits, but may be traced. */
#ifndef FERRY_MATRIX_SPARSE_RESHAPE_H
#define FERRY_MATRIX_SPARSE_RESHAPE_H

#include "matrix/sparse/reader.h"

ferry_status source_slice(source a, ferry_block block, csr **out);

/* `a` at the top left, and `b` at (`row`, `col`), which is to its right or below it. */
ferry_status source_bind(source a, source b, size_t row, size_t col, csr **out);

ferry_status source_reshape(source a, size_t rows, size_t cols, csr **out);

/* A square from a column, or a column from a square. */
ferry_status source_diag(source a, csr **out);

ferry_status source_reverse(source a, csr **out);

ferry_status source_triangle(source a, ferry_triangle triangle, csr **out);

/* Changes the cells of `a` from (`row`, `col`) to those of `b`; or, without memory, none of them.
 */
ferry_status source_assign(mcsr *a, size_t row, size_t col, source b);

#endif
