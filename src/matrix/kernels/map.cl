/* Applies any operator of the weight WEIGHT to every cell. */

INLINED pack apply(uint op, pack a, pack b, pack c)
{
#define FORMULA(name, weight, formula) \
    case OP_##name:                    \
        if (weight == WEIGHT)          \
            return (formula);          \
        break;
    switch (op) {
        OPERATORS(FORMULA)
    }
    return a;
}

__kernel void map(__global real *out, __global const real *a, __global const real *b,
                  __global const real *c, map_plan plan, real value)
{
    walk w = walk_begin(plan.over);
    ulong cols = plan.over.cols;
    for (ulong row = w.first_row + w.team; row < w.end_row; row += w.teams) {
        ulong end = end_col(plan.over, row);
        for (ulong col = w.first_col; col < end; col += w.width) {
            pack x = load_operand(a, plan.spreads[0], value, cols, row, col, end - col);
            pack y = load_operand(b, plan.spreads[1], value, cols, row, col, end - col);
            pack z = load_operand(c, plan.spreads[2], value, cols, row, col, end - col);
            store_pack(out + row * cols + col, end - col, apply(plan.op, x, y, z));
        }
    }
}
