/*
 * Pooling for a processor, a plane at a time. It follows pool_steps.h. Where `side` is not 0, it is
 * a constant that equals both sides of the window, so that loops over a whole window are unrolled.
 */
#ifndef FERRY_MATRIX_POOL_LOOPS_H
#define FERRY_MATRIX_POOL_LOOPS_H

INLINED void give_to_greatest(__global real *out, __global const real *plane, uint64_t width,
                              stretch rows, stretch cols, real gradient)
{
    real greatest = LEAST_REAL;
    uint64_t winner = 0;
    for (uint64_t y = rows.first; y < rows.end; y++) {
        for (uint64_t x = cols.first; x < cols.end; x++) {
            uint64_t i = y * width + x;
            winner = plane[i] > greatest ? i : winner;
            greatest = plane[i] > greatest ? plane[i] : greatest;
        }
    }
    if (greatest > LEAST_REAL)
        out[winner] += gradient;
}

INLINED void give_to_all(__global real *out, uint64_t width, stretch rows, stretch cols, real share)
{
    for (uint64_t y = rows.first; y < rows.end; y++)
        for (uint64_t x = cols.first; x < cols.end; x++)
            out[y * width + x] += share;
}

/* The window is at `rows` and `cols` from cell `corner` of the planes, and makes cell `at` of the
 * maps. */
INLINED void pool_at(__global real *out, __global const real *planes, __global const real *maps,
                     pooling_plan plan, uint64_t at, uint64_t corner, stretch rows, stretch cols)
{
    uint32_t width = plan.over.across.size;
    if (!plan.is_gradient)
        out[at] = pool_window(planes + corner, plan.over, plan.is_max, rows, cols);
    else if (plan.is_max)
        give_to_greatest(out + corner, planes + corner, width, rows, cols, maps[at]);
    else
        give_to_all(out + corner, width, rows, cols, maps[at] / (real)window_cells(plan.over));
}

/* The positions at which the window covers no padding. */
INLINED stretch positions_inside(slide along)
{
    uint32_t through = along.padding + along.size;
    stretch inside;
    inside.end = through < along.window ? 0 : (through - along.window) / along.stride + 1;
    inside.first = (uint32_t)smaller(parts_of(along.padding, along.stride), inside.end);
    return inside;
}

INLINED void pool_planes_as(__global real *out, __global const real *planes,
                            __global const real *maps, pooling_plan plan, uint64_t first,
                            uint64_t end, uint32_t side)
{
    slide down = plan.over.down, across = plan.over.across;
    stretch inside = positions_inside(across), whole = {0, side};
    for (uint64_t i = first, at = first * map_cells(plan.over); i < end; i++) {
        uint64_t plane = i * plane_cells(plan.over);
        for (uint64_t cell = 0; plan.is_gradient && cell < plane_cells(plan.over); cell++)
            out[plane + cell] = 0;
        for (uint32_t p = 0; p < down.positions; p++, at += across.positions) {
            stretch rows = under_window(down, p);
            bool has_whole = side && rows.first + side == rows.end;
            uint64_t line = plane + (uint64_t)rows.first * across.size - across.padding;
            for (uint64_t q = 0; q < across.positions; q++) {
                if (has_whole && q == inside.first)
                    for (; q < inside.end; q++)
                        pool_at(out, planes, maps, plan, at + q, line + q * across.stride, whole,
                                whole);
                if (q < across.positions)
                    pool_at(out, planes, maps, plan, at + q, plane, rows,
                            under_window(across, (uint32_t)q));
            }
        }
    }
}

INLINED void pool_planes_by_side(__global real *out, __global const real *planes,
                                 __global const real *maps, pooling_plan plan, uint64_t first,
                                 uint64_t end, bool is_gradient, bool is_max)
{
    uint32_t side = plan.over.down.window == plan.over.across.window ? plan.over.down.window : 0;
    plan.is_gradient = is_gradient;
    plan.is_max = is_max;
    if (side == 2)
        pool_planes_as(out, planes, maps, plan, first, end, 2);
    else if (side == 3)
        pool_planes_as(out, planes, maps, plan, first, end, 3);
    else
        pool_planes_as(out, planes, maps, plan, first, end, 0);
}

/* Only the gradient reads `maps`, and that of a mean does not read `planes`. */
INLINED void pool_planes(__global real *out, __global const real *planes, __global const real *maps,
                         pooling_plan plan, uint64_t first, uint64_t end)
{
    if (plan.is_gradient && plan.is_max)
        pool_planes_by_side(out, planes, maps, plan, first, end, true, true);
    else if (plan.is_gradient)
        pool_planes_by_side(out, planes, maps, plan, first, end, true, false);
    else if (plan.is_max)
        pool_planes_by_side(out, planes, maps, plan, first, end, false, true);
    else
        pool_planes_by_side(out, planes, maps, plan, first, end, false, false);
}

#endif
