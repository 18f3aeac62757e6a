/* The kernels of convolution and pooling, in both shapes. */
#include "matrix/routines.h"
#include "matrix/sliding.h"
#include "oclgrind/budget.h"

/* There is more than one batch of terms, and no size is a multiple of a vector or a tile. */
static const layer strided = {3, 9, {2, {5, 4}, {3, 3}, {2, 1}, {1, 0}, {0}}};

static void check(ferry_kernel_shape kernels, ferry_type type)
{
    ferry_context *context;
    ferry_options options = {.devices = "opencl", .device_memory = OCLGRIND_BUDGET};
    ferry_engine_options on_device = {.placement = FERRY_PLACE_DEVICE, .kernel_shape = kernels};
    setting s = {.type = type, .on_device = true};
    assert_ok(ferry_context_create(&options, &context));
    assert_ok(ferry_engine_create(context, &on_device, &s.engine));
    check_convolution(&s, strided);
    check_pooling(&s, FERRY_POOL_MAX, strided);
    check_pooling(&s, FERRY_POOL_MEAN, strided);

    /* A new routine fails here until something above runs it. A fold adds up the gradient. */
    ferry_stats stats = ferry_context_stats(context);
    assert_int_equal(stats.kernels_compiled + stats.kernels_loaded,
                     ROUTINE_COUNT - ROUTINE_CONVOLVE + 1);
    ferry_engine_destroy(s.engine);
    ferry_context_destroy(context);
}

/* The types differ only in the width of a pack, so each shape takes one. */
static void both_shapes(void **state)
{
    (void)state;
    check(FERRY_KERNELS_CPU, FERRY_F64);
    check(FERRY_KERNELS_GPU, FERRY_F32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_shapes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
