/* Work that spares a matrix whose values were computed on a device the trip to the host. */
#ifndef FERRY_MATRIX_SPARSE_ON_DEVICE_H
#define FERRY_MATRIX_SPARSE_ON_DEVICE_H

#include "matrix/shared/operators.h"
#include "matrix/sparse/csr.h"

/* Each conversion needs the host to lack the values, and a quarter of the budget to be enough. */
bool csr_transposes_on_device(const csr *a);
bool csr_spreads_on_device(const csr *a);

/* `out` is all zeros. TILE_HEIGHT of its rows must be within max_whole. */
ferry_status csr_spread_on_device(const csr *a, ferry_array *out);

/* How many of `cells` are not zero. It waits, and only the count comes back. */
ferry_status device_count_nonzeros(layout of, dense cells, size_t *out);

/* Whether `op` makes 0 of every value of `a` and a zero, which is on the left or else the right. */
ferry_status csr_yields_to_zero(const csr *a, operator_id op, bool zero_is_left, bool *out);

#endif
