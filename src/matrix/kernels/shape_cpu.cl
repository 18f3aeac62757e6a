/* The CPU shape: a work-group is a single work-item, whose lanes are those of a vector. */
#define LANES 8

#if DOUBLES
typedef double8 pack;
#define NUMBER(bits) convert_double8(as_int8(bits))
#else
typedef float8 pack;
#define NUMBER(bits) convert_float8(as_int8(bits))
#endif

#define AHEAD 1 /* the processor loads ahead by itself */
#define INLINED __attribute__((always_inline)) static inline
#define TRUTH(condition) ((condition) ? (pack)1 : (pack)0)
#define BITS(x) as_uint8(convert_int8_sat(x))
#define LANE_NUMBERS ((pack)(0, 1, 2, 3, 4, 5, 6, 7))

/* Lanes from `count` on are 0, and their cells are not touched. */
INLINED pack load_pack(__global const real *cells, ulong count)
{
    if (count >= LANES)
        return vload8(0, cells);
    pack lanes = 0;
    for (uint i = 0; i < count; i++)
        lanes = LANE_NUMBERS == (real)i ? (pack)cells[i] : lanes;
    return lanes;
}

INLINED void store_pack(__global real *cells, ulong count, pack lanes)
{
    if (count >= LANES) {
        vstore8(lanes, 0, cells);
        return;
    }
    for (uint i = 0; i < count; i++, lanes = lanes.s12345670)
        cells[i] = lanes.s0;
}

/* Gives each lane the value of the lane whose number differs from its own in `bit`. */
INLINED pack swap_lanes(pack lanes, uint bit)
{
    return bit == 4 ? lanes.s45670123 : bit == 2 ? lanes.s23016745 : lanes.s10325476;
}

/* A team has only one member. */
INLINED real swap_members(real value, uint bit, __local real *scratch)
{
    return value;
}
