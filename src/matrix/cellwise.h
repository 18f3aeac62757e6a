/* Cell-wise work on whole matrices, of either form, for the operations that are made of it. */
#ifndef FERRY_MATRIX_CELLWISE_H
#define FERRY_MATRIX_CELLWISE_H

#include "matrix/matrix.h"
#include "matrix/shared/operators.h"

ferry_status operator_of_unary(ferry_unary_op op, operator_id *out);

/* `right` is the second operand if that is a number, and otherwise NULL. */
ferry_status operator_of_binary(ferry_binary_op op, const double *right, operator_id *out);

/* Fails unless shapes can be repeated to cover each other. */
ferry_status check_sizes_agree(size_t a_rows, size_t a_cols, size_t b_rows, size_t b_cols);

/* An operand that is NULL stands for `constant`. At least one is not. Shapes are not checked. */
ferry_status map_matrices(operator_id id, const ferry_matrix *const in[MAX_OPERANDS],
                          double constant, ferry_matrix **out);

#endif
