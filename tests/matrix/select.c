#include "sparse_table.h"

#include "support/random.h"

#include <ferry/select.h>

#include <stdlib.h>

typedef enum { SHUFFLED, ASCENDING } sequence;

/* Some rows repeat, and some are left out. Returns whether the result is sparse. */
static bool check_taking(table a, size_t count, sequence way)
{
    uint64_t seed = count;
    size_t *rows = calloc(count + 1, sizeof *rows);
    assert_non_null(rows);
    table want = table_zeros(count, a.cols);
    for (size_t i = 0; i < count; i++) {
        rows[i] = way == ASCENDING ? i * a.rows / count : random_below(&seed, a.rows);
        for (size_t col = 0; col < a.cols; col++)
            *cell(want, i, col) = *cell(a, rows[i], col);
    }
    ferry_matrix *got;
    assert_ok(ferry_matrix_take_rows(a.matrix, count, rows, &got));
    free(rows);
    bool is_sparse = ferry_matrix_is_sparse(got);
    assert_equal(got, want);
    return is_sparse;
}

/* Frees `a`. */
static void check_every_way(table a)
{
    check_taking(a, 0, SHUFFLED);
    check_taking(a, a.rows / 3, ASCENDING);
    check_taking(a, a.rows + a.rows / 2, SHUFFLED);
    table_free(a);
}

static void select_dense_rows(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 0; i < SHAPE_COUNT; i++)
        check_every_way(table_noise(s, awkward_shapes[i], -1, 1, i));
}

static void select_sparse_rows(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 0; i < SPARSE_SHAPE_COUNT; i++)
        check_every_way(table_sparse(s, sparse_shapes[i], i));
}

static void select_rows_that_were_just_changed(void **state)
{
    table a = table_sparse(setting_of(state), (shape){300, 200}, 1);
    for (size_t row = 0; row < a.rows; row += 7) {
        *cell(a, row, row / 2) = 3;
        assert_ok(ferry_matrix_set(a.matrix, row, row / 2, 3));
    }
    assert_true(check_taking(a, a.rows, SHUFFLED));
    table_free(a);
}

static void select_under_a_host_budget(void **state)
{
    setting s = *setting_of(state);
    if (s.on_device)
        return; /* the rows move on the host in any setting */
    ferry_context *context;
    assert_ok(ferry_context_create(&(ferry_options){.devices = "cpu", .host_memory = 256 << 10},
                                   &context));
    assert_ok(ferry_engine_create(context, NULL, &s.engine));
    static const shape shapes[] = {{70001, 1}, {9001, 13}, {300, 700}, {7, 5001}};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        table a = table_noise(&s, shapes[i], -1, 1, i);
        check_every_way(table_made_sparse(table_upload(&s, table_copy(a))));
        check_every_way(a);
    }
    destroy_with_context(s.engine);
}

static void select_refuses_missing_rows(void **state)
{
    table a = table_halves(setting_of(state), 3, 2, 1);
    ferry_matrix *got;
    const size_t rows[] = {0, 3};
    assert_int_equal(ferry_matrix_take_rows(a.matrix, 2, rows, &got), FERRY_ERR_ARGUMENT);
    assert_string_equal(ferry_error_message(), "a 3 x 2 matrix has no row 3");
    assert_null(got);
    assert_int_equal(ferry_matrix_take_rows(a.matrix, 1, NULL, &got), FERRY_ERR_ARGUMENT);
    assert_int_equal(ferry_matrix_take_rows(NULL, 1, rows, &got), FERRY_ERR_ARGUMENT);
    assert_int_equal(ferry_matrix_take_rows(a.matrix, 1, rows, NULL), FERRY_ERR_ARGUMENT);
    table_free(a);
}

SUITE(select, cmocka_unit_test(select_dense_rows), cmocka_unit_test(select_sparse_rows),
      cmocka_unit_test(select_rows_that_were_just_changed),
      cmocka_unit_test(select_under_a_host_budget), cmocka_unit_test(select_refuses_missing_rows));
