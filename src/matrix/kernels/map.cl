/* Applies any operator of the weight WEIGHT to every cell. */

#if LANES == 2 /* of doubles */
#define BITS(x) as_uint2(convert_int2_sat(x))
#define NUMBER(bits) convert_double2(as_int2(bits))
#elif LANES == 4 /* of floats */
#define BITS(x) as_uint4(convert_int4_sat(x))
#define NUMBER(bits) convert_float4(as_int4(bits))
#else
#define BITS(x) as_uint8(convert_int8_sat(x))
#if DOUBLES
#define NUMBER(bits) convert_double8(as_int8(bits))
#else
#define NUMBER(bits) convert_float8(as_int8(bits))
#endif
#endif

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
