/** Builtins that no script can name. The rewriter puts them in place of what they are named for. */
#ifndef DML_BUILTINS_FUSED_H
#define DML_BUILTINS_FUSED_H

#include "dml/builtins/builtin.h"

extern const dml_builtin dml_fused_transposed_twice; /**< t(t(X)), of X. */
extern const dml_builtin dml_fused_gram;             /**< t(X) %*% X, of X. */
extern const dml_builtin dml_fused_gram_product;     /**< t(X) %*% (X %*% V), of X and V. */
extern const dml_builtin dml_fused_zero_minus;       /**< 0 - X, of X. */
extern const dml_builtin dml_fused_sum_of_products;  /**< sum(A * B), of A and B. */
extern const dml_builtin dml_fused_sum_of_squares;   /**< sum(X ^ 2), of X. */
extern const dml_builtin dml_fused_row_sums_of_squares;
extern const dml_builtin dml_fused_col_sums_of_squares;
extern const dml_builtin dml_fused_cell; /**< as.scalar(X[i, j]), of X, i and j. */

/** A %*% B %*% C ..., of an int whose bit i says to transpose factor i, and then the factors. */
extern const dml_builtin dml_fused_chain;
enum { DML_LONGEST_CHAIN = 16 };

/* Products of two factors */

/** A set of these is the variant of a product's builtin. */
typedef unsigned dml_transposes;
enum { DML_LEFT_TRANSPOSED = 1, DML_RIGHT_TRANSPOSED = 2, DML_RESULT_TRANSPOSED = 4 };

const dml_builtin *dml_fused_product(dml_transposes which);

/**
 * The same, of the factors, an offset that may be left out, and one or more masks. Where a mask
 * that is a sparse matrix has zeros, it may give zeros too; but with an offset, only if adding that
 * is sure to make every cell positive.
 */
const dml_builtin *dml_fused_masked_product(dml_transposes which);
enum { DML_MASKED_OFFSET = 2, DML_FIRST_MASK };

extern const dml_builtin dml_fused_total;            /**< sum(X %*% Y), of X and Y. */
extern const dml_builtin dml_fused_total_transposed; /**< sum(X %*% t(Y)), likewise. */

bool dml_is_product(const dml_builtin *builtin);
bool dml_is_masked_product(const dml_builtin *builtin);

/* With Z for W * (U %*% t(V)), and each of W, U and V: */
extern const dml_builtin dml_fused_weighted_rows;               /**< Z %*% V. */
extern const dml_builtin dml_fused_weighted_columns;            /**< t(Z) %*% U. */
extern const dml_builtin dml_fused_weighted_columns_transposed; /**< t(U) %*% Z. */

/* What all products share. */

ferry_status dml_run_product(const dml_call *call, dml_value *out);
dml_shape dml_oriented_shape(const ferry_matrix *matrix, ferry_orientation orientation);
ferry_status dml_check_product(dml_shape left, dml_shape right);

#endif
