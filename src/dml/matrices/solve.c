/*
 * solve(). SystemDS refuses only a pivot of exactly 0, which rounding seldom leaves, and Apache's
 * regressions rely on that when features are collinear. So a singular square system is solved here
 * too, provided that it has a solution.
 */
#include "dml/matrices/solve.h"

#include "dml/matrices/formula.h"

#include <float.h>
#include <math.h>

static double epsilon_of(const ferry_matrix *a)
{
    return ferry_matrix_type(a) == FERRY_F64 ? DBL_EPSILON : FLT_EPSILON;
}

/** A column, just above the rounding error of each cell on the diagonal, and 1 where that is 0. */
static dml_term make_ridge(dml_formula *f, dml_term a)
{
    dml_term ridge = dml_with_number(f, dml_diagonal(f, a), FERRY_OP_MULTIPLY, 64 * epsilon_of(a));
    return dml_plus(f, ridge, dml_with_number(f, ridge, FERRY_OP_EQUAL, 0));
}

/** Of each column. Unlike a sum of squares, it can neither overflow nor vanish. */
static dml_term greatest_magnitude(dml_formula *f, dml_term a)
{
    return dml_aggregated(f, FERRY_AGG_MAX, FERRY_PER_COL, dml_apply(f, FERRY_OP_ABS, a));
}

static bool is_negligible(dml_formula *f, dml_term residual, dml_term b)
{
    dml_term allowed =
        dml_with_number(f, greatest_magnitude(f, b), FERRY_OP_MULTIPLY, sqrt(epsilon_of(b)));
    dml_term fits = dml_cellwise(f, greatest_magnitude(f, residual), FERRY_OP_LESS_EQUAL, allowed);
    dml_term all_fit = dml_aggregated(f, FERRY_AGG_MIN, FERRY_OVER_ALL, fits);
    double answer = 0;
    if (f->status == FERRY_OK)
        f->status = ferry_matrix_get(all_fit, 0, 0, &answer);
    return answer != 0;
}

ferry_status dml_solve(const ferry_matrix *a, const ferry_matrix *b, dml_value *out)
{
    ferry_status status = ferry_matrix_solve(a, b, dml_new_matrix(out));
    if (status != FERRY_ERR_ARGUMENT || ferry_matrix_rows(a) != ferry_matrix_cols(a))
        return status;

    dml_formula *f = &(dml_formula){0};
    dml_term ridge = make_ridge(f, a);
    dml_term x = dml_solved(f, dml_plus(f, a, dml_diagonal(f, ridge)), b);
    /* What the ridge contributes to `b` is what the system itself misses it by. */
    bool fits = is_negligible(f, dml_times(f, x, ridge), b);
    dml_formula_keep(f, x, &out->matrix);
    DML_TRY(dml_formula_end(f));
    if (fits)
        return FERRY_OK;
    return DML_MISTAKE("cannot solve: the %zu x %zu matrix is singular, and no solution fits",
                       ferry_matrix_rows(a), ferry_matrix_cols(a));
}
