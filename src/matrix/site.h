/* A site is where an operation runs, the host or the device, and how much may be there at once. */
#ifndef FERRY_MATRIX_SITE_H
#define FERRY_MATRIX_SITE_H

#include "matrix/dense.h"
#include "matrix/engine.h"

typedef struct {
    ferry_engine *engine;
    ferry_queue *queue;
    ferry_type type;
    bool on_device, gpu_shape;
    bool with_cublas; /* for the length of one product */
    /* Shares of the budget, in cells. */
    size_t max_whole; /* for what a task needs all at once */
    size_t max_row;   /* for one row of an operand that goes by rows */
    size_t max_item;  /* for an item, wherever it has more than one row */
} site;

site site_on(ferry_engine *engine, ferry_queue *queue, ferry_type type);

/* How a routine's task is divided. */
typedef struct {
    size_t items;
    size_t rows, cols; /* of one item, to be covered by the routine's tiles */
    size_t effort;     /* of one item, in cells read or the like */
} extent;

/* Submits a routine. Everything that it writes must be by rows. */
ferry_status site_run(const site *at, routine_id id, extent size, const ferry_arg *args,
                      size_t arg_count);

/* The same for a function, on the host, or a kernel that is not in the table of routines. */
enum { MAX_TASK_ARGS = 20 };
ferry_status site_submit(const site *at, ferry_task_function function, extent size,
                         const ferry_arg *args, size_t arg_count);
ferry_status site_launch(const site *at, ferry_kernel *kernel, tile part, extent size,
                         const ferry_arg *args, size_t arg_count);

/* `value` as a routine's argument of type `real`. */
ferry_arg site_real(const site *at, double value);

/* Zeroed cells for an intermediate result. Freeing a zeroed `dense` is allowed. */
ferry_status site_scratch(const site *at, size_t rows, size_t cols, dense *out);
void scratch_free(dense scratch);

/*
 * The rows to put in an item: a power of two, so that all operations cut a matrix at the same
 * places, near `wanted` if the budget allows. A row touches `row_cells` cells over all operands.
 */
size_t site_rows_per_item(const site *at, size_t wanted, size_t row_cells);

/* The largest power of two that is at most `n`, or else 1. */
size_t power_of_two_within(size_t n);

#endif
