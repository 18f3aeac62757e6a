/*
 * solve(). SystemDS refuses only a pivot of exactly 0, which rounding seldom leaves, and Apache's
 * regressions rely on that when features are collinear. So a singular square system is solved here
 * too, provided that it has a solution.
 */
#include "dml/matrices/solve.h"

#include <float.h>

static double epsilon_of(const ferry_matrix *a)
{
    return ferry_matrix_type(a) == FERRY_F64 ? DBL_EPSILON : FLT_EPSILON;
}

static ferry_status sum_squares(const ferry_matrix *a, double *out)
{
    ferry_matrix *sum;
    DML_TRY(ferry_matrix_dot(a, a, &sum));
    ferry_status status = ferry_matrix_get(sum, 0, 0, out);
    ferry_matrix_destroy(sum);
    return status;
}

/** A column, just above the rounding error of each cell on the diagonal. */
static ferry_status make_ridge(const ferry_matrix *a, ferry_matrix **out)
{
    ferry_matrix *diagonal;
    DML_TRY(ferry_matrix_diag(a, &diagonal));
    ferry_status status =
        ferry_matrix_scalar_right(FERRY_OP_MULTIPLY, diagonal, 64 * epsilon_of(a), out);
    ferry_matrix_destroy(diagonal);
    return status;
}

static ferry_status solve_with_ridge(const ferry_matrix *a, const ferry_matrix *ridge,
                                     const ferry_matrix *b, ferry_matrix **out)
{
    ferry_matrix *square, *raised;
    DML_TRY(ferry_matrix_diag(ridge, &square));
    ferry_status status = ferry_matrix_binary(FERRY_OP_ADD, a, square, &raised);
    ferry_matrix_destroy(square);
    DML_TRY(status);
    status = ferry_matrix_solve(raised, b, out);
    ferry_matrix_destroy(raised);
    return status;
}

/** What the ridge contributes to `b` is what the system itself misses it by. */
static ferry_status check_residual(const ferry_matrix *ridge, const ferry_matrix *x,
                                   const ferry_matrix *b)
{
    ferry_matrix *residual;
    double missed, wanted;
    DML_TRY(ferry_matrix_binary(FERRY_OP_MULTIPLY, x, ridge, &residual));
    ferry_status status = sum_squares(residual, &missed);
    ferry_matrix_destroy(residual);
    DML_TRY(status);
    DML_TRY(sum_squares(b, &wanted));
    if (missed <= epsilon_of(b) * wanted)
        return FERRY_OK;
    return DML_MISTAKE("cannot solve: the %zu x %zu matrix is singular, and no solution fits",
                       ferry_matrix_rows(x), ferry_matrix_rows(x));
}

ferry_status dml_solve(const ferry_matrix *a, const ferry_matrix *b, dml_value *out)
{
    ferry_status status = ferry_matrix_solve(a, b, dml_new_matrix(out));
    if (status != FERRY_ERR_ARGUMENT || ferry_matrix_rows(a) != ferry_matrix_cols(a))
        return status;

    ferry_matrix *ridge;
    DML_TRY(make_ridge(a, &ridge));
    status = solve_with_ridge(a, ridge, b, &out->matrix);
    if (status == FERRY_OK)
        status = check_residual(ridge, out->matrix, b);
    ferry_matrix_destroy(ridge);
    return status;
}
