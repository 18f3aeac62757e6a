/* The chain in OpenCL itself: one in-order queue, no events, and only the argument that changes. */
#include "launches.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { X, Y, SUM, BUFFERS };

static struct {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffers[BUFFERS];
} chain;

void opencl_check(cl_int result, const char *call)
{
    if (result == CL_SUCCESS)
        return;
    fprintf(stderr, "%s: %s: error %d\n", program_invocation_short_name, call, result);
    exit(EXIT_FAILURE);
}

static void run(void *state)
{
    (void)state;
    size_t items = CHAIN_CELLS;
    for (size_t i = 0; i < LAUNCHES; i++) {
        OPENCL_MUST(clSetKernelArg(chain.kernel, 0, sizeof(double), &(double){(double)i}));
        OPENCL_MUST(clEnqueueNDRangeKernel(chain.queue, chain.kernel, 1, NULL, &items, &items, 0,
                                           NULL, NULL));
    }
    OPENCL_MUST(clFinish(chain.queue));
}

static void answer(void *state, double *out)
{
    (void)state;
    OPENCL_MUST(clEnqueueReadBuffer(chain.queue, chain.buffers[SUM], CL_TRUE, 0,
                                    CHAIN_CELLS * sizeof *out, out, 0, NULL, NULL));
}

runner opencl_chain_start(cl_device_id device, const double *x, const double *y)
{
    cl_int result;
    chain.context = clCreateContext(NULL, 1, &device, NULL, NULL, &result);
    opencl_check(result, "clCreateContext");
    chain.queue = clCreateCommandQueue(chain.context, device, 0, &result);
    opencl_check(result, "clCreateCommandQueue");
    chain.program =
        clCreateProgramWithSource(chain.context, 1, &(const char *){CHAIN_SOURCE}, NULL, &result);
    opencl_check(result, "clCreateProgramWithSource");
    OPENCL_MUST(clBuildProgram(chain.program, 1, &device, NULL, NULL, NULL));
    chain.kernel = clCreateKernel(chain.program, CHAIN_KERNEL, &result);
    opencl_check(result, "clCreateKernel");

    const double *cells[BUFFERS] = {x, y, x};
    for (cl_uint i = 0; i < BUFFERS; i++) {
        chain.buffers[i] = clCreateBuffer(chain.context, CL_MEM_COPY_HOST_PTR,
                                          CHAIN_CELLS * sizeof *x, (void *)cells[i], &result);
        opencl_check(result, "clCreateBuffer");
        OPENCL_MUST(clSetKernelArg(chain.kernel, 1 + i, sizeof(cl_mem), &chain.buffers[i]));
    }
    return (runner){"OpenCL", run, answer, NULL};
}

void opencl_chain_stop(void)
{
    for (size_t i = 0; i < BUFFERS; i++)
        OPENCL_MUST(clReleaseMemObject(chain.buffers[i]));
    OPENCL_MUST(clReleaseKernel(chain.kernel));
    OPENCL_MUST(clReleaseProgram(chain.program));
    OPENCL_MUST(clReleaseCommandQueue(chain.queue));
    OPENCL_MUST(clReleaseContext(chain.context));
}
