#include "matrix/product.h"

#include "matrix/cuda/gemm.h"
#include "matrix/fold.h"
#include "matrix/try.h"

#include <limits.h>

enum {
    /* A block of terms is long enough for its partial product to be a sixteenth of its size. */
    TERMS_PER_BLOCK = 256,
    TERMS_PER_PARTIAL_ROW = 16,
    /* Partial products are added up whenever they reach both of these. */
    PARTIAL_CELLS = 1 << 19,
    PARTIAL_BLOCKS = 16,
    /* BLAS repacks `b` for each item, so the host's are large. */
    MAX_HOST_ROWS = 512,
    MIN_HOST_ROWS = 32,
    MIN_SPREAD_ROWS = 256,
    SKINNY_ITEM_CELLS = 1 << 15,
    THIN = 32,
    THIN_LENGTH = 4096,
    FEW_ROWS = 4,
    LONG_ROW_BYTES = 2048,
    WIDEST_VECTOR_BYTES = 64,
    /* The multiply-adds that take as long as reading a cell. */
    TERMS_PER_EFFORT = 4,
};

bool product_is_thin(const site *at, size_t rows, size_t depth, size_t cols, bool a_transposed)
{
    /* With so little arithmetic, long rows are better read from end to end than in strips. */
    if (a_transposed && rows <= FEW_ROWS && cols * ferry_type_size(at->type) >= LONG_ROW_BYTES)
        return false;
    /* What stays in the cache: the result if `a` is transposed, and otherwise `b`. */
    size_t thin_side = a_transposed ? rows : cols, other_side = a_transposed ? cols : depth;
    return !at->gpu_shape && thin_side <= THIN && other_side <= THIN_LENGTH &&
           cols * ferry_type_size(at->type) >= WIDEST_VECTOR_BYTES;
}

static routine_id routine_for(const site *at, product p)
{
    if (!p.b.transposed && !p.upper &&
        product_is_thin(at, p.out.rows, factor_cols(p.a), p.out.cols, p.a.transposed))
        return ROUTINE_THIN_PRODUCT;
    if (p.b.transposed && p.out.cols <= SKINNY)
        return ROUTINE_ROW_DOTS;
    if (p.a.transposed && p.out.rows <= SKINNY)
        return ROUTINE_WEIGHTED_ROWS;
    return ROUTINE_PRODUCT;
}

static product_plan plan_for(product p)
{
    return (product_plan){
        .rows = p.out.rows,
        .cols = p.out.cols,
        .depth = factor_cols(p.a),
        .a_row_step = p.a.transposed ? 1 : p.a.cells.cols,
        .a_term_step = p.a.transposed ? p.a.cells.cols : 1,
        .a_transposed = p.a.transposed,
        .b_term_step = p.b.transposed ? 1 : p.b.cells.cols,
        .b_col_step = p.b.transposed ? p.b.cells.cols : 1,
        .b_transposed = p.b.transposed,
        .out_step = p.out.cols,
        .accumulate = p.accumulate,
        .upper = p.upper,
    };
}

static ferry_status run(const site *at, routine_id id, product_plan plan, ferry_arg out,
                        ferry_arg a, ferry_arg b)
{
    product_item item = product_locate(plan, 0);
    extent size = {
        .items = parts_of(plan.by_terms ? plan.depth : plan.rows, plan.per_item),
        .rows = item.rows,
        .cols = plan.cols,
        .effort = item.depth * (item.rows + plan.cols + item.rows * plan.cols / TERMS_PER_EFFORT),
    };
    if (plan.upper)
        out = ferry_partial(out);
    if (at->with_cublas) {
        at->engine->library_tasks++;
        return cublas_multiply(&at->engine->cublas, plan, size.items, out, a, b);
    }
    return site_run(at, id, size, FERRY_ARGS(out, a, b, ferry_value(&plan, sizeof plan)));
}

/* cuBLAS is only as fast as its calls are large. It gets all the rows at once if they fit, and
 * otherwise as many as the runtime would put in a piece. Several devices get a few calls each. */
static size_t rows_per_cublas_call(const site *at, size_t rows, size_t row_cells)
{
    const cublas *library = &at->engine->cublas;
    size_t fitting = smaller(at->max_whole / row_cells, INT_MAX);
    size_t most = rows <= fitting ? rows : power_of_two_within(fitting / 4);
    if (!library->may_spread)
        return most;
    size_t share = power_of_two_within(rows / (2 * library->session_count));
    return smaller(most, larger(share, MIN_SPREAD_ROWS));
}

/* By rows of the result */

static size_t rows_per_item(const site *at, routine_id id, product p)
{
    size_t row_cells = p.out.cols + (p.a.transposed ? 0 : p.a.cells.cols);
    if (at->with_cublas)
        return rows_per_cublas_call(at, p.out.rows, row_cells);
    size_t wanted = routine_tile(id, at->gpu_shape).rows;
    if (id == ROUTINE_THIN_PRODUCT) {
        wanted = larger(SKINNY_ITEM_CELLS / p.a.cells.cols, THIN);
    } else if (id == ROUTINE_ROW_DOTS) {
        wanted =
            larger(SKINNY_ITEM_CELLS / p.a.cells.cols, at->gpu_shape ? GPU_GROUP / MAX_TEAM : 4);
    } else if (id == ROUTINE_WEIGHTED_ROWS) {
        wanted = SKINNY;
    } else if (!at->on_device) {
        size_t share = p.out.rows / ferry_queue_device(at->queue)->compute_units;
        wanted = smaller(larger(share / 2, MIN_HOST_ROWS), MAX_HOST_ROWS);
    }
    return site_rows_per_item(at, wanted, row_cells);
}

/*
 * Each row of the result needs all of `b`, and all of a transposed `a`. They stay put, a band of
 * rows at a time, while the result and a plain `a` stream past.
 */
static ferry_status multiply_by_rows(const site *at, product p)
{
    routine_id id = routine_for(at, p);
    product_plan plan = plan_for(p);
    plan.per_item = rows_per_item(at, id, p);

    size_t band_cols = p.b.cells.cols + (p.a.transposed ? p.a.cells.cols : 0);
    size_t step = smaller(at->max_whole / band_cols, INT_MAX);
    if (step < p.b.cells.rows)
        step = power_of_two_within(step);

    ferry_status status = FERRY_OK;
    for (size_t first = 0; first < p.b.cells.rows && status == FERRY_OK; first += step) {
        dense band = dense_band(p.b.cells, first, step);
        if (p.b.transposed) {
            plan.out_col = first;
            plan.cols = band.rows;
        } else {
            plan.a_col = p.a.transposed ? 0 : first;
            plan.depth = band.rows;
            plan.accumulate = p.accumulate || first > 0;
        }
        bool keeps = plan.accumulate || plan.cols < p.out.cols;
        status = run(at, id, plan,
                     dense_by_rows(p.out, keeps ? FERRY_READWRITE : FERRY_OVERWRITE, plan.per_item),
                     p.a.transposed ? dense_whole(dense_band(p.a.cells, first, step), FERRY_READ)
                                    : dense_by_rows(p.a.cells, FERRY_READ, plan.per_item),
                     dense_whole(band, FERRY_READ));
    }
    return status;
}

/* By blocks of terms */

static size_t terms_per_block(dense out)
{
    size_t terms = smaller(out.rows, out.cols) * TERMS_PER_PARTIAL_ROW;
    return larger(power_of_two_within(terms), TERMS_PER_BLOCK);
}

static bool block_fits(const site *at, dense out, size_t depth)
{
    size_t terms = smaller(terms_per_block(out), depth);
    return terms * (out.rows + out.cols) + out.count <= at->max_whole;
}

/* Each block of rows of `a` leaves a row of `partials`. */
static ferry_status run_blocks(const site *at, routine_id id, product_plan plan, dense partials,
                               dense a, dense b)
{
    plan.depth = a.rows;
    return run(at, id, plan, dense_by_rows(partials, FERRY_OVERWRITE, 1),
               dense_by_rows(a, FERRY_READ, plan.per_item),
               id == ROUTINE_GRAM_MULTIPLY ? dense_whole(b, FERRY_READ)
                                           : dense_by_rows(b, FERRY_READ, plan.per_item));
}

/*
 * A sum over the rows of tall factors. Each block of rows makes a partial product, and these are
 * added to the result a batch at a time, in an order that the shapes alone decide.
 */
static ferry_status multiply_by_terms(const site *at, routine_id id, product p)
{
    product_plan plan = plan_for(p);
    plan.by_terms = true;
    plan.accumulate = false;
    plan.per_item = terms_per_block(p.out);
    if (id == ROUTINE_GRAM_MULTIPLY)
        plan.b_term_step = 0; /* every block reads all of `b` */
    size_t blocks = parts_of(plan.depth, plan.per_item);
    if (blocks == 1 && !p.accumulate)
        return run_blocks(at, id, plan, dense_wrapped(p.out, p.out.count), p.a.cells, p.b.cells);

    size_t batch = larger(power_of_two_within(PARTIAL_CELLS / p.out.count), PARTIAL_BLOCKS);
    size_t step = batch * plan.per_item;
    dense scratch;
    ferry_status status = site_scratch(at, smaller(batch, blocks), p.out.count, &scratch);
    for (size_t first = 0; first < plan.depth && status == FERRY_OK; first += step) {
        dense a = dense_band(p.a.cells, first, step);
        dense b = id == ROUTINE_GRAM_MULTIPLY ? p.b.cells : dense_band(p.b.cells, first, step);
        dense partials = dense_band(scratch, 0, parts_of(a.rows, plan.per_item));
        status = run_blocks(at, id, plan, partials, a, b);
        if (status == FERRY_OK)
            status = dense_fold_columns(at, p.out, partials,
                                        (folding){.term = TERM_CELL, .merge = MERGE_ADD},
                                        p.accumulate || first > 0);
    }
    scratch_free(scratch);
    return status;
}

static bool goes_by_terms(const site *at, product p)
{
    size_t depth = factor_cols(p.a), blocks = parts_of(depth, terms_per_block(p.out));
    if (!p.a.transposed || blocks == 1 || !block_fits(at, p.out, depth))
        return false;
    /* On the host only items run side by side, so there must be enough of them. */
    return at->on_device || blocks >= ferry_queue_device(at->queue)->compute_units ||
           blocks >= p.out.rows / MIN_HOST_ROWS;
}

/* Tall factors stream past a result that stays put, and cuBLAS adds each block's product to it. */
static ferry_status multiply_with_cublas(site at, product p)
{
    at.with_cublas = true;
    if (!p.a.transposed || p.out.count > at.max_whole)
        return multiply_by_rows(&at, p);
    product_plan plan = plan_for(p);
    plan.by_terms = true;
    plan.per_item = rows_per_cublas_call(&at, plan.depth, p.out.rows + p.out.cols);
    ferry_arg out = dense_whole(p.out, p.accumulate ? FERRY_READWRITE : FERRY_OVERWRITE);
    if (at.engine->cublas.may_spread) {
        /* No device's block is then the first, so all of them add to zeros. */
        if (!p.accumulate)
            TRY(ferry_discard(at.queue, out, NULL));
        plan.accumulate = true;
        out = ferry_reducing(dense_whole(p.out, FERRY_READWRITE), FERRY_REDUCE_SUM);
    }
    return run(&at, ROUTINE_PRODUCT, plan, out, dense_by_rows(p.a.cells, FERRY_READ, plan.per_item),
               dense_by_rows(p.b.cells, FERRY_READ, plan.per_item));
}

ferry_status product_run(const site *at, product p)
{
    /* Skinny products are bound by memory, not arithmetic, so they keep their own routines. */
    if (at->on_device && routine_for(at, p) == ROUTINE_PRODUCT &&
        cublas_is_ready(&at->engine->cublas))
        return multiply_with_cublas(*at, p);
    return goes_by_terms(at, p) ? multiply_by_terms(at, routine_for(at, p), p)
                                : multiply_by_rows(at, p);
}

bool product_can_fuse(const site *at, dense x, size_t vt_rows)
{
    return vt_rows <= SKINNY && x.cols <= at->max_row &&
           block_fits(at, dense_of(NULL, vt_rows, x.cols), x.rows);
}

ferry_status product_run_fused(const site *at, dense out, dense x, dense vt)
{
    product p = {.out = out, .a = {x, true}, .b = {vt, false}};
    return multiply_by_terms(at, ROUTINE_GRAM_MULTIPLY, p);
}
