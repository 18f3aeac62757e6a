#include "table.h"

#include <math.h>

#define assert_refused(call, words) assert_fails(call, FERRY_ERR_ARGUMENT, words)

static void errors_give_both_shapes(void **state)
{
    const setting *s = setting_of(state);
    table a = table_halves(s, 2, 3, 1), b = table_halves(s, 4, 5, 2);
    ferry_matrix *out = a.matrix;
    const char *both = "a 2 x 3 matrix and a 4 x 5 matrix";
    assert_refused(ferry_matrix_binary(FERRY_OP_ADD, a.matrix, b.matrix, &out), both);
    assert_null(out);
    assert_refused(ferry_matrix_select(a.matrix, a.matrix, b.matrix, &out), both);
    assert_refused(ferry_matrix_dot(a.matrix, b.matrix, &out), both);
    assert_refused(ferry_matrix_cbind(a.matrix, b.matrix, &out), both);
    assert_refused(ferry_matrix_rbind(a.matrix, b.matrix, &out), both);
    assert_refused(ferry_matrix_solve(a.matrix, b.matrix, &out), both);
    assert_refused(ferry_matrix_gram_multiply(a.matrix, b.matrix, &out), both);
    assert_refused(ferry_matrix_multiply(a.matrix, FERRY_TRANSPOSED, b.matrix, FERRY_AS_IS, &out),
                   "a 3 x 2 matrix by a 4 x 5 matrix");
    assert_refused(ferry_matrix_reshape(a.matrix, 4, 2, &out), "2 x 3 matrix to 4 x 2");
    assert_refused(ferry_matrix_diag(a.matrix, &out), "2 x 3");
    table_free(b);
    table_free(a);
}

static void errors_for_cells_out_of_reach(void **state)
{
    const setting *s = setting_of(state);
    table a = table_halves(s, 2, 3, 1), b = table_halves(s, 2, 2, 2);
    ferry_matrix *out;
    double cells[6] = {0};
    const char *outside = "do not lie within a 2 x 3 matrix";
    assert_refused(ferry_matrix_get(a.matrix, 0, 3, cells), outside);
    assert_refused(ferry_matrix_get_rows(a.matrix, 1, 2, cells), outside);
    assert_refused(ferry_matrix_set_rows(a.matrix, SIZE_MAX, 2, cells), outside);
    assert_refused(ferry_matrix_slice(a.matrix, (ferry_block){.reserved = {1}}, &out),
                   "not zeroed");
    assert_refused(ferry_matrix_slice(a.matrix, (ferry_block){.col = 2, .cols = SIZE_MAX}, &out),
                   outside);
    assert_refused(ferry_matrix_assign(a.matrix, 0, 2, b.matrix), outside);
    table_free(b);

    assert_ok(ferry_matrix_clone(a.matrix, &out));
    assert_equal(out, a);
}

static void errors_for_sizes_that_overflow(void **state)
{
    const setting *s = setting_of(state);
    size_t root = (size_t)1 << (sizeof(size_t) * 4);
    ferry_matrix *endless, *out;
    assert_refused(ferry_matrix_create(s->engine, FERRY_F64, root, root, &out), "too large");
    assert_refused(ferry_matrix_sequence(s->engine, FERRY_F64, SIZE_MAX / 4, 0, 1, &out),
                   "too large");

    assert_ok(ferry_matrix_create(s->engine, FERRY_F64, SIZE_MAX, 0, &endless));
    assert_refused(ferry_matrix_reshape(endless, root, root, &out), "cannot reshape");
    assert_refused(ferry_matrix_rbind(endless, endless, &out), "too large");
    assert_refused(ferry_matrix_aggregate(FERRY_AGG_SUM, FERRY_PER_ROW, endless, &out),
                   "too large");
    assert_refused(ferry_matrix_multiply(endless, FERRY_AS_IS, endless, FERRY_TRANSPOSED, &out),
                   "too large");
    ferry_matrix_destroy(endless);
}

static void errors_for_operands_that_do_not_go_together(void **state)
{
    const setting *s = setting_of(state);
    ferry_engine *other;
    ferry_matrix *a, *floats, *foreign, *out;
    assert_ok(ferry_engine_create(ferry_engine_context(s->engine), NULL, &other));
    assert_ok(ferry_matrix_create(s->engine, FERRY_F64, 1, 1, &a));
    assert_ok(ferry_matrix_create(s->engine, FERRY_F32, 1, 1, &floats));
    assert_ok(ferry_matrix_create(other, FERRY_F64, 1, 1, &foreign));

    assert_refused(ferry_matrix_dot(a, floats, &out), "doubles and the other floats");
    assert_refused(ferry_matrix_assign(a, 0, 0, foreign), "different engines");
    assert_refused(ferry_matrix_dot(a, NULL, &out), "NULL");
    assert_refused(ferry_matrix_transpose(a, NULL), "NULL");
    assert_refused(ferry_matrix_get_rows(a, 0, 1, NULL), "NULL");

    ferry_matrix_destroy(foreign);
    ferry_matrix_destroy(floats);
    ferry_matrix_destroy(a);
    ferry_engine_destroy(other);
}

static void errors_for_unknown_choices(void **state)
{
    const setting *s = setting_of(state);
    table a = table_halves(s, 2, 2, 1);
    ferry_matrix *out;
    ferry_engine *engine;
    assert_refused(ferry_matrix_create(s->engine, FERRY_I32, 1, 1, &out), "FERRY_F64 or FERRY_F32");
    assert_refused(ferry_matrix_unary(FERRY_OP_IS_INFINITE + 1, a.matrix, &out),
                   "not a unary operator");
    assert_refused(ferry_matrix_scalar_left(FERRY_OP_SHIFT_RIGHT + 1, 1, a.matrix, &out),
                   "not a binary");
    assert_refused(ferry_matrix_aggregate(FERRY_AGG_SUM, FERRY_PER_COL + 1, a.matrix, &out),
                   "axis");
    assert_refused(ferry_matrix_aggregate(FERRY_AGG_INDEX_MAX, FERRY_PER_COL, a.matrix, &out),
                   "per row only");
    assert_refused(ferry_matrix_aggregate(FERRY_AGG_PRODUCT + 1, FERRY_PER_COL, a.matrix, &out),
                   "not an aggregate");
    assert_refused(ferry_matrix_cumulative(FERRY_AGG_MEAN, FERRY_PER_COL, a.matrix, &out),
                   "a sum, a product");
    assert_refused(ferry_matrix_cumulative(FERRY_AGG_SUM, FERRY_OVER_ALL, a.matrix, &out),
                   "per row or per column");
    assert_refused(ferry_matrix_triangle(a.matrix, FERRY_TRIANGLE_STRICTLY_UPPER + 1, &out),
                   "not a triangle");
    assert_refused(ferry_engine_create(ferry_engine_context(s->engine),
                                       &(ferry_engine_options){.placement = 3}, &engine),
                   "not a placement");
    assert_refused(ferry_engine_create(ferry_engine_context(s->engine),
                                       &(ferry_engine_options){.libraries = 2}, &engine),
                   "not a use of libraries");
    assert_true(isnan(ferry_unary_apply(FERRY_OP_IS_INFINITE + 1, 1)));
    assert_true(isnan(ferry_binary_apply(FERRY_OP_SHIFT_RIGHT + 1, 1, 1)));
    table_free(a);
}

static void check_unsolvable(const setting *s, table a, const char *words)
{
    table b = table_halves(s, a.rows, 1, 1);
    ferry_matrix *out;
    assert_refused(ferry_matrix_solve(a.matrix, b.matrix, &out), words);
    assert_null(out);
    table_free(b);
    table_free(a);
}

static void errors_for_systems_without_one_solution(void **state)
{
    const setting *s = setting_of(state);
    check_unsolvable(s, table_of(s, 2, 2, (double[]){1, 2, 2, 4}), "singular");
    check_unsolvable(s, table_of(s, 3, 3, (double[]){1, 2, 3, 4, 5, 6, 7, 8, 9}), "singular");
    check_unsolvable(s, table_of(s, 3, 2, (double[]){0.1, 0.3, 0.2, 0.6, 0.7, 2.1}), "singular");
    check_unsolvable(s, table_of(s, 3, 1, (double[]){0, 0, 0}), "singular");
    check_unsolvable(s, table_halves(s, 2, 3, 1), "fewer equations than unknowns");
}

SUITE(errors, cmocka_unit_test(errors_give_both_shapes),
      cmocka_unit_test(errors_for_cells_out_of_reach),
      cmocka_unit_test(errors_for_sizes_that_overflow),
      cmocka_unit_test(errors_for_operands_that_do_not_go_together),
      cmocka_unit_test(errors_for_unknown_choices),
      cmocka_unit_test(errors_for_systems_without_one_solution));
