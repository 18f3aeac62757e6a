/* The GPU shape: a pack is the 16 bytes of the widest load, and neighbours take neighbouring packs.
 */
#if DOUBLES
#define LANES 2
#define LANE_NUMBERS ((pack)(0, 1))
#define BITS(x) as_uint2(convert_int2_sat(x))
#define NUMBER(bits) convert_double2(as_int2(bits))
typedef double2 pack;
#else
#define LANES 4
#define LANE_NUMBERS ((pack)(0, 1, 2, 3))
#define BITS(x) as_uint4(convert_int4_sat(x))
#define NUMBER(bits) convert_float4(as_int4(bits))
typedef float4 pack;
#endif

/* Packs that a work-item loads before it uses any. With one, memory is mostly waited for. */
#define AHEAD 4

#define INLINED static inline
#define TRUTH(condition) ((condition) ? (pack)1 : (pack)0)

/* Alignment decides how a pack moves, but never which cells it has, so it changes no result. */
INLINED bool moves_whole(__global const real *cells, ulong count)
{
    return count >= LANES && (size_t)cells % sizeof(pack) == 0;
}

/* Lanes from `count` on are 0, and their cells are not touched. */
INLINED pack load_pack(__global const real *cells, ulong count)
{
    if (moves_whole(cells, count))
        return *(__global const pack *)cells;
#define CELL(i) (i < count ? cells[i] : (real)0)
#if LANES == 2
    return (pack)(cells[0], CELL(1));
#else
    return (pack)(cells[0], CELL(1), CELL(2), CELL(3));
#endif
#undef CELL
}

/* Beside a store of single cells, NVRTC splits that of a pack, unless it is an intrinsic's. */
INLINED void store_whole(__global real *cells, pack lanes)
{
#ifndef FERRY_CUDA
    *(__global pack *)cells = lanes;
#elif DOUBLES
    __stwb((__global void *)cells, make_double2(lanes.x, lanes.y));
#else
    __stwb((__global void *)cells, make_float4(lanes.x, lanes.y, lanes.z, lanes.w));
#endif
}

INLINED void store_pack(__global real *cells, ulong count, pack lanes)
{
    if (moves_whole(cells, count)) {
        store_whole(cells, lanes);
        return;
    }
    cells[0] = lanes.x;
    if (count > 1)
        cells[1] = lanes.y;
#if LANES == 4
    if (count > 2)
        cells[2] = lanes.z;
    if (count > 3)
        cells[3] = lanes.w;
#endif
}

/* Gives each lane the value of the lane whose number differs from its own in `bit`. */
INLINED pack swap_lanes(pack lanes, uint bit)
{
#if LANES == 2
    return lanes.yx;
#else
    return bit == 2 ? lanes.zwxy : lanes.yxwz;
#endif
}

/* Likewise for the work-items of a team, which is at most a warp. The whole group must call it. */
INLINED real swap_members(real value, uint bit, __local real *scratch)
{
#ifdef FERRY_CUDA
    return __shfl_xor_sync(0xffffffff, value, bit);
#else
    uint id = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return scratch[id ^ bit];
#endif
}
