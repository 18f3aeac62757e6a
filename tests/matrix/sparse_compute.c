/* Products, cell-wise operations and aggregates of sparse matrices, in every setting. */
#include "sparse_patterns.h"
#include "sparse_sample.h"
#include "sparse_table.h"

#include <math.h>

/* Each of these is one operation, in the setting's place, and makes nothing dense. */
typedef struct {
    const setting *s;
    ferry_op_counts ops;
    uint64_t densified;
} tally;

static tally tally_begin(const setting *s)
{
    return (tally){s, ferry_engine_op_counts(s->engine), conversions(s, FERRY_SPARSE_TO_DENSE)};
}

static void assert_ran_in_place(tally before)
{
    tally after = tally_begin(before.s);
    assert_int_equal(after.densified, before.densified);
    if (before.s->on_device)
        assert_int_equal(after.ops.host_ops, before.ops.host_ops);
}

static void check_product(const setting *s, table a, ferry_orientation a_is, table b,
                          ferry_orientation b_is)
{
    ferry_matrix *got;
    tally before = tally_begin(s);
    assert_ok(ferry_matrix_multiply(a.matrix, a_is, b.matrix, b_is, &got));
    assert_ran_in_place(before);
    assert_equal(got, table_product(a, a_is, b, b_is));
}

static void sparse_times_dense(void **state)
{
    const setting *s = setting_of(state);
    const size_t widths[] = {1, 3, 17, 0};
    for (size_t i = 0; i < SPARSE_SHAPE_COUNT; i++) {
        table a = table_sparse(s, sparse_shapes[i], i);
        for (size_t j = 0; j < COUNT(widths); j++) {
            table right = table_halves(s, a.cols, widths[j], j);
            table left = table_halves(s, a.rows, widths[j], j);
            check_product(s, a, FERRY_AS_IS, right, FERRY_AS_IS);
            check_product(s, a, FERRY_TRANSPOSED, left, FERRY_AS_IS);
            table_free(left);
            table_free(right);
        }
        table_free(a);
    }
}

/* A vector too long for the cache has a loop of its own. */
static void sparse_times_a_long_vector(void **state)
{
    const setting *s = setting_of(state);
    table a = table_sparse(s, (shape){2, 66001}, 1), v = table_halves(s, a.cols, 1, 2);
    check_product(s, a, FERRY_AS_IS, v, FERRY_AS_IS);
    table_free(v);
    table_free(a);
}

static void sparse_on_the_right(void **state)
{
    const setting *s = setting_of(state);
    table b = table_sparse(s, (shape){67, 67}, 1), wide = table_halves(s, 5, 67, 2);
    table tall = table_halves(s, 67, 1, 3);
    for (ferry_orientation b_is = FERRY_AS_IS; b_is <= FERRY_TRANSPOSED; b_is++) {
        check_product(s, wide, FERRY_AS_IS, b, b_is);
        check_product(s, tall, FERRY_TRANSPOSED, b, b_is);
        check_product(s, b, b_is, wide, FERRY_TRANSPOSED);
    }
    ferry_matrix *got;
    table inner = table_product(b, FERRY_AS_IS, tall, FERRY_AS_IS);
    assert_ok(ferry_matrix_gram_multiply(b.matrix, tall.matrix, &got));
    assert_equal(got, table_product(b, FERRY_TRANSPOSED, inner, FERRY_AS_IS));
    table_free(inner);
    table_free(tall);
    table_free(wide);
    table_free(b);
}

static double covering(table t, size_t row, size_t col)
{
    return *cell(t, t.rows == 1 ? 0 : row, t.cols == 1 ? 0 : col);
}

static void check_binary(const setting *s, ferry_binary_op op, table a, table b, bool stays_sparse)
{
    table want = table_zeros(a.rows == 1 ? b.rows : a.rows, a.cols == 1 ? b.cols : a.cols);
    for (size_t row = 0; row < want.rows; row++)
        for (size_t col = 0; col < want.cols; col++)
            *cell(want, row, col) =
                ferry_binary_apply(op, covering(a, row, col), covering(b, row, col));
    ferry_matrix *got;
    tally before = tally_begin(s);
    assert_ok(ferry_matrix_binary(op, a.matrix, b.matrix, &got));
    assert_int_equal(ferry_matrix_is_sparse(got), stays_sparse);
    if (stays_sparse)
        assert_ran_in_place(before);
    assert_near(got, want, 4 * epsilon(s));
}

static void sparse_cells_with_dense_ones(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 1; sparse_shapes[i].rows > 0; i++) {
        table a = table_sparse(s, sparse_shapes[i], i);
        const shape others[] = {{1, 1}, {1, a.cols}, {a.rows, 1}, {a.rows, a.cols}};
        for (size_t j = 0; j < COUNT(others); j++) {
            table b = table_noise(s, others[j], 1, 2, j);
            check_binary(s, FERRY_OP_DIVIDE, a, b, true);
            check_binary(s, FERRY_OP_MULTIPLY, b, a, true);
            table_free(b);
        }
        check_binary(s, FERRY_OP_ADD, a, a, true);
        table_free(a);
    }
}

static void sparse_zeros_that_do_not_last(void **state)
{
    const setting *s = setting_of(state);
    table a = table_sparse(s, (shape){40, 3}, 1), plain = table_of(s, 1, 3, (double[]){1, 0, 2});
    table endless = table_of(s, 1, 3, (double[]){1, INFINITY, 2});
    check_binary(s, FERRY_OP_ADD, a, plain, false);
    check_binary(s, FERRY_OP_DIVIDE, a, plain, false);
    check_binary(s, FERRY_OP_MULTIPLY, a, plain, true);
    check_binary(s, FERRY_OP_MULTIPLY, a, endless, false);
    check_binary(s, FERRY_OP_EQUAL, a, a, false);
    table_free(endless);
    table_free(plain);
    table_free(a);
}

static void sparse_cells_alone(void **state)
{
    const setting *s = setting_of(state);
    table a = table_sparse(s, (shape){300, 67}, 1), zero = table_of(s, 1, 1, (double[]){0});
    table row = table_halves(s, 1, a.cols, 2), want[5];
    ferry_matrix *got[5];
    assert_ok(ferry_matrix_unary(FERRY_OP_ABS, a.matrix, &got[0]));
    assert_ok(ferry_matrix_scalar_right(FERRY_OP_GREATER, a.matrix, 1, &got[1]));
    assert_ok(ferry_matrix_select(a.matrix, row.matrix, zero.matrix, &got[2]));
    assert_ok(ferry_matrix_scalar_left(FERRY_OP_GREATER, 1, a.matrix, &got[3]));
    assert_ok(ferry_matrix_unary(FERRY_OP_NOT, a.matrix, &got[4]));
    for (size_t i = 0; i < COUNT(want); i++) {
        want[i] = table_zeros(a.rows, a.cols);
        for (size_t j = 0; j < a.rows * a.cols; j++) {
            double x = a.cells[j];
            const double results[] = {fabs(x), x > 1, x != 0 ? row.cells[j % a.cols] : 0, 1 > x,
                                      x == 0};
            want[i].cells[j] = results[i];
        }
        assert_int_equal(ferry_matrix_is_sparse(got[i]), i < 3);
        assert_equal(got[i], want[i]);
    }
    table_free(row);
    table_free(zero);
    table_free(a);
}

/* The entries of `a` times `factor`, which the setting's place computes. */
static ferry_matrix *scaled(table a, double factor)
{
    ferry_matrix *result;
    assert_ok(ferry_matrix_scalar_right(FERRY_OP_MULTIPLY, a.matrix, factor, &result));
    return result;
}

static void check_conversions(const setting *s, table a, double factor)
{
    ferry_context *context = ferry_engine_context(s->engine);
    uint64_t fetched = settled_stats(context).bytes_to_host;
    ferry_matrix *values = scaled(a, factor), *turned, *back, *spread;
    assert_ok(ferry_matrix_transpose(values, &turned));
    assert_ok(ferry_matrix_convert(values, FERRY_FORM_DENSE, &spread));
    if (!s->roomy)
        assert_int_equal(settled_stats(context).bytes_to_host, fetched);
    assert_ok(ferry_matrix_transpose(turned, &back));

    table want = table_zeros(a.rows, a.cols), want_turned = table_zeros(a.cols, a.rows);
    for (size_t i = 0; i < a.rows * a.cols; i++)
        want.cells[i] = *cell(want_turned, i % a.cols, i / a.cols) = a.cells[i] * factor;
    assert_equal(turned, want_turned);
    assert_equal(back, table_copy(want));
    assert_equal(spread, want);
    ferry_matrix_destroy(values);
}

static void sparse_values_are_converted_where_they_lie(void **state)
{
    static const shape sizes[] = {{40, 33}, {300, 67}, {17, 1500}};
    const setting *s = setting_of(state);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        table a = table_sparse(s, sizes[i], i);
        uint64_t turns = conversions(s, FERRY_CSR_TO_CSC);
        check_conversions(s, a, 2);
        check_conversions(s, a, -3);
        if (!s->roomy) /* once for the pattern, and once for each way back */
            assert_int_equal(conversions(s, FERRY_CSR_TO_CSC), turns + 3);
        table_free(a);
    }
}

/* Of `count` cells, `step` apart. */
static double aggregate_of(ferry_aggregate aggregate, const double *cells, size_t count,
                           size_t step)
{
    double sum = 0, squares = 0, least = INFINITY, most = -INFINITY, deviations = 0;
    size_t at_least = 1, at_most = 1;
    for (size_t i = 0; i < count; i++) {
        double x = cells[i * step];
        sum += x;
        squares += x * x;
        at_least = x <= least ? i + 1 : at_least;
        at_most = x >= most ? i + 1 : at_most;
        least = fmin(least, x);
        most = fmax(most, x);
    }
    double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        deviations += (cells[i * step] - mean) * (cells[i * step] - mean);
    double variance = count == 0 ? NAN : deviations / fmax((double)count - 1, 1);
    return (double[]){
        sum, squares, mean, variance, least, most, (double)at_least, (double)at_most}[aggregate];
}

static void check_aggregate(const setting *s, table a, ferry_aggregate aggregate, ferry_axis axis)
{
    table want =
        table_zeros(axis == FERRY_PER_ROW ? a.rows : 1, axis == FERRY_PER_COL ? a.cols : 1);
    for (size_t i = 0; i < want.rows * want.cols; i++)
        want.cells[i] = axis == FERRY_PER_ROW ? aggregate_of(aggregate, cell(a, i, 0), a.cols, 1)
                        : axis == FERRY_PER_COL
                            ? aggregate_of(aggregate, &a.cells[a.rows ? i : 0], a.rows, a.cols)
                            : aggregate_of(aggregate, a.cells, a.rows * a.cols, 1);
    ferry_matrix *got;
    tally before = tally_begin(s);
    assert_ok(ferry_matrix_aggregate(aggregate, axis, a.matrix, &got));
    if (aggregate < FERRY_AGG_INDEX_MIN)
        assert_ran_in_place(before);
    /* Squared deviations round as they are added, here too, where they are added one by one. */
    double roundings = aggregate == FERRY_AGG_VARIANCE ? (s->type == FERRY_F64 ? 1e5 : 1024) : 2;
    assert_near(got, want, roundings * epsilon(s));
}

static void check_aggregates(const setting *s, table a)
{
    for (ferry_aggregate aggregate = FERRY_AGG_SUM; aggregate <= FERRY_AGG_INDEX_MAX; aggregate++)
        for (ferry_axis axis = FERRY_OVER_ALL; axis <= FERRY_PER_COL; axis++)
            if (aggregate < FERRY_AGG_INDEX_MIN || axis == FERRY_PER_ROW)
                check_aggregate(s, a, aggregate, axis);
    table_free(a);
}

static void sparse_aggregates_count_the_zeros(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 0; i < SPARSE_SHAPE_COUNT; i++)
        check_aggregates(s, table_sparse(s, sparse_shapes[i], i));
    check_aggregates(s, table_made_sparse(table_of(s, 3, 2, (double[]){-1, -2, 0, -1, -3, 0})));
    check_aggregates(s, table_made_sparse(table_of(s, 2, 2, (double[]){1, 2, 4, 3})));
    check_aggregates(s, table_made_sparse(table_of(s, 2, 2, (double[4]){0})));
}

static void sparse_extremes_keep_nan(void **state)
{
    const setting *s = setting_of(state);
    table a = table_made_sparse(table_of(s, 3, 3, (double[]){NAN, 0, 1, 0, 2, 0, NAN, NAN, NAN}));
    ferry_matrix *got;
    assert_ok(ferry_matrix_aggregate(FERRY_AGG_MAX, FERRY_PER_ROW, a.matrix, &got));
    assert_equal(got, table_of(s, 3, 1, (double[]){NAN, 2, NAN}));
    assert_ok(ferry_matrix_aggregate(FERRY_AGG_INDEX_MIN, FERRY_PER_ROW, a.matrix, &got));
    assert_equal(got, table_of(s, 3, 1, (double[]){2, 3, 1}));
    table_free(a);
}

SUITE(sparse_product, cmocka_unit_test(sparse_times_dense),
      cmocka_unit_test(sparse_times_a_long_vector), cmocka_unit_test(sparse_on_the_right),
      cmocka_unit_test(sparse_times_sparse), cmocka_unit_test(sparse_products_skip_missing_zeros),
      cmocka_unit_test(sparse_gram_is_symmetric));

SUITE(sparse_compute, cmocka_unit_test(sparse_cells_with_dense_ones),
      cmocka_unit_test(sparse_zeros_that_do_not_last), cmocka_unit_test(sparse_cells_alone),
      cmocka_unit_test(sparse_values_are_converted_where_they_lie),
      cmocka_unit_test(sparse_aggregates_count_the_zeros),
      cmocka_unit_test(sparse_extremes_keep_nan),
      cmocka_unit_test(sparse_transposes_slices_and_reshapes),
      cmocka_unit_test(sparse_zeros_do_not_decide_the_form),
      cmocka_unit_test(sparse_binds_with_either_form), cmocka_unit_test(sparse_patterns_merge),
      cmocka_unit_test(sparse_extremes_are_found_in_place),
      cmocka_unit_test(samples_match_the_whole_product),
      cmocka_unit_test(samples_take_any_form_and_orientation),
      cmocka_unit_test(samples_ignore_what_the_mask_hides),
      cmocka_unit_test(samples_need_sizes_that_agree));
