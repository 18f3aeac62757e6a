#include "sparse_table.h"

#include "support/random.h"

#include <math.h>

/* Huge beside tiny: a vector function must not let one lane affect another. */
static const double specials[] = {
    0,      -0.0,     1,         -1,   2,       0.5, -0.5,    2.5,     -2.5,
    0.25,   -7,       3,         7.75, 0x1p30,  11,  0x1p-12, -0.75,   0x1p-30,
    0x1p70, INFINITY, -INFINITY, NAN,  -0x1p-7, 31,  0x1p31,  -0x1p31,
};

static double sign_of(double a)
{
    return isnan(a) || a == 0 ? a : copysign(1, a);
}

static double expected_unary(ferry_unary_op op, double a)
{
    static double (*const functions[])(double) = {
        [FERRY_OP_ABS] = fabs,  [FERRY_OP_SIGN] = sign_of, [FERRY_OP_FLOOR] = floor,
        [FERRY_OP_CEIL] = ceil, [FERRY_OP_SQRT] = sqrt,    [FERRY_OP_EXP] = exp,
        [FERRY_OP_LOG] = log,   [FERRY_OP_SIN] = sin,      [FERRY_OP_COS] = cos,
        [FERRY_OP_TAN] = tan,   [FERRY_OP_ASIN] = asin,    [FERRY_OP_ACOS] = acos,
        [FERRY_OP_ATAN] = atan, [FERRY_OP_SINH] = sinh,    [FERRY_OP_COSH] = cosh,
        [FERRY_OP_TANH] = tanh,
    };
    switch (op) {
    case FERRY_OP_NEGATE:
        return 0 - a;
    case FERRY_OP_NOT:
        return fpclassify(a) == FP_ZERO;
    case FERRY_OP_ROUND:
        return floor(a + 0.5);
    case FERRY_OP_IS_NAN:
        return isnan(a) != 0;
    case FERRY_OP_IS_INFINITE:
        return isinf(a) != 0;
    default:
        return functions[op](a);
    }
}

static int64_t whole(double a)
{
    return isnan(a) ? 0 : (int64_t)fmin(fmax(a, INT32_MIN), INT32_MAX);
}

static double shifted_left(double a, int places)
{
    double wrapped = remainder(ldexp((double)whole(a), places), 0x1p32);
    return fabs(wrapped) == 0x1p31 ? NAN : wrapped;
}

static double expected_binary(ferry_binary_op op, double a, double b)
{
    bool a_is_true = fpclassify(a) != FP_ZERO, b_is_true = fpclassify(b) != FP_ZERO;
    const double answers[] = {
        [FERRY_OP_ADD] = a + b,
        [FERRY_OP_SUBTRACT] = a - b,
        [FERRY_OP_MULTIPLY] = a * b,
        [FERRY_OP_DIVIDE] = a / b,
        [FERRY_OP_QUOTIENT] = trunc(a / b),
        [FERRY_OP_REMAINDER] = fmod(a, b),
        [FERRY_OP_POWER] = pow(a, b),
        [FERRY_OP_MIN] = isunordered(a, b) ? NAN : fmin(a, b),
        [FERRY_OP_MAX] = isunordered(a, b) ? NAN : fmax(a, b),
        [FERRY_OP_EQUAL] = a == b,
        [FERRY_OP_NOT_EQUAL] = a != b,
        [FERRY_OP_LESS] = isless(a, b),
        [FERRY_OP_LESS_EQUAL] = islessequal(a, b),
        [FERRY_OP_GREATER] = isgreater(a, b),
        [FERRY_OP_GREATER_EQUAL] = isgreaterequal(a, b),
        [FERRY_OP_AND] = a_is_true && b_is_true,
        [FERRY_OP_OR] = a_is_true || b_is_true,
        [FERRY_OP_XOR] = a_is_true != b_is_true,
        [FERRY_OP_BIT_AND] = (double)(whole(a) & whole(b)),
        [FERRY_OP_BIT_OR] = (double)(whole(a) | whole(b)),
        [FERRY_OP_BIT_XOR] = (double)(whole(a) ^ whole(b)),
        [FERRY_OP_SHIFT_LEFT] = shifted_left(a, (int)(whole(b) & 31)),
        [FERRY_OP_SHIFT_RIGHT] = floor(ldexp((double)whole(a), -(int)(whole(b) & 31))),
    };
    return answers[op];
}

/* OpenCL allows its functions an error of up to 16 units in the last place. */
static double allowed_error(const setting *s)
{
    return 16 * epsilon(s);
}

/* The special cells, and then seeded ones of many magnitudes with specials strewn among them. */
static table mixed_row(const setting *s, size_t cols, uint64_t seed)
{
    table t = table_zeros(1, cols);
    for (size_t i = 0; i < cols; i++) {
        if (i < COUNT(specials))
            t.cells[i] = specials[i];
        else if (random_below(&seed, 4) == 0)
            t.cells[i] = specials[random_below(&seed, COUNT(specials))];
        else
            t.cells[i] = ldexp(3 * random_unit(&seed) - 1, (int)random_below(&seed, 8) - 4);
    }
    return table_upload(s, t);
}

static void cellwise_unary_operators(void **state)
{
    const setting *s = setting_of(state);
    table a = mixed_row(s, 2001, 1);
    for (ferry_unary_op op = 0; op <= FERRY_OP_IS_INFINITE; op++) {
        table want = table_zeros(1, a.cols), at_once = table_zeros(1, a.cols);
        for (size_t i = 0; i < a.cols; i++) {
            want.cells[i] = expected_unary(op, a.cells[i]);
            at_once.cells[i] = ferry_unary_apply(op, a.cells[i]);
        }
        ferry_matrix *got, *again;
        assert_ok(ferry_matrix_unary(op, a.matrix, &got));
        assert_ok(ferry_matrix_clone(got, &again));
        assert_near(got, table_upload(s, want), allowed_error(s));
        assert_near(again, table_upload(s, at_once), allowed_error(s));
    }
    table_free(a);
}

static double repeated(table t, size_t row, size_t col)
{
    return *cell(t, t.rows == 1 ? 0 : row, t.cols == 1 ? 0 : col);
}

/* Of a column and a row, in either order. */
static void check_binary_operators(const setting *s, table a, table b)
{
    size_t n = a.rows * a.cols;
    for (ferry_binary_op op = 0; op <= FERRY_OP_SHIFT_RIGHT; op++) {
        table want = table_zeros(n, n), at_once = table_zeros(n, n);
        for (size_t i = 0; i < n * n; i++) {
            double x = repeated(a, i / n, i % n), y = repeated(b, i / n, i % n);
            want.cells[i] = expected_binary(op, x, y);
            at_once.cells[i] = ferry_binary_apply(op, x, y);
        }
        ferry_matrix *got, *again;
        assert_ok(ferry_matrix_binary(op, a.matrix, b.matrix, &got));
        assert_ok(ferry_matrix_clone(got, &again));
        assert_near(got, table_upload(s, want), allowed_error(s));
        assert_near(again, table_upload(s, at_once), allowed_error(s));
    }
}

static void cellwise_binary_operators(void **state)
{
    const setting *s = setting_of(state);
    table row = mixed_row(s, 75, 2), column = table_of(s, row.cols, 1, row.cells);
    check_binary_operators(s, column, row);
    check_binary_operators(s, row, column);
    table_free(column);
    table_free(row);
}

static void cellwise_rounding_is_exact_near_a_half(void **state)
{
    const setting *s = setting_of(state);
    double odd = 1 / epsilon(s) + 1; /* adding a half to it would round up */
    table a = table_of(s, 1, 2, (double[]){0.5 - epsilon(s) / 4, odd});
    ferry_matrix *got;
    assert_ok(ferry_matrix_unary(FERRY_OP_ROUND, a.matrix, &got));
    assert_equal(got, table_of(s, 1, 2, (double[]){0, odd}));
    table_free(a);
}

static void cellwise_scalars_on_either_side(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        table a = table_halves(s, awkward_shapes[i].rows, awkward_shapes[i].cols, i);
        table want = table_zeros(a.rows, a.cols);
        for (size_t j = 0; j < a.rows * a.cols; j++)
            want.cells[j] = 3 - a.cells[j] * a.cells[j];
        ferry_matrix *squares, *got;
        assert_ok(ferry_matrix_scalar_right(FERRY_OP_POWER, a.matrix, 2, &squares));
        assert_ok(ferry_matrix_scalar_left(FERRY_OP_SUBTRACT, 3, squares, &got));
        assert_equal(got, want);
        ferry_matrix_destroy(squares);
        table_free(a);
    }
}

/* The low two bits of `kept` say which of the sizes are not cut down to 1. */
static table repeatable(const setting *s, shape full, unsigned kept, uint64_t seed)
{
    return table_halves(s, kept & 1 ? full.rows : 1, kept & 2 ? full.cols : 1, seed);
}

static void cellwise_broadcasting(void **state)
{
    /* Each of full, row, column and cell stands in each position. */
    static const unsigned patterns[][3] = {{3, 3, 3}, {2, 1, 0}, {1, 0, 2}, {0, 2, 1}, {3, 0, 3}};
    const setting *s = setting_of(state);
    for (size_t i = 0; i < SHAPE_COUNT * COUNT(patterns); i++) {
        shape full = awkward_shapes[i / COUNT(patterns)];
        const unsigned *kept = patterns[i % COUNT(patterns)];
        table test = repeatable(s, full, kept[0], i), yes = repeatable(s, full, kept[1], i + 100);
        table no = repeatable(s, full, kept[2], i + 200), want = table_zeros(full.rows, full.cols);
        for (size_t row = 0; row < full.rows; row++)
            for (size_t col = 0; col < full.cols; col++)
                *cell(want, row, col) =
                    repeated(repeated(test, row, col) != 0 ? yes : no, row, col);
        ferry_matrix *got;
        assert_ok(ferry_matrix_select(test.matrix, yes.matrix, no.matrix, &got));
        assert_equal(got, want);
        table_free(no);
        table_free(yes);
        table_free(test);
    }
}

static void cellwise_constants_and_sequences(void **state)
{
    const setting *s = setting_of(state);
    static const size_t lengths[] = {0, 1, 150001};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        table same = table_zeros(1, lengths[i]), steps = table_zeros(lengths[i], 1);
        for (size_t j = 0; j < lengths[i]; j++) {
            same.cells[j] = 1.5;
            volatile double unfused = -0.1 * (double)j;
            steps.cells[j] = 10 + unfused;
        }
        ferry_matrix *got;
        assert_ok(ferry_matrix_constant(s->engine, s->type, 1, lengths[i], 1.5, &got));
        assert_equal(got, same);
        assert_ok(ferry_matrix_sequence(s->engine, s->type, lengths[i], 10, -0.1, &got));
        assert_equal(got, table_upload(s, steps));
    }
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static void check_contains(const setting *s, table a, size_t cols, const double *cells)
{
    bool want = false, found;
    for (size_t first = 0; first < a.rows * a.cols && !want; first += cols) {
        want = true;
        for (size_t i = 0; i < cols; i++)
            want &= is_same(a.cells[first + i], cells[i]);
    }
    table sought = table_of(s, 1, cols, cells);
    assert_ok(ferry_matrix_contains(a.matrix, sought.matrix, &found));
    assert_int_equal(found, want);
    table_free(sought);
}

static void check_finding(const setting *s, table a)
{
    static const double pairs[][2] = {{NAN, 0}, {0, NAN}, {-1, 7}, {INFINITY, 1}, {123, 4}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        table want = table_copy(a);
        for (size_t j = 0; j < a.rows * a.cols; j++)
            want.cells[j] = is_same(a.cells[j], pairs[i][0]) ? pairs[i][1] : a.cells[j];
        ferry_matrix *got;
        assert_ok(ferry_matrix_replace(a.matrix, pairs[i][0], pairs[i][1], &got));
        assert_int_equal(ferry_matrix_is_sparse(got),
                         ferry_matrix_is_sparse(a.matrix) && pairs[i][0] != 0);
        assert_equal(got, want);
        check_contains(s, a, 1, pairs[i]);
    }
    table_free(a);
}

static void cellwise_finding_and_replacing(void **state)
{
    const setting *s = setting_of(state);
    check_finding(s, mixed_row(s, 101, 3));
    check_finding(s, table_made_sparse(mixed_row(s, 101, 3)));
    check_finding(s, table_sparse(s, (shape){300, 67}, 4));
    check_finding(s, table_of(s, 1, 2, (double[]){1, 2}));
    check_finding(s, table_halves(s, 0, 3, 5));
}

static void cellwise_finding_rows(void **state)
{
    static const double rows[][3] = {{1, 0, NAN}, {0, 0, 2}, {1, 2, 3}, {0, 0, 0},
                                     {1, 0, 0},   {1, 0, 2}, {1, 2, 0}};
    const setting *s = setting_of(state);
    for (size_t present = 3; present <= 4; present++) {
        table a = table_zeros(present, 3);
        memcpy(a.cells, rows, present * sizeof *rows);
        a = present == 3 ? table_made_sparse(table_upload(s, a)) : table_upload(s, a);
        uint64_t converted = conversions(s, FERRY_SPARSE_TO_DENSE);
        for (size_t i = 0; i < COUNT(rows); i++)
            check_contains(s, a, 3, rows[i]);
        assert_int_equal(conversions(s, FERRY_SPARSE_TO_DENSE), converted);
        table_free(a);
    }
}

SUITE(cellwise, cmocka_unit_test(cellwise_finding_and_replacing),
      cmocka_unit_test(cellwise_finding_rows), cmocka_unit_test(cellwise_unary_operators),
      cmocka_unit_test(cellwise_binary_operators),
      cmocka_unit_test(cellwise_rounding_is_exact_near_a_half),
      cmocka_unit_test(cellwise_scalars_on_either_side), cmocka_unit_test(cellwise_broadcasting),
      cmocka_unit_test(cellwise_constants_and_sequences));
