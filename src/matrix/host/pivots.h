/* When a matrix counts as singular. */
#ifndef FERRY_MATRIX_HOST_PIVOTS_H
#define FERRY_MATRIX_HOST_PIVOTS_H

#include <stdbool.h>
#include <stddef.h>

/*
 * LAPACK reports only a pivot of exactly 0. These find one that is no more than the rounding error
 * of what was subtracted to make it, so that scaling a column, or for LU a row, changes nothing.
 * `factors` are as LAPACK leaves them: of LU if they are square, and otherwise of QR.
 */
bool has_cancelled_pivot_f32(const float *factors, size_t rows, size_t cols);
bool has_cancelled_pivot_f64(const double *factors, size_t rows, size_t cols);

#endif
