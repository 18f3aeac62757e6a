/* Expressions, against the same operators one by one: every bit must agree. */
#include "matrix/engine.h"
#include "sparse_table.h"
#include "support/random.h"

#include <ferry/expression.h>
#include <ferry/sparse.h>

#include <math.h>

enum { MOST_TERMS = 80 };

/* One value, both ways. */
typedef struct {
    ferry_expression *fused;
    ferry_matrix *plain; /* 1 x 1 for a number */
    bool is_number;
} term;

typedef struct {
    const setting *s;
    term terms[MOST_TERMS];
    size_t count;
} worksheet;

static term *next_term(worksheet *sheet)
{
    assert_true(sheet->count < MOST_TERMS);
    return &sheet->terms[sheet->count++];
}

static void clear(worksheet *sheet)
{
    for (; sheet->count > 0; sheet->count--) {
        ferry_expression_destroy(sheet->terms[sheet->count - 1].fused);
        ferry_matrix_destroy(sheet->terms[sheet->count - 1].plain);
    }
}

static term of_matrix(worksheet *sheet, const ferry_matrix *a)
{
    term made = {0};
    assert_ok(ferry_matrix_clone(a, &made.plain));
    assert_ok(ferry_expression_matrix(a, &made.fused));
    return *next_term(sheet) = made;
}

static term noise(worksheet *sheet, size_t rows, size_t cols)
{
    table cells = table_noise(sheet->s, (shape){rows, cols}, -2, 2, sheet->count + 1);
    term made = of_matrix(sheet, cells.matrix);
    table_free(cells);
    return made;
}

static term number(worksheet *sheet, double value)
{
    term made = {.is_number = true};
    assert_ok(ferry_matrix_constant(sheet->s->engine, sheet->s->type, 1, 1, value, &made.plain));
    assert_ok(ferry_expression_number(value, &made.fused));
    return *next_term(sheet) = made;
}

static term unary(worksheet *sheet, ferry_unary_op op, term a)
{
    term made = {0};
    assert_ok(ferry_matrix_unary(op, a.plain, &made.plain));
    assert_ok(ferry_expression_unary(op, a.fused, &made.fused));
    return *next_term(sheet) = made;
}

static term binary(worksheet *sheet, term a, ferry_binary_op op, term b)
{
    term made = {0};
    assert_ok(ferry_matrix_binary(op, a.plain, b.plain, &made.plain));
    assert_ok(ferry_expression_binary(op, a.fused, b.fused, &made.fused));
    return *next_term(sheet) = made;
}

static term selected(worksheet *sheet, term test, term yes, term no)
{
    term made = {0};
    assert_ok(ferry_matrix_select(test.plain, yes.plain, no.plain, &made.plain));
    assert_ok(ferry_expression_select(test.fused, yes.fused, no.fused, &made.fused));
    return *next_term(sheet) = made;
}

static void check_cells_of(term a)
{
    ferry_expression *copy;
    ferry_matrix *got, *want;
    assert_ok(ferry_expression_clone(a.fused, &copy));
    assert_ok(ferry_expression_consume(copy, &got));
    assert_ok(ferry_matrix_clone(a.plain, &want));
    assert_int_equal(ferry_matrix_is_sparse(got), ferry_matrix_is_sparse(want));
    assert_equal(got, table_download(want));
}

static void check_aggregate_of(const setting *s, term a, ferry_aggregate aggregate, ferry_axis axis)
{
    ferry_matrix *got, *want;
    assert_ok(ferry_expression_aggregate(aggregate, axis, a.fused, &got));
    assert_ok(ferry_matrix_aggregate(aggregate, axis, a.plain, &want));
    assert_near(got, table_download(want),
                aggregate == FERRY_AGG_SUM_SQUARES ? 64 * epsilon(s) : 0);
}

/* Infinities and NaN arise of themselves, from logarithms and quotients. */
static term random_operator(worksheet *sheet, term last, uint64_t *seed)
{
    term a = sheet->terms[random_below(seed, sheet->count)];
    term b = sheet->terms[random_below(seed, sheet->count)];
    if (random_below(seed, 3) == 0)
        a = number(sheet, (double)random_below(seed, 7) / 2 - 1);
    switch (random_below(seed, 6)) {
    case 0:
        return unary(sheet, random_below(seed, FERRY_OP_IS_INFINITE + 1), last);
    case 1:
        return selected(sheet, last, a, b);
    case 2:
        return binary(sheet, last, random_below(seed, FERRY_OP_SHIFT_RIGHT + 1), a);
    default:
        return binary(sheet, a, random_below(seed, FERRY_OP_DIVIDE + 1), last);
    }
}

static void random_expressions_agree(void **state)
{
    worksheet sheet = {.s = setting_of(state)};
    uint64_t seed = 8;
    for (size_t round = 0; round < (sheet.s->on_device ? 1 : 4) * SHAPE_COUNT; round++) {
        shape size = awkward_shapes[round % SHAPE_COUNT];
        if (sheet.s->on_device && size.rows * size.cols > 10000)
            continue;
        term last = noise(&sheet, size.rows, size.cols);
        noise(&sheet, size.rows, size.cols);
        noise(&sheet, size.rows, 1);
        noise(&sheet, 1, size.cols);
        unary(&sheet, FERRY_OP_ABS, noise(&sheet, 1, 1));
        for (size_t steps = 1 + random_below(&seed, round % 4 ? 6 : 34); steps > 0; steps--)
            last = random_operator(&sheet, last, &seed);
        check_cells_of(last);
        for (ferry_axis axis = FERRY_OVER_ALL; axis <= FERRY_PER_COL; axis++) {
            ferry_aggregate aggregate = random_below(&seed, FERRY_AGG_PRODUCT + 1);
            bool is_index = aggregate == FERRY_AGG_INDEX_MIN || aggregate == FERRY_AGG_INDEX_MAX;
            check_aggregate_of(sheet.s, last, aggregate, is_index ? FERRY_PER_ROW : axis);
        }
        clear(&sheet);
    }
}

static void long_chains_agree(void **state)
{
    worksheet sheet = {.s = setting_of(state)};
    term x = noise(&sheet, 33, 17), sum = x, product = x;
    for (size_t i = 0; i < 30; i++)
        product = binary(&sheet, product, i % 2 ? FERRY_OP_MULTIPLY : FERRY_OP_ADD, x);
    for (size_t i = 0; i < 20; i++)
        sum = binary(&sheet, noise(&sheet, 33, i % 3 ? 17 : 1), FERRY_OP_SUBTRACT, sum);
    check_cells_of(binary(&sheet, sum, FERRY_OP_DIVIDE, product));
    check_cells_of(selected(&sheet, unary(&sheet, FERRY_OP_ROUND, x), number(&sheet, 3),
                            number(&sheet, -INFINITY)));
    clear(&sheet);
}

/* A leaf of each kind, and products that a compiler would like to contract with the sums. */
static term of_every_leaf(worksheet *sheet, shape size, double factor)
{
    term x = noise(sheet, size.rows, size.cols), row = noise(sheet, 1, size.cols);
    term scaled = binary(sheet, number(sheet, factor), FERRY_OP_MULTIPLY, x);
    term shifted = binary(sheet, scaled, FERRY_OP_ADD, noise(sheet, size.rows, 1));
    term chosen =
        selected(sheet, binary(sheet, x, FERRY_OP_LESS, row), shifted, noise(sheet, 1, 1));
    return binary(sheet, unary(sheet, FERRY_OP_EXP, row), FERRY_OP_MULTIPLY,
                  binary(sheet, chosen, FERRY_OP_REMAINDER, row));
}

static uint64_t kernels_built(const setting *s)
{
    ferry_stats stats = settled_stats(ferry_engine_context(s->engine));
    return stats.kernels_compiled + stats.kernels_loaded;
}

static void check_passes(const setting *s, shape size, double factor)
{
    worksheet sheet = {.s = s};
    term result = of_every_leaf(&sheet, size, factor);
    check_cells_of(result);
    for (ferry_axis axis = FERRY_OVER_ALL; axis <= FERRY_PER_COL; axis++)
        check_aggregate_of(s, result, FERRY_AGG_SUM, axis);
    clear(&sheet);
}

static void one_kernel_serves_all_sizes_and_numbers(void **state)
{
    static const shape sizes[] = {{2, 2}, {3001, 3}, {700, 10}, {131, 67}, {9, 1100}, {2, 9001}};
    const setting *s = setting_of(state);
    /* Builds are slow. Oclgrind has the other type of each shape, and CUDA the GPU shape. */
    bool is_worth_the_builds = strcmp(tested_backend(), "opencl") == 0
                                   ? !s->engine->gpu_shape && s->type == FERRY_F64
                                   : s->type == FERRY_F32;
    if (!s->on_device || !is_worth_the_builds)
        return;
    check_passes(s, sizes[0], 1);

    double usual = s->engine->cells_per_build;
    uint64_t before = kernels_built(s);
    s->engine->cells_per_build = 0;
    for (size_t i = 0; i < COUNT(sizes); i++)
        check_passes(s, sizes[i], 0.1 * (double)i);
    s->engine->cells_per_build = usual;
    assert_in_range(kernels_built(s) - before, s->roomy ? 1 : 3, 3);
}

static uint64_t operations(const setting *s)
{
    ferry_op_counts counts = ferry_engine_op_counts(s->engine);
    return counts.host_ops + counts.device_ops;
}

/* x * x + x */
static ferry_expression *quadratic(const ferry_matrix *x)
{
    ferry_expression *leaf, *square, *sum;
    assert_ok(ferry_expression_matrix(x, &leaf));
    assert_ok(ferry_expression_binary(FERRY_OP_MULTIPLY, leaf, leaf, &square));
    assert_ok(ferry_expression_binary(FERRY_OP_ADD, square, leaf, &sum));
    ferry_expression_destroy(square);
    ferry_expression_destroy(leaf);
    return sum;
}

static table quadratic_of(table x)
{
    table want = table_copy(x);
    for (size_t i = 0; i < x.rows * x.cols; i++)
        want.cells[i] += x.cells[i] * x.cells[i];
    return want;
}

static void only_cells_that_nothing_shares_are_replaced(void **state)
{
    const setting *s = setting_of(state);
    table x = table_halves(s, 1201, 9, 1);
    ferry_matrix *shared, *result;
    uint64_t before = operations(s);
    assert_ok(ferry_expression_consume(quadratic(x.matrix), &result));
    assert_int_equal(operations(s), before + 1);
    assert_equal(result, quadratic_of(x));
    assert_ok(ferry_matrix_clone(x.matrix, &shared));
    assert_equal(shared, table_copy(x));

    ferry_expression *pending = quadratic(x.matrix);
    assert_ok(ferry_matrix_set(x.matrix, 3, 3, 99)); /* which leaves the old cells to it */
    assert_ok(ferry_expression_consume(pending, &result));
    assert_equal(result, quadratic_of(x));
    table_free(x);
}

static void an_update_in_place_takes_no_memory(void **state)
{
    if (!setting_of(state)->on_device || setting_of(state)->roomy)
        return;
    ferry_engine *engine = device_engine_or_skip(ROOMY_BUDGET, FERRY_PLACE_DEVICE);
    ferry_context *context = ferry_engine_context(engine);
    ferry_matrix *x;
    ferry_expression *leaf, *negated;
    assert_ok(ferry_matrix_constant(engine, FERRY_F32, 2048, 2048, 3, &x));
    uint64_t peak = settled_stats(context).peak_device_bytes;

    assert_ok(ferry_expression_matrix(x, &leaf));
    assert_ok(ferry_expression_unary(FERRY_OP_NEGATE, leaf, &negated));
    ferry_expression_destroy(leaf);
    ferry_matrix_destroy(x);
    assert_ok(ferry_expression_consume(negated, &x));
    double corner;
    assert_int_equal(settled_stats(context).peak_device_bytes, peak);
    assert_ok(ferry_matrix_get(x, 2047, 2047, &corner));
    assert_true(corner == -3);
    ferry_matrix_destroy(x);
    destroy_with_context(engine);
}

static void a_sparse_operand_stays_sparse(void **state)
{
    worksheet sheet = {.s = setting_of(state)};
    table cells = table_zeros(60, 50);
    for (size_t i = 0; i < cells.rows; i++)
        *cell(cells, i, i * 7 % cells.cols) = (double)i;
    cells = table_upload(sheet.s, cells);
    ferry_matrix *sparse;
    assert_ok(ferry_matrix_convert(cells.matrix, FERRY_FORM_SPARSE, &sparse));
    term mask = of_matrix(&sheet, sparse);
    term dense = binary(&sheet, noise(&sheet, 60, 50), FERRY_OP_ADD, number(&sheet, 1));
    term product = binary(&sheet, unary(&sheet, FERRY_OP_ABS, mask), FERRY_OP_MULTIPLY, dense);
    assert_true(ferry_matrix_is_sparse(product.plain));
    check_cells_of(product);
    check_aggregate_of(sheet.s, product, FERRY_AGG_SUM, FERRY_PER_ROW);
    check_cells_of(selected(&sheet, mask, number(&sheet, 2), number(&sheet, 5)));
    clear(&sheet);
    ferry_matrix_destroy(sparse);
    table_free(cells);
}

static void chains_on_one_pattern_agree(void **state)
{
    worksheet sheet = {.s = setting_of(state)};
    table cells = table_sparse(sheet.s, (shape){70, 67}, 1);
    table others = table_sparse(sheet.s, (shape){70, 67}, 2);
    term x = of_matrix(&sheet, cells.matrix), one = number(&sheet, 1);
    term y = unary(&sheet, FERRY_OP_ABS, x), negated = unary(&sheet, FERRY_OP_NEGATE, x);
    term shifted = binary(&sheet, y, FERRY_OP_ADD, one), long_chain = shifted;
    for (size_t i = 0; i < 30; i++)
        long_chain = binary(&sheet, long_chain, FERRY_OP_SUBTRACT, x);
    const term results[] = {
        binary(&sheet, x, FERRY_OP_DIVIDE, shifted),
        binary(&sheet, y, FERRY_OP_MULTIPLY, binary(&sheet, y, FERRY_OP_SUBTRACT, x)),
        binary(&sheet, y, FERRY_OP_ADD, of_matrix(&sheet, others.matrix)),
        binary(&sheet, shifted, FERRY_OP_SUBTRACT, one),
        binary(&sheet, one, FERRY_OP_DIVIDE, negated),
        binary(&sheet, x, FERRY_OP_DIVIDE, y),
        binary(&sheet, x, FERRY_OP_MULTIPLY, long_chain),
    };

    /* The first two never leave the entries. */
    uint64_t densified = conversions(sheet.s, FERRY_SPARSE_TO_DENSE);
    for (size_t i = 0; i < COUNT(results); i++) {
        check_cells_of(results[i]);
        check_aggregate_of(sheet.s, results[i], FERRY_AGG_SUM, FERRY_OVER_ALL);
        check_aggregate_of(sheet.s, results[i], FERRY_AGG_MIN, FERRY_PER_COL);
        assert_true(i >= 2 || conversions(sheet.s, FERRY_SPARSE_TO_DENSE) == densified);
    }
    clear(&sheet);
    table_free(others);
    table_free(cells);
}

/* Destroys `a`. */
static ferry_matrix *negated_in_place(ferry_matrix *a)
{
    ferry_expression *leaf, *negated;
    assert_ok(ferry_expression_matrix(a, &leaf));
    assert_ok(ferry_expression_unary(FERRY_OP_NEGATE, leaf, &negated));
    ferry_expression_destroy(leaf);
    ferry_matrix_destroy(a);
    assert_ok(ferry_expression_consume(negated, &a));
    return a;
}

static void entries_that_a_transpose_shares_are_not_replaced(void **state)
{
    table cells = table_sparse(setting_of(state), (shape){70, 67}, 1);
    ferry_matrix *a, *turned, *got;
    assert_ok(ferry_matrix_scalar_right(FERRY_OP_MULTIPLY, cells.matrix, -1, &a));
    assert_ok(ferry_matrix_transpose(a = negated_in_place(a), &turned));
    ferry_matrix_destroy(negated_in_place(turned));
    assert_ok(ferry_matrix_transpose(a, &turned));
    assert_ok(ferry_matrix_transpose(turned, &got));
    assert_equal(got, table_copy(cells));
    ferry_matrix_destroy(turned);

    assert_ok(ferry_matrix_transpose(a = negated_in_place(a), &turned));
    assert_ok(ferry_matrix_transpose(turned, &got));
    assert_equal(negated_in_place(got), table_copy(cells));
    ferry_matrix_destroy(turned);
    ferry_matrix_destroy(a);
    table_free(cells);
}

static void assert_refused(ferry_status status, const char *words)
{
    assert_int_equal(status, FERRY_ERR_ARGUMENT);
    assert_non_null(strstr(ferry_error_message(), words));
}

static void mistaken_expressions_are_refused(void **state)
{
    worksheet sheet = {.s = setting_of(state)};
    const ferry_expression *a = noise(&sheet, 2, 3).fused, *b = noise(&sheet, 3, 2).fused;
    const ferry_expression *one = number(&sheet, 1).fused;
    ferry_expression *made;
    ferry_matrix *result;
    assert_refused(ferry_expression_binary(FERRY_OP_ADD, a, b, &made), "2 x 3 matrix and a 3 x 2");
    assert_refused(ferry_expression_binary(FERRY_OP_ADD, NULL, b, &made), "NULL");
    assert_refused(ferry_expression_binary(FERRY_OP_ADD, one, one, &made), "needs a matrix");
    assert_refused(ferry_expression_binary((ferry_binary_op)99, a, a, &made), "not a binary");
    assert_refused(ferry_expression_unary((ferry_unary_op)99, a, &made), "not a unary");
    assert_refused(ferry_expression_select(a, one, b, &made), "cannot combine");
    assert_null(made);
    assert_refused(ferry_expression_aggregate(FERRY_AGG_INDEX_MAX, FERRY_PER_COL, a, &result),
                   "per row only");
    assert_ok(ferry_expression_clone(one, &made));
    assert_refused(ferry_expression_consume(made, &result), "needs a matrix");
    assert_null(result);
    clear(&sheet);
}

SUITE(expression, cmocka_unit_test(random_expressions_agree), cmocka_unit_test(long_chains_agree),
      cmocka_unit_test(one_kernel_serves_all_sizes_and_numbers),
      cmocka_unit_test(only_cells_that_nothing_shares_are_replaced),
      cmocka_unit_test(an_update_in_place_takes_no_memory),
      cmocka_unit_test(a_sparse_operand_stays_sparse),
      cmocka_unit_test(chains_on_one_pattern_agree),
      cmocka_unit_test(entries_that_a_transpose_shares_are_not_replaced),
      cmocka_unit_test(mistaken_expressions_are_refused));
