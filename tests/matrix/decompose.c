/* Factors are checked by their form, and by multiplying them in plain loops. */
#include "table.h"

#include <ferry/decompose.h>
#include <ferry/sparse.h>

#include <math.h>

/* The last three take more than one band of reflectors. */
static const shape shapes[] = {{1, 1}, {5, 5}, {7, 1},   {1, 7},   {0, 0},
                               {4, 0}, {0, 4}, {70, 70}, {90, 40}, {40, 90}};

static const setting *with_lapack(void **state)
{
    const setting *s = setting_of(state);
    table one = table_of(s, 1, 1, (double[]){1});
    ferry_status status = ferry_matrix_determinant(one.matrix, &(double){0});
    table_free(one);
    if (status != FERRY_OK) {
        assert_fails(status, FERRY_ERR_UNSUPPORTED, "without LAPACKE");
        print_message("skipped: %s\n", ferry_error_message());
        skip();
    }
    return s;
}

static table identity(size_t order)
{
    table t = table_zeros(order, order);
    for (size_t k = 0; k < order; k++)
        *cell(t, k, k) = 1;
    return t;
}

/* Frees `got` and `want`. */
static void check_same(const setting *s, table got, table want)
{
    got = table_upload(s, got);
    assert_near(got.matrix, want, 1000 * epsilon(s));
    got.matrix = NULL;
    table_free(got);
}

static void check_orthonormal(const setting *s, table t)
{
    check_same(s, table_product(t, FERRY_TRANSPOSED, t, FERRY_AS_IS), identity(t.cols));
}

static void check_largest_are_positive(table t)
{
    for (size_t col = 0; col < t.cols; col++) {
        double high = 0, low = 0;
        for (size_t row = 0; row < t.rows; row++) {
            high = fmax(high, *cell(t, row, col));
            low = fmin(low, *cell(t, row, col));
        }
        assert_true(high >= -low);
    }
}

static void check_triangular(table t, bool is_upper)
{
    for (size_t row = 0; row < t.rows; row++)
        for (size_t col = 0; col < t.cols; col++)
            assert_true((is_upper ? col >= row : col <= row) || *cell(t, row, col) == 0);
}

static table scaled_columns(table t, table factors)
{
    table scaled = table_copy(t);
    for (size_t row = 0; row < t.rows; row++)
        for (size_t col = 0; col < t.cols; col++)
            *cell(scaled, row, col) *= factors.cells[col];
    return scaled;
}

static table positive_definite(const setting *s, size_t order)
{
    table x = table_halves(s, 2 * order + 1, order, order);
    table gram = table_product(x, FERRY_TRANSPOSED, x, FERRY_AS_IS);
    for (size_t i = 0; i < order * order; i++)
        gram.cells[i] = gram.cells[i] / 64 + (i % (order + 1) == 0);
    table_free(x);
    return table_upload(s, gram);
}

#define FREE(...) free_tables((table[]){__VA_ARGS__}, COUNT(((table[]){__VA_ARGS__})))

static void free_tables(const table *tables, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_free(tables[i]);
}

static void decompose_symmetric_into_eigenpairs(void **state)
{
    const setting *s = with_lapack(state);
    for (size_t i = 0; i < COUNT(shapes); i++) {
        table a = positive_definite(s, shapes[i].cols);
        ferry_matrix *out[3];
        assert_ok(ferry_matrix_eigen(a.matrix, &out[0], &out[1], &out[2]));
        table values = table_download(out[0]), vectors = table_download(out[2]);
        assert_equal(out[1], table_zeros(a.rows, 1));
        for (size_t k = 1; k < a.rows; k++)
            assert_true(values.cells[k - 1] <= values.cells[k]);
        check_orthonormal(s, vectors);
        check_largest_are_positive(vectors);
        check_same(s, table_product(a, FERRY_AS_IS, vectors, FERRY_AS_IS),
                   scaled_columns(vectors, values));
        FREE(a, values, vectors);
    }
}

static void decompose_others_into_conjugate_pairs(void **state)
{
    const setting *s = with_lapack(state);
    table a = table_noise(s, (shape){30, 30}, -1, 1, 1), blocks = table_zeros(30, 30);
    ferry_matrix *out[3];
    assert_ok(ferry_matrix_eigen(a.matrix, &out[0], &out[1], &out[2]));
    table real = table_download(out[0]), imaginary = table_download(out[1]);
    table vectors = table_download(out[2]);
    size_t pairs = 0;
    for (size_t k = 0; k < a.rows; k++) {
        assert_true(k == 0 || real.cells[k - 1] <= real.cells[k]);
        *cell(blocks, k, k) = real.cells[k];
        if (imaginary.cells[k] > 0) {
            *cell(blocks, k, k + 1) = imaginary.cells[k];
            *cell(blocks, k + 1, k) = imaginary.cells[k + 1];
            pairs++;
        }
    }
    assert_true(pairs > 0 && 2 * pairs < a.rows);
    check_same(s, table_product(a, FERRY_AS_IS, vectors, FERRY_AS_IS),
               table_product(vectors, FERRY_AS_IS, blocks, FERRY_AS_IS));
    FREE(a, blocks, real, imaginary, vectors);
}

static void decompose_into_singular_values(void **state)
{
    const setting *s = with_lapack(state);
    for (size_t i = 0; i <= COUNT(shapes); i++) {
        /* The last is copied in several strips. */
        table a = table_noise(s, i < COUNT(shapes) ? shapes[i] : (shape){12000, 3}, -1, 1, i);
        ferry_matrix *out[3];
        assert_ok(ferry_matrix_svd(a.matrix, &out[0], &out[1], &out[2]));
        table u = table_download(out[0]), values = table_download(out[1]);
        table v = table_download(out[2]), scaled = scaled_columns(u, values);
        assert_int_equal(values.rows, a.rows < a.cols ? a.rows : a.cols);
        for (size_t k = 0; k < values.rows; k++)
            assert_true(values.cells[k] >= (k + 1 < values.rows ? values.cells[k + 1] : 0));
        check_orthonormal(s, u);
        check_orthonormal(s, v);
        check_largest_are_positive(v);
        check_same(s, table_product(scaled, FERRY_AS_IS, v, FERRY_TRANSPOSED), table_copy(a));
        FREE(a, u, values, v, scaled);
    }
}

static void reflect(table t, table reflectors, size_t k)
{
    for (size_t col = 0; col < t.cols && *cell(reflectors, k, k) != 0; col++) {
        double along = 0;
        for (size_t row = 0; row < t.rows; row++)
            along += *cell(reflectors, row, k) * *cell(t, row, col);
        for (size_t row = 0; row < t.rows; row++)
            *cell(t, row, col) -= *cell(reflectors, row, k) * along / *cell(reflectors, k, k);
    }
}

/* Frees `a`. */
static void check_qr(const setting *s, table a)
{
    ferry_matrix *out[2];
    assert_ok(ferry_matrix_qr(a.matrix, &out[0], &out[1]));
    table reflectors = table_download(out[0]), r = table_download(out[1]), product = table_copy(r);
    check_triangular(reflectors, false);
    check_triangular(r, true);
    for (size_t k = a.rows < a.cols ? a.rows : a.cols; k-- > 0;)
        reflect(product, reflectors, k);
    check_same(s, product, table_copy(a));
    FREE(a, reflectors, r);
}

static void decompose_into_reflectors(void **state)
{
    const setting *s = with_lapack(state);
    for (size_t i = 0; i < COUNT(shapes); i++)
        check_qr(s, table_halves(s, shapes[i].rows, shapes[i].cols, i));
    check_qr(s, table_of(s, 3, 3, (double[]){2, 1, 3, 0, 0, 1, 0, 0, -4}));
    check_qr(s, table_upload(s, identity(40)));
}

static void decompose_into_triangles(void **state)
{
    const setting *s = with_lapack(state);
    for (size_t i = 0; i < COUNT(shapes); i++) {
        table a = table_noise(s, (shape){shapes[i].cols, shapes[i].cols}, -1, 1, i);
        ferry_matrix *out[3];
        assert_ok(ferry_matrix_lu(a.matrix, &out[0], &out[1], &out[2]));
        table p = table_download(out[0]), l = table_download(out[1]), u = table_download(out[2]);
        check_orthonormal(s, p);
        check_triangular(l, false);
        check_triangular(u, true);
        for (size_t k = 0; k < a.rows; k++)
            assert_true(*cell(l, k, k) == 1);
        check_same(s, table_product(l, FERRY_AS_IS, u, FERRY_AS_IS),
                   table_product(p, FERRY_AS_IS, a, FERRY_AS_IS));
        FREE(a, p, l, u);
    }
}

static void decompose_by_cholesky_in_either_form(void **state)
{
    const setting *s = with_lapack(state);
    for (size_t i = 0; i < COUNT(shapes); i++) {
        table a = positive_definite(s, shapes[i].cols);
        ferry_matrix *formed, *out;
        assert_ok(
            ferry_matrix_convert(a.matrix, i % 2 ? FERRY_FORM_SPARSE : FERRY_FORM_DENSE, &formed));
        assert_ok(ferry_matrix_cholesky(formed, &out));
        ferry_matrix_destroy(formed);
        table l = table_download(out);
        check_triangular(l, false);
        check_same(s, table_product(l, FERRY_AS_IS, l, FERRY_TRANSPOSED), table_copy(a));
        FREE(a, l);
    }
}

static double determinant(const setting *s, size_t order, const double *cells)
{
    table a = table_of(s, order, order, cells);
    double value;
    assert_ok(ferry_matrix_determinant(a.matrix, &value));
    table_free(a);
    return value;
}

static void decompose_for_determinants(void **state)
{
    const setting *s = with_lapack(state);
    assert_true(determinant(s, 0, (double[]){0}) == 1);
    assert_true(determinant(s, 2, (double[]){1, 3, 2, 4}) == -2);
    assert_true(determinant(s, 3, (double[]){1, 2, 3, 4, 5, 6, 7, 8, 9}) == 0);
    assert_true(isnan(determinant(s, 2, (double[]){1, NAN, 2, 4})));

    table extremes = identity(20); /* Their product overflows on the way. */
    for (size_t k = 0; k < 20; k++)
        *cell(extremes, k, k) = k < 10 ? 0x1p120 : 0x1p-120;
    assert_true(determinant(s, 20, extremes.cells) == 1);
    table_free(extremes);
}

static void check_refused(ferry_status status, const char *words)
{
    assert_fails(status, FERRY_ERR_ARGUMENT, words);
}

static void decompose_refuses_unfit_matrices(void **state)
{
    const setting *s = with_lapack(state);
    table wide = table_halves(s, 2, 3, 1), lopsided = table_of(s, 2, 2, (double[]){4, 1, 2, 4});
    table singular = table_of(s, 2, 2, (double[]){1, 2, 2, 4});
    table endless = table_of(s, 2, 2, (double[]){1, 0, 0, INFINITY});
    ferry_matrix *x, *y, *z, *huge;
    check_refused(ferry_matrix_eigen(wide.matrix, &x, NULL, &y), "2 x 3 matrix is not square");
    check_refused(ferry_matrix_determinant(wide.matrix, &(double){0}), "not square");
    check_refused(ferry_matrix_cholesky(lopsided.matrix, &x), "not symmetric");
    check_refused(ferry_matrix_cholesky(singular.matrix, &x), "not positive definite");
    check_refused(ferry_matrix_svd(endless.matrix, &x, &y, &z), "NaN or infinite");
    check_refused(ferry_matrix_qr(NULL, &x, &y), "NULL");
    check_refused(ferry_matrix_qr(wide.matrix, &x, NULL), "NULL");
    check_refused(ferry_matrix_determinant(singular.matrix, NULL), "NULL");

    x = y = z = wide.matrix;
    check_refused(ferry_matrix_lu(singular.matrix, &x, &y, &z), "singular");
    assert_true(!x && !y && !z);

    assert_ok(ferry_matrix_create(s->engine, s->type, 23001, 23001, &huge));
    check_refused(ferry_matrix_qr(huge, &x, &y), "too large");
    ferry_matrix_destroy(huge);
    FREE(wide, lopsided, singular, endless);
}

SUITE(decompose, cmocka_unit_test(decompose_symmetric_into_eigenpairs),
      cmocka_unit_test(decompose_others_into_conjugate_pairs),
      cmocka_unit_test(decompose_into_singular_values), cmocka_unit_test(decompose_into_reflectors),
      cmocka_unit_test(decompose_into_triangles),
      cmocka_unit_test(decompose_by_cholesky_in_either_form),
      cmocka_unit_test(decompose_for_determinants),
      cmocka_unit_test(decompose_refuses_unfit_matrices));
