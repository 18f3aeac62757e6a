__kernel void convolve(__global real *out, __global const real *a, __global const real *b,
                       convolution_plan plan)
{
    stage s;
    convolve_share(out, a, b, plan, convolution_locate(plan, 0, get_group_id(1)), &s,
                   get_group_id(0), get_num_groups(0));
}
