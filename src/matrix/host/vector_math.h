/* The heavy operators on a vector of cells at a time, by SLEEF where it is installed. */
#ifndef FERRY_MATRIX_HOST_VECTOR_MATH_H
#define FERRY_MATRIX_HOST_VECTOR_MATH_H

#include "matrix/host/real.h"

/*
 * Applies `op` to `count` cells, or returns false if it has no vector form here. A result is within
 * one unit in the last place, and does not depend on its neighbours. `out` may be `a` or `b`.
 */
bool TYPED(apply_by_vectors)(operator_id op, real *out, const real *a, const real *b, size_t count);

#endif
