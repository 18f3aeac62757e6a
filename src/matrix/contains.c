/*
 * Looking for a cell or a row. Only nonzeros are compared, so that a sparse matrix stays sparse: a
 * row is the one sought if it has each of that one's nonzeros, and no others.
 */
#include "matrix/cellwise.h"

#include <ferry/expression.h>

#include <math.h>

/* Aggregates what `op` makes of `a` and `b`, or of `a` and 0 if `b` is NULL. */
static ferry_status tally(operator_id op, const ferry_matrix *a, const ferry_matrix *b,
                          ferry_aggregate aggregate, ferry_axis axis, ferry_matrix **out)
{
    ferry_matrix *marks = NULL;
    TRY(map_matrices(op, (const ferry_matrix *[MAX_OPERANDS]){a, b}, 0, &marks));
    ferry_status status = ferry_matrix_aggregate(aggregate, axis, marks, out);
    ferry_matrix_destroy(marks);
    return status;
}

/* Reads and destroys the 1 x 1 result of an operation that has succeeded. */
static ferry_status take_cell(ferry_matrix *result, double *out)
{
    ferry_status status = ferry_matrix_get(result, 0, 0, out);
    ferry_matrix_destroy(result);
    return status;
}

/* As an expression, so that the marks are never stored. */
static ferry_status mark_cells(const ferry_matrix *a, double cell, ferry_expression **out)
{
    ferry_expression *cells = NULL, *number = NULL;
    ferry_status status = ferry_expression_matrix(a, &cells);
    if (status == FERRY_OK)
        status = ferry_expression_number(cell, &number);
    if (status == FERRY_OK && isnan(cell))
        status = ferry_expression_unary(FERRY_OP_IS_NAN, cells, out);
    else if (status == FERRY_OK)
        status = ferry_expression_binary(cell == 0 ? FERRY_OP_NOT_EQUAL : FERRY_OP_EQUAL, cells,
                                         number, out);
    ferry_expression_destroy(number);
    ferry_expression_destroy(cells);
    return status;
}

static ferry_status has_cell(const ferry_matrix *a, const ferry_matrix *sought, bool *out)
{
    double cell, mark;
    ferry_expression *marks;
    ferry_matrix *extreme;
    TRY(ferry_matrix_get(sought, 0, 0, &cell));
    TRY(mark_cells(a, cell, &marks));
    ferry_status status = ferry_expression_aggregate(cell == 0 ? FERRY_AGG_MIN : FERRY_AGG_MAX,
                                                     FERRY_OVER_ALL, marks, &extreme);
    ferry_expression_destroy(marks);
    TRY(status);
    TRY(take_cell(extreme, &mark));
    *out = mark == (cell != 0);
    return FERRY_OK;
}

static ferry_status has_row(const ferry_matrix *a, const ferry_matrix *sought, bool *out)
{
    ferry_matrix *wanted = NULL, *present = NULL, *shared = NULL, *most = NULL, *best = NULL;
    double mark = 0;
    ferry_status status = tally(OP_NOT_EQUAL, sought, NULL, FERRY_AGG_SUM, FERRY_PER_ROW, &wanted);
    if (status == FERRY_OK)
        status = tally(OP_NOT_EQUAL, a, NULL, FERRY_AGG_SUM, FERRY_PER_ROW, &present);
    if (status == FERRY_OK)
        status = tally(OP_SAME_NONZERO, a, sought, FERRY_AGG_SUM, FERRY_PER_ROW, &shared);
    if (status == FERRY_OK)
        status = ferry_matrix_binary(FERRY_OP_MAX, present, wanted, &most);
    if (status == FERRY_OK)
        status = tally(OP_EQUAL, shared, most, FERRY_AGG_MAX, FERRY_OVER_ALL, &best);
    if (status == FERRY_OK)
        status = take_cell(best, &mark);
    *out = mark == 1;
    ferry_matrix_destroy(most);
    ferry_matrix_destroy(shared);
    ferry_matrix_destroy(present);
    ferry_matrix_destroy(wanted);
    return status;
}

ferry_status ferry_matrix_contains(const ferry_matrix *a, const ferry_matrix *sought,
                                   bool *out_found)
{
    if (!out_found)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the output is NULL");
    *out_found = false;
    ferry_matrix *no_result;
    TRY(matrix_check(a, sought, &no_result));
    if (sought->rows != 1 || (sought->cols != 1 && sought->cols != a->cols))
        return matrix_mismatch("compare", a, sought,
                               "the second must be one cell or one whole row");
    return (sought->cols == 1 ? has_cell : has_row)(a, sought, out_found);
}
