/*
 * Routines are the leaves of every operation. Each is a host function and a kernel that take the
 * same arguments, so the code that plans an operation need not know where it will run.
 */
#ifndef FERRY_MATRIX_ROUTINES_H
#define FERRY_MATRIX_ROUTINES_H

#include <ferry/task.h>

typedef enum {
    ROUTINE_MAP_LIGHT,
    ROUTINE_MAP_HEAVY,
    ROUTINE_FOLD_ROWS,
    ROUTINE_FOLD_COLUMNS,
    ROUTINE_SCAN,
    ROUTINE_SEQUENCE,
    ROUTINE_COPY,
    ROUTINE_TRANSPOSE,
    ROUTINE_PRODUCT,
    ROUTINE_THIN_PRODUCT,  /* not for the GPU shape */
    ROUTINE_ROW_DOTS,      /* a %*% t(b), for a skinny result */
    ROUTINE_WEIGHTED_ROWS, /* t(a) %*% b, for a flat result */
    ROUTINE_GRAM_MULTIPLY, /* t(a %*% t(b)) %*% a: the last two, fused */
    ROUTINE_SPARSE_ROWS,
    ROUTINE_CONVOLVE, /* the first of those for neural networks */
    ROUTINE_POOL,
    ROUTINE_COUNT,
} routine_id;

/* Work-items in a group, in the GPU shape. The CPU shape has one. */
enum { GPU_GROUP = 256 };

/* The part of an item that one work-group takes. 0 stands for all its rows, or columns. */
typedef struct {
    size_t rows, cols;
} tile;

ferry_task_function routine_on_host(routine_id id, ferry_type type);
tile routine_tile(routine_id id, bool gpu_shape);

/* Builds the routine's kernel from no more source than it needs. */
ferry_status routine_build(routine_id id, ferry_type type, bool gpu_shape, ferry_context *context,
                           ferry_kernel **out);

#endif
