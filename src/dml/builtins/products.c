/* Products of two factors: with their transposes, and only where a sparse mask needs them. */
#include "dml/builtins/fused.h"
#include "dml/values/operators.h"

#include <ferry/sparse.h>

#include <float.h>
#include <math.h>

dml_shape dml_oriented_shape(const ferry_matrix *matrix, ferry_orientation orientation)
{
    dml_shape shape = dml_shape_of(matrix);
    return orientation == FERRY_TRANSPOSED ? (dml_shape){shape.cols, shape.rows} : shape;
}

ferry_status dml_check_product(dml_shape left, dml_shape right)
{
    if (left.cols == right.rows)
        return FERRY_OK;
    return DML_MISTAKE("cannot multiply a %s matrix by a %s matrix: the first needs as many "
                       "columns as the second has rows",
                       dml_shape_describe(left).text, dml_shape_describe(right).text);
}

/* As the library is to multiply them. */
typedef struct {
    const ferry_matrix *a, *b;
    ferry_orientation a_is, b_is;
} factors;

static ferry_orientation transposed_if(bool condition)
{
    return condition ? FERRY_TRANSPOSED : FERRY_AS_IS;
}

static ferry_status arrange(const ferry_matrix *a, const ferry_matrix *b, dml_transposes which,
                            factors *out)
{
    bool left = which & DML_LEFT_TRANSPOSED, right = which & DML_RIGHT_TRANSPOSED;
    if (which & DML_RESULT_TRANSPOSED)
        *out = (factors){b, a, transposed_if(!right), transposed_if(!left)};
    else
        *out = (factors){a, b, transposed_if(left), transposed_if(right)};
    return dml_check_product(dml_oriented_shape(a, transposed_if(left)),
                             dml_oriented_shape(b, transposed_if(right)));
}

static ferry_status multiply(const ferry_matrix *a, const ferry_matrix *b, dml_transposes which,
                             dml_value *out)
{
    factors f;
    DML_TRY(arrange(a, b, which, &f));
    return ferry_matrix_multiply(f.a, f.a_is, f.b, f.b_is, dml_new_matrix(out));
}

ferry_status dml_run_product(const dml_call *call, dml_value *out)
{
    return multiply(dml_matrix_at(call, 0), dml_matrix_at(call, 1), call->builtin->variant, out);
}

/* Masks */

/* An aggregate of all the cells of each factor. */
static ferry_status summarise(factors f, ferry_aggregate aggregate, double out[2])
{
    ferry_matrix *a = NULL, *b = NULL;
    ferry_status status = ferry_matrix_aggregate(aggregate, FERRY_OVER_ALL, f.a, &a);
    if (status == FERRY_OK)
        status = ferry_matrix_aggregate(aggregate, FERRY_OVER_ALL, f.b, &b);
    if (status == FERRY_OK)
        status = ferry_matrix_get(a, 0, 0, &out[0]);
    if (status == FERRY_OK)
        status = ferry_matrix_get(b, 0, 0, &out[1]);
    ferry_matrix_destroy(b);
    ferry_matrix_destroy(a);
    return status;
}

static bool is_mask_for(const dml_value *mask, factors f)
{
    dml_shape shape = {dml_oriented_shape(f.a, f.a_is).rows, dml_oriented_shape(f.b, f.b_is).cols};
    return mask->kind == DML_MATRIX && ferry_matrix_is_sparse(mask->matrix) &&
           dml_shape_equals(dml_shape_of(mask->matrix), shape) && !ferry_matrix_is_sparse(f.a) &&
           !ferry_matrix_is_sparse(f.b);
}

/*
 * Zero times NaN is NaN, so a mask hides only a finite product. Any other is made whole, unless it
 * could never be held.
 */
static ferry_status check_hiding(const ferry_matrix *mask, factors f, bool *out_hides)
{
    double squares[2];
    DML_TRY(summarise(f, FERRY_AGG_SUM_SQUARES, squares));
    *out_hides = isfinite(squares[0]) && isfinite(squares[1]); /* which bounds every cell */
    if (*out_hides)
        return FERRY_OK;
    ferry_matrix *whole;
    ferry_status status = ferry_matrix_convert(mask, FERRY_FORM_DENSE, &whole);
    ferry_matrix_destroy(whole);
    if (status != FERRY_ERR_HOST_MEMORY)
        return status;
    return DML_FAIL(status,
                    "a factor has NaN, infinity or a vast number, which zeros do not mask; so %s",
                    ferry_error_message());
}

/* Whether the product plus `offset` is sure to be positive, even in floats. */
static ferry_status check_positive(factors f, const dml_value *offset, bool *out)
{
    *out = dml_is_number(offset) && dml_number(offset) >= FLT_MIN && dml_number(offset) <= FLT_MAX;
    double least[2] = {0};
    if (*out)
        DML_TRY(summarise(f, FERRY_AGG_MIN, least));
    *out &= !(least[0] < 0 || least[1] < 0);
    return FERRY_OK;
}

/* Cells that a mask hides may be left as zeros. */
static ferry_status masked_product(const dml_call *call, dml_value *out)
{
    factors f;
    DML_TRY(arrange(dml_matrix_at(call, 0), dml_matrix_at(call, 1), call->builtin->variant, &f));
    size_t mask = DML_FIRST_MASK;
    while (mask < call->argument_count && !is_mask_for(&call->arguments[mask], f))
        mask++;
    bool hides = mask < call->argument_count;
    if (hides && dml_given(call, DML_MASKED_OFFSET))
        DML_TRY(check_positive(f, &call->arguments[DML_MASKED_OFFSET], &hides));
    if (hides)
        DML_TRY(check_hiding(dml_matrix_at(call, mask), f, &hides));
    if (!hides)
        return dml_run_product(call, out);
    return ferry_matrix_sample_product(dml_matrix_at(call, mask), f.a, f.a_is, f.b, f.b_is,
                                       dml_new_matrix(out));
}

/* Products of W * (U %*% t(V)) with U or V */

enum { W, U, V };
enum { BY_ROWS, BY_COLUMNS, BY_COLUMNS_TRANSPOSED };

static ferry_status weighted_in_steps(const dml_call *call, dml_value *out)
{
    const ferry_matrix *u = dml_matrix_at(call, U), *v = dml_matrix_at(call, V);
    dml_value whole = {0}, weighted = {0};
    ferry_status status = multiply(u, v, DML_RIGHT_TRANSPOSED, &whole);
    if (status == FERRY_OK)
        status = dml_apply_binary(FERRY_OP_MULTIPLY, &call->arguments[W], &whole, &weighted);
    dml_value_release(&whole);
    if (status == FERRY_OK && call->builtin->variant == BY_ROWS)
        status = multiply(weighted.matrix, v, 0, out);
    else if (status == FERRY_OK && call->builtin->variant == BY_COLUMNS)
        status = multiply(weighted.matrix, u, DML_LEFT_TRANSPOSED, out);
    else if (status == FERRY_OK)
        status = multiply(u, weighted.matrix, DML_LEFT_TRANSPOSED, out);
    dml_value_release(&weighted);
    return status;
}

static ferry_status weighted_product(const dml_call *call, dml_value *out)
{
    const ferry_matrix *u = dml_matrix_at(call, U), *v = dml_matrix_at(call, V);
    factors f;
    DML_TRY(arrange(u, v, DML_RIGHT_TRANSPOSED, &f));
    bool hides = false;
    if (is_mask_for(&call->arguments[W], f))
        DML_TRY(check_hiding(dml_matrix_at(call, W), f, &hides));
    if (!hides)
        return weighted_in_steps(call, out);

    const ferry_matrix *w = dml_matrix_at(call, W);
    if (call->builtin->variant == BY_ROWS)
        return ferry_matrix_sample_multiply(w, FERRY_AS_IS, u, v, dml_new_matrix(out));
    DML_TRY(ferry_matrix_sample_multiply(w, FERRY_TRANSPOSED, v, u, dml_new_matrix(out)));
    if (call->builtin->variant == BY_COLUMNS)
        return FERRY_OK;
    dml_value tall = dml_value_take(out);
    ferry_status status = ferry_matrix_transpose(tall.matrix, dml_new_matrix(out));
    dml_value_release(&tall);
    return status;
}

/* The sum of a product */

/* The sums of the left factor's columns, times those of the right one's rows. */
static ferry_status total_by_margins(factors f, dml_value *out)
{
    ferry_matrix *left = NULL, *right = NULL;
    ferry_axis along = f.b_is == FERRY_AS_IS ? FERRY_PER_ROW : FERRY_PER_COL;
    ferry_status status = ferry_matrix_aggregate(FERRY_AGG_SUM, FERRY_PER_COL, f.a, &left);
    if (status == FERRY_OK)
        status = ferry_matrix_aggregate(FERRY_AGG_SUM, along, f.b, &right);
    if (status == FERRY_OK)
        status = ferry_matrix_multiply(left, FERRY_AS_IS, right, f.b_is, dml_new_matrix(out));
    ferry_matrix_destroy(right);
    ferry_matrix_destroy(left);
    return status == FERRY_OK ? dml_demote_to_scalar(out) : status;
}

/* Only the whole product shows whether infinities add up to NaN. */
static ferry_status total(const dml_call *call, dml_value *out)
{
    factors f;
    DML_TRY(arrange(dml_matrix_at(call, 0), dml_matrix_at(call, 1), call->builtin->variant, &f));
    double cells = (double)ferry_matrix_rows(f.a) * (double)dml_oriented_shape(f.b, f.b_is).cols;
    if (cells > (double)(ferry_matrix_stored_count(f.a) + ferry_matrix_stored_count(f.b))) {
        DML_TRY(total_by_margins(f, out));
        if (isfinite(out->real))
            return FERRY_OK;
    }
    ferry_matrix *whole;
    DML_TRY(ferry_matrix_multiply(f.a, f.a_is, f.b, f.b_is, &whole));
    ferry_status status =
        ferry_matrix_aggregate(FERRY_AGG_SUM, FERRY_OVER_ALL, whole, dml_new_matrix(out));
    ferry_matrix_destroy(whole);
    return status == FERRY_OK ? dml_demote_to_scalar(out) : status;
}

/* The builtins */

static const dml_signature takes_masks = {
    DML_PARAMETERS({"left", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"right", DML_TYPE_MATRIX, DML_REQUIRED}, {"offset", DML_TYPE_ANY, DML_OPTIONAL},
                   {"mask", DML_TYPE_ANY, DML_REQUIRED}),
    .variadic = true,
    .result_count = 1,
};

static const dml_signature takes_weights_and_factors = {
    DML_PARAMETERS({"W", DML_TYPE_ANY, DML_REQUIRED}, {"U", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"V", DML_TYPE_MATRIX, DML_REQUIRED}),
    .result_count = 1,
};

/* In the order of dml_transposes. */
#define PRODUCTS(signature, run)                                                                  \
    {"%*%", signature, run, 0}, {"t(X)%*%Y", signature, run, 1}, {"X%*%t(Y)", signature, run, 2}, \
        {"t(X)%*%t(Y)", signature, run, 3}, {"t(X%*%Y)", signature, run, 4},                      \
        {"t(t(X)%*%Y)", signature, run, 5}, {"t(X%*%t(Y))", signature, run, 6},                   \
    {                                                                                             \
        "t(t(X)%*%t(Y))", signature, run, 7                                                       \
    }

static const dml_builtin products[] = {PRODUCTS(&dml_takes_two_matrices, dml_run_product)};
static const dml_builtin masked_products[] = {PRODUCTS(&takes_masks, masked_product)};

const dml_builtin *dml_fused_product(dml_transposes which)
{
    return &products[which];
}

const dml_builtin *dml_fused_masked_product(dml_transposes which)
{
    return &masked_products[which];
}

bool dml_is_product(const dml_builtin *builtin)
{
    return builtin->run == dml_run_product;
}

bool dml_is_masked_product(const dml_builtin *builtin)
{
    return builtin->run == masked_product;
}

const dml_builtin dml_fused_total = {"sum(X%*%Y)", &dml_takes_two_matrices, total, 0};
const dml_builtin dml_fused_total_transposed = {"sum(X%*%t(Y))", &dml_takes_two_matrices, total,
                                                DML_RIGHT_TRANSPOSED};
const dml_builtin dml_fused_weighted_rows = {"(W*(U%*%t(V)))%*%V", &takes_weights_and_factors,
                                             weighted_product, BY_ROWS};
const dml_builtin dml_fused_weighted_columns = {"t(W*(U%*%t(V)))%*%U", &takes_weights_and_factors,
                                                weighted_product, BY_COLUMNS};
const dml_builtin dml_fused_weighted_columns_transposed = {
    "t(U)%*%(W*(U%*%t(V)))", &takes_weights_and_factors, weighted_product, BY_COLUMNS_TRANSPOSED};
