/* test-matrix [SETTING [TEST]]: both are patterns, as in 'gpu-shape tiny *' 'products_*'.
 * FERRY_TEST_SETTINGS may stand for the first. On CUDA, the host's settings and the CPU shape run
 * only when asked for. */
#include "setting.h"

#include <fnmatch.h>
#include <stdio.h>

static const char *wanted_settings = "*";

static bool is_on_cuda(void)
{
    return strncmp(tested_backend(), "cuda", strlen("cuda")) == 0;
}

static int run_suites(const char *name, setting *s, const suite *suites, size_t count)
{
    if (fnmatch(wanted_settings, name, FNM_EXTMATCH) != 0)
        return 0;
    struct CMUnitTest tests[128];
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < suites[i].count; j++) {
            assert_true(total < COUNT(tests));
            tests[total] = suites[i].tests[j];
            tests[total++].initial_state = s;
        }
    }
    print_message("\n%s%s\n", name, s->engine ? "" : ": skipped, as there is no device");
    return _cmocka_run_group_tests(name, tests, total, NULL, NULL);
}

/* The last suite compares a tiny budget with a large one. */
static int run_in_both_types(const char *place, ferry_engine *engine, bool on_device,
                             ferry_engine *roomy, bool only_products)
{
    const suite all[] = {cellwise_suite,   aggregate_suite,      rearrange_suite,
                         product_suite,    sparse_product_suite, sparse_compute_suite,
                         cumulative_suite, neural_suite,         select_suite,
                         expression_suite, cutting_suite};
    const suite products[] = {product_suite, sparse_product_suite};
    const suite *suites = only_products ? products : all;
    size_t count = only_products ? COUNT(products) : COUNT(all) - !roomy;
    int failures = 0;
    for (ferry_type type = FERRY_F32; type <= FERRY_F64; type++) {
        setting uncut = {roomy, type, on_device, NULL};
        setting s = {engine, type, on_device, roomy ? &uncut : NULL};
        char name[64];
        snprintf(name, sizeof name, "%s %s", place, type == FERRY_F64 ? "doubles" : "floats");
        failures += run_suites(name, &s, suites, count);
    }
    return failures;
}

static int run_on_spilling_host(void)
{
    const suite sparse[] = {builder_suite, sparse_product_suite, sparse_compute_suite,
                            sparse_host_suite};
    ferry_context *context;
    setting s = {.type = FERRY_F64};
    assert_ok(
        ferry_context_create(&(ferry_options){.devices = "cpu", .host_memory = 1 << 20}, &context));
    assert_ok(ferry_engine_create(context, NULL, &s.engine));
    int failures = run_suites("host spilling doubles", &s, sparse, COUNT(sparse));
    destroy_with_context(s.engine);
    return failures;
}

static int run_on_host(void)
{
    const suite once[] = {handles_suite, errors_suite, placement_suite, builder_suite, views_suite};
    ferry_context *context;
    setting s = {.type = FERRY_F64};
    assert_ok(ferry_context_create(&(ferry_options){.devices = "cpu"}, &context));
    assert_ok(ferry_engine_create(context, NULL, &s.engine));
    int failures = run_suites("general", &s, once, COUNT(once));
    if (is_on_cuda())
        failures += run_suites("cublas", &s, &cublas_suite, 1) +
                    run_suites("cusparse", &s, &cusparse_suite, 1);
    failures += run_in_both_types("host", s.engine, false, NULL, false);
    const suite host_only[] = {sparse_host_suite, decompose_suite, accuracy_suite};
    failures += run_suites("host only doubles", &s, host_only, COUNT(host_only));
    s.type = FERRY_F32;
    failures += run_suites("host only floats", &s, host_only, COUNT(host_only));
    ferry_engine_destroy(s.engine);
    ferry_context_destroy(context);
    return failures;
}

static int run_on_device(ferry_engine_options options, const char *roomy_name,
                         const char *tiny_name)
{
    options.placement = FERRY_PLACE_DEVICE;
    bool only_products = options.libraries == FERRY_LIBRARIES_NEVER; /* all else is the same */
    ferry_context *contexts[] = {device_context(ROOMY_BUDGET), device_context(TINY_BUDGET)};
    ferry_engine *engines[2] = {NULL};
    for (size_t i = 0; i < 2 && contexts[i]; i++)
        assert_ok(ferry_engine_create(contexts[i], &options, &engines[i]));

    int failures = run_in_both_types(roomy_name, engines[0], true, NULL, only_products);
    failures += run_in_both_types(tiny_name, engines[1], true, engines[0], only_products);

    for (size_t i = 0; i < 2; i++) {
        ferry_engine_destroy(engines[i]);
        ferry_context_destroy(contexts[i]);
    }
    return failures;
}

int main(int argc, char **argv)
{
    setenv("POCL_DEVICES", "pthread pthread", 0);
    const char *chosen = argc > 1 ? argv[1] : getenv("FERRY_TEST_SETTINGS");
    if (chosen)
        wanted_settings = chosen;
    else if (is_on_cuda())
        wanted_settings = "!(host *|cpu-shape *)";
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    int failures = run_on_host() + run_on_spilling_host();
    failures += run_on_device((ferry_engine_options){.kernel_shape = FERRY_KERNELS_CPU},
                              "cpu-shape roomy", "cpu-shape tiny");
    failures += run_on_device((ferry_engine_options){.kernel_shape = FERRY_KERNELS_GPU},
                              "gpu-shape roomy", "gpu-shape tiny");
    if (is_on_cuda())
        failures += run_on_device((ferry_engine_options){.libraries = FERRY_LIBRARIES_NEVER},
                                  "no-cublas roomy", "no-cublas tiny");
    return failures > 0;
}
