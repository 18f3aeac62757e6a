/* The chain in StarPU: one codelet, whose kernel is made once.
 *
 * With a pipeline it is asynchronous, and the worker spins on it. That can keep PoCL from a core,
 * so with a pipeline of one it sleeps until its kernel has ended. */
#include "launches.h"

#include <string.h>

enum { X, Y, SUM, BUFFERS };

static struct {
    double cells[BUFFERS][CHAIN_CELLS], steps[LAUNCHES];
    starpu_data_handle_t handles[BUFFERS];
    struct starpu_opencl_program program;
    cl_kernel kernel;
    bool is_pipelined;
} chain;

static void launch(void *buffers[], void *step)
{
    OPENCL_MUST(clSetKernelArg(chain.kernel, 0, sizeof(double), step));
    for (cl_uint i = 0; i < BUFFERS; i++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        cl_mem memory = (cl_mem)STARPU_VECTOR_GET_DEV_HANDLE(buffers[i]);
        OPENCL_MUST(clSetKernelArg(chain.kernel, 1 + i, sizeof(cl_mem), &memory));
    }
    cl_command_queue queue;
    starpu_opencl_get_current_queue(&queue);
    size_t items = CHAIN_CELLS;
    OPENCL_MUST(
        clEnqueueNDRangeKernel(queue, chain.kernel, 1, NULL, &items, &items, 0, NULL, NULL));
    if (!chain.is_pipelined)
        OPENCL_MUST(clFinish(queue));
}

static struct starpu_codelet codelet = {.opencl_funcs = {launch},

                                        .nbuffers = BUFFERS,
                                        .modes = {STARPU_R, STARPU_R, STARPU_RW}};

static void run(void *state)
{
    (void)state;
    starpu_peer_resume();
    for (size_t i = 0; i < LAUNCHES; i++) {
        struct starpu_task *task = starpu_task_create();
        task->cl = &codelet;
        task->cl_arg = &chain.steps[i];
        memcpy(task->handles, chain.handles, sizeof chain.handles);
        STARPU_MUST(starpu_task_submit(task));
    }
    STARPU_MUST(starpu_task_wait_for_all());
    starpu_peer_pause();
}

static void answer(void *state, double *out)
{
    (void)state;
    starpu_peer_resume();
    STARPU_MUST(starpu_data_acquire(chain.handles[SUM], STARPU_R));
    memcpy(out, chain.cells[SUM], sizeof chain.cells[SUM]);
    starpu_data_release(chain.handles[SUM]);
    starpu_peer_pause();
}

static void enter(void *state, starpu_peer_settings settings)
{
    (void)state;
    chain.is_pipelined = settings.pipeline > 1;
    codelet.opencl_flags[0] = chain.is_pipelined ? STARPU_OPENCL_ASYNC : 0;
    cl_command_queue unused;
    STARPU_MUST(starpu_opencl_load_opencl_from_string(CHAIN_SOURCE, &chain.program, NULL));
    STARPU_MUST(starpu_opencl_load_kernel(&chain.kernel, &unused, &chain.program, CHAIN_KERNEL, 0));
    for (size_t i = 0; i < BUFFERS; i++)
        starpu_vector_data_register(&chain.handles[i], STARPU_MAIN_RAM, (uintptr_t)chain.cells[i],
                                    CHAIN_CELLS, sizeof(double));
}

static void leave(void *state)
{
    (void)state;
    for (size_t i = 0; i < BUFFERS; i++)
        starpu_data_unregister(chain.handles[i]);
    STARPU_MUST(starpu_opencl_release_kernel(chain.kernel));
    STARPU_MUST(starpu_opencl_unload_opencl(&chain.program));
}

starpu_entrant starpu_chain(const double *x, const double *y)
{
    memcpy(chain.cells[X], x, sizeof chain.cells[X]);
    memcpy(chain.cells[Y], y, sizeof chain.cells[Y]);
    for (size_t i = 0; i < LAUNCHES; i++)
        chain.steps[i] = (double)i;
    return (starpu_entrant){{"StarPU", run, answer, NULL}, enter, leave};
}
