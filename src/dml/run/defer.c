#include "dml/run/defer.h"

#include "dml/values/operators.h"

#include <ferry/sparse.h>

enum { MAX_ARITY = 3 };

/** Turns a deferred value into a matrix, and leaves any other as it is. */
static ferry_status compute(dml_value *value)
{
    if (value->kind != DML_DEFERRED)
        return FERRY_OK;
    ferry_expression *expression = value->deferred;
    return ferry_expression_consume(expression, dml_new_matrix(value));
}

/* Which operands will do */

typedef struct {
    dml_shape shapes[MAX_ARITY]; /* of those that are not numbers */
    size_t shape_count, deferred_count;
    bool has_sparse;
} survey;

/** False if one is neither a number nor a matrix. */
static bool take_survey(const dml_value *operands, size_t count, survey *out)
{
    for (const dml_value *a = operands; a < operands + count; a++) {
        if (a->kind == DML_DEFERRED)
            out->shapes[out->shape_count++] =
                (dml_shape){ferry_expression_rows(a->deferred), ferry_expression_cols(a->deferred)};
        else if (a->kind == DML_MATRIX)
            out->shapes[out->shape_count++] = dml_shape_of(a->matrix);
        else if (!dml_is_number(a))
            return false;
        out->deferred_count += a->kind == DML_DEFERRED;
        out->has_sparse |= a->kind == DML_MATRIX && ferry_matrix_is_sparse(a->matrix);
    }
    return true;
}

static bool have_one_shape(const survey *found)
{
    for (size_t i = 1; i < found->shape_count; i++)
        if (!dml_shape_equals(found->shapes[i], found->shapes[0]))
            return false;
    return true;
}

static bool can_fuse(dml_fusion fusion, bool may_defer, const dml_value *operands)
{
    survey found = {0};
    if (!take_survey(operands, dml_fusion_arity(fusion), &found) || found.shape_count == 0)
        return false;
    dml_shape left = found.shapes[0], right = found.shapes[found.shape_count - 1];
    switch (fusion.form) {
    case DML_FUSES_SELECT:
        return have_one_shape(&found);
    case DML_FUSES_OUTER_PRODUCT:
        return may_defer && !found.has_sparse && found.shape_count == 2 && left.cols == 1 &&
               right.rows == 1;
    case DML_FUSES_AGGREGATE:
        return found.deferred_count > 0;
    case DML_FUSES_SUM_OF_PRODUCTS: {
        bool is_dot = found.deferred_count == 0 && found.shape_count == 2 && have_one_shape(&found);
        return !is_dot && dml_shapes_conform(left, right);
    }
    default:
        return dml_shapes_conform(left, right);
    }
}

/* Applying */

/** Leaves `*value` unset. */
static ferry_status take_expression(dml_value *value, ferry_expression **out)
{
    if (value->kind == DML_DEFERRED) {
        *out = dml_value_take(value).deferred;
        return FERRY_OK;
    }
    ferry_status status = value->kind == DML_MATRIX
                              ? ferry_expression_matrix(value->matrix, out)
                              : ferry_expression_number(dml_number(value), out);
    dml_value_release(value);
    return status;
}

/** For an aggregate, this is the cells that it is of. */
static ferry_status combine(dml_fusion fusion, ferry_expression *const *in, ferry_expression **out)
{
    switch (fusion.form) {
    case DML_FUSES_UNARY:
        return ferry_expression_unary(fusion.op, in[0], out);
    case DML_FUSES_BINARY:
        return ferry_expression_binary(fusion.op, in[0], in[1], out);
    case DML_FUSES_SELECT:
        return ferry_expression_select(in[0], in[1], in[2], out);
    case DML_FUSES_OUTER_PRODUCT:
    case DML_FUSES_SUM_OF_PRODUCTS:
        return ferry_expression_binary(FERRY_OP_MULTIPLY, in[0], in[1], out);
    default:
        return ferry_expression_clone(in[0], out);
    }
}

/** Replaces the deferred `*value` with its aggregate. */
static ferry_status aggregate(dml_fusion fusion, dml_value *value)
{
    ferry_expression *cells = value->deferred;
    ferry_status status =
        ferry_expression_aggregate(fusion.op, fusion.axis, cells, dml_new_matrix(value));
    ferry_expression_destroy(cells);
    if (status == FERRY_OK && fusion.axis == FERRY_OVER_ALL)
        status = dml_demote_to_scalar(value);
    return status;
}

ferry_status dml_apply_fused(dml_fusion fusion, bool may_defer, dml_value *operands, dml_value *out)
{
    size_t count = dml_fusion_arity(fusion);
    if (!can_fuse(fusion, may_defer, operands)) {
        for (size_t i = 0; i < count; i++)
            DML_TRY(compute(&operands[i]));
        return FERRY_OK;
    }

    ferry_expression *in[MAX_ARITY] = {0};
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < count && status == FERRY_OK; i++)
        status = take_expression(&operands[i], &in[i]);
    if (status == FERRY_OK)
        status = combine(fusion, in, dml_new_deferred(out));
    for (size_t i = 0; i < count; i++)
        ferry_expression_destroy(in[i]);
    DML_TRY(status);

    if (fusion.form == DML_FUSES_AGGREGATE || fusion.form == DML_FUSES_SUM_OF_PRODUCTS)
        return aggregate(fusion, out);
    return may_defer ? FERRY_OK : compute(out);
}
