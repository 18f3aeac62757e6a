#include "matrix/host/real.h"
#include "matrix/shared/windows.h"

#include <float.h>

#define __global // NOLINT(bugprone-reserved-identifier): the shared loops are OpenCL C too
#include "matrix/shared/pool_steps.h"

#include "matrix/shared/pool_loops.h"

ferry_status TYPED(host_pool)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const pooling_plan *plan = piece->values[0];
    size_t planes =
        smaller(piece->count * plan->per_item, plan->planes - piece->first * plan->per_item);
    pool_planes(piece->views[0].data, piece->views[1].data, piece->views[2].data, *plan, 0, planes);
    return FERRY_OK;
}
