/* Applying an operator to every cell. */
#ifndef FERRY_MATRIX_MAP_H
#define FERRY_MATRIX_MAP_H

#include "matrix/steps.h"
#include "matrix/sweep.h"

typedef struct {
    operator_id op;
    operand operands[MAX_OPERANDS]; /* those left zero are the constant */
    double constant;
} mapping;

/* `out` may be the very cells of an operand that is not repeated, and may overlap no other. */
ferry_status dense_map(const site *at, dense out, mapping map);
ferry_status dense_fill(const site *at, dense out, double value);

/* first, first + step, ... It counts in doubles, so a device without them leaves it to the host. */
ferry_status dense_sequence(const site *at, dense out, double first, double step);

#endif
