/* A chain of cell-wise operators, as a short program that says nothing of sizes or values. */
#ifndef FERRY_MATRIX_STEPS_H
#define FERRY_MATRIX_STEPS_H

#include "matrix/plans.h"
#include "matrix/shared/operators.h"

/* Values are numbered: the leaves, which are matrices and constants, and then the steps. */
enum { MAX_LEAVES = 12, MAX_STEPS = 24, MAX_VALUES = MAX_LEAVES + MAX_STEPS };

typedef struct {
    uint8_t op, count;
    uint8_t in[MAX_OPERANDS]; /* earlier values; from `count` on, they repeat the first */
} cell_step;

/* The last step is the result. What is unused is zero, so equal programs have equal bytes. */
typedef struct {
    uint8_t leaf_count, step_count;
    uint8_t spreads[MAX_LEAVES];
    cell_step steps[MAX_STEPS];
} cell_program;

/*
 * Gives each step but the last a slot for its result, which may be that of an operand that nothing
 * reads later. Returns how many slots there are.
 */
size_t program_allot_slots(const cell_program *program, uint8_t slots[MAX_STEPS]);

/* About how many times longer it takes than an addition. */
size_t operator_effort(operator_id op);
size_t program_effort(const cell_program *program);

#endif
