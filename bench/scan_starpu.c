/* The scan in StarPU, with no hints. Pipelines are as in launches_starpu.c. */
#include "scan.h"

#include <string.h>

static struct {
    double *cells, sums[SCAN_SUMS];
    starpu_data_handle_t tiles[SCAN_TILES], accumulator;
    struct starpu_opencl_program program;
    cl_kernel kernel;
    bool is_pipelined;
} scan;

static void launch(void *buffers[], void *is_first)
{
    OPENCL_MUST(clSetKernelArg(scan.kernel, 0, sizeof(cl_int), is_first));
    OPENCL_MUST(clSetKernelArg(scan.kernel, 1, sizeof(cl_int), &(cl_int){SCAN_EIGHTS}));
    for (cl_uint i = 0; i < 2; i++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        cl_mem memory = (cl_mem)STARPU_VECTOR_GET_DEV_HANDLE(buffers[i]);
        OPENCL_MUST(clSetKernelArg(scan.kernel, 2 + i, sizeof(cl_mem), &memory));
    }
    cl_command_queue queue;
    starpu_opencl_get_current_queue(&queue);
    OPENCL_MUST(clEnqueueNDRangeKernel(queue, scan.kernel, 1, NULL, &(size_t){SCAN_SUMS},
                                       &(size_t){1}, 0, NULL, NULL));
    if (!scan.is_pipelined)
        OPENCL_MUST(clFinish(queue));
}

static struct starpu_codelet codelet = {
    .opencl_funcs = {launch}, .nbuffers = 2, .modes = {STARPU_R, STARPU_RW}};

static void run(void *state)
{
    size_t passes = state ? *(const size_t *)state : SCAN_PASSES;
    static cl_int truths[] = {false, true};
    starpu_peer_resume();
    for (size_t i = 0; i < passes * SCAN_TILES; i++) {
        struct starpu_task *task = starpu_task_create();
        task->cl = &codelet;
        task->cl_arg = &truths[i == 0];
        task->handles[0] = scan.tiles[i % SCAN_TILES];
        task->handles[1] = scan.accumulator;
        STARPU_MUST(starpu_task_submit(task));
    }
    STARPU_MUST(starpu_task_wait_for_all());
    starpu_peer_pause();
}

static void answer(void *state, double *out)
{
    (void)state;
    starpu_peer_resume();
    STARPU_MUST(starpu_data_acquire(scan.accumulator, STARPU_R));
    memcpy(out, scan.sums, sizeof scan.sums);
    starpu_data_release(scan.accumulator);
    starpu_peer_pause();
}

static void enter(void *state, starpu_peer_settings settings)
{
    (void)state;
    scan.is_pipelined = settings.pipeline > 1;
    codelet.opencl_flags[0] = scan.is_pipelined ? STARPU_OPENCL_ASYNC : 0;
    cl_command_queue unused;
    STARPU_MUST(starpu_opencl_load_opencl_from_string(SCAN_SOURCE, &scan.program, NULL));
    STARPU_MUST(starpu_opencl_load_kernel(&scan.kernel, &unused, &scan.program, SCAN_KERNEL, 0));
    for (size_t i = 0; i < SCAN_TILES; i++)
        starpu_vector_data_register(&scan.tiles[i], STARPU_MAIN_RAM,
                                    (uintptr_t)(scan.cells + i * TILE_CELLS), TILE_CELLS,
                                    sizeof(double));
    starpu_vector_data_register(&scan.accumulator, STARPU_MAIN_RAM, (uintptr_t)scan.sums, SCAN_SUMS,
                                sizeof(double));
}

static void leave(void *state)
{
    (void)state;
    for (size_t i = 0; i < SCAN_TILES; i++)
        starpu_data_unregister(scan.tiles[i]);
    starpu_data_unregister(scan.accumulator);
    STARPU_MUST(starpu_opencl_release_kernel(scan.kernel));
    STARPU_MUST(starpu_opencl_unload_opencl(&scan.program));
}

starpu_entrant starpu_scan(double *cells)
{
    scan.cells = cells;
    return (starpu_entrant){{"StarPU", run, answer, NULL}, enter, leave};
}

void starpu_scan_recall(void)
{
    starpu_peer_resume();
    for (size_t i = 0; i < SCAN_TILES; i++) {
        STARPU_MUST(starpu_data_acquire(scan.tiles[i], STARPU_RW));
        starpu_data_release(scan.tiles[i]);
    }
    starpu_peer_pause();
}

/* Reading the counters resets them. */
static double take_bus_bytes(void)
{
    double bytes = 0;
    for (int bus = 0; bus < starpu_bus_get_count(); bus++) {
        struct starpu_profiling_bus_info info;
        STARPU_MUST(starpu_bus_get_profiling_info(bus, &info));
        bytes += (double)info.transferred_bytes;
    }
    return bytes;
}

double starpu_scan_traffic(void)
{
    starpu_profiling_status_set(STARPU_PROFILING_ENABLE);
    take_bus_bytes();
    run(NULL);
    double bytes = take_bus_bytes();
    starpu_profiling_status_set(STARPU_PROFILING_DISABLE);
    return bytes;
}
