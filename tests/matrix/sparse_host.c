/* Sparse work that only the host does. It runs again under a host budget that makes it spill. */
#include "sparse_table.h"

#include "support/random.h"

/* Dense, the square would take 320 GB. */
static void sparse_diagonals_of_any_size(void **state)
{
    const setting *s = setting_of(state);
    table column = table_halves(s, 200000, 1, 1), squares = table_copy(column);
    for (size_t i = 0; i < squares.rows; i++)
        squares.cells[i] *= squares.cells[i];
    ferry_matrix *square, *product, *got;
    assert_ok(ferry_matrix_diag(column.matrix, &square));
    assert_ok(ferry_matrix_gram(square, &product));
    assert_ok(ferry_matrix_diag(product, &got));
    assert_settled(got, squares);
    ferry_matrix_destroy(product);
    ferry_matrix_destroy(square);
    table_free(column);
}

static void sparse_systems_are_solved(void **state)
{
    const setting *s = setting_of(state);
    table a = table_made_sparse(table_of(s, 2, 2, (double[]){0, 2, 4, 0}));
    table b = table_of(s, 2, 1, (double[]){1, 8});
    ferry_matrix *got;
    assert_ok(ferry_matrix_solve(a.matrix, b.matrix, &got));
    assert_equal(got, table_of(s, 2, 1, (double[]){2, 0.5}));
    table_free(b);
    table_free(a);
}

static void change_somehow(const setting *s, table a, uint64_t *seed)
{
    size_t row = random_below(seed, a.rows - 3), col = random_below(seed, a.cols - 8);
    uint64_t way = random_below(seed, 8);
    if (way > 2) {
        *cell(a, row, col) = (double)random_below(seed, 3);
        assert_ok(ferry_matrix_set(a.matrix, row, col, *cell(a, row, col)));
        return;
    }
    table b = way == 0   ? table_halves(s, 2, 8, *seed)
              : way == 1 ? table_sparse(s, (shape){3, 8}, *seed)
                         : table_sparse(s, (shape){2, a.cols}, *seed);
    if (way == 2) {
        double cells[2 * 67];
        assert_ok(ferry_matrix_get_rows(b.matrix, 0, 2, cells));
        assert_ok(ferry_matrix_set_rows(a.matrix, row, 2, cells));
    } else {
        assert_ok(ferry_matrix_assign(a.matrix, row, col, b.matrix));
    }
    table_paste(a, row, way == 2 ? 0 : col, b);
    table_free(b);
}

static void sparse_changes_convert_once_each_way(void **state)
{
    const setting *s = setting_of(state);
    table a = table_sparse(s, (shape){120, 67}, 1), before = table_copy(a);
    table v = table_halves(s, a.rows, 1, 2);
    ferry_matrix *clone, *got;
    assert_ok(ferry_matrix_clone(a.matrix, &clone));
    for (uint64_t round = 0, seed = 3; round < 3; round++) {
        uint64_t to_lists = conversions(s, FERRY_CSR_TO_MCSR);
        uint64_t to_csr = conversions(s, FERRY_MCSR_TO_CSR);
        uint64_t transposes = conversions(s, FERRY_CSR_TO_CSC);
        for (int i = 0; i < 100; i++)
            change_somehow(s, a, &seed);
        for (int i = 0; i < 3; i++) {
            assert_ok(
                ferry_matrix_multiply(a.matrix, FERRY_TRANSPOSED, v.matrix, FERRY_AS_IS, &got));
            assert_equal(got, table_product(a, FERRY_TRANSPOSED, v, FERRY_AS_IS));
        }
        assert_int_equal(conversions(s, FERRY_CSR_TO_MCSR), to_lists + (round == 0));
        assert_int_equal(conversions(s, FERRY_MCSR_TO_CSR), to_csr + 1);
        assert_int_equal(conversions(s, FERRY_CSR_TO_CSC), transposes + 1);
    }
    ferry_conversion_cost cost = ferry_engine_conversion_cost(s->engine, FERRY_MCSR_TO_CSR);
    assert_true(cost.bytes > 3 * a.rows * sizeof(uint64_t) && cost.seconds > 0);
    assert_equal(clone, before);
    assert_ok(ferry_matrix_clone(a.matrix, &got));
    assert_settled(got, a);
    table_free(v);
}

static void sparse_turns_dense_as_it_fills(void **state)
{
    const setting *s = setting_of(state);
    table a = table_made_sparse(table_upload(s, table_zeros(40, 40)));
    for (size_t i = 0; i < 500; i++) {
        assert_int_equal(ferry_matrix_is_sparse(a.matrix), i < 400);
        assert_int_equal(ferry_matrix_stored_count(a.matrix), i < 400 ? i : 1600);
        assert_ok(ferry_matrix_set(a.matrix, i % 40, i / 40, *cell(a, i % 40, i / 40) = 1));
    }
    table b = table_sparse(s, (shape){20, 20}, 1);
    assert_ok(ferry_matrix_assign(a.matrix, 1, 2, b.matrix));
    table_paste(a, 1, 2, b);
    ferry_matrix *got;
    assert_ok(ferry_matrix_convert(a.matrix, FERRY_FORM_AUTO, &got));
    assert_settled(got, a);
    table_free(b);
}

SUITE(sparse_host, cmocka_unit_test(sparse_diagonals_of_any_size),
      cmocka_unit_test(sparse_systems_are_solved),
      cmocka_unit_test(sparse_changes_convert_once_each_way),
      cmocka_unit_test(sparse_turns_dense_as_it_fills));
