/* Gram matrices, transposes, diagonals, triangles and linear systems. */
#include "dml/builtins/fused.h"
#include "dml/matrices/solve.h"

static ferry_status gram(const dml_call *call, dml_value *out)
{
    return ferry_matrix_gram(dml_matrix_at(call, 0), dml_new_matrix(out));
}

static ferry_status gram_product(const dml_call *call, dml_value *out)
{
    const ferry_matrix *x = dml_matrix_at(call, 0), *v = dml_matrix_at(call, 1);
    DML_TRY(dml_check_product(dml_shape_of(x), dml_shape_of(v)));
    return ferry_matrix_gram_multiply(x, v, dml_new_matrix(out));
}

static ferry_status transpose(const dml_call *call, dml_value *out)
{
    return ferry_matrix_transpose(dml_matrix_at(call, 0), dml_new_matrix(out));
}

static ferry_status hand_back(const dml_call *call, dml_value *out)
{
    *out = dml_value_take(&call->arguments[0]);
    return FERRY_OK;
}

static ferry_status diagonal(const dml_call *call, dml_value *out)
{
    dml_shape shape = dml_shape_of(dml_matrix_at(call, 0));
    if (shape.cols != 1 && shape.cols != shape.rows)
        return DML_MISTAKE("diag() needs a column or a square matrix, but got %s",
                           dml_value_describe(&call->arguments[0]).text);
    return ferry_matrix_diag(dml_matrix_at(call, 0), dml_new_matrix(out));
}

static ferry_status reverse(const dml_call *call, dml_value *out)
{
    return ferry_matrix_reverse(dml_matrix_at(call, 0), dml_new_matrix(out));
}

static ferry_status triangle(const dml_call *call, dml_value *out)
{
    enum { TARGET, DIAG, VALUES };
    const ferry_matrix *target = dml_matrix_at(call, TARGET);
    ferry_triangle part = call->builtin->variant;
    if (!dml_int_or(call, DIAG, false))
        part = part == FERRY_TRIANGLE_LOWER ? FERRY_TRIANGLE_STRICTLY_LOWER
                                            : FERRY_TRIANGLE_STRICTLY_UPPER;
    if (dml_int_or(call, VALUES, false))
        return ferry_matrix_triangle(target, part, dml_new_matrix(out));

    dml_shape shape = dml_shape_of(target);
    ferry_matrix *ones;
    DML_TRY(ferry_matrix_constant(call->environment->engine, call->environment->cell_type,
                                  shape.rows, shape.cols, 1, &ones));
    ferry_status status = ferry_matrix_triangle(ones, part, dml_new_matrix(out));
    ferry_matrix_destroy(ones);
    return status;
}

static ferry_status trace(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_require_square(call));
    ferry_matrix *cells;
    DML_TRY(ferry_matrix_diag(dml_matrix_at(call, 0), &cells));
    ferry_status status =
        ferry_matrix_aggregate(FERRY_AGG_SUM, FERRY_OVER_ALL, cells, dml_new_matrix(out));
    ferry_matrix_destroy(cells);
    return status == FERRY_OK ? dml_demote_to_scalar(out) : status;
}

static ferry_status solve(const dml_call *call, dml_value *out)
{
    const ferry_matrix *a = dml_matrix_at(call, 0), *b = dml_matrix_at(call, 1);
    if (ferry_matrix_rows(a) != ferry_matrix_rows(b))
        return DML_MISTAKE("solve() needs as many rows on each side, but got %s and %s",
                           dml_value_describe(&call->arguments[0]).text,
                           dml_value_describe(&call->arguments[1]).text);
    return dml_solve(a, b, out);
}

static const dml_signature takes_triangle = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"diag", DML_TYPE_BOOLEAN, DML_OPTIONAL},
                   {"values", DML_TYPE_BOOLEAN, DML_OPTIONAL}),
    .result_count = 1,
};

const dml_builtin dml_algebra_builtins[] = {
    {"%*%", &dml_takes_two_matrices, dml_run_product, 0},
    {"t", &dml_takes_matrix, transpose, 0},
    {"diag", &dml_takes_matrix, diagonal, 0},
    {"rev", &dml_takes_matrix, reverse, 0},
    {"lower.tri", &takes_triangle, triangle, FERRY_TRIANGLE_LOWER},
    {"upper.tri", &takes_triangle, triangle, FERRY_TRIANGLE_UPPER},
    {"trace", &dml_takes_matrix, trace, 0},
    {"tr", &dml_takes_matrix, trace, 0},
    {"solve", &dml_takes_two_matrices, solve, 0},
    {0},
};

const dml_builtin dml_fused_transposed_twice = {"t(t(X))", &dml_takes_matrix, hand_back, 0};
const dml_builtin dml_fused_gram = {"t(X)%*%X", &dml_takes_matrix, gram, 0};
const dml_builtin dml_fused_gram_product = {"t(X)%*%(X%*%V)", &dml_takes_two_matrices, gram_product,
                                            0};
