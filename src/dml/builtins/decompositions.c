/* Decompositions, and what follows from them. */
#include "dml/builtins/builtin.h"

#include <ferry/decompose.h>

#include <stdio.h>

static ferry_status check_square(const dml_call *call)
{
    dml_shape shape = dml_shape_of(dml_matrix_at(call, 0));
    if (shape.rows == shape.cols)
        return FERRY_OK;
    return DML_MISTAKE("%s() needs a square matrix, but got %s", call->builtin->name,
                       dml_value_describe(&call->arguments[0]).text);
}

static ferry_status eigen(const dml_call *call, dml_value *out)
{
    DML_TRY(check_square(call));
    return ferry_matrix_eigen(dml_matrix_at(call, 0), dml_new_matrix(&out[0]), NULL,
                              dml_new_matrix(&out[1]));
}

static ferry_status svd(const dml_call *call, dml_value *out)
{
    ferry_matrix *values;
    DML_TRY(ferry_matrix_svd(dml_matrix_at(call, 0), dml_new_matrix(&out[0]), &values,
                             dml_new_matrix(&out[2])));
    ferry_status status = ferry_matrix_diag(values, dml_new_matrix(&out[1]));
    ferry_matrix_destroy(values);
    return status;
}

static ferry_status qr(const dml_call *call, dml_value *out)
{
    return ferry_matrix_qr(dml_matrix_at(call, 0), dml_new_matrix(&out[0]),
                           dml_new_matrix(&out[1]));
}

static ferry_status lu(const dml_call *call, dml_value *out)
{
    DML_TRY(check_square(call));
    return ferry_matrix_lu(dml_matrix_at(call, 0), dml_new_matrix(&out[0]), dml_new_matrix(&out[1]),
                           dml_new_matrix(&out[2]));
}

static ferry_status cholesky(const dml_call *call, dml_value *out)
{
    DML_TRY(check_square(call));
    return ferry_matrix_cholesky(dml_matrix_at(call, 0), dml_new_matrix(out));
}

static ferry_status determinant(const dml_call *call, dml_value *out)
{
    DML_TRY(check_square(call));
    *out = dml_double(0);
    return ferry_matrix_determinant(dml_matrix_at(call, 0), &out->real);
}

static ferry_status inverse(const dml_call *call, dml_value *out)
{
    DML_TRY(check_square(call));
    const ferry_matrix *a = dml_matrix_at(call, 0);
    ferry_matrix *ones, *identity = NULL;
    DML_TRY(ferry_matrix_constant(call->environment->engine, ferry_matrix_type(a),
                                  ferry_matrix_rows(a), 1, 1, &ones));
    ferry_status status = ferry_matrix_diag(ones, &identity);
    if (status == FERRY_OK)
        status = ferry_matrix_solve(a, identity, dml_new_matrix(out));
    ferry_matrix_destroy(identity);
    ferry_matrix_destroy(ones);
    return status;
}

/** Cholesky's factorization is the cheapest test. */
static ferry_status check_positive_definite(const dml_call *call)
{
    ferry_matrix *factor;
    ferry_status status = ferry_matrix_cholesky(dml_matrix_at(call, 0), &factor);
    ferry_matrix_destroy(factor);
    if (status != FERRY_ERR_ARGUMENT)
        return status;
    char reason[256];
    snprintf(reason, sizeof reason, "%s", ferry_error_message());
    return DML_MISTAKE("%s() needs a symmetric, positive definite matrix: %s", call->builtin->name,
                       reason);
}

/** Of V diag(s) t(V), the root is t(W) W, where W is diag(s ^ 1/4) t(V). */
static ferry_status square_root(const dml_call *call, dml_value *out)
{
    DML_TRY(check_square(call));
    DML_TRY(check_positive_definite(call));
    ferry_matrix *u, *s, *v, *roots = NULL, *rows = NULL, *w = NULL;
    DML_TRY(ferry_matrix_svd(dml_matrix_at(call, 0), &u, &s, &v));
    ferry_status status = ferry_matrix_scalar_right(FERRY_OP_POWER, s, 0.25, &roots);
    if (status == FERRY_OK)
        status = ferry_matrix_transpose(v, &rows);
    if (status == FERRY_OK)
        status = ferry_matrix_binary(FERRY_OP_MULTIPLY, rows, roots, &w);
    if (status == FERRY_OK)
        status = ferry_matrix_gram(w, dml_new_matrix(out));
    ferry_matrix *made[] = {w, rows, roots, v, s, u};
    for (size_t i = 0; i < sizeof made / sizeof(ferry_matrix *); i++)
        ferry_matrix_destroy(made[i]);
    return status;
}

static const dml_signature gives_two_factors = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX, DML_REQUIRED}),
    .result_count = 2,
};

static const dml_signature gives_three_factors = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX, DML_REQUIRED}),
    .result_count = 3,
};

const dml_builtin dml_decomposition_builtins[] = {
    {"eigen", &gives_two_factors, eigen, 0},
    {"svd", &gives_three_factors, svd, 0},
    {"qr", &gives_two_factors, qr, 0},
    {"lu", &gives_three_factors, lu, 0},
    {"cholesky", &dml_takes_matrix, cholesky, 0},
    {"det", &dml_takes_matrix, determinant, 0},
    {"inv", &dml_takes_matrix, inverse, 0},
    {"inverse", &dml_takes_matrix, inverse, 0},
    {"sqrtMatrixJava", &dml_takes_matrix, square_root, 0},
    {0},
};
