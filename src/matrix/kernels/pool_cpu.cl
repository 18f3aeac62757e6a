__kernel void pool(__global real *out, __global const real *planes, __global const real *maps,
                   pooling_plan plan)
{
    ulong first = get_group_id(1) * plan.per_item;
    pool_planes(out, planes, maps, plan, first, smaller(first + plan.per_item, plan.planes));
}
