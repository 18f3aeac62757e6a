/* In doubles whatever the type, and unfused, so that the cells are those that the host makes. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

__kernel void sequence(__global real *out, sweep over, double first, double step)
{
    ulong per_item = over.rows_per_item * over.cols, start = get_group_id(1) * per_item;
    ulong end = smaller(start + per_item, over.count);
    for (ulong i = start + get_local_id(0); i < end; i += GROUP)
        out[i] = (real)(first + (double)i * step);
}
