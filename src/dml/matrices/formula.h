/**
 * For builtins that are made of other operations. A formula owns the matrices that its steps make,
 * until dml_formula_end(). Once a step has failed, the rest do nothing and give NULL.
 */
#ifndef DML_MATRICES_FORMULA_H
#define DML_MATRICES_FORMULA_H

#include "dml/values/value.h"

enum { DML_FORMULA_STEPS = 64 };

/** It starts as zeros. */
typedef struct {
    ferry_status status;
    size_t count;
    ferry_matrix *made[DML_FORMULA_STEPS];
} dml_formula;

typedef const ferry_matrix *dml_term;

/** Returns the first failure, if there was one. */
ferry_status dml_formula_end(dml_formula *f);

/** Replaces `*kept`, which may be NULL, with a matrix equal to `a` that outlives the formula. */
void dml_formula_keep(dml_formula *f, dml_term a, ferry_matrix **kept);

/** Copies `a` into `whole`, from (`row`, `col`). */
void dml_formula_place(dml_formula *f, dml_term a, ferry_matrix *whole, size_t row, size_t col);

/** Of the engine and type of `like`. */
dml_term dml_ones(dml_formula *f, dml_term like, size_t rows, size_t cols);

dml_term dml_apply(dml_formula *f, ferry_unary_op op, dml_term a);
dml_term dml_cellwise(dml_formula *f, dml_term a, ferry_binary_op op, dml_term b);
dml_term dml_with_number(dml_formula *f, dml_term a, ferry_binary_op op, double b);
dml_term dml_number_with(dml_formula *f, double a, ferry_binary_op op, dml_term b);
dml_term dml_aggregated(dml_formula *f, ferry_aggregate aggregate, ferry_axis axis, dml_term a);
dml_term dml_product(dml_formula *f, dml_term a, ferry_orientation a_is, dml_term b,
                     ferry_orientation b_is);
dml_term dml_solved(dml_formula *f, dml_term a, dml_term b);
dml_term dml_transposed(dml_formula *f, dml_term a);
dml_term dml_diagonal(dml_formula *f, dml_term a);
dml_term dml_reshaped(dml_formula *f, dml_term a, size_t rows, size_t cols);
dml_term dml_rows_of(dml_formula *f, dml_term a, size_t first, size_t count);
dml_term dml_cols_of(dml_formula *f, dml_term a, size_t first, size_t count);
dml_term dml_side_by_side(dml_formula *f, dml_term a, dml_term b);

static inline dml_term dml_plus(dml_formula *f, dml_term a, dml_term b)
{
    return dml_cellwise(f, a, FERRY_OP_ADD, b);
}

static inline dml_term dml_times(dml_formula *f, dml_term a, dml_term b)
{
    return dml_cellwise(f, a, FERRY_OP_MULTIPLY, b);
}

#endif
