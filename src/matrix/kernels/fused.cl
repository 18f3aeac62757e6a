/*
 * What a generated kernel's load_source() is made of. The `cols` of its sweep may join several of
 * the expression's own rows, which are `width` long, so a pack may lie across them.
 */

/* Each operator rounds, as it does alone. */
#pragma OPENCL FP_CONTRACT OFF

#define FUSED

INLINED pack load_row(__global const real *cells, uint width, uint col, ulong count)
{
    col %= width;
    if (col + LANES <= width)
        return load_pack(cells + col, LANES);
    pack lanes = 0;
#pragma unroll
    for (uint i = 0; i < LANES; i++, col = col + 1 == width ? 0 : col + 1)
        lanes = LANE_NUMBERS == (real)i ? (pack)cells[col] : lanes;
    return lanes;
}

INLINED pack load_column(__global const real *cells, uint width, uint cols, ulong row, uint col,
                         ulong count)
{
    cells += row * (cols / width) + col / width;
    pack lanes = *cells;
    for (uint lane = width - col % width; lane < LANES && lane < count; lane += width) {
        cells++;
        lanes = LANE_NUMBERS >= (real)lane ? (pack)*cells : lanes;
    }
    return lanes;
}

#define LOAD_CONSTANT(leaf) (pack)(leaf)
#define LOAD_CELL(leaf) (pack)(*(leaf))
#define LOAD_ROW(leaf) load_row(leaf, from.width, col, count)
#define LOAD_COLUMN(leaf) load_column(leaf, from.width, cols, row, col, count)
#define LOAD_FULL(leaf) load_pack((leaf) + row * cols + col, count)
