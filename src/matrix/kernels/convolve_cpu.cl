/*
 * Convolution for a processor. A tile is two packs wide. It unfolds a panel of terms into the
 * first-level cache, and rows of `a` pass over that a few at a time, with their sums in registers.
 */
#define PANEL_TERMS 128
#define ROWS_IN_HAND 8

/* The tile's columns, field by field so that loops over them become vectors. */
typedef struct {
    uint b[TILE_COLS], out[TILE_COLS], y[TILE_COLS], x[TILE_COLS];
} columns;

INLINED void unfold_panel(__local real *panel, uint *in_a, __global const real *b, unfolding u,
                          bool spaced, const columns *cols, uint first, uint terms)
{
    /* Finding a term takes divisions, but along a line the next is one step further. */
    for (uint i = 0; i < terms;) {
        offsets term = offsets_at(u.terms, first + i);
        uint end = min(terms, i + u.terms.width - (first + i) % u.terms.width);
        for (; i < end; i++, term.other++, term.x += u.terms.x_step) {
            in_a[i] = term.other;
            for (uint col = 0; col < TILE_COLS; col++)
                panel[i * TILE_COLS + col] =
                    unfolded_cell(b, u, spaced, cols->b[col] + term.b, cols->y[col] + term.y,
                                  cols->x[col] + term.x);
        }
    }
}

/* Adds to `count` rows of sums. It is a constant, so that they stay in registers. */
INLINED void weigh_panel(__local real *sums, __global const real *a, ulong a_step, const uint *in_a,
                         __local const real *panel, uint terms, uint count)
{
    pack held[2 * ROWS_IN_HAND];
#pragma unroll
    for (uint i = 0; i < 2 * ROWS_IN_HAND; i++)
        held[i] = 0;
    for (uint term = 0; term < terms; term++) {
        pack left = vload8(2 * term, panel), right = vload8(2 * term + 1, panel);
        __global const real *weights = a + in_a[term];
#pragma unroll
        for (uint row = 0; row < ROWS_IN_HAND; row++) {
            if (row < count) {
                held[2 * row] += weights[row * a_step] * left;
                held[2 * row + 1] += weights[row * a_step] * right;
            }
        }
    }
#pragma unroll
    for (uint i = 0; i < 2 * ROWS_IN_HAND; i++)
        if (i < 2 * count)
            vstore8(vload8(i, sums) + held[i], i, sums);
}

__kernel void convolve(__global real *out, __global const real *a, __global const real *b,
                       convolution_plan plan)
{
    __local real panel[PANEL_TERMS * TILE_COLS] __attribute__((aligned(64)));
    __local real sums[TILE_ROWS * TILE_COLS] __attribute__((aligned(64)));
    convolution_item item = convolution_locate(plan, 0, get_group_id(1));
    unfolding u = unfold(plan, item.images);
    uint tiles_down = parts_of(u.rows, TILE_ROWS);
    uint top = get_group_id(0) % tiles_down * TILE_ROWS;
    uint left = get_group_id(0) / tiles_down * TILE_COLS;
    if (left >= u.cols.count)
        return;
    uint rows = smaller(TILE_ROWS, u.rows - top), width = smaller(TILE_COLS, u.cols.count - left);
    a += item.a + top * u.a_step;
    out += item.out + top * u.out_step;

    columns cols;
    for (uint i = 0; i < TILE_COLS; i++) {
        offsets col = offsets_at(u.cols, left + i);
        cols.b[i] = col.b;
        cols.out[i] = col.other;
        cols.y[i] = col.y;
        cols.x[i] = col.x;
    }
    for (uint i = 0; i < rows * TILE_COLS; i++)
        sums[i] = 0;

    for (uint first = 0; first < u.terms.count; first += PANEL_TERMS) {
        uint in_a[PANEL_TERMS], terms = smaller(PANEL_TERMS, u.terms.count - first), row = 0;
        if (is_spaced(u))
            unfold_panel(panel, in_a, b + item.b, u, true, &cols, first, terms);
        else
            unfold_panel(panel, in_a, b + item.b, u, false, &cols, first, terms);
        for (; row + ROWS_IN_HAND <= rows; row += ROWS_IN_HAND)
            weigh_panel(sums + row * TILE_COLS, a + row * u.a_step, u.a_step, in_a, panel, terms,
                        ROWS_IN_HAND);
        for (; row < rows; row++)
            weigh_panel(sums + row * TILE_COLS, a + row * u.a_step, u.a_step, in_a, panel, terms,
                        1);
    }

    for (uint row = 0; row < rows; row++)
        for (uint i = 0; i < width; i++)
            out[row * u.out_step + cols.out[i]] = sums[row * TILE_COLS + i];
}
