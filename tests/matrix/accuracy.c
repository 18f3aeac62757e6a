/* The host's heavy operators, against the C library's functions of long doubles. */
#include "table.h"

#include "support/random.h"

#include <float.h>
#include <math.h>

enum { CELLS = 3001 };

/* With the edges of overflow and underflow, in both types. */
static const double specials[] = {
    0,     -0.0,   1,        -1,        2,   0.5,     -3,   1e-40,   1e-310,   1e22,
    1e300, -1e300, INFINITY, -INFINITY, NAN, 88.7228, 89.4, -89.4,   -103.9,   709.7827128933,
    710.4, -710.4, -745.1,   1023.9999, 127, FLT_MAX, -149, DBL_MAX, 0x1p-126, 1 + DBL_EPSILON,
};

static const struct {
    ferry_unary_op op;
    long double (*exact)(long double);
} unaries[] = {
    {FERRY_OP_EXP, expl},   {FERRY_OP_LOG, logl},   {FERRY_OP_SIN, sinl},   {FERRY_OP_COS, cosl},
    {FERRY_OP_TAN, tanl},   {FERRY_OP_ASIN, asinl}, {FERRY_OP_ACOS, acosl}, {FERRY_OP_ATAN, atanl},
    {FERRY_OP_SINH, sinhl}, {FERRY_OP_COSH, coshl}, {FERRY_OP_TANH, tanhl},
};

/* Cell i of the first ones is special number i / `repeats`, so that two rows make every pair. */
static table arguments(const setting *s, size_t repeats, uint64_t seed)
{
    table t = table_zeros(1, CELLS);
    for (size_t i = 0; i < CELLS; i++) {
        if (i < COUNT(specials) * COUNT(specials) || random_below(&seed, 16) == 0)
            t.cells[i] = specials[i / repeats % COUNT(specials)];
        else
            t.cells[i] = ldexp(3 * random_unit(&seed) - 1, (int)random_below(&seed, 16) - 6);
    }
    return table_upload(s, t);
}

static double rounded(const setting *s, long double x)
{
    return s->type == FERRY_F64 ? (double)x : (float)x;
}

/* Where SLEEF is missing, the C library's hyperbolic functions may be two units out. */
static void assert_accurate(const setting *s, double got, long double exact, double argument)
{
    double want = rounded(s, exact);
    double least = s->type == FERRY_F64 ? DBL_TRUE_MIN : FLT_TRUE_MIN;
    bool is_right = isnan(got) && isnan(want);
    if (!signbit(got) == !signbit(want)) {
        is_right |=
            got == want || (isfinite(want) && want != 0 &&
                            fabsl(got - exact) <= 2 * fmax(ldexp(epsilon(s), ilogb(want)), least));
    }
    if (!is_right)
        fail_msg("%.17g gave %.17g, not %.17g", argument, got, want);
}

static void accuracy_of_functions(void **state)
{
    const setting *s = setting_of(state);
    table a = arguments(s, 1, 1);
    for (size_t f = 0; f < COUNT(unaries); f++) {
        ferry_matrix *result;
        assert_ok(ferry_matrix_unary(unaries[f].op, a.matrix, &result));
        table got = table_download(result);
        for (size_t i = 0; i < CELLS; i++)
            assert_accurate(s, got.cells[i], unaries[f].exact(a.cells[i]), a.cells[i]);
        table_free(got);
    }
    table_free(a);
}

static table powers(table a, table b)
{
    ferry_matrix *result;
    assert_ok(ferry_matrix_binary(FERRY_OP_POWER, a.matrix, b.matrix, &result));
    return table_download(result);
}

static void accuracy_of_powers(void **state)
{
    const setting *s = setting_of(state);
    table a = arguments(s, 1, 2), b = arguments(s, COUNT(specials), 3), got = powers(a, b);
    for (size_t i = 0; i < CELLS; i++)
        assert_accurate(s, got.cells[i], powl(a.cells[i], b.cells[i]), a.cells[i]);
    table_free(a);
    table_free(b);
    table_free(got);
}

/* Every power of a small whole number that the type can hold. */
static void accuracy_exact_powers_are_exact(void **state)
{
    const setting *s = setting_of(state);
    table bases = table_zeros(61, 1), exponents = table_zeros(1, 2100);
    for (size_t i = 0; i < bases.rows; i++)
        bases.cells[i] = (double)i - 20;
    for (size_t j = 0; j < exponents.cols; j++)
        exponents.cells[j] = (double)j - 1075;
    bases = table_upload(s, bases);
    exponents = table_upload(s, exponents);
    table got = powers(bases, exponents);
    for (size_t i = 0; i < got.rows; i++) {
        double base = bases.cells[i];
        bool is_binary = base != 0 && ldexp(1, ilogb(base)) == fabs(base);
        for (size_t j = 0; j < got.cols; j++) {
            double exponent = exponents.cells[j], want = rounded(s, pow(base, exponent));
            bool is_exact = is_binary || (exponent >= 0 && fabs(want) * epsilon(s) < 2);
            if (is_exact && want != 0 && *cell(got, i, j) != want)
                fail_msg("%g ^ %g gave %.17g", base, exponent, *cell(got, i, j));
        }
    }
    table_free(bases);
    table_free(exponents);
    table_free(got);
}

/* Each cell alone gives the same bits as among huge, tiny and special neighbours. */
static void accuracy_does_not_depend_on_neighbours(void **state)
{
    const setting *s = setting_of(state);
    table a = arguments(s, 1, 4);
    for (size_t f = 0; f < COUNT(unaries); f++) {
        ferry_matrix *result;
        assert_ok(ferry_matrix_unary(unaries[f].op, a.matrix, &result));
        table together = table_download(result);
        for (size_t i = 0; i < CELLS; i += 7) {
            table alone = table_of(s, 1, 1, &a.cells[i]);
            assert_ok(ferry_matrix_unary(unaries[f].op, alone.matrix, &result));
            assert_equal(result, table_of(s, 1, 1, &together.cells[i]));
            table_free(alone);
        }
        table_free(together);
    }
    table_free(a);
}

static void accuracy_exp_and_log_meet_at_one(void **state)
{
    const setting *s = setting_of(state);
    table zero = table_of(s, 1, 1, &(double){0}), one = table_of(s, 1, 1, &(double){1});
    ferry_matrix *exponential, *logarithm;
    assert_ok(ferry_matrix_unary(FERRY_OP_EXP, zero.matrix, &exponential));
    assert_ok(ferry_matrix_unary(FERRY_OP_LOG, one.matrix, &logarithm));
    assert_equal(exponential, one);
    assert_equal(logarithm, zero);
}

SUITE(accuracy, cmocka_unit_test(accuracy_of_functions), cmocka_unit_test(accuracy_of_powers),
      cmocka_unit_test(accuracy_exact_powers_are_exact),
      cmocka_unit_test(accuracy_does_not_depend_on_neighbours),
      cmocka_unit_test(accuracy_exp_and_log_meet_at_one));
