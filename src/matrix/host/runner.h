/* Runs a program of cell-wise steps on runs of cells so short that they stay in the first cache. */
#ifndef FERRY_MATRIX_RUNNER_H
#define FERRY_MATRIX_RUNNER_H

#include "matrix/host/real.h"
#include "matrix/steps.h"

enum { RUNNER_POOL = (24 << 10) / sizeof(real) };

typedef struct {
    const cell_program *program;
    const real *leaves[MAX_LEAVES]; /* from the piece's first row; a constant is one cell */
    size_t width;                   /* of the rows, where a row or a column is repeated */
    size_t count;                   /* of all the cells */

    /* Set by runner_prepare() */
    size_t run, share; /* cells at a time, and of those for each step to fetch ahead */
    const real *streams[MAX_LEAVES];
    size_t stream_count;
    real *buffers[MAX_VALUES];
    _Alignas(64) real pool[RUNNER_POOL];
} runner;

/* The first four fields must have been set. */
void TYPED(runner_prepare)(runner *self);

/* Sets them from the arguments of fused_run(), and prepares. */
void TYPED(runner_prepare_fused)(runner *self, const ferry_piece *piece, size_t count);

/* Computes `count` cells from `first`. `out` may be those very cells of a leaf. */
void TYPED(runner_compute)(runner *self, real *out, size_t first, size_t count);

/* One step. `out` may be one of the operands. */
void TYPED(apply_to_cells)(operator_id op, real *out, const real *a, const real *b, const real *c,
                           size_t count);

#endif
