/* Sums, products, means, variances and extremes, of a whole matrix or of each row or column. */
#include "dml/builtins/fused.h"
#include "dml/builtins/fusible.h"
#include "dml/values/operators.h"

static ferry_status aggregate(ferry_aggregate kind, ferry_axis axis, const ferry_matrix *matrix,
                              dml_value *out)
{
    DML_TRY(ferry_matrix_aggregate(kind, axis, matrix, dml_new_matrix(out)));
    return axis == FERRY_OVER_ALL ? dml_demote_to_scalar(out) : FERRY_OK;
}

static ferry_status over_all(const dml_call *call, dml_value *out)
{
    return aggregate(call->builtin->variant, FERRY_OVER_ALL, dml_matrix_at(call, 0), out);
}

static ferry_status per_row(const dml_call *call, dml_value *out)
{
    return aggregate(call->builtin->variant, FERRY_PER_ROW, dml_matrix_at(call, 0), out);
}

static ferry_status per_col(const dml_call *call, dml_value *out)
{
    return aggregate(call->builtin->variant, FERRY_PER_COL, dml_matrix_at(call, 0), out);
}

static ferry_status standard_deviation(const dml_call *call, dml_value *out)
{
    dml_value variance = {0};
    ferry_status status =
        aggregate(FERRY_AGG_VARIANCE, call->builtin->variant, dml_matrix_at(call, 0), &variance);
    if (status == FERRY_OK)
        status = dml_apply_unary(FERRY_OP_SQRT, &variance, out);
    dml_value_release(&variance);
    return status;
}

/** min and max: of one matrix, its extreme cell; of several values, cell by cell. */
static ferry_status extreme(const dml_call *call, dml_value *out)
{
    ferry_binary_op op = call->builtin->variant;
    if (call->argument_count == 1 && call->arguments[0].kind == DML_MATRIX)
        return aggregate(op == FERRY_OP_MIN ? FERRY_AGG_MIN : FERRY_AGG_MAX, FERRY_OVER_ALL,
                         dml_matrix_at(call, 0), out);

    *out = dml_value_take(&call->arguments[0]);
    for (size_t i = 1; i < call->argument_count; i++) {
        call->arguments[0] = dml_value_take(out);
        DML_TRY(dml_apply_binary(op, &call->arguments[0], &call->arguments[i], out));
        dml_value_release(&call->arguments[0]);
    }
    return FERRY_OK;
}

static ferry_status sum_of_products(const dml_call *call, dml_value *out)
{
    dml_value *a = &call->arguments[0], *b = &call->arguments[1];
    if (a->kind == DML_MATRIX && b->kind == DML_MATRIX &&
        dml_shape_equals(dml_shape_of(a->matrix), dml_shape_of(b->matrix))) {
        DML_TRY(ferry_matrix_dot(a->matrix, b->matrix, dml_new_matrix(out)));
        return dml_demote_to_scalar(out);
    }

    /* One is a scalar, or a vector to be repeated. */
    dml_value product = {0};
    ferry_status status = dml_apply_binary(FERRY_OP_MULTIPLY, a, b, &product);
    if (status == FERRY_OK)
        status = dml_value_convert(&product, DML_TYPE_MATRIX);
    if (status == FERRY_OK)
        status = aggregate(FERRY_AGG_SUM, FERRY_OVER_ALL, product.matrix, out);
    dml_value_release(&product);
    return status;
}

static ferry_status mean(const dml_call *call, dml_value *out)
{
    if (!dml_given(call, 1))
        return aggregate(FERRY_AGG_MEAN, FERRY_OVER_ALL, dml_matrix_at(call, 0), out);
    const ferry_matrix *weights = dml_matrix_at(call, 1);
    if (!dml_shape_equals(dml_shape_of(dml_matrix_at(call, 0)), dml_shape_of(weights)))
        return DML_MISTAKE("%s() needs a weight for each cell, but got %s and %s",
                           call->builtin->name, dml_value_describe(&call->arguments[0]).text,
                           dml_value_describe(&call->arguments[1]).text);
    dml_value total = {0};
    ferry_status status = aggregate(FERRY_AGG_SUM, FERRY_OVER_ALL, weights, &total);
    if (status == FERRY_OK)
        status = sum_of_products(call, out);
    if (status == FERRY_OK)
        out->real /= total.real;
    dml_value_release(&total);
    return status;
}

static ferry_status contains(const dml_call *call, dml_value *out)
{
    const ferry_matrix *target = dml_matrix_at(call, 0);
    dml_value *pattern = &call->arguments[1];
    if (pattern->kind == DML_MATRIX &&
        !dml_shape_equals(dml_shape_of(pattern->matrix), (dml_shape){1, ferry_matrix_cols(target)}))
        return DML_MISTAKE("contains() looks for a number or a whole row, but got %s to find in %s",
                           dml_value_describe(pattern).text,
                           dml_value_describe(&call->arguments[0]).text);
    DML_TRY(dml_promote_to_matrix(call, pattern));
    bool found;
    DML_TRY(ferry_matrix_contains(target, pattern->matrix, &found));
    *out = dml_boolean(found);
    return FERRY_OK;
}

dml_fusion dml_aggregate_fusion(const dml_builtin *builtin, size_t argument_count)
{
    int variant = builtin->variant;
    if (builtin->run == sum_of_products)
        return (dml_fusion){DML_FUSES_SUM_OF_PRODUCTS, FERRY_AGG_SUM, FERRY_OVER_ALL};
    if (builtin->run == mean)
        return (dml_fusion){DML_FUSES_AGGREGATE, FERRY_AGG_MEAN, FERRY_OVER_ALL};
    if (builtin->run == extreme && argument_count > 1)
        return (dml_fusion){.form = DML_FUSES_BINARY, .op = variant};
    if (builtin->run == extreme)
        return (dml_fusion){DML_FUSES_AGGREGATE,
                            variant == FERRY_OP_MIN ? FERRY_AGG_MIN : FERRY_AGG_MAX,
                            FERRY_OVER_ALL};

    bool reads_twice = variant == FERRY_AGG_VARIANCE || variant == FERRY_AGG_INDEX_MIN ||
                       variant == FERRY_AGG_INDEX_MAX;
    dml_fusion_form form = reads_twice ? DML_FUSES_NOT : DML_FUSES_AGGREGATE;
    if (builtin->run == per_row)
        return (dml_fusion){form, variant, FERRY_PER_ROW};
    if (builtin->run == per_col)
        return (dml_fusion){form, variant, FERRY_PER_COL};
    return (dml_fusion){builtin->run == over_all ? form : DML_FUSES_NOT, variant, FERRY_OVER_ALL};
}

static const dml_signature takes_pattern = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"pattern", DML_TYPE_NUMERIC, DML_REQUIRED}),
    .result_count = 1,
};

static const dml_signature takes_numerics = {
    DML_PARAMETERS({"target", DML_TYPE_NUMERIC, DML_REQUIRED}),
    .variadic = true,
    .result_count = 1,
};

static const dml_signature takes_factors = {
    DML_PARAMETERS({"A", DML_TYPE_NUMERIC, DML_REQUIRED}, {"B", DML_TYPE_NUMERIC, DML_REQUIRED}),
    .result_count = 1,
};

const dml_builtin dml_aggregate_builtins[] = {
    {"sum", &dml_takes_matrix, over_all, FERRY_AGG_SUM},
    {"prod", &dml_takes_matrix, over_all, FERRY_AGG_PRODUCT},
    {"mean", &dml_takes_weights, mean, 0},
    {"avg", &dml_takes_weights, mean, 0},
    {"var", &dml_takes_matrix, over_all, FERRY_AGG_VARIANCE},
    {"sd", &dml_takes_matrix, standard_deviation, FERRY_OVER_ALL},
    {"min", &takes_numerics, extreme, FERRY_OP_MIN},
    {"max", &takes_numerics, extreme, FERRY_OP_MAX},
    {"pmin", &takes_numerics, extreme, FERRY_OP_MIN},
    {"pmax", &takes_numerics, extreme, FERRY_OP_MAX},
    {"contains", &takes_pattern, contains, 0},

    {"rowSums", &dml_takes_matrix, per_row, FERRY_AGG_SUM},
    {"rowProds", &dml_takes_matrix, per_row, FERRY_AGG_PRODUCT},
    {"rowMeans", &dml_takes_matrix, per_row, FERRY_AGG_MEAN},
    {"rowVars", &dml_takes_matrix, per_row, FERRY_AGG_VARIANCE},
    {"rowSds", &dml_takes_matrix, standard_deviation, FERRY_PER_ROW},
    {"rowMins", &dml_takes_matrix, per_row, FERRY_AGG_MIN},
    {"rowMaxs", &dml_takes_matrix, per_row, FERRY_AGG_MAX},
    {"rowIndexMin", &dml_takes_matrix, per_row, FERRY_AGG_INDEX_MIN},
    {"rowIndexMax", &dml_takes_matrix, per_row, FERRY_AGG_INDEX_MAX},

    {"colSums", &dml_takes_matrix, per_col, FERRY_AGG_SUM},
    {"colProds", &dml_takes_matrix, per_col, FERRY_AGG_PRODUCT},
    {"colMeans", &dml_takes_matrix, per_col, FERRY_AGG_MEAN},
    {"colVars", &dml_takes_matrix, per_col, FERRY_AGG_VARIANCE},
    {"colSds", &dml_takes_matrix, standard_deviation, FERRY_PER_COL},
    {"colMins", &dml_takes_matrix, per_col, FERRY_AGG_MIN},
    {"colMaxs", &dml_takes_matrix, per_col, FERRY_AGG_MAX},
    {0},
};

const dml_builtin dml_fused_sum_of_products = {"sum(A*B)", &takes_factors, sum_of_products, 0};
const dml_builtin dml_fused_sum_of_squares = {"sum(X^2)", &dml_takes_matrix, over_all,
                                              FERRY_AGG_SUM_SQUARES};
const dml_builtin dml_fused_row_sums_of_squares = {"rowSums(X^2)", &dml_takes_matrix, per_row,
                                                   FERRY_AGG_SUM_SQUARES};
const dml_builtin dml_fused_col_sums_of_squares = {"colSums(X^2)", &dml_takes_matrix, per_col,
                                                   FERRY_AGG_SUM_SQUARES};
