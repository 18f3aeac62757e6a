/* Functions of each cell, which take scalars as well. */
#include "dml/builtins/fused.h"
#include "dml/builtins/fusible.h"
#include "dml/values/operators.h"

static ferry_status unary(const dml_call *call, dml_value *out)
{
    return dml_apply_unary(call->builtin->variant, &call->arguments[0], out);
}

static ferry_status binary(const dml_call *call, dml_value *out)
{
    return dml_apply_binary(call->builtin->variant, &call->arguments[0], &call->arguments[1], out);
}

/** Of two ints, SystemDS keeps the low 32 bits, where it would saturate a double. */
static ferry_status bitwise(const dml_call *call, dml_value *out)
{
    ferry_binary_op op = call->builtin->variant;
    const dml_value *a = &call->arguments[0], *b = &call->arguments[1];
    if (a->kind == DML_MATRIX && b->kind == DML_MATRIX)
        return ferry_matrix_binary(op, a->matrix, b->matrix, dml_new_matrix(out));
    if (a->kind == DML_MATRIX)
        return ferry_matrix_scalar_right(op, a->matrix, dml_number(b), dml_new_matrix(out));
    if (b->kind == DML_MATRIX)
        return ferry_matrix_scalar_left(op, dml_number(a), b->matrix, dml_new_matrix(out));
    if (a->kind == DML_DOUBLE || b->kind == DML_DOUBLE)
        *out = dml_double(ferry_binary_apply(op, dml_number(a), dml_number(b)));
    else
        *out =
            dml_int(dml_truncate(ferry_binary_apply(op, (int32_t)a->integer, (int32_t)b->integer)));
    return FERRY_OK;
}

static ferry_status zero_minus(const dml_call *call, dml_value *out)
{
    return ferry_matrix_scalar_left(FERRY_OP_SUBTRACT, 0, dml_matrix_at(call, 0),
                                    dml_new_matrix(out));
}

static ferry_status logarithm(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_apply_unary(FERRY_OP_LOG, &call->arguments[0], out));
    if (!dml_given(call, 1))
        return FERRY_OK;

    dml_value natural = dml_value_take(out), divisor = {0};
    ferry_status status = dml_apply_unary(FERRY_OP_LOG, &call->arguments[1], &divisor);
    if (status == FERRY_OK)
        status = dml_apply_binary(FERRY_OP_DIVIDE, &natural, &divisor, out);
    dml_value_release(&divisor);
    dml_value_release(&natural);
    return status;
}

/** ppred(A, B, "<"), an old way to write A < B. */
static ferry_status named_operator(const dml_call *call, dml_value *out)
{
    ferry_binary_op op;
    DML_TRY(dml_operator_parse(call->arguments[2].string->chars, &op));
    return dml_apply_binary(op, &call->arguments[0], &call->arguments[1], out);
}

/** Replaces `column` with `cols` copies of it, side by side. */
static ferry_status repeat_column(const dml_environment *in, size_t cols, dml_value *column)
{
    dml_value zeros = {0}, once = dml_value_take(column);
    ferry_status status = ferry_matrix_constant(
        in->engine, in->cell_type, ferry_matrix_rows(once.matrix), cols, 0, dml_new_matrix(&zeros));
    if (status == FERRY_OK)
        status = dml_apply_binary(FERRY_OP_ADD, &zeros, &once, column);
    dml_value_release(&zeros);
    dml_value_release(&once);
    return status;
}

/** The row may come repeated for each cell of the column, as Apache's raJoin() has it. */
static ferry_status outer(const dml_call *call, dml_value *out)
{
    dml_value *column = &call->arguments[0], *row = &call->arguments[1];
    if (column->kind == DML_MATRIX && row->kind == DML_MATRIX) {
        dml_shape left = dml_shape_of(column->matrix), right = dml_shape_of(row->matrix);
        if (left.cols == 1 && right.rows == 1)
            return named_operator(call, out);
        if (left.cols == 1 && right.rows == left.rows && right.cols > 1) {
            DML_TRY(repeat_column(call->environment, right.cols, column));
            return named_operator(call, out);
        }
    }
    return DML_MISTAKE("outer() needs a column and a row, but got %s and %s",
                       dml_value_describe(column).text, dml_value_describe(row).text);
}

static ferry_status choose_whole(dml_value *test, dml_value *yes, dml_value *no, dml_value *out)
{
    /* Of two scalars, the result has the wider type, whichever is chosen. */
    dml_kind wider = yes->kind > no->kind ? yes->kind : no->kind;
    *out = dml_value_take(dml_number(test) != 0 ? yes : no);
    return wider == DML_LIST ? FERRY_OK : dml_value_convert(out, (dml_type)(1U << wider));
}

static ferry_status choose_cells(const dml_call *call, dml_value *out)
{
    const dml_shape cell = {1, 1};
    dml_shape common = cell;
    for (size_t i = 0; i < call->argument_count; i++) {
        DML_TRY(dml_promote_to_matrix(call, &call->arguments[i]));
        dml_shape shape = dml_shape_of(dml_matrix_at(call, i));
        if (dml_shape_equals(common, cell))
            common = shape;
        else if (!dml_shape_equals(shape, cell) && !dml_shape_equals(shape, common))
            return DML_MISTAKE("ifelse() needs matrices of one shape, but got %s and %s",
                               dml_shape_describe(common).text, dml_shape_describe(shape).text);
    }
    return ferry_matrix_select(dml_matrix_at(call, 0), dml_matrix_at(call, 1),
                               dml_matrix_at(call, 2), dml_new_matrix(out));
}

static ferry_status if_else(const dml_call *call, dml_value *out)
{
    dml_value *test = &call->arguments[0], *yes = &call->arguments[1], *no = &call->arguments[2];
    if (test->kind == DML_MATRIX || yes->kind == DML_MATRIX || no->kind == DML_MATRIX)
        return choose_cells(call, out);
    return choose_whole(test, yes, no, out);
}

static ferry_status replace(const dml_call *call, dml_value *out)
{
    return ferry_matrix_replace(dml_matrix_at(call, 0), call->arguments[1].real,
                                call->arguments[2].real, dml_new_matrix(out));
}

dml_fusion dml_cellwise_fusion(const dml_builtin *builtin)
{
    if (builtin->run == unary)
        return (dml_fusion){.form = DML_FUSES_UNARY, .op = builtin->variant};
    if (builtin->run == logarithm)
        return (dml_fusion){.form = DML_FUSES_UNARY, .op = FERRY_OP_LOG};
    if (builtin->run == binary)
        return (dml_fusion){.form = DML_FUSES_BINARY, .op = builtin->variant};
    return (dml_fusion){.form = builtin->run == if_else ? DML_FUSES_SELECT : DML_FUSES_NOT};
}

static const dml_signature takes_one = {
    DML_PARAMETERS({"target", DML_TYPE_NUMERIC, DML_REQUIRED}),
    .result_count = 1,
};

static const dml_signature takes_two = {
    DML_PARAMETERS({"left", DML_TYPE_NUMERIC, DML_REQUIRED},
                   {"right", DML_TYPE_NUMERIC, DML_REQUIRED}),
    .result_count = 1,
};

static const dml_signature takes_base = {
    DML_PARAMETERS({"target", DML_TYPE_NUMERIC, DML_REQUIRED},
                   {"base", DML_TYPE_NUMERIC, DML_OPTIONAL}),
    .result_count = 1,
};

static const dml_signature takes_operator = {
    DML_PARAMETERS({"left", DML_TYPE_NUMERIC, DML_REQUIRED},
                   {"right", DML_TYPE_NUMERIC, DML_REQUIRED},
                   {"operator", DML_TYPE_STRING, DML_REQUIRED}),
    .result_count = 1,
};

static const dml_signature takes_choice = {
    DML_PARAMETERS({"test", DML_TYPE_NUMERIC, DML_REQUIRED}, {"yes", DML_TYPE_ANY, DML_REQUIRED},
                   {"no", DML_TYPE_ANY, DML_REQUIRED}),
    .result_count = 1,
};

static const dml_signature takes_replacement = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"pattern", DML_TYPE_DOUBLE, DML_REQUIRED},
                   {"replacement", DML_TYPE_DOUBLE, DML_REQUIRED}),
    .result_count = 1,
};

const dml_builtin dml_cellwise_builtins[] = {
    {"abs", &takes_one, unary, FERRY_OP_ABS},
    {"sign", &takes_one, unary, FERRY_OP_SIGN},
    {"round", &takes_one, unary, FERRY_OP_ROUND},
    {"floor", &takes_one, unary, FERRY_OP_FLOOR},
    {"ceil", &takes_one, unary, FERRY_OP_CEIL},
    {"ceiling", &takes_one, unary, FERRY_OP_CEIL},
    {"sqrt", &takes_one, unary, FERRY_OP_SQRT},
    {"exp", &takes_one, unary, FERRY_OP_EXP},
    {"log", &takes_base, logarithm, 0},
    {"sin", &takes_one, unary, FERRY_OP_SIN},
    {"cos", &takes_one, unary, FERRY_OP_COS},
    {"tan", &takes_one, unary, FERRY_OP_TAN},
    {"asin", &takes_one, unary, FERRY_OP_ASIN},
    {"acos", &takes_one, unary, FERRY_OP_ACOS},
    {"atan", &takes_one, unary, FERRY_OP_ATAN},
    {"sinh", &takes_one, unary, FERRY_OP_SINH},
    {"cosh", &takes_one, unary, FERRY_OP_COSH},
    {"tanh", &takes_one, unary, FERRY_OP_TANH},
    {"is.nan", &takes_one, unary, FERRY_OP_IS_NAN},
    {"is.na", &takes_one, unary, FERRY_OP_IS_NAN},
    {"isNaN", &takes_one, unary, FERRY_OP_IS_NAN},
    {"isNA", &takes_one, unary, FERRY_OP_IS_NAN},
    {"is.infinite", &takes_one, unary, FERRY_OP_IS_INFINITE},
    {"isInf", &takes_one, unary, FERRY_OP_IS_INFINITE},
    {"xor", &takes_two, binary, FERRY_OP_XOR},
    {"bitwAnd", &takes_two, bitwise, FERRY_OP_BIT_AND},
    {"bitwOr", &takes_two, bitwise, FERRY_OP_BIT_OR},
    {"bitwXor", &takes_two, bitwise, FERRY_OP_BIT_XOR},
    {"bitwShiftL", &takes_two, bitwise, FERRY_OP_SHIFT_LEFT},
    {"bitwShiftR", &takes_two, bitwise, FERRY_OP_SHIFT_RIGHT},
    {"ppred", &takes_operator, named_operator, 0},
    {"outer", &takes_operator, outer, 0},
    {"replace", &takes_replacement, replace, 0},
    {"ifelse", &takes_choice, if_else, 0},
    {0},
};

const dml_builtin dml_fused_zero_minus = {"0-X", &dml_takes_matrix, zero_minus, 0};
