/* The scan's race. Every run starts with the tiles current only on the host. */
#include "scan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define MIB ((size_t)1 << 20)

typedef struct {
    ferry_context *context;
    ferry_queue *queue;
    ferry_kernel *kernel;
    ferry_array *tiles[SCAN_TILES], *sums;
} scan;

static void run(void *state)
{
    const scan *s = state;
    for (size_t i = 0; i < (size_t)SCAN_PASSES * SCAN_TILES; i++)
        require(ferry_launch(s->queue, s->kernel, (ferry_grid){.global = {SCAN_SUMS}, .local = {1}},
                             FERRY_ARGS(ferry_i32(i == 0), ferry_i32(SCAN_EIGHTS),
                                        ferry_whole(s->tiles[i % SCAN_TILES], FERRY_READ),
                                        ferry_whole(s->sums, FERRY_READWRITE)),
                             NULL));
    require(ferry_queue_wait(s->queue));
}

static void answer(void *state, double *out)
{
    const scan *s = state;
    ferry_ptr view;
    require(ferry_acquire_host(ferry_whole(s->sums, FERRY_READ), &view));
    memcpy(out, view.data, SCAN_SUMS * sizeof *out);
    ferry_release(&view);
}

/* StarPU's runner has no state. */
static void recall_tiles(void *state)
{
    const scan *s = state;
    if (!s) {
        starpu_scan_recall();
        return;
    }
    for (size_t i = 0; i < SCAN_TILES; i++) {
        ferry_ptr view;
        require(ferry_acquire_host(ferry_whole(s->tiles[i], FERRY_READWRITE), &view));
        ferry_release(&view);
    }
}

/* In huge pages, as Ferry's own are. */
static double *make_cells(void)
{
    size_t size = (size_t)SCAN_TILES * TILE_CELLS * sizeof(double);
    double *cells = require_memory(aligned_alloc(2 * MIB, size), "the tiles");
    (void)madvise(cells, size, MADV_HUGEPAGE);
    double *numbers = random_cells(size / sizeof(double), 1);
    memcpy(cells, numbers, size);
    free(numbers);
    return cells;
}

static scan open_scan(const char *device, const double *cells)
{
    scan s;
    require(ferry_context_create(
        &(ferry_options){.devices = device, .device_memory = SCAN_BUDGET_MIB * MIB}, &s.context));
    s.queue = ferry_context_queue(s.context, 0);
    require(ferry_kernel_create(s.context, SCAN_SOURCE, SCAN_KERNEL, &s.kernel));
    for (size_t i = 0; i < SCAN_TILES; i++)
        s.tiles[i] = array_of(s.context, cells + i * TILE_CELLS, TILE_CELLS);
    require(ferry_array_create(s.context, FERRY_F64, SCAN_SUMS, &s.sums));
    return s;
}

void bench_scan(ferry_context *context)
{
    const char *title = "Ten passes over 48 tiles of 4 MiB into one accumulator, in 128 MiB";
    double *cells = make_cells();
    scan s = open_scan(ferry_queue_device(ferry_context_queue(context, 0))->spec, cells);
    run(&s); /* its traffic is counted now, with no history to go by */
    ferry_stats stats = ferry_context_stats(s.context);
    double ours = (double)(stats.bytes_to_device + stats.bytes_to_host);

    static const starpu_peer_settings workers[] = {
        {.opencl_workers = 1, .pipeline = 1, .device_mib = SCAN_BUDGET_MIB},
        {.opencl_workers = 1, .pipeline = 4, .device_mib = SCAN_BUDGET_MIB}};
    starpu_entrant starpu = starpu_scan(cells), brief = starpu;
    brief.runner.state = &(size_t){2}; /* its passes are all alike */
    starpu_trials_start(&brief, workers, sizeof workers / sizeof *workers);
    race_run(&(race){.title = title,
                     .runners = {starpu.runner, {"Ferry", run, answer, &s}},
                     .answer_length = SCAN_SUMS,
                     .goal = {1, 0, 1 / 1.3},
                     .prepare = recall_tiles});
    starpu_scan_recall();
    double theirs = starpu_scan_traffic();
    starpu_trials_stop(&starpu);

    printf("  MiB moved: %.0f by StarPU, %.0f by Ferry\n", theirs / MIB, ours / MIB);
    race_figure(title, "Ferry's bytes over StarPU's", ours / theirs, 0.5);
    ferry_context_destroy(s.context);
    free(cells);
}
