#include "matrix/sparse/sample.h"

#include "matrix/move.h"
#include "matrix/sparse/blocks.h"
#include "matrix/sparse/compute.h"

/* The longest rows of which a tile's worth is within max_whole. */
static size_t widest_rows(const block_walk *start)
{
    return start->at.max_whole / smaller(start->of->layout.rows, TILE_HEIGHT);
}

/*
 * Each band of `v` stays while the blocks pass it. `out` is the samples, as one row, or else the
 * product.
 */
static ferry_status run_in_bands(block_walk start, sparse_plan plan, dense out, dense u, dense v)
{
    start.left = u;
    start.width = v.cols;
    size_t height = start.at.max_whole / v.cols;
    for (plan.b_first = 0; plan.b_first < v.rows; plan.b_first += height) {
        dense band = dense_band(v, plan.b_first, height);
        plan.b_count = band.rows;
        for (block_walk block = start; blocks_next(&block);) {
            dense part = plan.job == SPARSE_SAMPLE ? block_entries(&block, out.array)
                                                   : dense_band(out, block.first_row, block.rows);
            if (block.entries > 0)
                TRY(block_run(&block, plan, part, band));
        }
        plan.resume = true;
    }
    return FERRY_OK;
}

/* Adds the terms that `width` columns of the factors give. */
static ferry_status sample_panel(const block_walk *start, sparse_plan plan, dense out, dense u,
                                 dense v, size_t col, size_t width)
{
    const site *at = &start->at;
    dense u_panel = {0}, v_panel = {0};
    ferry_status status = site_scratch(at, u.rows, width, &u_panel);
    if (status == FERRY_OK)
        status = site_scratch(at, v.rows, width, &v_panel);
    if (status == FERRY_OK)
        status = dense_copy_columns(at, u_panel, 0, u, col, width);
    if (status == FERRY_OK)
        status = dense_copy_columns(at, v_panel, 0, v, col, width);
    if (status == FERRY_OK)
        status = run_in_bands(*start, plan, out, u_panel, v_panel);
    scratch_free(v_panel);
    scratch_free(u_panel);
    return status;
}

static ferry_status sample(const site *at, dense out, const csr *mask, bool weighs, dense u,
                           dense v)
{
    if (out.count == 0 || v.cols == 0)
        return FERRY_OK;
    block_walk start = blocks_of(at, mask);
    size_t widest = widest_rows(&start);
    sparse_plan plan = {.job = SPARSE_SAMPLE, .weighs = weighs};
    /* A band writes only some of the entries, so the first may not drop the zeros either. */
    plan.resume = v.cols > widest || v.count > start.at.max_whole;
    if (v.cols <= widest)
        return run_in_bands(start, plan, out, u, v);
    for (size_t col = 0; col < v.cols; col += widest)
        TRY(sample_panel(&start, plan, out, u, v, col, smaller(widest, v.cols - col)));
    return FERRY_OK;
}

ferry_status csr_sample(const site *at, const csr *out, const csr *mask, dense u, dense v)
{
    return sample(at, csr_values(out), mask, false, u, v);
}

static ferry_status sample_then_multiply(const site *at, dense out, const csr *w, dense u, dense v)
{
    csr *weighted;
    TRY(csr_create_like(w, &weighted));
    ferry_status status = sample(at, csr_values(weighted), w, true, u, v);
    if (status == FERRY_OK)
        status = csr_multiply(at, out, weighted, v);
    csr_release(weighted);
    return status;
}

ferry_status csr_sample_multiply(const site *at, dense out, const csr *w, dense u, dense v)
{
    if (out.count == 0 || w->pattern->count == 0)
        return FERRY_OK;
    block_walk start = blocks_of(at, w);
    start.at.max_whole /= 2; /* a block needs its rows of `u` beside all that a product does */
    /* A GPU gives the two steps to different work-items, and may give the second to a library. */
    if (at->gpu_shape || v.cols > widest_rows(&start))
        return sample_then_multiply(at, out, w, u, v);
    return run_in_bands(start, (sparse_plan){.job = SPARSE_SAMPLE_MULTIPLY, .merge = MERGE_ADD},
                        out, u, v);
}
