/* What a launch costs: a chain of kernels that do almost nothing, and one wait. */
#include "launches.h"

#include <stdlib.h>

enum { FERRY, OPENCL, STARPU };

typedef struct {
    ferry_queue *queue;
    ferry_kernel *kernel;
    ferry_array *x, *y, *sum;
} chain;

static void run(void *state)
{
    const chain *c = state;
    ferry_grid grid = {.global = {CHAIN_CELLS}, .local = {CHAIN_CELLS}};
    for (size_t i = 0; i < LAUNCHES; i++)
        require(ferry_launch(c->queue, c->kernel, grid,
                             FERRY_ARGS(ferry_f64((double)i), ferry_whole(c->x, FERRY_READ),
                                        ferry_whole(c->y, FERRY_READ),
                                        ferry_whole(c->sum, FERRY_READWRITE)),
                             NULL));
    require(ferry_queue_wait(c->queue));
}

static void answer(void *state, double *out)
{
    read_array(((const chain *)state)->sum, out);
}

static ferry_status ask_for_device(const ferry_piece *piece, void *out_device)
{
    OPENCL_MUST(clGetCommandQueueInfo(piece->stream, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                      out_device, NULL));
    return FERRY_OK;
}

static cl_device_id device_of(ferry_queue *queue)
{
    cl_device_id device = NULL;
    require(ferry_submit(queue, ask_for_device, &device, 1, NULL, 0, NULL));
    require(ferry_queue_wait(queue));
    return device;
}

void bench_launches(ferry_context *context)
{
    double *x = random_cells(CHAIN_CELLS, 1), *y = random_cells(CHAIN_CELLS, 2);
    chain c = {.queue = ferry_context_queue(context, 0),
               .x = array_of(context, x, CHAIN_CELLS),
               .y = array_of(context, y, CHAIN_CELLS),
               .sum = array_of(context, x, CHAIN_CELLS)};
    require(ferry_kernel_create(context, CHAIN_SOURCE, CHAIN_KERNEL, &c.kernel));

    static const starpu_peer_settings workers[] = {{.opencl_workers = 1, .pipeline = 1},
                                                   {.opencl_workers = 1, .pipeline = 4}};
    starpu_entrant starpu = starpu_chain(x, y);
    starpu_trials_start(&starpu, workers, sizeof workers / sizeof *workers);
    race_run(&(race){.title = "2,000 tiny kernels in a chain, on three arrays",
                     .runners = {[FERRY] = {"Ferry", run, answer, &c},
                                 [OPENCL] = opencl_chain_start(device_of(c.queue), x, y),
                                 [STARPU] = starpu.runner},
                     .answer_length = CHAIN_CELLS,
                     .goal = {FERRY, OPENCL, 1.25},
                     .further_goals = {{FERRY, STARPU, 0.5}}});
    starpu_trials_stop(&starpu);
    opencl_chain_stop();

    ferry_kernel_destroy(c.kernel);
    ferry_array_destroy(c.sum);
    ferry_array_destroy(c.y);
    ferry_array_destroy(c.x);
    free(y);
    free(x);
}
