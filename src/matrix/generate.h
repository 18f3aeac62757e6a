/* Kernels that are written for one program of cell-wise steps, and that an engine keeps. */
#ifndef FERRY_MATRIX_GENERATE_H
#define FERRY_MATRIX_GENERATE_H

#include "matrix/engine.h"
#include "matrix/steps.h"

/* All that such a kernel's source depends on, within an engine. */
typedef struct {
    cell_program program;
    uint8_t routine; /* the map or the fold that it stands in for */
    uint8_t merge;
    uint8_t doubles;
} kernel_order;

/*
 * The kernel, which the engine owns. This use of it spares passes over `spared` cells. Until its
 * uses would have spared enough to repay a build, `*out` is NULL.
 */
ferry_status generated_kernel(ferry_engine *engine, const kernel_order *order, double spared,
                              ferry_kernel **out);

void generated_kernels_destroy(ferry_engine *engine);

ferry_status generated_kernel_build(const kernel_order *order, bool gpu_shape,
                                    ferry_context *context, ferry_kernel **out);

#endif
