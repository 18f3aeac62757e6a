#include "matrix/scan.h"

#include "matrix/sweep.h"
#include "matrix/try.h"

typedef struct {
    scan_kind kind;
    scan_job job;
    bool along_rows;
} scanning;

static size_t cells_per_step(scanning how)
{
    return how.kind == SCAN_RECURRENCE ? 2 : 1;
}

/* The shape in which the chains of `in` lie. */
static dense chains_of(dense in, scanning how)
{
    return how.along_rows ? dense_of(NULL, in.rows, parts_of(in.cols, CHAIN))
                          : dense_of(NULL, parts_of(in.rows, CHAIN), in.cols / cells_per_step(how));
}

/* `carries` has a cell for each chain, or else no array. */
static ferry_status run_round(const site *at, dense out, dense in, dense carries, scanning how)
{
    size_t height = how.along_rows ? 1 : CHAIN; /* of a row of chains */
    scan_plan plan = {
        .chains = sweep_over(at, chains_of(in, how), CHAIN, 2 * height * in.cols),
        .length = how.along_rows ? in.cols : in.rows,
        .kind = how.kind,
        .job = how.job,
        .along_rows = how.along_rows,
        .carried = carries.array != NULL,
    };
    size_t rows = plan.chains.rows_per_item;
    extent size = sweep_extent(plan.chains, CHAIN);
    size.cols *= size.rows; /* tiles ignore where rows of chains end */
    operand carried = {plan.carried ? SPREAD_FULL : SPREAD_CONSTANT, carries};
    return site_run(at, ROUTINE_SCAN, size,
                    FERRY_ARGS(dense_by_rows(out, FERRY_OVERWRITE,
                                             how.job == SCAN_TOTALS ? rows : rows * height),
                               dense_by_rows(in, FERRY_READ, rows * height),
                               operand_arg(at, carried, plan.chains.cols, rows),
                               ferry_value(&plan, sizeof plan)));
}

static ferry_status scan_in_rounds(const site *at, dense out, dense in, scanning how)
{
    dense totals = {0}, carries = {0}, chains = chains_of(in, how);
    if ((how.along_rows ? chains.cols : chains.rows) == 1)
        return run_round(at, out, in, carries, how);

    ferry_status status = site_scratch(at, chains.rows, chains.cols * cells_per_step(how), &totals);
    if (status == FERRY_OK)
        status =
            run_round(at, totals, in, carries, (scanning){how.kind, SCAN_TOTALS, how.along_rows});
    if (status == FERRY_OK)
        status = site_scratch(at, chains.rows, chains.cols, &carries);
    if (status == FERRY_OK)
        status = scan_in_rounds(at, carries, totals,
                                (scanning){how.kind, SCAN_EXCLUSIVE, how.along_rows});
    scratch_free(totals);
    if (status == FERRY_OK)
        status = run_round(at, out, in, carries, how);
    scratch_free(carries);
    return status;
}

/* Where a row of chains does not fit: a few rows, or part of one, go on from the row above. */
static ferry_status scan_in_bands(const site *at, dense out, dense in, scanning how)
{
    size_t width = smaller(in.cols, at->max_row);
    size_t height = smaller(larger(at->max_row / in.cols, 1), CHAIN);
    for (size_t col = 0; col < in.cols; col += width) {
        for (size_t row = 0; row < in.rows; row += height) {
            dense to = height > 1 ? dense_band(out, row, height) : dense_run(out, row, col, width);
            dense from = height > 1 ? dense_band(in, row, height) : dense_run(in, row, col, width);
            dense above = row > 0 ? dense_run(out, row - 1, col, width) : (dense){0};
            TRY(run_round(at, to, from, above, how));
        }
    }
    return FERRY_OK;
}

ferry_status dense_scan_columns(const site *at, dense out, dense in, scan_kind kind)
{
    if (in.count == 0)
        return FERRY_OK;
    bool fits = in.cols <= at->max_whole / (2 * CHAIN + 1);
    return (fits ? scan_in_rounds : scan_in_bands)(at, out, in,
                                                   (scanning){kind, SCAN_INCLUSIVE, false});
}

ferry_status dense_scan_rows(const site *at, dense out, dense in, scan_kind kind)
{
    if (in.count == 0)
        return FERRY_OK;
    if (!sweep_goes_row_by_row(at, in))
        return scan_in_rounds(at, out, in, (scanning){kind, SCAN_INCLUSIVE, true});
    for (size_t row = 0; row < in.rows; row++)
        TRY(dense_scan_columns(at, dense_wrapped(dense_band(out, row, 1), 1),
                               dense_wrapped(dense_band(in, row, 1), 1), kind));
    return FERRY_OK;
}
