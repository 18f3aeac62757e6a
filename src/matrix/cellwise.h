/* Cell-wise work on whole matrices, of either form, for the operations that are made of it. */
#ifndef FERRY_MATRIX_CELLWISE_H
#define FERRY_MATRIX_CELLWISE_H

#include "matrix/matrix.h"
#include "matrix/shared/operators.h"

/* An operand that is NULL stands for `constant`. At least one is not. Shapes are not checked. */
ferry_status map_matrices(operator_id id, const ferry_matrix *const in[MAX_OPERANDS],
                          double constant, ferry_matrix **out);

#endif
