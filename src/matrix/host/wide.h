/*
 * The loops whose tiles are shaped by the processor's registers, and so are compiled once for each
 * instruction set. Before including this, define VECTOR_BYTES, VECTORS_IN_HAND, and the attribute
 * INSTRUCTIONS; WIDE_TASKS then stands for that set's tasks.
 */
#ifndef FERRY_MATRIX_HOST_WIDE_H
#define FERRY_MATRIX_HOST_WIDE_H

#include "matrix/host/real.h"
#include "matrix/shared/windows.h"

#include <stdlib.h>

enum { VECTOR_LANES = VECTOR_BYTES / sizeof(real), STAGE_CELLS = (128 << 10) / sizeof(real) };

typedef real wide __attribute__((vector_size(VECTOR_BYTES)));
typedef real loose_wide
    __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(real)), may_alias));

#define ZERO_WIDE ((wide){0})
#define LOAD_WIDE(address) ((wide)(*(const loose_wide *)(address)))
#define STORE_WIDE(address, lanes) (*(loose_wide *)(address) = (lanes))
#define FETCH(cells, bytes) __builtin_prefetch((const char *)(cells) + (bytes), 0, 2)
#define __global // NOLINT(bugprone-reserved-identifier): the shared loops are OpenCL C too

#include "matrix/shared/correlation.h"

#include "matrix/host/skinny_loops.h"
#include "matrix/shared/correlation_loops.h"
#include "matrix/shared/thin_loops.h"

INSTRUCTIONS static ferry_status convolve(const ferry_piece *piece)
{
    const convolution_plan *plan = piece->values[0];
    stage *s = aligned_alloc(_Alignof(stage), sizeof *s);
    if (!s)
        return ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory to stage a convolution");
    for (size_t i = 0; i < piece->count; i++)
        convolve_share(piece->views[0].data, piece->views[1].data, piece->views[2].data, *plan,
                       convolution_locate(*plan, piece->first, i), s, 0, 1);
    free(s);
    return FERRY_OK;
}

INSTRUCTIONS static ferry_status thin_product(const ferry_piece *piece)
{
    const product_plan *plan = piece->values[0];
    for (size_t i = 0; i < piece->count; i++)
        multiply_thin(piece->views[0].data, piece->views[1].data, piece->views[2].data, *plan,
                      product_locate_in_piece(plan, piece->first, i));
    return FERRY_OK;
}

typedef ferry_status wide_task(const ferry_piece *piece);

typedef struct {
    wide_task *convolve, *thin_product, *row_dots, *weighted_rows, *gram_multiply;
} wide_tasks;

#define WIDE_TASKS                                                     \
    {                                                                  \
        convolve, thin_product, row_dots, weighted_rows, gram_multiply \
    }

extern const wide_tasks TYPED(wide_with_avx512), TYPED(wide_with_fma);

#endif
