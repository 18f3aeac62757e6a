/*
 * SystemDS cuts a matrix into blocks of 1000 x 1000, which take their seeds in turn, row by row.
 * Each has one stream for its values and another to pick the cells that get them.
 */
#include "dml/numerics/random_matrix.h"

#include "dml/support/failure.h"

#include <ferry/sparse.h>

#include <math.h>
#include <string.h>

enum { SIDE = 1000 };

static size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Blocks */

typedef struct {
    size_t row, col, rows, cols;
    uint64_t seed;
} block;

typedef struct {
    const dml_random_recipe *recipe;
    dml_well seeds;
    size_t row, col;
} block_walk;

static block_walk walk_blocks(const dml_random_recipe *recipe)
{
    block_walk walk = {.recipe = recipe};
    dml_lcg lcg = dml_lcg_seeded(recipe->seed);
    for (size_t i = 0; i < DML_WELL_WORDS; i++)
        walk.seeds.words[i] = dml_lcg_bits(&lcg, 32);
    return walk;
}

static bool next_block(block_walk *walk, block *out)
{
    size_t rows = walk->recipe->rows, cols = walk->recipe->cols;
    if (walk->row >= rows)
        return false;
    *out = (block){walk->row, walk->col, min_size(SIDE, rows - walk->row),
                   min_size(SIDE, cols - walk->col), dml_well_long(&walk->seeds)};
    walk->col += SIDE;
    if (walk->col >= cols) {
        walk->col = 0;
        walk->row += SIDE;
    }
    return out->cols > 0;
}

/** Whether SystemDS would hold the block sparse, going by its estimates of bytes in a Java heap. */
static bool is_sparse_in_systemds(const block *b, double chance)
{
    double rows = (double)b->rows, cols = (double)b->cols;
    double density = floor(chance * rows * cols) / rows / cols;
    if (density >= 0.4 || cols == 1)
        return false;
    if (density == 0)
        return true;
    double entries = ceil(density * rows * cols), used_rows = fmin(rows, entries);
    double row_bytes = floor(88 + 12 * fmax(4, entries / used_rows));
    return 48 + 8 * rows + used_rows * row_bytes < 96 + 8 * rows * cols;
}

/* The cells of one block, which are numbered row by row */

typedef struct {
    const dml_random_recipe *recipe;
    dml_variates values;
    dml_lcg picks;
    double log_miss; /**< log(1 - density) if gaps are drawn; 0 if each cell has a draw. */
    size_t passed, count;
    size_t picked; /**< In a dense matrix, the next cell to get a value. */
} drawing;

/** Java's conversion, which saturates. */
static int64_t to_long(double real)
{
    return fabs(real) < 0x1p63 ? (int64_t)real : real > 0 ? INT64_MAX : INT64_MIN;
}

static void start_drawing(drawing *d, const dml_random_recipe *recipe, const block *b)
{
    *d = (drawing){.recipe = recipe, .count = b->rows * b->cols};
    dml_variates_init(&d->values, recipe->pdf, recipe->mean, b->seed);
    d->picks = dml_lcg_seeded((uint64_t)to_long(dml_variates_next(&d->values) * 0x1p63));
    if (is_sparse_in_systemds(b, recipe->density))
        d->log_miss = log(1 - recipe->density);
}

static double scaled(const dml_random_recipe *recipe, double variate)
{
    double stretched = recipe->scale * variate; /* Apart, as Java does not fuse the two. */
    double value = recipe->offset + stretched;
    /* Rounding must not reach the maximum, or floor(rand() * n) could be n. */
    if (recipe->type == FERRY_F32 && recipe->pdf == DML_UNIFORM &&
        (float)value == (float)(recipe->offset + recipe->scale))
        return nextafterf((float)value, (float)recipe->offset);
    return value;
}

/** The next cell that gets a value, or `count` if there is none. */
static size_t pick(drawing *d)
{
    if (d->log_miss < 0) {
        double gap = ceil(log(dml_lcg_uniform(&d->picks)) / d->log_miss);
        if (gap > (double)(d->count - d->passed))
            return d->passed = d->count;
        d->passed += (size_t)gap;
        return d->passed - 1;
    }
    while (d->passed++ < d->count)
        if (dml_lcg_uniform(&d->picks) <= d->recipe->density)
            return d->passed - 1;
    return d->passed = d->count;
}

static double next_value(drawing *d)
{
    return scaled(d->recipe, dml_variates_next(&d->values));
}

/* Dense matrices. A piece is any run of cells, so that even one row may exceed the budget. */

/** How many of the block's cells come before the matrix's cell of this number. */
static size_t cells_before(const dml_random_recipe *recipe, const block *b, size_t cell)
{
    size_t row = cell / recipe->cols, col = cell % recipe->cols;
    if (row < b->row)
        return 0;
    size_t in_row = col < b->col ? 0 : min_size(col - b->col, b->cols);
    return min_size((row - b->row) * b->cols + in_row, b->rows * b->cols);
}

/** Stores values from the block's cell `first` on. They must be neighbours in the matrix too. */
static void store(const ferry_piece *piece, const block *b, size_t first, size_t count,
                  const double *values)
{
    const dml_random_recipe *recipe = piece->values[0];
    size_t at = (b->row + first / b->cols) * recipe->cols + b->col + first % b->cols - piece->first;
    if (recipe->type == FERRY_F64)
        memcpy((double *)piece->views[0].data + at, values, count * sizeof *values);
    else
        for (size_t i = 0; i < count; i++)
            ((float *)piece->views[0].data)[at + i] = (float)values[i];
}

/** Starts at the block's cell `first`. */
static void start_midway(drawing *d, const dml_random_recipe *recipe, const block *b, size_t first)
{
    start_drawing(d, recipe, b);
    size_t earlier = first;
    if (recipe->density < 1)
        for (earlier = 0; (d->picked = pick(d)) < first;)
            earlier++;
    dml_variates_skip(&d->values, earlier);
}

static void draw_all(const ferry_piece *piece, const block *b, drawing *d, size_t first, size_t end)
{
    bool spans_matrix = b->cols == d->recipe->cols;
    for (size_t count; first < end; first += count) {
        double values[SIDE];
        count = min_size(end - first, spans_matrix ? SIDE : b->cols - first % b->cols);
        dml_variates_fill(&d->values, count, values);
        for (size_t i = 0; i < count; i++)
            values[i] = scaled(d->recipe, values[i]);
        store(piece, b, first, count, values);
    }
}

static void draw_some(const ferry_piece *piece, const block *b, drawing *d, size_t end)
{
    for (; d->picked < end; d->picked = pick(d))
        store(piece, b, d->picked, 1, &(double){next_value(d)});
}

/** `paused` is NULL, or else pieces come in order and it has a drawing per column of blocks. */
static void draw_blocks(const ferry_piece *piece, drawing *paused)
{
    const dml_random_recipe *recipe = piece->values[0];
    size_t end = piece->first + piece->count;
    if (recipe->density < 1)
        memset(piece->views[0].data, 0, piece->count * ferry_type_size(recipe->type));

    block b;
    for (block_walk walk = walk_blocks(recipe);
         next_block(&walk, &b) && b.row * recipe->cols < end;) {
        size_t from = cells_before(recipe, &b, piece->first), to = cells_before(recipe, &b, end);
        if (from == to)
            continue;
        drawing own, *d = paused ? &paused[b.col / SIDE] : &own;
        if (!paused || from == 0)
            start_midway(d, recipe, &b, from);
        d->recipe = recipe; /* An earlier piece only borrowed its own. */
        if (recipe->density < 1)
            draw_some(piece, &b, d, to);
        else
            draw_all(piece, &b, d, from, to);
    }
}

static ferry_status draw_piece(const ferry_piece *piece, void *unused)
{
    (void)unused;
    draw_blocks(piece, NULL);
    return FERRY_OK;
}

static ferry_status draw_next_piece(const ferry_piece *piece, void *unused)
{
    (void)unused;
    draw_blocks(piece, piece->views[1].data);
    return FERRY_OK;
}

static size_t bytes_to_pause(const dml_random_recipe *recipe)
{
    return (recipe->cols / SIDE + 1) * sizeof(drawing);
}

static ferry_status draw_in_order(ferry_queue *host, const dml_random_recipe *recipe,
                                  ferry_arg cells)
{
    ferry_array *paused;
    DML_TRY(
        ferry_array_create(ferry_queue_context(host), FERRY_U8, bytes_to_pause(recipe), &paused));
    ferry_status status = ferry_submit(host, draw_next_piece, NULL, recipe->rows * recipe->cols,
                                       FERRY_ARGS(cells, ferry_whole(paused, FERRY_READWRITE),
                                                  ferry_value(recipe, sizeof *recipe)),
                                       NULL);
    ferry_array_destroy(paused);
    return status;
}

/**
 * Where streams cannot jump, a thread takes a whole row of blocks. If the budget would cut that up,
 * each piece goes on from the last, or it would have to draw again all that came before.
 */
static ferry_status draw_cells(ferry_queue *host, const dml_random_recipe *recipe, ferry_arg cells)
{
    enum { FEW_CELLS = 4096, THREAD_CELLS = 1 << 16, PIECES_PER_BUDGET = 16 };
    size_t count = recipe->rows * recipe->cols, per_thread = THREAD_CELLS;
    if (recipe->density < 1 || recipe->pdf == DML_POISSON) {
        size_t strip = min_size(SIDE, recipe->rows) * recipe->cols;
        size_t room = ferry_queue_device(host)->budget / PIECES_PER_BUDGET;
        if (strip > room / ferry_type_size(recipe->type) && bytes_to_pause(recipe) <= room)
            return draw_in_order(host, recipe, cells);
        per_thread = strip > per_thread ? strip : per_thread;
    }
    return ferry_submit(host, draw_piece, NULL, count,
                        FERRY_ARGS(cells, ferry_value(recipe, sizeof *recipe),
                                   count < FEW_CELLS ? ferry_inline() : ferry_parallel(per_thread)),
                        NULL);
}

static ferry_status draw_dense(ferry_engine *engine, const dml_random_recipe *recipe,
                               ferry_matrix **out)
{
    /* This refuses impossible sizes in the usual words, and takes no memory. */
    ferry_matrix *zeros;
    DML_TRY(ferry_matrix_create(engine, recipe->type, recipe->rows, recipe->cols, &zeros));
    ferry_matrix_destroy(zeros);

    ferry_context *context = ferry_engine_context(engine);
    ferry_array *cells;
    DML_TRY(ferry_array_create(context, recipe->type, recipe->rows * recipe->cols, &cells));
    ferry_status status = draw_cells(ferry_context_host_queue(context), recipe,
                                     ferry_rows(cells, FERRY_OVERWRITE, 1, 0));
    if (status == FERRY_OK)
        status = ferry_matrix_adopt(engine, cells, recipe->rows, recipe->cols, out);
    if (status != FERRY_OK)
        ferry_array_destroy(cells);
    return status;
}

/* Sparse matrices */

static ferry_status add_block(ferry_builder *builder, const dml_random_recipe *recipe,
                              const block *b)
{
    enum { BATCH = 512 };
    size_t rows[BATCH], cols[BATCH], count;
    double values[BATCH];
    drawing d;
    start_drawing(&d, recipe, b);
    do {
        size_t cell;
        for (count = 0; count < BATCH && (cell = pick(&d)) < d.count; count++) {
            rows[count] = b->row + cell / b->cols;
            cols[count] = b->col + cell % b->cols;
            values[count] = next_value(&d);
        }
        if (count > 0)
            DML_TRY(ferry_builder_add(builder, count, rows, cols, values));
    } while (count == BATCH);
    return FERRY_OK;
}

static ferry_status draw_sparse(ferry_engine *engine, const dml_random_recipe *recipe,
                                ferry_matrix **out)
{
    bool has_entries = 1 - recipe->density < 1;
    if (has_entries &&
        ceil((double)recipe->rows / SIDE) * ceil((double)recipe->cols / SIDE) > INT32_MAX)
        return DML_MISTAKE("a random %zu x %zu matrix is too large: the limit is %d blocks of "
                           "%d x %d cells",
                           recipe->rows, recipe->cols, INT32_MAX, SIDE, SIDE);
    ferry_builder *builder;
    DML_TRY(ferry_builder_create(engine, recipe->type, &builder));
    ferry_status status = FERRY_OK;
    block_walk walk = walk_blocks(recipe);
    for (block b; has_entries && status == FERRY_OK && next_block(&walk, &b);)
        status = add_block(builder, recipe, &b);
    if (status == FERRY_OK)
        status = ferry_builder_finish(builder, recipe->rows, recipe->cols, FERRY_FORM_AUTO, out);
    ferry_builder_destroy(builder);
    return status;
}

ferry_status dml_random_matrix(ferry_engine *engine, const dml_random_recipe *recipe,
                               ferry_matrix **out)
{
    *out = NULL;
    bool is_sparse = recipe->density < 0.25 && recipe->rows > 1 && recipe->cols > 1 &&
                     recipe->rows <= FERRY_SPARSE_MAX && recipe->cols <= FERRY_SPARSE_MAX;
    return (is_sparse ? draw_sparse : draw_dense)(engine, recipe, out);
}
