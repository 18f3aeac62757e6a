/*
 * Convolution for a GPU, tiled as the general product is. Finding a cell of the unfolded factor
 * takes divisions, so a work-item stages the same few columns throughout, and one term at a time.
 */
#define SIDE 16 /* a work-group is SIDE x SIDE work-items, and stages SIDE terms */
#define EACH (TILE_COLS / SIDE)
#define PITCH (TILE_COLS + LANES) /* padded against bank conflicts, by whole packs */

/* Rows past the end repeat the last, and terms past the end are 0. */
INLINED void fetch_rows(real *share, __global const real *a, unfolding u, uint row, uint term)
{
    uint at = offsets_at(u.terms, term).other;
#pragma unroll
    for (uint i = 0; i < EACH; i++)
        share[i] = term < u.terms.count ? a[min(row + i * SIDE, u.rows - 1) * u.a_step + at] : 0;
}

INLINED void fetch_cols(real *share, __global const real *b, unfolding u, const offsets *cols,
                        uint term)
{
    offsets at = offsets_at(u.terms, term);
#pragma unroll
    for (uint i = 0; i < EACH; i++)
        share[i] = term < u.terms.count ? unfolded_cell(b, u, is_spaced(u), cols[i].b + at.b,
                                                        cols[i].y + at.y, cols[i].x + at.x)
                                        : 0;
}

/* Which of the tile's rows, or columns, a work-item sums: packs of them, beside its neighbours'. */
INLINED uint summed(uint position, uint i)
{
    return i / LANES * SIDE * LANES + position * LANES + i % LANES;
}

__kernel void convolve(__global real *out, __global const real *a, __global const real *b,
                       convolution_plan plan)
{
    __local real weights[SIDE * PITCH] __attribute__((aligned(sizeof(pack))));
    __local real unfolded[SIDE * PITCH] __attribute__((aligned(sizeof(pack))));
    convolution_item item = convolution_locate(plan, 0, get_group_id(1));
    unfolding u = unfold(plan, item.images);
    uint tiles_down = parts_of(u.rows, TILE_ROWS);
    uint top = get_group_id(0) % tiles_down * TILE_ROWS;
    uint left = get_group_id(0) / tiles_down * TILE_COLS;
    uint x = get_local_id(0) % SIDE, y = get_local_id(0) / SIDE;
    uint depth = left < u.cols.count ? u.terms.count : 0;
    a += item.a;
    b += item.b;

    /* Neighbours fetch neighbouring terms of `a`, and neighbouring columns of `b`. */
    offsets cols[EACH];
#pragma unroll
    for (uint i = 0; i < EACH; i++)
        cols[i] = offsets_at(u.cols, left + x + i * SIDE);
    real sums[EACH][EACH] = {{0}}, a_share[EACH], b_share[EACH];
    fetch_rows(a_share, a, u, top + y, x);
    fetch_cols(b_share, b, u, cols, y);

    for (uint first = 0; first < depth; first += SIDE) {
#pragma unroll
        for (uint i = 0; i < EACH; i++) {
            weights[x * PITCH + y + i * SIDE] = a_share[i];
            unfolded[y * PITCH + x + i * SIDE] = b_share[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        fetch_rows(a_share, a, u, top + y, first + SIDE + x);
        fetch_cols(b_share, b, u, cols, first + SIDE + y);
#pragma unroll
        for (uint at = 0; at < SIDE * PITCH; at += PITCH)
            for (uint i = 0; i < EACH; i++)
                for (uint j = 0; j < EACH; j++)
                    sums[i][j] += weights[at + summed(y, i)] * unfolded[at + summed(x, j)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (uint j = 0; j < EACH; j++) {
        uint col = left + summed(x, j), at = offsets_at(u.cols, col).other;
#pragma unroll
        for (uint i = 0; i < EACH; i++) {
            uint row = top + summed(y, i);
            if (row < u.rows && col < u.cols.count)
                out[item.out + row * u.out_step + at] = sums[i][j];
        }
    }
}
