/* Stores the cells of a source. It has the parameters of a fold, so that one kernel suits both. */
INLINED void sweep_source(__global real *out, source a, __global const real *b, fold_plan plan,
                          real neutral, __local real *scratch)
{
    walk w = walk_begin(plan.over);
    ulong cols = plan.over.cols;
    for (ulong row = w.first_row + w.team; row < w.end_row; row += w.teams) {
        ulong end = end_col(plan.over, row);
        for (ulong col = w.first_col; col < end; col += w.width)
            store_pack(out + row * cols + col, end - col,
                       load_source(a, cols, row, col, end - col));
    }
}
