/*
 * For a processor, each pass of a convolution is a correlation of `a` and `b`:
 *
 *     pass              rows       columns                    terms
 *     forward           filters    (image, position)          (channel, window's cell)
 *     image gradient    channels   (image, cell)              (filter, window's cell, reversed)
 *     filter gradient   filters    (channel, window's cell)    (image, position)
 *
 * Columns and terms each count three ways: by planes, down and across. A result is the sum, over
 * the terms, of a cell of `a` times the cell of `b` at the column's steps plus the term's. This
 * file describes that, and cuts it into blocks. It is compiled as C and as OpenCL C.
 */
#ifndef FERRY_MATRIX_CORRELATION_H
#define FERRY_MATRIX_CORRELATION_H

enum { PLANES, DOWN, ACROSS, WAYS };

typedef struct {
    int64_t cols, terms;
    int64_t out_first, out_step; /* of the columns */
    int64_t a_first, a_step;     /* of the terms */
    /* In `b`, which has `size` places this way, `pitch` cells apart. Its planes are never padded.
     */
    int64_t origin, col_step, term_step, size, pitch;
} way;

typedef struct {
    way ways[WAYS];
    int64_t rows, out_step, a_step;
    bool is_padded; /* whether what lies outside `b` is zeros, rather than nothing at all */
} correlation;

/* The cells from one place to the next, going one way, in each kind of plane. */
typedef struct {
    int64_t image, window, map;
} pitches;

INLINED way way_forward(slide along, pitches pitch)
{
    return (way){.cols = along.positions,
                 .terms = along.window,
                 .out_step = pitch.map,
                 .a_step = pitch.window,
                 .origin = -(int64_t)along.padding,
                 .col_step = along.stride,
                 .term_step = 1,
                 .size = along.size,
                 .pitch = pitch.image};
}

INLINED way way_to_filters(slide along, pitches pitch)
{
    return (way){.cols = along.window,
                 .terms = along.positions,
                 .out_step = pitch.window,
                 .a_step = pitch.map,
                 .origin = -(int64_t)along.padding,
                 .col_step = 1,
                 .term_step = along.stride,
                 .size = along.size,
                 .pitch = pitch.image};
}

/* The cells that are whole strides from cell `phase` all meet the same cells of the window. */
INLINED way way_to_images(slide along, pitches pitch, int64_t phase)
{
    int64_t stride = along.stride, padded = phase + along.padding, first = padded % stride;
    int64_t terms = (along.window - first + stride - 1) / stride;
    return (way){.cols = (along.size - phase + stride - 1) / stride,
                 .terms = terms,
                 .out_first = phase * pitch.image,
                 .out_step = stride * pitch.image,
                 .a_first = (first + (terms - 1) * stride) * pitch.window,
                 .a_step = -stride * pitch.window,
                 .origin = padded / stride - (terms - 1),
                 .col_step = 1,
                 .term_step = 1,
                 .size = along.positions,
                 .pitch = pitch.map};
}

/* Only the images' gradient takes more than one correlation. */
INLINED int64_t phases_of(convolution_plan plan, slide along)
{
    return plan.pass == PASS_IMAGE_GRADIENT ? (int64_t)smaller(along.stride, along.size) : 1;
}

INLINED way way_along(convolution_plan plan, slide along, pitches pitch, int64_t phase)
{
    if (plan.pass == PASS_IMAGE_GRADIENT)
        return way_to_images(along, pitch, phase);
    return plan.pass == PASS_FORWARD ? way_forward(along, pitch) : way_to_filters(along, pitch);
}

INLINED way way_by_planes(int64_t cols, int64_t out_step, int64_t col_step, int64_t terms,
                          int64_t a_step, int64_t term_step)
{
    return (way){cols, terms, 0, out_step, 0, a_step, 0, col_step, term_step, 0, 0};
}

INLINED void correlation_init(correlation *c, convolution_plan plan, int64_t images,
                              int64_t phase_down, int64_t phase_across)
{
    slide down = plan.over.down, across = plan.over.across;
    int64_t channels = plan.channels, filters = plan.filters;
    int64_t plane = plane_cells(plan.over), window = window_cells(plan.over);
    int64_t map = map_cells(plan.over);
    int64_t image = channels * plane, filter = channels * window, maps = filters * map;

    if (plan.pass == PASS_FORWARD) {
        *c = (correlation){.rows = filters, .out_step = map, .a_step = filter, .is_padded = true};
        c->ways[PLANES] = way_by_planes(images, maps, image, channels, window, plane);
    } else if (plan.pass == PASS_IMAGE_GRADIENT) {
        *c = (correlation){.rows = channels, .out_step = plane, .a_step = window};
        c->ways[PLANES] = way_by_planes(images, image, maps, filters, filter, map);
    } else {
        *c = (correlation){.rows = filters, .out_step = filter, .a_step = map, .is_padded = true};
        c->ways[PLANES] = way_by_planes(channels, window, plane, images, maps, image);
    }

    pitches lines = {across.size, across.window, across.positions}, cells = {1, 1, 1};
    way tall = way_along(plan, down, lines, phase_down);
    way broad = way_along(plan, across, cells, phase_across);
    bool is_narrow =
        broad.cols < VECTOR_LANES && tall.cols > 2 * broad.cols; /* vectors run across */
    c->ways[DOWN] = is_narrow ? broad : tall;
    c->ways[ACROSS] = is_narrow ? tall : broad;
}

/* Blocks. The cells of `b` that a block needs are copied, with their padding, to a stage. */

enum {
    MAX_DEPTH = 1024, /* terms in a block */
    FAIR_DEPTH = 128, /* enough of them to dwarf the cost of adding their sum to the result */
};

typedef struct {
    int64_t cols[WAYS], terms[WAYS];
} block_size;

/*
 * One way of the stage. Columns must be neighbours there, so places `col_step` apart in `b` form a
 * run, and there are as many runs as the terms need.
 */
typedef struct {
    int64_t runs, length;
} staged_way;

INLINED staged_way staged_way_of(way along, int64_t cols, int64_t terms)
{
    int64_t reach = (terms - 1) * along.term_step;
    return (staged_way){(int64_t)smaller(along.col_step, reach + 1), cols + reach / along.col_step};
}

/* Too many count as one too many, so that products of these cannot overflow. */
INLINED int64_t staged_places(const correlation *c, const block_size *size, int w)
{
    staged_way staged = staged_way_of(c->ways[w], size->cols[w], size->terms[w]);
    return (int64_t)smaller(staged.runs * staged.length, STAGE_CELLS + 1);
}

INLINED int64_t depth_of(const int64_t *terms)
{
    return terms[PLANES] * terms[DOWN] * terms[ACROSS];
}

INLINED int64_t halved(int64_t count)
{
    return (count + 1) / 2;
}

/* A short line would leave lanes idle, so it is interleaved with those of other planes. */
INLINED int64_t planes_to_interleave(int64_t lines, int64_t cols)
{
    for (int64_t planes = 1;; planes *= 2) {
        int64_t cells = planes * cols, vectors = (int64_t)parts_of(cells, VECTOR_LANES);
        if (8 * cells >= 7 * vectors * VECTOR_LANES && lines * vectors >= VECTORS_IN_HAND)
            return planes;
    }
}

INLINED void shrink_to_stage(const correlation *c, block_size *size)
{
    for (;;) {
        int64_t height = staged_places(c, size, DOWN), width = staged_places(c, size, ACROSS);
        if (height * width * size->cols[PLANES] * size->terms[PLANES] <= STAGE_CELLS)
            return;
        int w = height > 1 && 4 * height > width ? DOWN : ACROSS;
        int64_t cols = size->cols[w];
        if (size->terms[PLANES] > 1 &&
            (depth_of(size->terms) >= 2 * FAIR_DEPTH || height * width <= VECTOR_LANES))
            size->terms[PLANES] = halved(size->terms[PLANES]);
        else if (size->terms[w] > cols || cols == 1)
            size->terms[w] = halved(size->terms[w]);
        else if (w == ACROSS && cols > 2 * VECTOR_LANES)
            size->cols[w] = (int64_t)parts_of(halved(cols), VECTOR_LANES) * VECTOR_LANES;
        else
            size->cols[w] = halved(cols);
    }
}

/*
 * The largest block. It fixes the order of sums, so the number of planes of columns has no say.
 *
 * Where `b` is not padded, a block leaves out the terms that none of its columns has. It is kept
 * narrow if that saves much, or if the rest, which meet zeros, might be infinite.
 */
INLINED void choose_block_size(block_size *size, const correlation *c, bool a_is_finite)
{
    for (int w = PLANES; w < WAYS; w++) {
        way along = c->ways[w];
        size->cols[w] = along.cols;
        size->terms[w] = (int64_t)larger(along.terms, 1);
        if (w != PLANES && !c->is_padded && (along.terms > along.size || !a_is_finite)) {
            size->cols[w] = a_is_finite ? (int64_t)smaller(along.cols, along.size) : 1;
            size->terms[w] = (int64_t)smaller(size->terms[w], size->cols[w] + along.size - 1);
        }
    }
    size->cols[PLANES] = planes_to_interleave(size->cols[DOWN], size->cols[ACROSS]);
    for (int w = PLANES; w < WAYS; w++)
        while (size->terms[w] > 1 && depth_of(size->terms) > MAX_DEPTH)
            size->terms[w] = halved(size->terms[w]);
    shrink_to_stage(c, size);
}

/* Some of the columns, or some of the terms. */
typedef struct {
    int64_t first[WAYS], count[WAYS];
} box;

INLINED void find_terms(box *terms, const correlation *c, const box *cols)
{
    for (int w = PLANES; w < WAYS; w++) {
        int64_t first = 0, end = c->ways[w].terms;
        if (w != PLANES && !c->is_padded) {
            int64_t place = c->ways[w].origin + cols->first[w];
            int64_t least = 1 - cols->count[w] - place, limit = c->ways[w].size - place;
            first = least > first ? least : first;
            end = limit < end ? limit : end;
        }
        terms->first[w] = first;
        terms->count[w] = end > first ? end - first : 0;
    }
}

INLINED void first_part(box *part, const box *whole, const int64_t *most)
{
    for (int w = PLANES; w < WAYS; w++) {
        part->first[w] = whole->first[w];
        part->count[w] = (int64_t)smaller(whole->count[w], most[w]);
    }
}

/* Returns false after the last. */
INLINED bool next_part(box *part, const box *whole, const int64_t *most)
{
    for (int w = ACROSS; w >= PLANES; w--) {
        int64_t next = part->first[w] + most[w], end = whole->first[w] + whole->count[w];
        part->first[w] = next < end ? next : whole->first[w];
        part->count[w] = (int64_t)smaller(end - part->first[w], most[w]);
        if (next < end)
            return true;
    }
    return false;
}

#endif
