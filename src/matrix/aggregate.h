/* Aggregates of cells that are not stored. */
#ifndef FERRY_MATRIX_AGGREGATE_H
#define FERRY_MATRIX_AGGREGATE_H

#include "matrix/fusion.h"
#include "matrix/matrix.h"

ferry_status check_aggregate(ferry_aggregate aggregate, ferry_axis axis);

/* Whether it merges the cells as they are, in one pass. */
bool aggregate_reads_once(ferry_aggregate aggregate);

/* For such an aggregate. `need` has the chain's inputs and arithmetic. */
ferry_status aggregate_fusion(ferry_aggregate aggregate, ferry_axis axis, const fusion *chain,
                              demand need, ferry_matrix **out);

#endif
