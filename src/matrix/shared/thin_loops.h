/*
 * A thin product on a processor: a large factor streams past something small that stays in the
 * cache. Nothing is repacked, which is where BLAS would spend its time, and the next band is
 * fetched during the work on this one. `b` is not transposed, and is at least one vector wide.
 *
 * Before this come the type `wide` with its macros, and FETCH(), a hint that may point anywhere.
 */
#ifndef FERRY_MATRIX_THIN_LOOPS_H
#define FERRY_MATRIX_THIN_LOOPS_H

enum { THIN_TILE_ROWS = 4, THIN_BAND_ROWS = 16, THIN_BAND_TERMS = 32 };

typedef struct {
    __global real *out;
    __global const real *a, *b;
    uint64_t rows, depth;
    bool accumulate;
    __global const real *next;    /* the next band of the large factor */
    uint64_t fetched, fetch_step; /* bytes of that: so far, and for each term of each tile */
} thin_band;

/* The last vector of a row overlaps the one before it, and both store the same in what they share.
 */
INLINED void multiply_thin_tile(const product_plan *plan, thin_band *band, uint64_t top, int rows,
                                uint64_t left, int vectors)
{
    uint64_t cols[VECTORS_IN_HAND];
    wide sums[THIN_TILE_ROWS][VECTORS_IN_HAND];
    __global real *out = band->out + top * plan->out_step;
#pragma GCC unroll 4
    for (int v = 0; v < vectors; v++) {
        cols[v] = left + (uint64_t)v * VECTOR_LANES;
        cols[v] = v + 1 < vectors ? cols[v] : smaller(cols[v], plan->cols - VECTOR_LANES);
#pragma GCC unroll 4
        for (int r = 0; r < rows; r++)
            sums[r][v] =
                band->accumulate ? LOAD_WIDE(out + r * plan->out_step + cols[v]) : ZERO_WIDE;
    }

    __global const real *a = band->a + top * plan->a_row_step;
    for (uint64_t term = 0; term < band->depth; term++) {
        FETCH(band->next, band->fetched + term * band->fetch_step);
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) {
            wide cells = LOAD_WIDE(band->b + term * plan->b_term_step + cols[v]);
#pragma GCC unroll 4
            for (int r = 0; r < rows; r++)
                sums[r][v] += a[r * plan->a_row_step + term * plan->a_term_step] * cells;
        }
    }
    band->fetched += band->depth * band->fetch_step;

#pragma GCC unroll 4
    for (int r = 0; r < rows; r++)
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++)
            STORE_WIDE(out + r * plan->out_step + cols[v], sums[r][v]);
}

INLINED void multiply_thin_strip(const product_plan *plan, thin_band *band, uint64_t left,
                                 int vectors)
{
    uint64_t top = 0;
    for (; top + THIN_TILE_ROWS <= band->rows; top += THIN_TILE_ROWS)
        multiply_thin_tile(plan, band, top, THIN_TILE_ROWS, left, vectors);
    for (; top < band->rows; top++)
        multiply_thin_tile(plan, band, top, 1, left, vectors);
}

/* The band has `cells` of the large factor, from `streamed`. */
INLINED void multiply_thin_band(const product_plan *plan, thin_band band,
                                __global const real *streamed, uint64_t cells)
{
    uint64_t vectors = parts_of(plan->cols, VECTOR_LANES);
    uint64_t tiles = parts_of(vectors, VECTORS_IN_HAND) *
                     (band.rows / THIN_TILE_ROWS + band.rows % THIN_TILE_ROWS);
    band.next = streamed + cells;
    band.fetch_step = parts_of(cells * sizeof(real), tiles * band.depth);

    /* An overlapping vector must share a strip with the one before it. */
    for (uint64_t done = 0, count; done < vectors; done += count) {
        count = done > 0 ? VECTORS_IN_HAND : (vectors - 1) % VECTORS_IN_HAND + 1;
        if (count == VECTORS_IN_HAND)
            multiply_thin_strip(plan, &band, done * VECTOR_LANES, VECTORS_IN_HAND);
#if VECTORS_IN_HAND == 4
        else if (count == 3)
            multiply_thin_strip(plan, &band, 0, 3);
        else if (count == 2)
            multiply_thin_strip(plan, &band, 0, 2);
#endif
        else
            multiply_thin_strip(plan, &band, 0, 1);
    }
}

INLINED void multiply_thin(__global real *out, __global const real *a, __global const real *b,
                           product_plan plan, product_item item)
{
    uint64_t band_rows = plan.a_transposed ? item.rows : THIN_BAND_ROWS;
    uint64_t band_terms = plan.a_transposed ? THIN_BAND_TERMS : item.depth;
    for (uint64_t top = 0; top < item.rows; top += band_rows) {
        for (uint64_t term = 0; term < item.depth; term += band_terms) {
            thin_band band = {
                .out = out + item.out + top * plan.out_step,
                .a = a + item.a + top * plan.a_row_step + term * plan.a_term_step,
                .b = b + item.b + term * plan.b_term_step,
                .rows = smaller(band_rows, item.rows - top),
                .depth = smaller(band_terms, item.depth - term),
                .accumulate = plan.accumulate || term > 0,
            };
            multiply_thin_band(&plan, band, plan.a_transposed ? band.b : band.a,
                               band.depth * (plan.a_transposed ? plan.cols : band.rows));
        }
    }
}

#endif
