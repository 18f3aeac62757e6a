/* Two ways for a device to multiply two sparse matrices. Both end in sparse times dense. */
#ifndef FERRY_MATRIX_SPARSE_PRODUCT_H
#define FERRY_MATRIX_SPARSE_PRODUCT_H

#include "matrix/sparse/csr.h"

typedef struct {
    size_t terms; /* pairs of entries that meet */
    bool by_panels, by_terms;
} product_ways;

/* Says which ways are open for factors that are traced. It may wait for the device. */
ferry_status product_find_ways(const csr *a, const csr *b, product_ways *out);

/* For a dense result: `b` is made dense, some columns at a time. `out` is all zeros. */
ferry_status product_by_panels(const csr *a, const csr *b, dense out);

/* For any result: the host lists the terms of each entry, and the device adds them up. */
ferry_status product_by_terms(const csr *a, const csr *b, size_t terms, csr **out);

#endif
