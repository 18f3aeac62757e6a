/* Decompositions, and what follows from them. */
#include "dml/builtins/builtin.h"
#include "dml/matrices/formula.h"

#include <ferry/decompose.h>

#include <stdio.h>

static ferry_status eigen(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_require_square(call));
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
    DML_TRY(dml_require_square(call));
    return ferry_matrix_lu(dml_matrix_at(call, 0), dml_new_matrix(&out[0]), dml_new_matrix(&out[1]),
                           dml_new_matrix(&out[2]));
}

static ferry_status cholesky(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_require_square(call));
    return ferry_matrix_cholesky(dml_matrix_at(call, 0), dml_new_matrix(out));
}

static ferry_status determinant(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_require_square(call));
    *out = dml_double(0);
    return ferry_matrix_determinant(dml_matrix_at(call, 0), &out->real);
}

static ferry_status inverse(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_require_square(call));
    const ferry_matrix *a = dml_matrix_at(call, 0);
    dml_formula *f = &(dml_formula){0};
    dml_term identity = dml_diagonal(f, dml_ones(f, a, ferry_matrix_rows(a), 1));
    dml_formula_keep(f, dml_solved(f, a, identity), dml_new_matrix(out));
    return dml_formula_end(f);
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
    DML_TRY(dml_require_square(call));
    DML_TRY(check_positive_definite(call));
    ferry_matrix *u, *s, *v;
    DML_TRY(ferry_matrix_svd(dml_matrix_at(call, 0), &u, &s, &v));
    ferry_matrix_destroy(u);
    dml_formula *f = &(dml_formula){0};
    dml_term w = dml_times(f, dml_transposed(f, v), dml_with_number(f, s, FERRY_OP_POWER, 0.25));
    if (f->status == FERRY_OK)
        f->status = ferry_matrix_gram(w, dml_new_matrix(out));
    ferry_matrix_destroy(v);
    ferry_matrix_destroy(s);
    return dml_formula_end(f);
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
