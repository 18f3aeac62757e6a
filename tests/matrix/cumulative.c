/* Running aggregates, and products, which are where the running ones end. */
#include "sparse_table.h"

#include "support/random.h"

#include <math.h>

static double next_value(ferry_aggregate aggregate, double x, double y)
{
    if (isnan(x) || isnan(y))
        return NAN;
    if (aggregate == FERRY_AGG_PRODUCT)
        return x == 0 || y == 0 ? 0 : x * y;
    return aggregate == FERRY_AGG_SUM   ? x + y
           : aggregate == FERRY_AGG_MIN ? fmin(x, y)
                                        : fmax(x, y);
}

static table running(ferry_aggregate aggregate, ferry_axis axis, table a)
{
    table want = table_copy(a);
    size_t down = axis == FERRY_PER_COL, across = !down;
    for (size_t row = down; row < a.rows; row++)
        for (size_t col = across; col < a.cols; col++)
            *cell(want, row, col) =
                next_value(aggregate, *cell(want, row - down, col - across), *cell(a, row, col));
    return want;
}

static void check_running(ferry_aggregate aggregate, table a)
{
    for (ferry_axis axis = FERRY_PER_ROW; axis <= FERRY_PER_COL; axis++) {
        ferry_matrix *got;
        assert_ok(ferry_matrix_cumulative(aggregate, axis, a.matrix, &got));
        assert_equal(got, running(aggregate, axis, a));
    }
}

static void check_every_kind(table a)
{
    check_running(FERRY_AGG_SUM, a);
    check_running(FERRY_AGG_PRODUCT, a);
    check_running(FERRY_AGG_MIN, a);
    check_running(FERRY_AGG_MAX, a);
    table_free(a);
}

/* Seeded signs, and a few twos and halves: their products are exact, and stay within range. */
static table factors(const setting *s, shape size, uint64_t seed)
{
    table t = table_zeros(size.rows, size.cols);
    for (size_t i = 0; i < t.rows * t.cols; i++) {
        int exponent = random_below(&seed, t.rows * t.cols) < 30 ? (int)(i % 3) - 1 : 0;
        t.cells[i] = ldexp(random_below(&seed, 2) ? 1 : -1, exponent);
    }
    return table_upload(s, t);
}

/* A chain has 16 cells. The last two are too wide for the tiny budget, each in its own way. */
static const shape shapes[] = {{1, 1}, {16, 17}, {9001, 1}, {257, 3},
                               {0, 4}, {4, 0},   {35, 131}, {3, 2100}};

static void cumulative_sums_of_every_shape(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 0; i < COUNT(shapes); i++) {
        table a = table_halves(s, shapes[i].rows, shapes[i].cols, i);
        check_running(FERRY_AGG_SUM, a);
        table_free(a);
    }
    if (!s->on_device) { /* enough for several threads */
        table a = table_halves(s, 5001, 67, 1);
        check_running(FERRY_AGG_SUM, a);
        table_free(a);
    }
}

static void cumulative_products_and_extremes(void **state)
{
    const setting *s = setting_of(state);
    table noise = table_noise(s, (shape){300, 19}, -1, 1, 1);
    check_running(FERRY_AGG_MIN, noise);
    check_running(FERRY_AGG_MAX, noise);
    table_free(noise);
    check_every_kind(factors(s, (shape){300, 19}, 2));
    check_every_kind(table_sparse(s, (shape){7, 5}, 3));
}

static void cumulative_values_meet_nan_and_infinity(void **state)
{
    const setting *s = setting_of(state);
    table a = table_zeros(40, 3);
    for (size_t i = 0; i < a.rows * a.cols; i++)
        a.cells[i] = 1;
    *cell(a, 2, 0) = *cell(a, 2, 1) = 0;
    *cell(a, 20, 0) = NAN;
    *cell(a, 20, 1) = *cell(a, 3, 2) = INFINITY;
    *cell(a, 35, 2) = -INFINITY;
    check_every_kind(table_upload(s, a));
}

/* The later factors overflow among themselves. */
static void cumulative_products_stay_zero(void **state)
{
    const setting *s = setting_of(state);
    ferry_matrix *counts, *got;
    assert_ok(ferry_matrix_sequence(s->engine, s->type, 1000, 0, 1, &counts));
    assert_ok(ferry_matrix_cumulative(FERRY_AGG_PRODUCT, FERRY_PER_COL, counts, &got));
    assert_equal(got, table_zeros(1000, 1));
    assert_ok(ferry_matrix_aggregate(FERRY_AGG_PRODUCT, FERRY_OVER_ALL, counts, &got));
    assert_equal(got, table_zeros(1, 1));
    ferry_matrix_destroy(counts);
}

static void cumulative_recurrences(void **state)
{
    static const size_t lengths[] = {0, 1, 16, 17, 4500};
    const setting *s = setting_of(state);
    for (size_t i = 0; i < COUNT(lengths); i++) {
        table a = table_zeros(lengths[i], 2), want = table_zeros(a.rows, 1);
        uint64_t seed = i;
        for (size_t row = 0; row < a.rows; row++) {
            double term = *cell(a, row, 0) = (double)random_below(&seed, 9) - 4;
            double weight = *cell(a, row, 1) = row == 700 ? 0 : random_below(&seed, 2) ? 1 : -1;
            want.cells[row] = term + (row > 0 ? weight * want.cells[row - 1] : 0);
        }
        a = table_upload(s, a);
        ferry_matrix *got;
        assert_ok(ferry_matrix_recurrence(a.matrix, &got));
        assert_equal(got, want);
        table_free(a);
    }
}

static void check_products(table a)
{
    for (ferry_axis axis = FERRY_OVER_ALL; axis <= FERRY_PER_COL; axis++) {
        table want =
            table_zeros(axis == FERRY_PER_ROW ? a.rows : 1, axis == FERRY_PER_COL ? a.cols : 1);
        for (size_t i = 0; i < want.rows * want.cols; i++)
            want.cells[i] = 1;
        for (size_t i = 0; i < a.rows * a.cols; i++)
            *cell(want, i / a.cols % want.rows, i % a.cols % want.cols) *= a.cells[i];
        ferry_matrix *got;
        assert_ok(ferry_matrix_aggregate(FERRY_AGG_PRODUCT, axis, a.matrix, &got));
        assert_equal(got, want);
    }
    table_free(a);
}

static void cumulative_products_in_total(void **state)
{
    const setting *s = setting_of(state);
    check_products(factors(s, (shape){0, 4}, 1));
    check_products(factors(s, (shape){131, 7}, 2));
    check_products(factors(s, (shape){3, 1100}, 3));
    check_products(table_made_sparse(factors(s, (shape){3, 1100}, 4)));
    check_products(table_made_sparse(table_of(s, 2, 2, (double[]){3, 0, -2, 5})));
}

SUITE(cumulative, cmocka_unit_test(cumulative_sums_of_every_shape),
      cmocka_unit_test(cumulative_products_and_extremes),
      cmocka_unit_test(cumulative_values_meet_nan_and_infinity),
      cmocka_unit_test(cumulative_products_stay_zero), cmocka_unit_test(cumulative_recurrences),
      cmocka_unit_test(cumulative_products_in_total));
