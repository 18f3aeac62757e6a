/* Which products go to cuSPARSE, and what happens when it lets us down. Most need the stand-in. */
#include "cuda/standin/control.h"
#include "sparse_table.h"

static const standin_control *standin_or_skip(void)
{
    const standin_control *standin = standin_find();
    if (!standin) {
        skip();
        abort(); /* cmocka does not declare that skip() never returns */
    }
    standin->reset();
    return standin;
}

/* Makes and checks products in an engine of their own. Returns how many tasks cuSPARSE got. */
static uint64_t multiply(size_t budget, size_t width, int times)
{
    setting s = {device_engine_or_skip(budget, FERRY_PLACE_DEVICE), FERRY_F64, true, NULL};
    table a = table_sparse(&s, (shape){300, 67}, 1), b = table_halves(&s, 67, width, 2);
    for (int i = 0; i < times; i++) {
        ferry_matrix *got;
        assert_ok(ferry_matrix_multiply(a.matrix, FERRY_AS_IS, b.matrix, FERRY_AS_IS, &got));
        assert_equal(got, table_product(a, FERRY_AS_IS, b, FERRY_AS_IS));
    }
    uint64_t tasks = ferry_engine_op_counts(s.engine).library_tasks;
    assert_in_range(settled_stats(ferry_engine_context(s.engine)).peak_device_bytes, 1, budget);
    table_free(b);
    table_free(a);
    destroy_with_context(s.engine);
    if (standin_find())
        assert_int_equal(standin_find()->counts().sparse_objects, 0);
    return tasks;
}

/* So that a run on NVIDIA's driver shows whether the other tests reached cuSPARSE at all. */
static void cusparse_starts(void **state)
{
    (void)state;
    uint64_t tasks = multiply(ROOMY_BUDGET, 2, 3);
    if (!tasks && !standin_find()) {
        print_message("skipped: cuSPARSE is not installed, or did not start\n");
        skip();
    }
    assert_int_equal(tasks, 3);
}

static void cusparse_gets_matrices_in_blocks_but_no_vectors(void **state)
{
    (void)state;
    const standin_control *standin = standin_or_skip();
    for (size_t width = 1; width <= 3; width += 2) {
        size_t before = standin->counts().sparse_products;
        uint64_t tasks = multiply(TINY_BUDGET, width, 1);
        assert_true(width == 1 ? tasks == 0 : tasks > 1);
        assert_int_equal(standin->counts().sparse_products - before, tasks);
    }
}

static void cusparse_gives_way_if_it_does_not_start(void **state)
{
    (void)state;
    static const char *const calls[] = {"cusparseCreate", "cusparseCreateCsr",
                                        "cusparseSpMM_bufferSize"};
    const standin_control *standin = standin_or_skip();
    for (size_t i = 0; i < COUNT(calls); i++) {
        standin->fail_calls(calls[i], 0, 1, 2);
        assert_int_equal(multiply(ROOMY_BUDGET, 2, 2), 0);
    }
    standin->reset();
}

static void cusparse_failures_are_reported(void **state)
{
    (void)state;
    const standin_control *standin = standin_or_skip();
    setting s = {device_engine_or_skip(ROOMY_BUDGET, FERRY_PLACE_DEVICE), FERRY_F64, true, NULL};
    table a = table_sparse(&s, (shape){300, 67}, 1), b = table_halves(&s, 67, 2, 2);
    ferry_matrix *got;
    double value;
    standin->fail_calls("cusparseSpMM", 2, 1, 2); /* after it has been measured twice */
    assert_ok(ferry_matrix_multiply(a.matrix, FERRY_AS_IS, b.matrix, FERRY_AS_IS, &got));
    assert_int_equal(ferry_matrix_get(got, 0, 0, &value), FERRY_ERR_DEVICE);
    assert_non_null(strstr(ferry_error_message(), "CUSPARSE_STATUS_EXECUTION_FAILED"));
    ferry_matrix_destroy(got);

    assert_ok(ferry_matrix_multiply(a.matrix, FERRY_AS_IS, b.matrix, FERRY_AS_IS, &got));
    assert_equal(got, table_product(a, FERRY_AS_IS, b, FERRY_AS_IS));
    table_free(b);
    table_free(a);
    destroy_with_context(s.engine);
    assert_int_equal(standin->counts().sparse_objects, 0);
    standin->reset();
}

SUITE(cusparse, cmocka_unit_test(cusparse_starts),
      cmocka_unit_test(cusparse_gets_matrices_in_blocks_but_no_vectors),
      cmocka_unit_test(cusparse_gives_way_if_it_does_not_start),
      cmocka_unit_test(cusparse_failures_are_reported));
