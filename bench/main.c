/*
 * ferry-bench [--json FILE] [NAME...]: runs the benchmarks named, or all. FERRY_DEVICES picks the
 * device.
 */
#include "bench.h"
#include "record.h"

#include <cblas.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    void (*run)(ferry_context *context);
} benchmarks[] = {
    {"launches", bench_launches}, {"tasks", bench_tasks},
    {"scaling", bench_scaling},   {"footprint", bench_footprint},
    {"views", bench_views},       {"pool", bench_pool},
    {"scan", bench_scan},         {"dot", bench_dot},
    {"gemv", bench_gemv},         {"gemm", bench_gemm},
    {"chain", bench_chain},       {"spmv", bench_spmv},
    {"csv", bench_csv},           {"traffic", bench_traffic},
};

enum { BENCHMARKS = sizeof benchmarks / sizeof *benchmarks };

static size_t find_benchmark(const char *name)
{
    for (size_t i = 0; i < BENCHMARKS; i++)
        if (strcmp(name, benchmarks[i].name) == 0)
            return i;
    fprintf(stderr, "ferry-bench: there is no benchmark '%s'. There are:", name);
    for (size_t i = 0; i < BENCHMARKS; i++)
        fprintf(stderr, " %s", benchmarks[i].name);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    int first_name = 1;
    if (argc > 2 && strcmp(argv[1], "--json") == 0) {
        record_to(argv[2]);
        first_name = 3;
    }
    bool named[BENCHMARKS] = {false};
    for (int i = first_name; i < argc; i++)
        named[find_benchmark(argv[i])] = true;

    /* Unless they are pinned, PoCL's threads lose about a millisecond of a short launch. */
    setenv("POCL_AFFINITY", "1", 0);
    ferry_context *context;
    require(ferry_context_create(NULL, &context));
    const ferry_device_info *device = ferry_queue_device(ferry_context_queue(context, 0));
    if (device->kind == FERRY_DEVICE_HOST || !device->has_doubles)
        require(ferry_error_set(FERRY_ERR_NO_DEVICE,
                                "this needs an OpenCL device with doubles, such as PoCL's"));
    printf("Device: %s, %u compute units\nOpenBLAS: %s, %d threads\n", device->name,
           device->compute_units, openblas_get_corename(), openblas_get_num_threads());
    printf("POCL_AFFINITY=%s\n", getenv("POCL_AFFINITY"));
    printf("The median time, the median ratio to the first, and the range; all in doubles\n");

    for (size_t i = 0; i < BENCHMARKS; i++)
        if (argc == first_name || named[i])
            benchmarks[i].run(context);
    ferry_context_destroy(context);
    printf("\nGoals missed: %u\n", race_misses());
    return race_misses() ? EXIT_FAILURE : EXIT_SUCCESS;
}
