/* Any job on a block of a CSR matrix. */
#include "matrix/host/real.h"

#define __global // NOLINT(bugprone-reserved-identifier): the loops are those of a kernel too
#include "matrix/shared/tiles.h"

#include "matrix/shared/tile_steps.h"

#include "matrix/shared/row_loops.h"

#include "matrix/shared/tile_loops.h"

VECTORIZED void TYPED(work_on_block)(const ferry_ptr *views, sparse_plan plan, real neutral)
{
    real *out = views[0].data, *parts = views[1].data;
    const tile_start *tiles = views[2].data;
    /* A block without entries has no view of them, and C allows no arithmetic on NULL. */
    const uint32_t *columns = views[4].data ? views[4].data : views[3].data;
    const real *values = views[5].data ? views[5].data : views[3].data;
    for (size_t i = 0; i < plan.tile_count; i++) {
        tile_view t = tile_at(plan, tiles, views[3].data, i);
        if (plan.job == SPARSE_JOIN)
            join_parts(plan, tiles, t, i, 0, 1, out, parts, neutral);
        else
            work_on_tile(plan, t, out, parts ? parts + i * plan.width : out, columns, values,
                         views[6].data, views[7].data, neutral);
    }
}

ferry_status TYPED(host_sparse_rows)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const sparse_plan *plan = piece->values[0];
    const real *neutral = piece->values[1];
    TYPED(work_on_block)(piece->views, *plan, *neutral);
    return FERRY_OK;
}
