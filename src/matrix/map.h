/* Applying an operator to every cell. */
#ifndef FERRY_MATRIX_MAP_H
#define FERRY_MATRIX_MAP_H

#include "matrix/shared/operators.h"
#include "matrix/sweep.h"

typedef struct {
    operator_id op;
    operand operands[MAX_OPERANDS]; /* those left zero are the constant */
    double constant;
} mapping;

/* `out` may not overlap an operand. */
ferry_status dense_map(const site *at, dense out, mapping map);
ferry_status dense_fill(const site *at, dense out, double value);

/* first, first + step, ... It counts in doubles, so a device without them leaves it to the host. */
ferry_status dense_sequence(const site *at, dense out, double first, double step);

/* About how many times longer the operator takes than an addition. */
size_t operator_effort(operator_id op);

#endif
