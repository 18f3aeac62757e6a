/* One row for each stack of rows. */

/* Rows read side by side: a processor's prefetcher follows only so many. */
#define ABREAST (GROUP == 1 ? 8 : STACK)

/* Goes on from `result` with `count` cells, from `col`, of each of `rows` rows from `top`. */
INLINED pack fold_down(source a, ulong top, ulong rows, ulong col, ulong count, fold_plan plan,
                       pack other, pack result)
{
    for (ulong row = 0; row < rows; row += AHEAD) {
        pack next[AHEAD];
#pragma unroll
        for (uint i = 0; i < AHEAD; i++)
            next[i] = load_source(a, plan.over.cols, top + smaller(row + i, rows - 1), col, count);
#pragma unroll
        for (uint i = 0; i < AHEAD; i++)
            if (row + i < rows)
                result = merged(plan.merge, result, term_of(plan.term, next[i], other, 0));
    }
    return result;
}

INLINED void sweep_source(__global real *out, source a, __global const real *b, fold_plan plan,
                          real neutral, __local real *scratch)
{
    walk w = walk_begin(plan.over);
    ulong cols = plan.over.cols;
    for (ulong stack = w.first_row + w.team; stack < w.end_row; stack += w.teams) {
        ulong end = end_col(plan.over, stack), bottom = smaller((stack + 1) * STACK, plan.depth);
        for (ulong top = stack * STACK; top < bottom; top += ABREAST) {
            bool resumes = plan.resume || top > stack * STACK;
            for (ulong col = w.first_col; col < end; col += w.width) {
                __global real *cells = out + stack * cols + col;
                pack other = load_operand(b, plan.b_spread, 0, cols, 0, col, end - col);
                pack result = resumes ? load_pack(cells, end - col) : (pack)neutral;
                ulong rows = smaller(ABREAST, bottom - top);
                result = fold_down(a, top, rows, col, end - col, plan, other, result);
                store_pack(cells, end - col, result);
            }
        }
    }
}

#ifndef FUSED
__kernel void fold_columns(__global real *out, __global const real *a, __global const real *b,
                           fold_plan plan, real neutral)
{
    sweep_source(out, a, b, plan, neutral, 0);
}
#endif
