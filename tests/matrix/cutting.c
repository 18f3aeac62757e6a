/* A tiny budget against a large one: the device evicts, and the answers keep every bit. */
#include "table.h"

typedef ferry_status computation(const ferry_matrix *x, const ferry_matrix *v, ferry_matrix **out);

static ferry_status sum(const ferry_matrix *x, const ferry_matrix *v, ferry_matrix **out)
{
    (void)v;
    return ferry_matrix_aggregate(FERRY_AGG_SUM, FERRY_OVER_ALL, x, out);
}

static ferry_status row_variances(const ferry_matrix *x, const ferry_matrix *v, ferry_matrix **out)
{
    (void)v;
    return ferry_matrix_aggregate(FERRY_AGG_VARIANCE, FERRY_PER_ROW, x, out);
}

static ferry_status column_means(const ferry_matrix *x, const ferry_matrix *v, ferry_matrix **out)
{
    (void)v;
    return ferry_matrix_aggregate(FERRY_AGG_MEAN, FERRY_PER_COL, x, out);
}

static ferry_status column_cumsum(const ferry_matrix *x, const ferry_matrix *v, ferry_matrix **out)
{
    (void)v;
    return ferry_matrix_cumulative(FERRY_AGG_SUM, FERRY_PER_COL, x, out);
}

static ferry_status row_cumsum(const ferry_matrix *x, const ferry_matrix *v, ferry_matrix **out)
{
    (void)v;
    return ferry_matrix_cumulative(FERRY_AGG_SUM, FERRY_PER_ROW, x, out);
}

static ferry_status times(const ferry_matrix *x, const ferry_matrix *v, ferry_matrix **out)
{
    return ferry_matrix_multiply(x, FERRY_AS_IS, v, FERRY_AS_IS, out);
}

static ferry_status gram(const ferry_matrix *x, const ferry_matrix *v, ferry_matrix **out)
{
    (void)v;
    return ferry_matrix_gram(x, out);
}

static ferry_matrix *compute(const setting *s, computation *run, shape size)
{
    table x = table_noise(s, size, -1, 1, 1), v = table_noise(s, (shape){size.cols, 2}, -1, 1, 2);
    ferry_matrix *result;
    assert_ok(run(x.matrix, v.matrix, &result));
    table_free(v);
    table_free(x);
    return result;
}

static void check_cut_against_uncut(const setting *s, computation *run, shape size)
{
    ferry_context *tiny = ferry_engine_context(s->engine);
    ferry_stats before = settled_stats(tiny);
    ferry_op_counts ops = ferry_engine_op_counts(s->engine);
    assert_equal(compute(s, run, size), table_download(compute(s->roomy, run, size)));

    ferry_stats after = settled_stats(tiny);
    assert_true(after.evictions > before.evictions);
    assert_true(after.peak_device_bytes <= TINY_BUDGET);
    assert_int_equal(ferry_engine_op_counts(s->engine).device_ops, ops.device_ops + 1);
    assert_int_equal(ferry_engine_op_counts(s->engine).host_ops, ops.host_ops);
}

static void cutting_changes_no_aggregate(void **state)
{
    static const shape sizes[] = {{9001, 3}, {150, 301}, {3, 17001}};
    const setting *s = setting_of(state);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        check_cut_against_uncut(s, sum, sizes[i]);
        check_cut_against_uncut(s, row_variances, sizes[i]);
        check_cut_against_uncut(s, column_means, sizes[i]);
    }
    check_cut_against_uncut(s, column_cumsum, sizes[0]);
    check_cut_against_uncut(s, row_cumsum, (shape){1, 17001});
}

static void cutting_changes_no_tall_product(void **state)
{
    const setting *s = setting_of(state);
    check_cut_against_uncut(s, times, (shape){501, 77});
    check_cut_against_uncut(s, gram, (shape){9001, 3});
    check_cut_against_uncut(s, ferry_matrix_gram_multiply, (shape){9001, 5});
}

SUITE(cutting, cmocka_unit_test(cutting_changes_no_aggregate),
      cmocka_unit_test(cutting_changes_no_tall_product));
