/* Conversions that spare a matrix whose values were computed on a device the trip to the host. */
#ifndef FERRY_MATRIX_SPARSE_ON_DEVICE_H
#define FERRY_MATRIX_SPARSE_ON_DEVICE_H

#include "matrix/sparse/csr.h"

/* Each conversion needs the host to lack the values, and a quarter of the budget to be enough. */
bool csr_transposes_on_device(const csr *a);
bool csr_spreads_on_device(const csr *a);

/* The host transposes the pattern, once for all the matrices that share it. */
ferry_status csr_transpose_on_device(const csr *a, csr **out);

/* `out` is all zeros. */
ferry_status csr_spread_on_device(const csr *a, ferry_array *out);

#endif
