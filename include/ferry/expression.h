/**
 * Expressions: chains of cell-wise operators that are computed together, in one pass over their
 * matrices, with nothing stored in between.
 *
 * An expression is a value. It shares the cells that its matrices had when it was made, as a clone
 * does, and nothing changes it afterwards. Its cells have the very bits that the operations of
 * <ferry/matrix.h> would give, one after another, in the same place.
 *
 * What cannot join a pass is computed as soon as it is met: an operator on a sparse matrix and
 * another that does not share its pattern, an operand that is to be repeated, and the start of a
 * very long chain.
 */
#ifndef FERRY_EXPRESSION_H
#define FERRY_EXPRESSION_H

#include <ferry/matrix.h>

typedef struct ferry_expression ferry_expression;

FERRY_API ferry_status ferry_expression_matrix(const ferry_matrix *a, ferry_expression **out);

/** It is 1 x 1, and can only be an operand, beside one that has a matrix in it. */
FERRY_API ferry_status ferry_expression_number(double value, ferry_expression **out);

FERRY_API ferry_status ferry_expression_clone(const ferry_expression *a, ferry_expression **out);

/** NULL is allowed. */
FERRY_API void ferry_expression_destroy(ferry_expression *a);

FERRY_API size_t ferry_expression_rows(const ferry_expression *a);
FERRY_API size_t ferry_expression_cols(const ferry_expression *a);

/* Operators. Shapes are repeated as in ferry_matrix_binary(). The operands remain the caller's. */

FERRY_API ferry_status ferry_expression_unary(ferry_unary_op op, const ferry_expression *a,
                                              ferry_expression **out);
FERRY_API ferry_status ferry_expression_binary(ferry_binary_op op, const ferry_expression *a,
                                               const ferry_expression *b, ferry_expression **out);
FERRY_API ferry_status ferry_expression_select(const ferry_expression *test,
                                               const ferry_expression *yes,
                                               const ferry_expression *no, ferry_expression **out);

/* Computing */

/**
 * Computes the cells, and destroys `a`, even if it fails. The result takes the place of cells that
 * only `a` still shares, so to update a matrix in place, destroy it first. That includes the
 * elements of an adopted array.
 */
FERRY_API ferry_status ferry_expression_consume(ferry_expression *a, ferry_matrix **out);

/**
 * ferry_matrix_aggregate() of the cells. Dense ones that take one pass are not stored, except for a
 * variance or an index. FERRY_AGG_SUM_SQUARES may round differently.
 */
FERRY_API ferry_status ferry_expression_aggregate(ferry_aggregate aggregate, ferry_axis axis,
                                                  const ferry_expression *a, ferry_matrix **out);

#endif
