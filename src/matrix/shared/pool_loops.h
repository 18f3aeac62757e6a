/* Pooling for a processor, a plane at a time. It follows pool_steps.h. */
#ifndef FERRY_MATRIX_POOL_LOOPS_H
#define FERRY_MATRIX_POOL_LOOPS_H

INLINED void pool_plane(__global real *map, __global const real *plane, sliding over, bool is_max)
{
    for (uint32_t p = 0; p < over.down.positions; p++) {
        stretch rows = under_window(over.down, p);
        for (uint32_t q = 0; q < over.across.positions; q++)
            *map++ = pool_window(plane, over, is_max, rows, under_window(over.across, q));
    }
}

INLINED void give_to_greatest(__global real *out, __global const real *plane, uint32_t width,
                              stretch rows, stretch cols, real gradient)
{
    real greatest = LEAST_REAL;
    uint32_t winner = 0;
    for (uint32_t y = rows.first; y < rows.end; y++) {
        for (uint32_t i = y * width + cols.first; i < y * width + cols.end; i++) {
            winner = plane[i] > greatest ? i : winner;
            greatest = plane[i] > greatest ? plane[i] : greatest;
        }
    }
    if (greatest > LEAST_REAL)
        out[winner] += gradient;
}

INLINED void give_to_all(__global real *out, uint32_t width, stretch rows, stretch cols, real share)
{
    for (uint32_t y = rows.first; y < rows.end; y++)
        for (uint32_t x = cols.first; x < cols.end; x++)
            out[y * width + x] += share;
}

INLINED void unpool_plane(__global real *out, __global const real *plane, __global const real *map,
                          sliding over, bool is_max)
{
    for (uint32_t i = 0; i < plane_cells(over); i++)
        out[i] = 0;
    for (uint32_t p = 0; p < over.down.positions; p++) {
        stretch rows = under_window(over.down, p);
        for (uint32_t q = 0; q < over.across.positions; q++, map++) {
            stretch cols = under_window(over.across, q);
            if (is_max)
                give_to_greatest(out, plane, over.across.size, rows, cols, *map);
            else
                give_to_all(out, over.across.size, rows, cols, *map / (real)window_cells(over));
        }
    }
}

/* Only the gradient reads `maps`, and that of a mean does not read `planes`. */
INLINED void pool_planes(__global real *out, __global const real *planes, __global const real *maps,
                         pooling_plan plan, uint64_t first, uint64_t end)
{
    for (uint64_t i = first; i < end; i++) {
        uint64_t plane = i * plane_cells(plan.over), map = i * map_cells(plan.over);
        if (plan.is_gradient && plan.is_max)
            unpool_plane(out + plane, planes + plane, maps + map, plan.over, true);
        else if (plan.is_gradient)
            unpool_plane(out + plane, planes, maps + map, plan.over, false);
        else if (plan.is_max)
            pool_plane(out + map, planes + plane, plan.over, true);
        else
            pool_plane(out + map, planes + plane, plan.over, false);
    }
}

#endif
