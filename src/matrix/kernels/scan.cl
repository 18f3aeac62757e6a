/* One round of a scan. In the GPU shape, each work-item takes one chain. */
__kernel void scan(__global real *out, __global const real *in, __global const real *carries,
                   scan_plan plan)
{
    scan_views v = {out, in, carries};
    ulong per_item = plan.chains.rows_per_item * plan.chains.cols, share = TILE_COLS / GROUP;
    ulong start = get_group_id(1) * per_item, end = smaller(start + per_item, plan.chains.count);
    ulong first = start + get_group_id(0) * (ulong)TILE_COLS + get_local_id(0) * share;
    scan_chains(plan, v, first, smaller(first + share, end));
}
