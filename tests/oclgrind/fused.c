/* The three kinds of generated kernel, in both shapes, against the host's answer. */
#include "matrix/engine.h"
#include "matrix/table.h"
#include "oclgrind/budget.h"

#include <ferry/expression.h>

enum { RESULTS = 4 };

/* x * 3 - column + row, and its sums along each axis. */
static void compute(const setting *s, shape size, ferry_matrix *results[RESULTS])
{
    const shape shapes[] = {size, {size.rows, 1}, {1, size.cols}};
    const ferry_binary_op ops[] = {FERRY_OP_MULTIPLY, FERRY_OP_SUBTRACT, FERRY_OP_ADD};
    ferry_expression *chain;
    assert_ok(ferry_expression_number(3, &chain));
    for (size_t i = 0; i < COUNT(shapes); i++) {
        table cells = table_halves(s, shapes[i].rows, shapes[i].cols, i + 1);
        ferry_expression *leaf, *start = chain;
        assert_ok(ferry_expression_matrix(cells.matrix, &leaf));
        assert_ok(ferry_expression_binary(ops[i], start, leaf, &chain));
        ferry_expression_destroy(start);
        ferry_expression_destroy(leaf);
        table_free(cells);
    }
    for (ferry_axis axis = FERRY_OVER_ALL; axis <= FERRY_PER_COL; axis++)
        assert_ok(ferry_expression_aggregate(FERRY_AGG_SUM, axis, chain, &results[axis]));
    assert_ok(ferry_expression_consume(chain, &results[RESULTS - 1]));
}

static void check(ferry_kernel_shape kernel_shape, ferry_type type)
{
    static const shape sizes[] = {{67, 3}, {5, 37}};
    ferry_context *context;
    ferry_options options = {.devices = "opencl", .device_memory = OCLGRIND_BUDGET};
    ferry_engine_options on_host = {.placement = FERRY_PLACE_HOST};
    ferry_engine_options on_device = {.placement = FERRY_PLACE_DEVICE,
                                      .kernel_shape = kernel_shape};
    setting host = {.type = type}, device = {.type = type};
    assert_ok(ferry_context_create(&options, &context));
    assert_ok(ferry_engine_create(context, &on_host, &host.engine));
    assert_ok(ferry_engine_create(context, &on_device, &device.engine));
    device.engine->cells_per_build = 0;

    for (size_t i = 0; i < COUNT(sizes); i++) {
        ferry_matrix *got[RESULTS], *wanted[RESULTS];
        compute(&device, sizes[i], got);
        compute(&host, sizes[i], wanted);
        for (size_t j = 0; j < RESULTS; j++)
            assert_equal(got[j], table_download(wanted[j]));
    }
    ferry_stats stats = ferry_context_stats(context);
    assert_true(stats.kernels_compiled + stats.kernels_loaded >= 3);
    ferry_engine_destroy(device.engine);
    ferry_engine_destroy(host.engine);
    ferry_context_destroy(context);
}

static void the_cpu_shape(void **state)
{
    (void)state;
    check(FERRY_KERNELS_CPU, FERRY_F32);
}

static void the_gpu_shape(void **state)
{
    (void)state;
    check(FERRY_KERNELS_GPU, FERRY_F64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_cpu_shape),
                                       cmocka_unit_test(the_gpu_shape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
