/* The arithmetic of combine.h for sources that are traced: the device does it, on their values. */
#ifndef FERRY_MATRIX_SPARSE_TRACED_H
#define FERRY_MATRIX_SPARSE_TRACED_H

#include "matrix/shared/operators.h"
#include "matrix/sparse/trace.h"

/* The zeros that `op` makes are stored, unless it makes nothing else of an entry that is alone. */
ferry_status traced_merge(operator_id op, source a, source b, csr **out);

bool extremes_are_traced(source a);
ferry_status traced_index_extremes(source a, bool greatest, ferry_array *out);

#endif
