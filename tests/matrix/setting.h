/* A setting is a place, a kernel shape, a budget and a type. Most tests run in every one. */
#ifndef FERRY_TESTS_MATRIX_SETTING_H
#define FERRY_TESTS_MATRIX_SETTING_H

#include "support/check.h"

#include <ferry/matrix.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* 8,192 doubles: the least that the library promises to work in. */
enum { TINY_BUDGET = 64 << 10, ROOMY_BUDGET = 256 << 20 };

typedef struct setting {
    ferry_engine *engine; /* NULL if it needs a device and there is none */
    ferry_type type;
    bool on_device;
    const struct setting *roomy; /* if the budget is tiny, the same setting with a large one */
} setting;

/* A test's setting. Skips the test if that has no engine. */
const setting *setting_of(void **state);

/* The back end that this run tests beside the host: FERRY_TEST_BACKEND, or else opencl. */
const char *tested_backend(void);

/* A context with a device of that back end, or NULL if there is none. */
ferry_context *device_context(size_t budget);

/* An engine in a context of its own. Skips the test if there is no device. */
ferry_engine *device_engine_or_skip(size_t budget, ferry_placement placement);
void destroy_with_context(ferry_engine *engine);

/* The context's statistics once all its work is done. */
ferry_stats settled_stats(ferry_context *context);

typedef struct {
    const struct CMUnitTest *tests;
    size_t count;
} suite;

#define SUITE(name, ...)                                           \
    static const struct CMUnitTest name##_tests[] = {__VA_ARGS__}; \
    const suite name##_suite = {name##_tests, COUNT(name##_tests)}

/* For every setting. */
extern const suite cellwise_suite, aggregate_suite, product_suite, rearrange_suite,
    sparse_product_suite, sparse_compute_suite, cumulative_suite, neural_suite, select_suite,
    expression_suite, cutting_suite;

/* Run once, in the host's setting for doubles. */
extern const suite handles_suite, errors_suite, placement_suite, builder_suite, views_suite;

/* For the host, in both types. */
extern const suite sparse_host_suite, decompose_suite, accuracy_suite;

/* Run once, on CUDA. */
extern const suite cublas_suite, cusparse_suite;

#endif
