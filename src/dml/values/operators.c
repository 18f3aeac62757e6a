#include "dml/values/operators.h"

#include "dml/values/types.h"

#include <math.h>
#include <string.h>

/** What an operator makes of two scalars. */
typedef enum {
    GIVES_DOUBLE,
    KEEPS_INTS, /* an int from two ints, and otherwise a double */
    COMPARES,
    GIVES_BOOLEAN,
} typing;

enum { BELOW = 1, LEVEL = 2, ABOVE = 4 };

static const struct {
    const char *name;
    typing typing;
    unsigned holds_if; /**< For a comparison, where the left may be. */
} operators[] = {
    [FERRY_OP_ADD] = {"+", KEEPS_INTS, 0},
    [FERRY_OP_SUBTRACT] = {"-", KEEPS_INTS, 0},
    [FERRY_OP_MULTIPLY] = {"*", KEEPS_INTS, 0},
    [FERRY_OP_DIVIDE] = {"/", GIVES_DOUBLE, 0},
    [FERRY_OP_QUOTIENT] = {"%/%", KEEPS_INTS, 0},
    [FERRY_OP_REMAINDER] = {"%%", KEEPS_INTS, 0},
    [FERRY_OP_POWER] = {"^", GIVES_DOUBLE, 0},
    [FERRY_OP_MIN] = {"min", KEEPS_INTS, 0},
    [FERRY_OP_MAX] = {"max", KEEPS_INTS, 0},
    [FERRY_OP_EQUAL] = {"==", COMPARES, LEVEL},
    [FERRY_OP_NOT_EQUAL] = {"!=", COMPARES, BELOW | ABOVE},
    [FERRY_OP_LESS] = {"<", COMPARES, BELOW},
    [FERRY_OP_LESS_EQUAL] = {"<=", COMPARES, BELOW | LEVEL},
    [FERRY_OP_GREATER] = {">", COMPARES, ABOVE},
    [FERRY_OP_GREATER_EQUAL] = {">=", COMPARES, ABOVE | LEVEL},
    [FERRY_OP_AND] = {"&", GIVES_BOOLEAN, 0},
    [FERRY_OP_OR] = {"|", GIVES_BOOLEAN, 0},
    [FERRY_OP_XOR] = {"xor", GIVES_BOOLEAN, 0},
};

const char *dml_operator_name(ferry_binary_op op)
{
    return operators[op].name;
}

ferry_status dml_operator_parse(const char *name, ferry_binary_op *out)
{
    for (size_t op = 0; op < sizeof operators / sizeof *operators; op++) {
        if (strcmp(operators[op].name, name) == 0) {
            *out = (ferry_binary_op)op;
            return FERRY_OK;
        }
    }
    return DML_MISTAKE("\"%s\" is not a cell-wise operator, such as \"*\" or \"<=\"", name);
}

/** As in SystemDS, arithmetic on ints passes through a double, and NaN becomes 0. */
static ferry_status narrow_to_int(double real, dml_value *out)
{
    if (fabs(real) > 0x1p63)
        return DML_MISTAKE("the result, %g, is too large for an int; use as.double()", real);
    *out = dml_int(fabs(real) < 0x1p63 ? (int64_t)real : dml_truncate(real));
    return FERRY_OK;
}

ferry_status dml_apply_unary(ferry_unary_op op, const dml_value *a, dml_value *out)
{
    if (a->kind == DML_MATRIX)
        return ferry_matrix_unary(op, a->matrix, dml_new_matrix(out));
    if (!dml_is_number(a))
        return DML_MISTAKE("expected a number or a matrix, but got %s", dml_value_describe(a).text);

    double result = ferry_unary_apply(op, dml_number(a));
    if (a->kind == DML_INT && (op == FERRY_OP_NEGATE || op == FERRY_OP_ABS))
        return narrow_to_int(result, out);
    *out = op == FERRY_OP_NOT ? dml_boolean(result != 0) : dml_double(result);
    return FERRY_OK;
}

/** fmod() finds a bit at a time, but whole numbers have an instruction. */
static double remainder_of(double a, double b)
{
    if (!(fabs(a) < 0x1p63 && fabs(b) < 0x1p63 && b != 0))
        return fmod(a, b);
    int64_t dividend = (int64_t)a, divisor = (int64_t)b;
    if ((double)dividend != a || (double)divisor != b)
        return fmod(a, b);
    return copysign((double)(dividend % divisor), a);
}

/** ferry_binary_apply(), without its two calls where they would cost more than the operator. */
static inline double apply_to_doubles(ferry_binary_op op, double a, double b)
{
    switch (op) {
    case FERRY_OP_ADD:
        return a + b;
    case FERRY_OP_SUBTRACT:
        return a - b;
    case FERRY_OP_MULTIPLY:
        return a * b;
    case FERRY_OP_DIVIDE:
        return a / b;
    case FERRY_OP_REMAINDER:
        return remainder_of(a, b);
    default:
        return ferry_binary_apply(op, a, b);
    }
}

/** `order` is negative, zero or positive, as from strcmp(). */
static dml_value compare_by_order(ferry_binary_op op, int order)
{
    return dml_boolean(operators[op].holds_if & (order < 0 ? BELOW : order > 0 ? ABOVE : LEVEL));
}

ferry_status dml_apply_to_numbers(ferry_binary_op op, const dml_value *a, const dml_value *b,
                                  dml_value *out)
{
    typing rule = operators[op].typing;
    bool ints = a->kind == DML_INT && b->kind == DML_INT;
    if (ints && rule == COMPARES) { /* exactly, even beyond 2^53 */
        *out = compare_by_order(op, (a->integer > b->integer) - (a->integer < b->integer));
        return FERRY_OK;
    }
    double result = apply_to_doubles(op, dml_number(a), dml_number(b));
    if (ints && rule == KEEPS_INTS)
        return narrow_to_int(result, out);
    *out =
        rule == COMPARES || rule == GIVES_BOOLEAN ? dml_boolean(result != 0) : dml_double(result);
    return FERRY_OK;
}

static ferry_status refuse_operands(ferry_binary_op op, const dml_value *a, const dml_value *b)
{
    return DML_MISTAKE("cannot apply '%s' to %s and %s", operators[op].name,
                       dml_value_describe(a).text, dml_value_describe(b).text);
}

static ferry_status compare_as_strings(ferry_binary_op op, const dml_value *a, const dml_value *b,
                                       dml_value *out)
{
    dml_text *left = NULL, *right = NULL;
    ferry_status status = dml_value_spell(a, &left);
    if (status == FERRY_OK)
        status = dml_value_spell(b, &right);
    if (status == FERRY_OK)
        *out = compare_by_order(op, strcmp(left->chars, right->chars));
    dml_text_release(left);
    dml_text_release(right);
    return status;
}

static ferry_status concatenate(dml_value *a, const dml_value *b, dml_value *out)
{
    if (a->kind == DML_STRING)
        *out = dml_value_take(a);
    else
        DML_TRY(dml_value_spell(a, dml_new_string(out)));
    return dml_value_spell(b, &out->string);
}

bool dml_shapes_conform(dml_shape a, dml_shape b)
{
    bool fits = (b.rows == a.rows || b.rows == 1) && (b.cols == a.cols || b.cols == 1);
    bool is_outer = a.cols == 1 && b.rows == 1;
    return fits || is_outer;
}

static ferry_status apply_to_matrices(ferry_binary_op op, const dml_value *a, const dml_value *b,
                                      dml_value *out)
{
    dml_shape left = dml_shape_of(a->matrix), right = dml_shape_of(b->matrix);
    if (dml_shapes_conform(left, right))
        return ferry_matrix_binary(op, a->matrix, b->matrix, dml_new_matrix(out));

    const char *advice = "the shapes must be equal, or the right one a row or a column that fits";
    if (dml_shape_equals(left, (dml_shape){1, 1}))
        advice = "a 1 x 1 matrix is not a scalar; use as.scalar()";
    refuse_operands(op, a, b);
    return DML_MISTAKE("%s: %s", ferry_error_message(), advice);
}

ferry_status dml_apply_binary(ferry_binary_op op, dml_value *a, const dml_value *b, dml_value *out)
{
    if (dml_is_number(a) && dml_is_number(b))
        return dml_apply_to_numbers(op, a, b, out);
    if (a->kind == DML_STRING || b->kind == DML_STRING) {
        if (op == FERRY_OP_ADD)
            return concatenate(a, b, out);
        if (operators[op].typing == COMPARES && a->kind != DML_MATRIX && b->kind != DML_MATRIX)
            return compare_as_strings(op, a, b, out);
        return refuse_operands(op, a, b);
    }
    if (a->kind == DML_LIST || b->kind == DML_LIST) {
        refuse_operands(op, a, b);
        return DML_MISTAKE("%s; use as.scalar() or as.matrix() on an entry", ferry_error_message());
    }
    if (dml_is_number(a))
        return ferry_matrix_scalar_left(op, dml_number(a), b->matrix, dml_new_matrix(out));
    if (dml_is_number(b))
        return ferry_matrix_scalar_right(op, a->matrix, dml_number(b), dml_new_matrix(out));
    return apply_to_matrices(op, a, b, out);
}
