/* One round of a scan. */
#include "matrix/host/real.h"

#include <math.h>

#define __global // NOLINT(bugprone-reserved-identifier): the loops are those of a kernel too
#define GROUP 1
#include "matrix/shared/scan_steps.h"

VECTORIZED void TYPED(scan)(const scan_plan *plan, scan_views views, size_t chains)
{
    scan_chains(*plan, views, 0, chains);
}

ferry_status TYPED(host_scan)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    scan_plan plan = *(const scan_plan *)piece->values[0];
    sweep_part part = sweep_part_of(&plan.chains, piece);
    if (!plan.along_rows)
        plan.length -= part.first_row * CHAIN;
    scan_views views = {piece->views[0].data, piece->views[1].data, piece->views[2].data};
    TYPED(scan)(&plan, views, part.count);
    return FERRY_OK;
}
