/* From one form to another, on the host. */
#ifndef FERRY_MATRIX_SPARSE_CONVERT_H
#define FERRY_MATRIX_SPARSE_CONVERT_H

#include "matrix/sparse/reader.h"

ferry_status source_count_nonzeros(source a, size_t *out);

ferry_status source_get(source a, size_t row, size_t col, double *out);

/* With room for at least `capacity` entries. */
ferry_status source_to_csr(source a, size_t capacity, csr **out);

ferry_status source_to_mcsr(source a, mcsr **out);

/* Writes out `rows` rows from `first_row`, zeros too. */
ferry_status source_spread_rows(source a, size_t first_row, size_t rows, void *out_cells);

/* `out` is all zeros. */
ferry_status source_to_dense(source a, ferry_array *out);

/* A new matrix, from one in CSR. */
ferry_status source_transpose(source a, csr **out);

/* The transpose, which `a` keeps and owns. A device that has the values may make it. */
ferry_status csr_transposed(csr *a, csr **out);

/* A conversion is counted, with the time since conversion_start(), once it has succeeded. */
uint64_t conversion_start(void);
void conversion_count(ferry_conversion kind, uint64_t start, source result);

#endif
