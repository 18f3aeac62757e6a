/* The work on a CSR matrix that runs at any site, and does not wait. */
#ifndef FERRY_MATRIX_SPARSE_COMPUTE_H
#define FERRY_MATRIX_SPARSE_COMPUTE_H

#include "matrix/fold.h"
#include "matrix/map.h"
#include "matrix/sparse/csr.h"

/* For placement: following an entry's column takes as long as this many operations on cells. */
enum { FLOPS_PER_ENTRY = 16 };

/* `out` is all zeros. */
ferry_status csr_multiply(const site *at, dense out, const csr *a, dense b);

/* As for dense cells, counting the zeros. The terms are CELL, SQUARE and DEVIATION. */
ferry_status csr_fold_rows(const site *at, dense out, const csr *a, folding fold);
ferry_status csr_fold_all(const site *at, dense out, const csr *a, folding fold);

/* Gives each entry of `out` the cell at its place in `b`, which covers the whole matrix. */
ferry_status csr_gather(const site *at, const csr *out, operand b);

/*
 * Maps the entries of `out`. An operand that `is_stored` is the values of a matrix with the same
 * pattern; any other covers the whole matrix.
 */
ferry_status csr_map(const site *at, const csr *out, mapping map,
                     const bool is_stored[MAX_OPERANDS]);

#endif
