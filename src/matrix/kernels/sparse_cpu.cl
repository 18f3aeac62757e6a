/* Any job on a block of a CSR matrix. Each work-item takes a tile. */
__kernel void sparse_rows(__global real *out, __global real *parts,
                          __global const tile_start *tiles, __global const ulong *offsets,
                          __global const uint *columns, __global const real *values,
                          __global const real *left, __global const real *b, sparse_plan plan,
                          real neutral)
{
    ulong index = get_group_id(0);
    tile_view t = tile_at(plan, tiles, offsets, index);
    if (plan.job == SPARSE_JOIN)
        join_parts(plan, tiles, t, index, 0, 1, out, parts, neutral);
    else
        work_on_tile(plan, t, out, parts + index * plan.width, columns, values, left, b, neutral);
}
