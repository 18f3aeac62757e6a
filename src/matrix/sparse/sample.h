/*
 * Sampling u %*% t(v): computing it only at the entries of a CSR matrix, each as the dot product of
 * a row of `u` and a row of `v`. It runs at any site, and does not wait.
 */
#ifndef FERRY_MATRIX_SPARSE_SAMPLE_H
#define FERRY_MATRIX_SPARSE_SAMPLE_H

#include "matrix/sparse/csr.h"

/* `out` has the pattern of `mask`, and is all zeros. Where `mask` stores a zero, it keeps one. */
ferry_status csr_sample(const site *at, const csr *out, const csr *mask, dense u, dense v);

/* (w * (u %*% t(v))) %*% v. `out` is all zeros. */
ferry_status csr_sample_multiply(const site *at, dense out, const csr *w, dense u, dense v);

#endif
