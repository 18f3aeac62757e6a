/* Copies some columns of each row. */
__kernel void copy(__global real *out, __global const real *in, copy_plan plan)
{
    walk w = walk_begin(plan.over);
    for (ulong row = w.first_row + w.team; row < w.end_row; row += w.teams) {
        ulong end = end_col(plan.over, row), from = plan.reversed ? plan.over.rows - 1 - row : row;
        for (ulong col = w.first_col; col < end; col += w.width)
            store_pack(out + row * plan.out_step + plan.out_col + col, end - col,
                       load_pack(in + from * plan.in_step + plan.in_col + col, end - col));
    }
}
