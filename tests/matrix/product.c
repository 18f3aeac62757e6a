#include "table.h"

#include <math.h>

static table factor(const setting *s, size_t rows, size_t cols, ferry_orientation is, uint64_t seed)
{
    return is == FERRY_AS_IS ? table_halves(s, rows, cols, seed)
                             : table_halves(s, cols, rows, seed);
}

/* Each size is rows, terms and columns. */
static void check_products(const setting *s, const size_t (*sizes)[3], size_t count)
{
    for (size_t i = 0; i < 4 * count; i++) {
        const size_t *size = sizes[i / 4];
        ferry_orientation a_is = i & 1 ? FERRY_TRANSPOSED : FERRY_AS_IS;
        ferry_orientation b_is = i & 2 ? FERRY_TRANSPOSED : FERRY_AS_IS;
        table a = factor(s, size[0], size[1], a_is, i);
        table b = factor(s, size[1], size[2], b_is, i + 100);
        ferry_matrix *got;
        assert_ok(ferry_matrix_multiply(a.matrix, a_is, b.matrix, b_is, &got));
        assert_equal(got, table_product(a, a_is, b, b_is));
        table_free(b);
        table_free(a);
    }
}

static void products_small_and_empty(void **state)
{
    static const size_t sizes[][3] = {{1, 1, 1}, {1, 37, 1}, {3, 5, 7}, {19, 1, 21}, {17, 19, 18},
                                      {0, 3, 4}, {3, 0, 4},  {3, 4, 0}, {1, 0, 1}};
    check_products(setting_of(state), sizes, COUNT(sizes));
}

static void products_skinny(void **state)
{
    static const size_t sizes[][3] = {{301, 83, 1}, {1, 301, 83},  {83, 601, 7}, {16, 77, 70},
                                      {5, 4301, 3}, {3, 17001, 1}, {70, 5, 3},   {7, 1, 1}};
    check_products(setting_of(state), sizes, COUNT(sizes));
}

/* Every count of vectors in a strip, with and without an overlap, and of rows in a tile. */
static void products_thin(void **state)
{
    static const size_t sizes[][3] = {{37, 5, 8},   {38, 50, 9},  {39, 3, 20}, {70, 33, 32},
                                      {32, 70, 33}, {9, 300, 49}, {2, 35, 131}};
    check_products(setting_of(state), sizes, COUNT(sizes));
}

/* In the first, every matrix exceeds the tiny budget. */
static void products_general(void **state)
{
    static const size_t sizes[][3] = {{131, 137, 133}, {18, 20, 300}, {20, 700, 17}};
    check_products(setting_of(state), sizes, COUNT(sizes));
}

/* Only the cells can show whether these factors were taken in the right order. */
static void products_square(void **state)
{
    static const size_t sizes[][3] = {{33, 33, 33}};
    check_products(setting_of(state), sizes, COUNT(sizes));
}

/* Each of the three sizes in turn is too long to be a row within the tiny budget. */
static void products_with_long_rows(void **state)
{
    static const size_t sizes[][3] = {
        {4500, 3, 2}, {2, 3, 4500}, {17, 1100, 17}, {1100, 3, 17}, {17, 2, 1100}};
    check_products(setting_of(state), sizes, COUNT(sizes));
}

static void products_carry_nan_no_further_than_they_must(void **state)
{
    const setting *s = setting_of(state);
    static const size_t widths[] = {3, 21};
    for (size_t i = 0; i < COUNT(widths); i++) {
        table a = table_zeros(19, 19), b = table_halves(s, 19, widths[i], i);
        *cell(a, 18, 18) = NAN;
        *cell(a, 2, 0) = INFINITY;
        a = table_upload(s, a);
        for (ferry_orientation a_is = FERRY_AS_IS; a_is <= FERRY_TRANSPOSED; a_is++) {
            ferry_matrix *got;
            assert_ok(ferry_matrix_multiply(a.matrix, a_is, b.matrix, FERRY_AS_IS, &got));
            assert_equal(got, table_product(a, a_is, b, FERRY_AS_IS));
        }
        table_free(b);
        table_free(a);
    }
}

static void products_gram(void **state)
{
    static const shape sizes[] = {{1, 1},    {700, 1}, {2001, 5}, {601, 41},
                                  {37, 150}, {3, 530}, {0, 20},   {3, 0}};
    const setting *s = setting_of(state);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        table x = table_halves(s, sizes[i].rows, sizes[i].cols, i);
        ferry_matrix *got;
        assert_ok(ferry_matrix_gram(x.matrix, &got));
        assert_equal(got, table_product(x, FERRY_TRANSPOSED, x, FERRY_AS_IS));
        table_free(x);
    }
}

static void products_gram_multiply(void **state)
{
    static const size_t sizes[][3] = {{1, 1, 1},   {3001, 5, 1},  {531, 43, 10},
                                      {9, 75, 16}, {203, 21, 19}, {5, 1100, 2},
                                      {0, 4, 2},   {4, 0, 2},     {4, 3, 0}};
    const setting *s = setting_of(state);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        table x = table_halves(s, sizes[i][0], sizes[i][1], i);
        table v = table_halves(s, sizes[i][1], sizes[i][2], i + 100);
        table xv = table_product(x, FERRY_AS_IS, v, FERRY_AS_IS);
        ferry_matrix *got;
        assert_ok(ferry_matrix_gram_multiply(x.matrix, v.matrix, &got));
        assert_equal(got, table_product(x, FERRY_TRANSPOSED, xv, FERRY_AS_IS));
        table_free(xv);
        table_free(v);
        table_free(x);
    }
}

static void products_solve_recovers_a_factor(void **state)
{
    static const size_t sizes[][3] = {{1, 1, 1}, {12, 12, 3}, {300, 9, 2}, {5, 0, 2}, {5, 2, 0}};
    const setting *s = setting_of(state);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        table a = table_noise(s, (shape){sizes[i][0], sizes[i][1]}, -1, 1, i);
        table x = table_halves(s, a.cols, sizes[i][2], i);
        table b = table_upload(s, table_product(a, FERRY_AS_IS, x, FERRY_AS_IS));
        ferry_matrix *got;
        assert_ok(ferry_matrix_solve(a.matrix, b.matrix, &got));
        assert_near(got, x, 1000 * epsilon(s));
        table_free(b);
        table_free(a);
    }
}

static void products_solve_fits_a_line(void **state)
{
    const setting *s = setting_of(state);
    table a = table_of(s, 3, 2, (double[]){1, 0, 1, 1, 1, 2});
    table b = table_of(s, 3, 1, (double[]){6, 0, 0});
    ferry_matrix *got;
    assert_ok(ferry_matrix_solve(a.matrix, b.matrix, &got));
    assert_near(got, table_of(s, 2, 1, (double[]){5, -3}), 16 * epsilon(s));
    table_free(b);
    table_free(a);
}

static void products_solve_accepts_any_scale(void **state)
{
    const setting *s = setting_of(state);
    table a = table_of(s, 2, 2, (double[]){0x1p60, 0x1p60, 0x1p-20, 0x1p-19});
    table b = table_of(s, 2, 1, (double[]){0x1p61, 0x1.8p-19});
    ferry_matrix *got;
    assert_ok(ferry_matrix_solve(a.matrix, b.matrix, &got));
    assert_equal(got, table_of(s, 2, 1, (double[]){1, 1}));
    table_free(b);
    table_free(a);
}

SUITE(product, cmocka_unit_test(products_small_and_empty), cmocka_unit_test(products_skinny),
      cmocka_unit_test(products_thin), cmocka_unit_test(products_general),
      cmocka_unit_test(products_square), cmocka_unit_test(products_with_long_rows),
      cmocka_unit_test(products_carry_nan_no_further_than_they_must),
      cmocka_unit_test(products_gram), cmocka_unit_test(products_gram_multiply),
      cmocka_unit_test(products_solve_recovers_a_factor),
      cmocka_unit_test(products_solve_fits_a_line),
      cmocka_unit_test(products_solve_accepts_any_scale));
