/* Building matrices from their nonzeros, and reading them back. */
#include "table.h"

#include "support/random.h"

#include <ferry/sparse.h>

static ferry_builder *builder_in(const setting *s)
{
    ferry_builder *builder;
    assert_ok(ferry_builder_create(s->engine, s->type, &builder));
    return builder;
}

static void add_one(ferry_builder *builder, size_t row, size_t col, double value)
{
    assert_ok(ferry_builder_add(builder, 1, &row, &col, &value));
}

/* Walks `a` in steps of `capacity`. */
static void check_nonzeros(const ferry_matrix *a, table want, size_t capacity)
{
    size_t rows[64], cols[64], count, next = 0, total = 0;
    double values[64];
    ferry_cursor cursor = {0};
    do {
        assert_ok(ferry_matrix_get_nonzeros(a, &cursor, capacity, rows, cols, values, &count));
        for (size_t i = 0; i < count; i++, next++, total++) {
            while (want.cells[next] == 0)
                next++;
            assert_int_equal(rows[i] * want.cols + cols[i], next);
            assert_true(values[i] == want.cells[next]);
        }
    } while (count == capacity);
    while (next < want.rows * want.cols)
        assert_true(want.cells[next++] == 0);
    assert_ok(ferry_matrix_count_nonzeros(a, &count));
    assert_int_equal(count, total);
}

/* The last has more entries than are sorted at once. Cells are summed in the order of arrival. */
static void builder_sums_entries_in_any_order(void **state)
{
    const setting *s = setting_of(state);
    const size_t counts[] = {0, 1, 5000, 1100000};
    ferry_builder *builder = builder_in(s);
    for (uint64_t i = 0, seed = 1; i < COUNT(counts); i++) {
        table want = table_zeros(90, 3001);
        for (size_t added = 0; added < counts[i]; added++) {
            size_t row = random_below(&seed, 30) * 3, col = random_below(&seed, 1000) * 3;
            double value = random_unit(&seed) - 0.5;
            add_one(builder, row, col, value);
            *cell(want, row, col) += value;
        }
        ferry_matrix *got;
        assert_ok(ferry_builder_finish(builder, want.rows, want.cols, FERRY_FORM_AUTO, &got));
        assert_true(ferry_matrix_is_sparse(got));
        check_nonzeros(got, want, 64);
        assert_equal(got, want);
    }
    ferry_builder_destroy(builder);
}

/* Entries in order go straight into the matrix, until one is not, however late that comes. */
static void builder_takes_entries_in_order(void **state)
{
    const setting *s = setting_of(state);
    const size_t hints[] = {0, 100, 1000000, SIZE_MAX};
    ferry_builder *builder = builder_in(s);
    for (uint64_t i = 0, seed = 1; i < 2 * COUNT(hints); i++) {
        table want = table_zeros(1500, 70);
        ferry_builder_expect(builder, hints[i / 2]);
        for (size_t at = 700; at < 100000; at += 1 + random_below(&seed, 20)) {
            want.cells[at] = (double)random_below(&seed, 9); /* some are zeros */
            add_one(builder, at / want.cols, at % want.cols, want.cells[at]);
        }
        ferry_matrix *got;
        assert_int_equal(ferry_builder_finish(builder, 1000, 70, FERRY_FORM_AUTO, &got),
                         FERRY_ERR_ARGUMENT);
        for (size_t row = 0; row < want.rows && i % 2; row += 7) {
            add_one(builder, row, 0, 0.5);
            *cell(want, row, 0) += 0.5;
        }
        assert_ok(ferry_builder_finish(builder, want.rows, want.cols, FERRY_FORM_AUTO, &got));
        check_nonzeros(got, want, 64);
        assert_equal(got, want);
    }
    ferry_builder_destroy(builder);
}

/* Neither half is a float, though their sum is. */
static void builder_sums_floats_as_doubles(void **state)
{
    ferry_builder *builder;
    assert_ok(ferry_builder_create(setting_of(state)->engine, FERRY_F32, &builder));
    for (size_t col = 0; col < 5000; col++)
        add_one(builder, 0, col, 1 + 0x1p-30);
    add_one(builder, 0, 0, -1);
    ferry_matrix *got;
    double value;
    assert_ok(ferry_builder_finish(builder, 9, 5000, FERRY_FORM_SPARSE, &got));
    assert_ok(ferry_matrix_get(got, 0, 0, &value));
    assert_true(value == 0x1p-30);
    ferry_matrix_destroy(got);
    ferry_builder_destroy(builder);
}

static void builder_takes_csr_rows_and_drops_zeros(void **state)
{
    const setting *s = setting_of(state);
    const uint64_t offsets[] = {1, 4, 4, 7};
    const uint32_t cols[] = {9, 2, 0, 1, 1, 1, 2};
    const double values[] = {9, 3, 1, 0, 5, -5, 7};
    for (ferry_form form = FERRY_FORM_DENSE; form <= FERRY_FORM_SPARSE; form++) {
        ferry_builder *builder = builder_in(s);
        ferry_matrix *got;
        assert_ok(ferry_builder_add_rows(builder, 1, 3, offsets, cols, values));
        assert_ok(ferry_builder_finish(builder, 5, 3, form, &got));
        assert_int_equal(ferry_matrix_is_sparse(got), form == FERRY_FORM_SPARSE);
        table want = table_of(s, 5, 3, (double[15]){0, 0, 0, 1, 0, 3, 0, 0, 0, 0, 0, 7});
        check_nonzeros(got, want, 1);
        assert_equal(got, want);
        ferry_builder_destroy(builder);
    }
}

static void builder_refuses_what_lies_outside(void **state)
{
    ferry_builder *builder = builder_in(setting_of(state));
    ferry_matrix *got;
    const size_t rows[] = {0, 1}, cols[] = {0, FERRY_SPARSE_MAX};
    const double values[] = {1, 1};
    assert_int_equal(ferry_builder_add(builder, 2, rows, cols, values), FERRY_ERR_ARGUMENT);
    assert_int_equal(ferry_builder_add(builder, 2, rows, NULL, values), FERRY_ERR_ARGUMENT);
    assert_int_equal(
        ferry_builder_add_rows(builder, 0, 2, (uint64_t[]){0, 2, 1}, (uint32_t[]){0, 1}, values),
        FERRY_ERR_ARGUMENT);
    add_one(builder, 4, FERRY_SPARSE_MAX - 1, 2);
    assert_int_equal(ferry_builder_finish(builder, 5, 9, FERRY_FORM_AUTO, &got),
                     FERRY_ERR_ARGUMENT);
    assert_non_null(strstr(ferry_error_message(), "at least 5 x 2147483647"));

    assert_ok(ferry_builder_finish(builder, 100000, FERRY_SPARSE_MAX, FERRY_FORM_AUTO, &got));
    double value;
    size_t count;
    assert_ok(ferry_matrix_get(got, 4, FERRY_SPARSE_MAX - 1, &value));
    assert_ok(ferry_matrix_count_nonzeros(got, &count));
    assert_true(value == 2 && count == 1);

    ferry_matrix *dense;
    assert_int_equal(ferry_matrix_convert(got, FERRY_FORM_DENSE, &dense), FERRY_ERR_HOST_MEMORY);
    assert_non_null(strstr(ferry_error_message(), "1600000.0 GiB"));
    ferry_matrix_destroy(got);
    ferry_builder_destroy(builder);
}

SUITE(builder, cmocka_unit_test(builder_sums_entries_in_any_order),
      cmocka_unit_test(builder_takes_entries_in_order),
      cmocka_unit_test(builder_sums_floats_as_doubles),
      cmocka_unit_test(builder_takes_csr_rows_and_drops_zeros),
      cmocka_unit_test(builder_refuses_what_lies_outside));
