/*
 * Tracing lets the host make a new pattern without the values. Its code runs on entries that hold
 * their own numbers, so the result says where each of its values comes from, and the device
 * gathers them.
 */
#ifndef FERRY_MATRIX_SPARSE_TRACE_H
#define FERRY_MATRIX_SPARSE_TRACE_H

#include "matrix/sparse/reader.h"

/*
 * Whether to trace work on these operands, of which `b` may repeat `a`. Tracing costs the host more
 * than the work itself would, so only an engine that must use its device does it.
 */
bool sources_are_traced(source a, source b);

/* The entries of `a`, in CSR or in cells, with the numbers that follow `after` for values. */
source source_numbered(source a, size_t after);

/* The values of `numbers`, each less one, as uint32_t. */
ferry_status trace_indexes(const csr *numbers, ferry_array **out);

/* `places` with `indexes` for its columns: that makes another's values one row to gather from. */
pattern pattern_indexing(const pattern *places, ferry_array *indexes);

/*
 * Gives each entry of `numbers` the value that has its number in one of the numbered `origins`, or
 * else zero, unless `status` has failed. Releases `numbers`.
 */
ferry_status trace_back(csr *numbers, ferry_status status, const source *origins, size_t count,
                        csr **out);

#endif
