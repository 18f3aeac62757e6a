/* A chain of tiny kernels on three arrays, and the peers that run it. */
#ifndef FERRY_BENCH_LAUNCHES_H
#define FERRY_BENCH_LAUNCHES_H

#include "starpu_trials.h"

#include <CL/cl.h>

enum { LAUNCHES = 2000, CHAIN_CELLS = 64 };

/* Launch i of a run is step_sum(i, x, y, sum), in one work-group. The first clears the sum. */
#define CHAIN_SOURCE                                                           \
    "__kernel void step_sum(double i, __global const double *x,\n"             \
    "                       __global const double *y, __global double *sum)\n" \
    "{ size_t j = get_global_id(0); sum[j] = i > 0 ? sum[j] + i * x[j] + y[j] : 0; }\n"
#define CHAIN_KERNEL "step_sum"

/* There is one of each at a time. */
runner opencl_chain_start(cl_device_id device, const double *x, const double *y);
void opencl_chain_stop(void);

starpu_entrant starpu_chain(const double *x, const double *y);

/* Exits, naming the call, unless it returns CL_SUCCESS. */
#define OPENCL_MUST(call) opencl_check(call, #call)
void opencl_check(cl_int result, const char *call);

#endif
