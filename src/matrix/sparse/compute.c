#include "matrix/sparse/compute.h"

#include "matrix/move.h"
#include "matrix/sparse/with_cusparse.h"

/* Products */

/* Each band of `b` stays while the blocks pass it, and they skip the entries that lie outside. */
static ferry_status multiply_in_bands(block_walk start, dense out, dense b)
{
    start.width = b.cols;
    size_t height = start.at.max_whole / b.cols;
    size_t workspace = b.rows <= height ? blocks_workspace(start) : 0;
    for (size_t first = 0; first < b.rows; first += height) {
        dense band = dense_band(b, first, height);
        sparse_plan plan = {
            .job = SPARSE_MULTIPLY,
            .term = TERM_CELL,
            .merge = MERGE_ADD,
            .b_first = first,
            .b_count = band.rows,
            .resume = first > 0,
        };
        for (block_walk block = start; blocks_next(&block);) {
            dense rows = dense_band(out, block.first_row, block.rows);
            TRY(workspace > 0 && block_suits_cusparse(&block)
                    ? block_multiply_with_cusparse(&block, workspace, rows, b)
                    : block_run(&block, plan, rows, band));
        }
    }
    return FERRY_OK;
}

static ferry_status multiply_panel(const block_walk *start, dense out, dense b, size_t col,
                                   size_t width)
{
    const site *at = &start->at;
    dense b_panel = {0}, out_panel = {0};
    ferry_status status = site_scratch(at, b.rows, width, &b_panel);
    if (status == FERRY_OK)
        status = site_scratch(at, out.rows, width, &out_panel);
    if (status == FERRY_OK)
        status = dense_copy_columns(at, b_panel, 0, b, col, width);
    if (status == FERRY_OK)
        status = multiply_in_bands(*start, out_panel, b_panel);
    if (status == FERRY_OK)
        status = dense_copy_columns(at, out, col, out_panel, 0, width);
    scratch_free(out_panel);
    scratch_free(b_panel);
    return status;
}

ferry_status csr_multiply(const site *at, dense out, const csr *a, dense b)
{
    if (out.count == 0 || a->pattern->count == 0)
        return FERRY_OK;
    block_walk start = blocks_of(at, a);
    size_t widest = start.at.max_whole / smaller(out.rows, TILE_HEIGHT);
    if (b.cols <= widest)
        return multiply_in_bands(start, out, b);
    for (size_t col = 0; col < b.cols; col += widest)
        TRY(multiply_panel(&start, out, b, col, smaller(widest, b.cols - col)));
    return FERRY_OK;
}

/* Folds */

ferry_status csr_fold_rows(const site *at, dense out, const csr *a, folding fold)
{
    sparse_plan plan = {.job = SPARSE_FOLD, .term = fold.term, .merge = fold.merge};
    for (block_walk block = blocks_of(at, a); blocks_next(&block);) {
        dense b = fold.b.cells;
        if (b.array)
            b = dense_band(dense_wrapped(b, 1), block.first_row, block.rows);
        TRY(block_run(&block, plan, dense_band(dense_wrapped(out, 1), block.first_row, block.rows),
                      b));
    }
    return FERRY_OK;
}

/* Adds what `zeros` zeros deviate from the mean. */
static ferry_status add_deviations(const site *at, dense out, operand stored, operand mean,
                                   double zeros)
{
    dense steps;
    TRY(site_scratch(at, 2, 1, &steps));
    operand square = {SPREAD_FULL, dense_band(steps, 0, 1)};
    operand all = {SPREAD_FULL, dense_band(steps, 1, 1)};
    ferry_status status = dense_map(at, square.cells, (mapping){OP_SQUARE, {mean}, 0});
    if (status == FERRY_OK)
        status = dense_map(at, all.cells, (mapping){OP_MULTIPLY, {square}, zeros});
    if (status == FERRY_OK)
        status = dense_map(at, out, (mapping){OP_ADD, {stored, all}, 0});
    scratch_free(steps);
    return status;
}

ferry_status csr_fold_all(const site *at, dense out, const csr *a, folding fold)
{
    size_t count = a->pattern->count, zeros = a->layout.rows * a->layout.cols - count;
    if (count == 0 || (zeros > 0 && fold.merge == MERGE_MULTIPLY))
        return dense_fill(at, out, 0);
    if (zeros == 0 || (fold.merge == MERGE_ADD && fold.term != TERM_DEVIATION))
        return dense_fold_all(at, out, csr_values(a), fold);

    operand stored = {.spread = SPREAD_FULL};
    TRY(site_scratch(at, 1, 1, &stored.cells));
    ferry_status status = dense_fold_all(at, stored.cells, csr_values(a), fold);
    mapping with_zero = {fold.merge == MERGE_MIN ? OP_MIN : OP_MAX, {stored}, 0};
    if (status == FERRY_OK)
        status = fold.merge == MERGE_ADD ? add_deviations(at, out, stored, fold.b, (double)zeros)
                                         : dense_map(at, out, with_zero);
    scratch_free(stored.cells);
    return status;
}

/* Maps */

static bool needs_gathering(operand b, bool is_stored)
{
    return !is_stored && b.spread != SPREAD_CONSTANT && b.spread != SPREAD_CELL;
}

/* Gives `out` the cell of `b` at the place of each of the block's entries. */
static ferry_status gather(const block_walk *block, dense out, operand b)
{
    size_t cols = block->of->layout.cols;
    dense cells = dense_wrapped(b.cells, b.cells.count);
    sparse_plan plan = {
        .job = SPARSE_GATHER,
        .b_row_step = b.spread == SPREAD_FULL ? cols : b.spread == SPREAD_COLUMN,
        .b_col_step = b.spread != SPREAD_COLUMN,
    };
    size_t end =
        (block->first_row + block->rows - 1) * plan.b_row_step + (cols - 1) * plan.b_col_step + 1;
    for (plan.b_first = block->first_row * plan.b_row_step; plan.b_first < end;
         plan.b_first += plan.b_count) {
        plan.b_count = smaller(end - plan.b_first, block->at.max_whole);
        TRY(block_run(block, plan, out, dense_run(cells, 0, plan.b_first, plan.b_count)));
        plan.resume = true;
    }
    return FERRY_OK;
}

ferry_status csr_gather(const site *at, const csr *out, operand b)
{
    for (block_walk block = blocks_of(at, out); blocks_next(&block);)
        if (block.entries > 0)
            TRY(gather(&block, block_entries(&block, out->values), b));
    return FERRY_OK;
}

static ferry_status map_block(const block_walk *block, mapping map,
                              const bool is_stored[MAX_OPERANDS])
{
    dense gathered[MAX_OPERANDS] = {{0}};
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < MAX_OPERANDS && status == FERRY_OK; i++) {
        operand *in = &map.operands[i];
        if (is_stored[i]) {
            in->cells = block_entries(block, in->cells.array);
        } else if (needs_gathering(*in, false)) {
            status = site_scratch(&block->at, 1, block->entries, &gathered[i]);
            if (status == FERRY_OK)
                status = gather(block, gathered[i], *in);
            *in = (operand){SPREAD_FULL, gathered[i]};
        }
    }
    if (status == FERRY_OK)
        status = dense_map(&block->at, block_entries(block, block->of->values), map);
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        scratch_free(gathered[i]);
    return status;
}

ferry_status csr_map(const site *at, const csr *out, mapping map,
                     const bool is_stored[MAX_OPERANDS])
{
    bool gathers = false;
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        gathers |= needs_gathering(map.operands[i], is_stored[i]);
    if (!gathers)
        return dense_map(at, csr_values(out), map);
    for (block_walk block = blocks_of(at, out); blocks_next(&block);)
        if (block.entries > 0)
            TRY(map_block(&block, map, is_stored));
    return FERRY_OK;
}
