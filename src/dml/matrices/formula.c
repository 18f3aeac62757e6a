#include "dml/matrices/formula.h"

#include <assert.h>

static ferry_matrix **next_step(dml_formula *f)
{
    assert(f->count < DML_FORMULA_STEPS);
    return &f->made[f->count++];
}

static dml_term last_step(dml_formula *f, ferry_status status)
{
    f->status = status;
    return f->made[f->count - 1];
}

/* The arguments are not evaluated after a failure, when operands may be NULL. */
#define STEP(f, call, ...) \
    ((f)->status == FERRY_OK ? last_step(f, call(__VA_ARGS__, next_step(f))) : NULL)

ferry_status dml_formula_end(dml_formula *f)
{
    while (f->count > 0)
        ferry_matrix_destroy(f->made[--f->count]);
    return f->status;
}

void dml_formula_keep(dml_formula *f, dml_term a, ferry_matrix **kept)
{
    if (f->status != FERRY_OK)
        return;
    ferry_matrix *old = *kept;
    f->status = ferry_matrix_clone(a, kept);
    ferry_matrix_destroy(old);
}

void dml_formula_place(dml_formula *f, dml_term a, ferry_matrix *whole, size_t row, size_t col)
{
    if (f->status == FERRY_OK)
        f->status = ferry_matrix_assign(whole, row, col, a);
}

dml_term dml_ones(dml_formula *f, dml_term like, size_t rows, size_t cols)
{
    return STEP(f, ferry_matrix_constant, ferry_matrix_engine(like), ferry_matrix_type(like), rows,
                cols, 1);
}

dml_term dml_apply(dml_formula *f, ferry_unary_op op, dml_term a)
{
    return STEP(f, ferry_matrix_unary, op, a);
}

dml_term dml_cellwise(dml_formula *f, dml_term a, ferry_binary_op op, dml_term b)
{
    return STEP(f, ferry_matrix_binary, op, a, b);
}

dml_term dml_with_number(dml_formula *f, dml_term a, ferry_binary_op op, double b)
{
    return STEP(f, ferry_matrix_scalar_right, op, a, b);
}

dml_term dml_number_with(dml_formula *f, double a, ferry_binary_op op, dml_term b)
{
    return STEP(f, ferry_matrix_scalar_left, op, a, b);
}

dml_term dml_aggregated(dml_formula *f, ferry_aggregate aggregate, ferry_axis axis, dml_term a)
{
    return STEP(f, ferry_matrix_aggregate, aggregate, axis, a);
}

dml_term dml_product(dml_formula *f, dml_term a, ferry_orientation a_is, dml_term b,
                     ferry_orientation b_is)
{
    return STEP(f, ferry_matrix_multiply, a, a_is, b, b_is);
}

dml_term dml_solved(dml_formula *f, dml_term a, dml_term b)
{
    return STEP(f, ferry_matrix_solve, a, b);
}

dml_term dml_transposed(dml_formula *f, dml_term a)
{
    return STEP(f, ferry_matrix_transpose, a);
}

dml_term dml_diagonal(dml_formula *f, dml_term a)
{
    return STEP(f, ferry_matrix_diag, a);
}

dml_term dml_reshaped(dml_formula *f, dml_term a, size_t rows, size_t cols)
{
    return STEP(f, ferry_matrix_reshape, a, rows, cols);
}

dml_term dml_rows_of(dml_formula *f, dml_term a, size_t first, size_t count)
{
    return STEP(f, ferry_matrix_slice, a,
                (ferry_block){.row = first, .rows = count, .cols = ferry_matrix_cols(a)});
}

dml_term dml_cols_of(dml_formula *f, dml_term a, size_t first, size_t count)
{
    return STEP(f, ferry_matrix_slice, a,
                (ferry_block){.col = first, .rows = ferry_matrix_rows(a), .cols = count});
}

dml_term dml_side_by_side(dml_formula *f, dml_term a, dml_term b)
{
    return STEP(f, ferry_matrix_cbind, a, b);
}
