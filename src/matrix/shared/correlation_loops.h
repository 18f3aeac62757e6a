/*
 * Convolution for a processor, with no unfolded copy. A tile's sums stay in registers while cells
 * of `a` weigh vectors that are read straight from the stage.
 *
 * Before this and correlation.h come the type `wide` of VECTOR_LANES reals, ZERO_WIDE, LOAD_WIDE()
 * and STORE_WIDE() at any address, the VECTORS_IN_HAND that the registers allow, and STAGE_CELLS.
 */
#ifndef FERRY_MATRIX_CORRELATION_LOOPS_H
#define FERRY_MATRIX_CORRELATION_LOOPS_H

/* PoCL gives each row's weight a register of its own, and with six rows would spill sums. */
#ifdef __OPENCL_VERSION__
#define ROWS_IN_HAND 4
#else
#define ROWS_IN_HAND 6
#endif

enum { TILE_VECTORS = ROWS_IN_HAND * VECTORS_IN_HAND };

typedef struct {
    /* By planes of terms, down, across, and by planes of columns. The last vector overhangs. */
    real cells[STAGE_CELLS + VECTOR_LANES] __attribute__((aligned(64)));
    int64_t line_cells, depth;
    struct {
        int32_t a, cell;
    } terms[MAX_DEPTH];
} stage;

/* Staging */

/* A run of the stage, and those of its places that are inside `b`. */
typedef struct {
    int64_t first, end;
    int64_t b, b_step; /* of the first of them */
} staged_run;

INLINED staged_run run_inside(way along, int64_t col, int64_t term, int64_t run, int64_t length)
{
    int64_t step = along.col_step, start = along.origin + col * step + term * along.term_step + run;
    int64_t first = start < 0 ? (step - 1 - start) / step : 0;
    int64_t end = start < along.size ? (along.size - start + step - 1) / step : 0;
    return (staged_run){first, end < length ? end : length, (start + first * step) * along.pitch,
                        step * along.pitch};
}

INLINED void copy_line(real *to, int64_t to_step, __global const real *from, int64_t from_step,
                       int64_t count)
{
    if (to_step == 1 && from_step == 1 && count >= VECTOR_LANES) {
        for (int64_t i = 0; i < count - VECTOR_LANES; i += VECTOR_LANES)
            STORE_WIDE(to + i, LOAD_WIDE(from + i));
        STORE_WIDE(to + count - VECTOR_LANES, LOAD_WIDE(from + count - VECTOR_LANES));
        return;
    }
    for (int64_t i = 0; i < count; i++)
        to[i * to_step] = from[i * from_step];
}

/* One run down by one run across, of every plane. `to` is where they start in the first. */
INLINED void stage_runs(real *to, __global const real *b, way planes, const box *cols,
                        const box *terms, staged_run down, staged_run across, int64_t line_cells,
                        int64_t plane_cells)
{
    int64_t interleaved = cols->count[PLANES];
    if (down.first >= down.end || across.first >= across.end)
        return;
    to += down.first * line_cells + across.first * interleaved;
    b += cols->first[PLANES] * planes.col_step + terms->first[PLANES] * planes.term_step + down.b +
         across.b;
    for (int64_t term = 0; term < terms->count[PLANES]; term++)
        for (int64_t y = 0; y < down.end - down.first; y++)
            for (int64_t col = 0; col < interleaved; col++)
                copy_line(to + term * plane_cells + y * line_cells + col, interleaved,
                          b + term * planes.term_step + y * down.b_step + col * planes.col_step,
                          across.b_step, across.end - across.first);
}

/* Repeats the terms so far, for each further step that the block takes `along` a way. */
INLINED void list_terms(stage *s, way along, int64_t count, staged_way staged, int64_t pitch)
{
    for (int64_t term = 1; term < count; term++) {
        int64_t reach = term * along.term_step;
        int64_t place = reach % along.col_step * staged.length + reach / along.col_step;
        for (int64_t i = 0; i < s->depth; i++) {
            s->terms[term * s->depth + i].a = s->terms[i].a + (int32_t)(term * along.a_step);
            s->terms[term * s->depth + i].cell = s->terms[i].cell + (int32_t)(place * pitch);
        }
    }
    s->depth *= count;
}

INLINED void stage_block(stage *s, __global const real *b, const correlation *c, const box *cols,
                         const box *terms)
{
    way planes = c->ways[PLANES], down = c->ways[DOWN], across = c->ways[ACROSS];
    staged_way tall = staged_way_of(down, cols->count[DOWN], terms->count[DOWN]);
    staged_way broad = staged_way_of(across, cols->count[ACROSS], terms->count[ACROSS]);
    int64_t interleaved = cols->count[PLANES];
    s->line_cells = broad.runs * broad.length * interleaved;
    int64_t plane_cells = tall.runs * tall.length * s->line_cells;

    for (int64_t i = 0; i < terms->count[PLANES] * plane_cells + VECTOR_LANES; i++)
        s->cells[i] = 0;
    for (int64_t y = 0; y < tall.runs; y++)
        for (int64_t x = 0; x < broad.runs; x++)
            stage_runs(
                s->cells + y * tall.length * s->line_cells + x * broad.length * interleaved, b,
                planes, cols, terms,
                run_inside(down, cols->first[DOWN], terms->first[DOWN], y, tall.length),
                run_inside(across, cols->first[ACROSS], terms->first[ACROSS], x, broad.length),
                s->line_cells, plane_cells);

    int64_t a = 0;
    for (int w = PLANES; w < WAYS; w++)
        a += c->ways[w].a_first + terms->first[w] * c->ways[w].a_step;
    s->terms[0].a = (int32_t)a;
    s->terms[0].cell = 0;
    s->depth = 1;
    list_terms(s, across, terms->count[ACROSS], broad, interleaved);
    list_terms(s, down, terms->count[DOWN], tall, s->line_cells);
    planes.col_step = planes.term_step = 1;
    list_terms(s, planes, terms->count[PLANES], (staged_way){1, 0}, plane_cells);
}

/* Tiles */

/* A vector of columns: where it is in the stage, and where each of its lanes is in the result. */
typedef struct {
    int32_t cell, lanes;
    bool is_whole; /* all the lanes are in use, and are neighbours in the result */
    int32_t out[VECTOR_LANES];
} tile_vector;

typedef struct {
    tile_vector vectors[VECTORS_IN_HAND];
    int count;
    bool adds; /* to what the result holds */
} tile_cols;

INLINED void deliver(__global real *out, const tile_vector *to, const real *sums, bool adds)
{
    if (to->is_whole && adds)
        STORE_WIDE(out + to->out[0], LOAD_WIDE(out + to->out[0]) + LOAD_WIDE(sums));
    else if (to->is_whole)
        STORE_WIDE(out + to->out[0], LOAD_WIDE(sums));
    else if (adds)
        for (int lane = 0; lane < to->lanes; lane++)
            out[to->out[lane]] += sums[lane];
    else
        for (int lane = 0; lane < to->lanes; lane++)
            out[to->out[lane]] = sums[lane];
}

/* `rows` and `width` are constants, so that the sums stay in registers. */
INLINED void weigh_tile(real *sums, __global const real *a, int64_t a_step, const stage *s,
                        const tile_vector *vectors, int rows, int width)
{
    wide held[TILE_VECTORS];
#pragma GCC unroll 24
    for (int i = 0; i < TILE_VECTORS; i++)
        held[i] = ZERO_WIDE;
    for (int64_t term = 0; term < s->depth; term++) {
        __global const real *weights = a + s->terms[term].a;
        const real *cells = s->cells + s->terms[term].cell;
#pragma GCC unroll 24
        for (int i = 0; i < TILE_VECTORS; i++) {
            int row = i / VECTORS_IN_HAND, col = i % VECTORS_IN_HAND;
            if (row < rows && col < width)
                held[i] += weights[row * a_step] * LOAD_WIDE(cells + vectors[col].cell);
        }
    }
#pragma GCC unroll 24
    for (int i = 0; i < TILE_VECTORS; i++)
        if (i / VECTORS_IN_HAND < rows && i % VECTORS_IN_HAND < width)
            STORE_WIDE(sums + i * VECTOR_LANES, held[i]);
}

/* Returns how many of the `rows` it took. */
INLINED int weigh_rows(real *sums, __global const real *a, int64_t a_step, const stage *s,
                       const tile_vector *vectors, int64_t rows, int width)
{
    int taken = rows >= ROWS_IN_HAND ? ROWS_IN_HAND : rows >= 2 ? 2 : 1;
    if (taken == ROWS_IN_HAND)
        weigh_tile(sums, a, a_step, s, vectors, ROWS_IN_HAND, width);
    else if (taken == 2)
        weigh_tile(sums, a, a_step, s, vectors, 2, width);
    else
        weigh_tile(sums, a, a_step, s, vectors, 1, width);
    return taken;
}

INLINED void correlate_tile(__global real *out, __global const real *a, const correlation *c,
                            const stage *s, const tile_cols *tile)
{
    real sums[TILE_VECTORS * VECTOR_LANES] __attribute__((aligned(64)));
    for (int64_t row = 0, taken; row < c->rows; row += taken) {
        __global const real *weights = a + row * c->a_step;
        int64_t left = c->rows - row;
        if (tile->count == 1)
            taken = weigh_rows(sums, weights, c->a_step, s, tile->vectors, left, 1);
        else
            taken = weigh_rows(sums, weights, c->a_step, s, tile->vectors, left, VECTORS_IN_HAND);
        for (int64_t r = 0; r < taken; r++)
            for (int i = 0; i < tile->count; i++)
                deliver(out + (row + r) * c->out_step, &tile->vectors[i],
                        sums + (r * VECTORS_IN_HAND + i) * VECTOR_LANES, tile->adds);
    }
}

/* The column of a block that is next to go in a vector. */
typedef struct {
    int64_t plane, line, col;
} cursor;

INLINED void take_vector(tile_vector *v, cursor *at, const correlation *c, const stage *s,
                         const box *cols)
{
    int64_t interleaved = cols->count[PLANES], line = at->line;
    v->cell = (int32_t)(line * s->line_cells + at->col * interleaved + at->plane);
    for (v->lanes = 0; v->lanes < VECTOR_LANES && at->line == line; v->lanes++) {
        v->out[v->lanes] =
            (int32_t)(at->plane * c->ways[PLANES].out_step + line * c->ways[DOWN].out_step +
                      at->col * c->ways[ACROSS].out_step);
        if (++at->plane < interleaved)
            continue;
        at->plane = 0;
        if (++at->col < cols->count[ACROSS])
            continue;
        at->col = 0;
        at->line++;
    }
    v->is_whole = v->lanes == VECTOR_LANES && interleaved == 1 && c->ways[ACROSS].out_step == 1;
}

INLINED void correlate_block(__global real *out, __global const real *a, const correlation *c,
                             const stage *s, const box *cols, bool adds)
{
    for (int w = PLANES; w < WAYS; w++)
        out += c->ways[w].out_first + cols->first[w] * c->ways[w].out_step;
    tile_cols tile = {.adds = adds};
    for (cursor at = {0, 0, 0}; at.line < cols->count[DOWN];) {
        for (tile.count = 0; tile.count < VECTORS_IN_HAND && at.line < cols->count[DOWN];
             tile.count++)
            take_vector(&tile.vectors[tile.count], &at, c, s, cols);
        for (int i = tile.count; i < VECTORS_IN_HAND; i++)
            tile.vectors[i].cell = 0; /* to be summed for nothing */
        correlate_tile(out, a, c, s, &tile);
    }
}

/* Items */

INLINED bool are_finite(__global const real *cells, uint64_t count)
{
    wide zeros = ZERO_WIDE;
    real lanes[VECTOR_LANES], zero = 0;
    uint64_t i = 0;
    for (; i + VECTOR_LANES <= count; i += VECTOR_LANES)
        zeros += LOAD_WIDE(cells + i) * (real)0;
    for (; i < count; i++)
        zero += cells[i] * 0;
    STORE_WIDE(lanes, zeros);
    for (int lane = 0; lane < VECTOR_LANES; lane++)
        zero += lanes[lane];
    return zero == 0;
}

INLINED void correlate_cols(__global real *out, __global const real *a, __global const real *b,
                            const correlation *c, stage *s, const box *cols, const int64_t *most)
{
    box all, terms;
    find_terms(&all, c, cols);
    first_part(&terms, &all, most);
    bool has_terms = depth_of(all.count) > 0, adds = false;
    s->depth = s->line_cells = 0;
    do {
        if (has_terms)
            stage_block(s, b, c, cols, &terms);
        correlate_block(out, a, c, s, cols, adds);
        adds = true;
    } while (has_terms && next_part(&terms, &all, most));
}

/* Those who share an item take its blocks of columns in turn. */
INLINED void convolve_share(__global real *out, __global const real *a, __global const real *b,
                            convolution_plan plan, convolution_item item, stage *s, uint64_t share,
                            uint64_t shares)
{
    bool a_is_finite =
        plan.pass == PASS_IMAGE_GRADIENT && are_finite(a, convolution_cells_of(plan).filters);
    uint64_t turn = 0;
    for (int64_t y = 0; y < phases_of(plan, plan.over.down); y++) {
        for (int64_t x = 0; x < phases_of(plan, plan.over.across); x++) {
            correlation c;
            block_size most;
            correlation_init(&c, plan, (int64_t)item.images, y, x);
            choose_block_size(&most, &c, a_is_finite);
            box cols,
                all = {.count = {c.ways[PLANES].cols, c.ways[DOWN].cols, c.ways[ACROSS].cols}};
            first_part(&cols, &all, most.cols);
            do {
                if (turn++ % shares == share)
                    correlate_cols(out + item.out, a + item.a, b + item.b, &c, s, &cols,
                                   most.terms);
            } while (next_part(&cols, &all, most.cols));
        }
    }
}

#endif
