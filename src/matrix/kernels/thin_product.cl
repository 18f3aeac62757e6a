/* Only for the CPU shape. */
__kernel void thin_product(__global real *out, __global const real *a, __global const real *b,
                           product_plan plan)
{
    multiply_thin(out, a, b, plan, product_locate(plan, get_group_id(1)));
}
