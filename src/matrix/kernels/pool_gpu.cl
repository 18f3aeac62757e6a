/*
 * Pooling for a GPU: a work-item makes one cell at a time. Each cell collects its own gradient, in
 * the order in which a processor would hand it out, so there are no atomics and the sums agree.
 */

/* The positions at which the window covers `cell`. */
INLINED stretch windows_over(slide along, uint cell)
{
    uint padded = cell + along.padding;
    stretch positions;
    positions.first = padded < along.window ? 0 : (padded - along.window) / along.stride + 1;
    positions.end = min(padded / along.stride + 1, along.positions);
    return positions;
}

/* Most cells of a large window meet a better one soon. */
INLINED bool is_first_greatest(__global const real *plane, uint width, stretch rows, stretch cols,
                               uint own)
{
    real cell = plane[own];
    if (!(cell > LEAST_REAL))
        return false;
    for (uint y = rows.first; y < rows.end; y++)
        for (uint i = y * width + cols.first; i < y * width + cols.end; i++)
            if (i < own ? plane[i] >= cell : plane[i] > cell)
                return false;
    return true;
}

INLINED real collect(__global const real *plane, __global const real *map, pooling_plan plan,
                     uint own)
{
    sliding over = plan.over;
    uint width = over.across.size;
    stretch down = windows_over(over.down, own / width);
    stretch across = windows_over(over.across, own % width);
    real sum = 0;
    for (uint p = down.first; p < down.end; p++) {
        for (uint q = across.first; q < across.end; q++) {
            real gradient = map[p * over.across.positions + q];
            if (!plan.is_max)
                sum += gradient / (real)window_cells(over);
            else if (is_first_greatest(plane, width, under_window(over.down, p),
                                       under_window(over.across, q), own))
                sum += gradient;
        }
    }
    return sum;
}

__kernel void pool(__global real *out, __global const real *planes, __global const real *maps,
                   pooling_plan plan)
{
    sliding over = plan.over;
    ulong first = get_group_id(1) * plan.per_item;
    uint each = plan.is_gradient ? plane_cells(over) : map_cells(over);
    uint start = get_group_id(0) * TILE_COLS;
    uint end = smaller(start + TILE_COLS, smaller(plan.per_item, plan.planes - first) * each);
    bool reads_planes = plan.is_max || !plan.is_gradient;

    for (uint i = start + get_local_id(0); i < end; i += GROUP) {
        ulong index = first + i / each;
        uint cell = i % each;
        __global const real *plane = planes + (reads_planes ? index * plane_cells(over) : 0);
        out[first * each + i] =
            plan.is_gradient ? collect(plane, maps + index * map_cells(over), plan, cell)
                             : pool_window(plane, over, plan.is_max,
                                           under_window(over.down, cell / over.across.positions),
                                           under_window(over.across, cell % over.across.positions));
    }
}
