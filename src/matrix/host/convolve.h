/*
 * Convolution on the host. The loops are compiled once for each instruction set, since that decides
 * the shape of a tile: define VECTOR_BYTES and VECTORS_IN_HAND before including this.
 */
#ifndef FERRY_MATRIX_HOST_CONVOLVE_H
#define FERRY_MATRIX_HOST_CONVOLVE_H

#include "matrix/host/real.h"
#include "matrix/shared/windows.h"

#include <stdlib.h>

enum { VECTOR_LANES = VECTOR_BYTES / sizeof(real), STAGE_CELLS = (128 << 10) / sizeof(real) };

typedef real wide __attribute__((vector_size(VECTOR_BYTES)));
typedef real loose_wide
    __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(real)), may_alias));

#define ZERO_WIDE ((wide){0})
#define LOAD_WIDE(address) (*(const loose_wide *)(address))
#define STORE_WIDE(address, lanes) (*(loose_wide *)(address) = (lanes))
#define __global // NOLINT(bugprone-reserved-identifier): the shared loops are OpenCL C too

#include "matrix/shared/correlation.h"

#include "matrix/shared/correlation_loops.h"

INLINED ferry_status convolve_piece(const ferry_piece *piece)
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

#ifdef __x86_64__
__attribute__((target("avx512f")))
ferry_status TYPED(convolve_with_avx512)(const ferry_piece *piece);
__attribute__((target("avx,fma"))) ferry_status TYPED(convolve_with_fma)(const ferry_piece *piece);
#endif

#endif
