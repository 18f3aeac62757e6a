/* The public cell-wise operations. */
#include "matrix/cellwise.h"

#include "matrix/host/host.h"
#include "matrix/map.h"
#include "matrix/sparse_ops.h"

#include <math.h>

#define PUBLIC_NAME(name, weight, formula) [FERRY_OP_##name] = OP_##name,
static const operator_id unary_ops[] = {UNARY_OPERATORS(PUBLIC_NAME)};
static const operator_id binary_ops[] = {BINARY_OPERATORS(PUBLIC_NAME)};

static bool is_unary(ferry_unary_op op)
{
    return (size_t)op < sizeof unary_ops / sizeof *unary_ops;
}

static bool is_binary(ferry_binary_op op)
{
    return (size_t)op < sizeof binary_ops / sizeof *binary_ops;
}

double ferry_unary_apply(ferry_unary_op op, double a)
{
    return is_unary(op) ? host_apply_f64(unary_ops[op], a, 0) : NAN;
}

double ferry_binary_apply(ferry_binary_op op, double a, double b)
{
    return is_binary(op) ? host_apply_f64(binary_ops[op], a, b) : NAN;
}

static bool sizes_agree(size_t a, size_t b)
{
    return a == b || a == 1 || b == 1;
}

ferry_status check_sizes_agree(size_t a_rows, size_t a_cols, size_t b_rows, size_t b_cols)
{
    if (sizes_agree(a_rows, b_rows) && sizes_agree(a_cols, b_cols))
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_ARGUMENT,
                           "cannot combine a %zu x %zu matrix and a %zu x %zu matrix: each size "
                           "must be equal in both, or 1 in either",
                           a_rows, a_cols, b_rows, b_cols);
}

static ferry_status check_pair(const ferry_matrix *a, const ferry_matrix *b, ferry_matrix **out)
{
    TRY(matrix_check(a, b, out));
    return check_sizes_agree(a->rows, a->cols, b->rows, b->cols);
}

ferry_status operator_of_unary(ferry_unary_op op, operator_id *out)
{
    if (!is_unary(op))
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a unary operator", op);
    *out = unary_ops[op];
    return FERRY_OK;
}

ferry_status operator_of_binary(ferry_binary_op op, const double *right, operator_id *out)
{
    if (!is_binary(op))
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a binary operator", op);
    *out = op == FERRY_OP_POWER && right && *right == 2 ? OP_SQUARE : binary_ops[op];
    return FERRY_OK;
}

ferry_status map_matrices(operator_id id, const ferry_matrix *const in[MAX_OPERANDS],
                          double constant, ferry_matrix **out)
{
    bool has_sparse = false;
    demand need = {.rows = 1, .cols = 1};
    for (size_t i = 0, found = 0; i < MAX_OPERANDS; i++) {
        if (!in[i])
            continue;
        need.inputs[found++] = in[i];
        has_sparse |= ferry_matrix_is_sparse(in[i]);
        need.rows = in[i]->rows == 1 ? need.rows : in[i]->rows;
        need.cols = in[i]->cols == 1 ? need.cols : in[i]->cols;
    }
    need.flops = (double)need.rows * (double)need.cols * (double)operator_effort(id);
    if (has_sparse) {
        TRY(sparse_map(id, in, constant, need, out));
        if (*out)
            return FERRY_OK;
        dense_operands all = {.in = {in[0], in[1], in[2]}};
        TRY(dense_operands_begin(&all));
        return dense_operands_end(&all, map_matrices(id, all.in, constant, out));
    }

    operation op;
    ferry_status status = operation_begin(need, &op);
    if (status != FERRY_OK)
        return status;
    mapping map = {.op = id, .constant = constant};
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        if (in[i])
            map.operands[i] = operand_covering(matrix_cells(in[i]), need.rows, need.cols);
    return operation_end(&op, dense_map(&op.at, op.out, map), out);
}

ferry_status ferry_matrix_unary(ferry_unary_op op, const ferry_matrix *a, ferry_matrix **out)
{
    operator_id id = OP_IDENTITY;
    TRY(matrix_check(a, a, out));
    TRY(operator_of_unary(op, &id));
    return map_matrices(id, (const ferry_matrix *[MAX_OPERANDS]){a}, 0, out);
}

/* Either `a` or `b` may be NULL, and then stands for `constant`. */
static ferry_status map_binary(ferry_binary_op op, const ferry_matrix *a, const ferry_matrix *b,
                               double constant, ferry_matrix **out)
{
    operator_id id = OP_IDENTITY;
    TRY(operator_of_binary(op, b ? NULL : &constant, &id));
    return map_matrices(id, (const ferry_matrix *[MAX_OPERANDS]){a, b}, constant, out);
}

ferry_status ferry_matrix_binary(ferry_binary_op op, const ferry_matrix *a, const ferry_matrix *b,
                                 ferry_matrix **out)
{
    ferry_status status = check_pair(a, b, out);
    return status == FERRY_OK ? map_binary(op, a, b, 0, out) : status;
}

ferry_status ferry_matrix_scalar_right(ferry_binary_op op, const ferry_matrix *a, double b,
                                       ferry_matrix **out)
{
    ferry_status status = matrix_check(a, a, out);
    return status == FERRY_OK ? map_binary(op, a, NULL, b, out) : status;
}

ferry_status ferry_matrix_scalar_left(ferry_binary_op op, double a, const ferry_matrix *b,
                                      ferry_matrix **out)
{
    ferry_status status = matrix_check(b, b, out);
    return status == FERRY_OK ? map_binary(op, NULL, b, a, out) : status;
}

ferry_status ferry_matrix_select(const ferry_matrix *test, const ferry_matrix *yes,
                                 const ferry_matrix *no, ferry_matrix **out)
{
    ferry_status status = check_pair(test, yes, out);
    if (status == FERRY_OK)
        status = check_pair(test, no, out);
    if (status == FERRY_OK)
        status = check_pair(yes, no, out);
    if (status != FERRY_OK)
        return status;
    return map_matrices(OP_SELECT, (const ferry_matrix *[]){test, yes, no}, 0, out);
}

ferry_status ferry_matrix_replace(const ferry_matrix *a, double sought, double replacement,
                                  ferry_matrix **out)
{
    TRY(matrix_check(a, a, out));
    ferry_matrix *from = NULL, *to = NULL; /* a map has only one constant */
    ferry_status status = ferry_matrix_constant(a->engine, a->type, 1, 1, sought, &from);
    if (status == FERRY_OK)
        status = ferry_matrix_constant(a->engine, a->type, 1, 1, replacement, &to);
    if (status == FERRY_OK)
        status = map_matrices(OP_REPLACE, (const ferry_matrix *[]){a, from, to}, 0, out);
    ferry_matrix_destroy(to);
    ferry_matrix_destroy(from);
    return status;
}
