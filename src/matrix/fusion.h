/*
 * A fused pass: a map, or the first round of a fold, whose cells come from a program. The host
 * interprets the program on runs of cells that stay in its cache, and a device gets a kernel
 * written for it. Where that is not possible or would not pay, the steps run one by one, to the
 * same result.
 */
#ifndef FERRY_MATRIX_FUSION_H
#define FERRY_MATRIX_FUSION_H

#include "matrix/steps.h"
#include "matrix/sweep.h"

typedef struct {
    cell_program program;
    size_t rows, cols; /* neither is 0 */
    dense cells[MAX_LEAVES];
    double constants[MAX_LEAVES];
} fusion;

/* `out` may be the very cells of a leaf that is not repeated. */
ferry_status fusion_map(const site *at, dense out, const fusion *chain);

/* As the dense_fold_*() function for `axis` would, with TERM_CELL. */
ferry_status fusion_fold(const site *at, dense out, const fusion *chain, ferry_axis axis,
                         merge_id merge);

/* A fusion that is ready to run. */
typedef struct {
    const fusion *chain;
    routine_id routine;   /* the map or the fold that it stands in for */
    ferry_kernel *kernel; /* NULL on the host */
} fused_pass;

/* The arrays that it reads as much of as it covers. */
size_t fused_streams(const fused_pass *pass);

/*
 * Submits it. The chain's cells are taken as rows of `cols`, which may join several of its own,
 * and `rows_per_item` of those at a time. A map needs only the plan's sweep.
 */
ferry_status fused_run(const site *at, const fused_pass *pass, ferry_arg out, fold_plan plan,
                       extent size, size_t cols, size_t rows_per_item);

#endif
