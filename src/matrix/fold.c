#include "matrix/fold.h"

#include <math.h>

double merge_neutral(merge_id merge)
{
#define NEUTRAL(name, formula, neutral) neutral,
    static const double neutrals[] = {MERGES(NEUTRAL)};
    return neutrals[merge];
}

/* What the rounds after the first have left to do. */
static folding merging(folding fold)
{
    return (folding){.term = TERM_CELL, .merge = fold.merge};
}

/* The arrays that the round reads as much of as it folds. */
static size_t streams_of(folding fold)
{
    return fold.fused ? fused_streams(fold.fused) : 1 + (fold.b.spread == SPREAD_FULL);
}

/* Along rows */

static ferry_status run_strips(const site *at, dense out, dense a, folding fold, bool continued)
{
    size_t row_cells = a.cols * streams_of(fold);
    fold_plan plan = {
        .over = sweep_over(at, a, 1, row_cells),
        .term = fold.term,
        .merge = fold.merge,
        .b_spread = fold.b.spread,
        .continued = continued,
    };
    size_t rows = plan.over.rows_per_item;
    extent size = sweep_extent(plan.over, 1);
    ferry_arg results =
        dense_by_rows(dense_wrapped(out, parts_of(a.cols, STRIP)), FERRY_OVERWRITE, rows);
    if (fold.fused)
        return fused_run(at, fold.fused, results, plan, size, a.cols, rows);
    return site_run(at, ROUTINE_FOLD_ROWS, size,
                    FERRY_ARGS(results, dense_by_rows(a, FERRY_READ, rows),
                               operand_arg(at, fold.b, a.cols, rows),
                               ferry_value(&plan, sizeof plan),
                               site_real(at, merge_neutral(fold.merge))));
}

/* One round: `out` gets a value for each strip of each row. */
static ferry_status fold_strips(const site *at, dense out, dense a, folding fold)
{
    if (!sweep_goes_row_by_row(at, a))
        return run_strips(at, out, a, fold, false);

    if (fold.b.spread == SPREAD_FULL)
        fold.b.cells = dense_wrapped(fold.b.cells, a.cols);
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < a.rows && status == FERRY_OK; row++) {
        folding of_row = fold;
        of_row.b = operand_for_row(fold.b, row);
        status = run_strips(at, dense_band(out, row, 1),
                            dense_wrapped(dense_band(a, row, 1), STRIP), of_row, true);
    }
    return status;
}

typedef ferry_status later_rounds(const site *at, dense out, dense a, folding fold);

static ferry_status fold_strips_then(later_rounds *finish, const site *at, dense out, dense a,
                                     folding fold)
{
    size_t strips = parts_of(a.cols, STRIP);
    if (a.rows * strips == out.count)
        return fold_strips(at, out, a, fold);

    dense partials;
    ferry_status status = site_scratch(at, a.rows, strips, &partials);
    if (status == FERRY_OK)
        status = fold_strips(at, partials, a, fold);
    if (status == FERRY_OK)
        status = finish(at, out, partials, merging(fold));
    scratch_free(partials);
    return status;
}

ferry_status dense_fold_all(const site *at, dense out, dense a, folding fold)
{
    return fold_strips_then(dense_fold_all, at, out, sweep_joined(a), fold);
}

ferry_status dense_fold_rows(const site *at, dense out, dense a, folding fold)
{
    return fold_strips_then(dense_fold_rows, at, out, a, fold);
}

/* Down columns */

static ferry_status run_stacks(const site *at, dense out, dense a, folding fold, bool resume)
{
    size_t depth = smaller(a.rows, STACK);
    fold_plan plan = {
        .over = sweep_over(at, out, depth, a.cols * (depth * streams_of(fold) + 1)),
        .term = fold.term,
        .merge = fold.merge,
        .b_spread = fold.b.spread,
        .depth = a.rows,
        .resume = resume,
    };
    size_t rows = plan.over.rows_per_item;
    extent size = sweep_extent(plan.over, depth);
    ferry_arg results = dense_by_rows(out, resume ? FERRY_READWRITE : FERRY_OVERWRITE, rows);
    if (fold.fused)
        return fused_run(at, fold.fused, results, plan, size, a.cols, rows * STACK);
    return site_run(at, ROUTINE_FOLD_COLUMNS, size,
                    FERRY_ARGS(results, dense_by_rows(a, FERRY_READ, rows * STACK),
                               operand_arg(at, fold.b, a.cols, rows),
                               ferry_value(&plan, sizeof plan),
                               site_real(at, merge_neutral(fold.merge))));
}

/* Folds a stack that does not fit, in the same order: a few rows, or part of one, at a time. */
static ferry_status fold_large_stack(const site *at, dense out, dense a, folding fold, bool resume)
{
    size_t width = smaller(a.cols, at->max_row);
    size_t height = power_of_two_within(at->max_row / a.cols);
    ferry_status status = FERRY_OK;
    for (size_t col = 0; col < a.cols && status == FERRY_OK; col += width) {
        folding of_part = fold;
        if (fold.b.spread == SPREAD_ROW)
            of_part.b.cells = dense_run(fold.b.cells, 0, col, width);
        for (size_t row = 0; row < a.rows && status == FERRY_OK; row += height) {
            dense part = height > 1 ? dense_band(a, row, height) : dense_run(a, row, col, width);
            status =
                run_stacks(at, dense_run(out, 0, col, width), part, of_part, resume || row > 0);
        }
    }
    return status;
}

/* One round: `out` gets a row for each stack. */
static ferry_status fold_stacks(const site *at, dense out, dense a, folding fold, bool resume)
{
    if (a.cols <= at->max_row && smaller(a.rows, STACK) * a.cols <= at->max_whole)
        return run_stacks(at, out, a, fold, resume);

    ferry_status status = FERRY_OK;
    for (size_t stack = 0; stack < out.rows && status == FERRY_OK; stack++)
        status = fold_large_stack(at, dense_band(out, stack, 1),
                                  dense_band(a, stack * STACK, STACK), fold, resume);
    return status;
}

ferry_status dense_fold_columns(const site *at, dense out, dense a, folding fold, bool resume)
{
    if (a.rows <= STACK)
        return fold_stacks(at, dense_wrapped(out, a.cols), a, fold, resume);

    dense partials;
    ferry_status status = site_scratch(at, parts_of(a.rows, STACK), a.cols, &partials);
    if (status == FERRY_OK)
        status = fold_stacks(at, partials, a, fold, false);
    if (status == FERRY_OK)
        status = dense_fold_columns(at, out, partials, merging(fold), resume);
    scratch_free(partials);
    return status;
}

ferry_status dense_fold(const site *at, dense out, dense a, ferry_axis axis, folding fold)
{
    if (axis == FERRY_PER_COL)
        return dense_fold_columns(at, out, a, fold, false);
    return (axis == FERRY_PER_ROW ? dense_fold_rows : dense_fold_all)(at, out, a, fold);
}
