/* What a context takes of the machine: memory over a million submissions, and time while idle. */
#include "bench.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

enum { SUBMISSIONS = 1000000, SAMPLE_PERIOD = 10007, LAUNCH_PERIOD = 8 };

#define MIB (1024.0 * 1024.0)

static const char source[] = "__kernel void count(__global double *n) { ++*n; }\n";

static ferry_status count(const ferry_piece *piece, void *user)
{
    (void)user;
    ++*(double *)piece->views->data;
    return FERRY_OK;
}

/* The driver's own share is included. */
static double heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static void submit_without_waiting(ferry_context *context)
{
    static const char title[] = "A million host tasks and launches, with no wait";
    printf("\n%s\n", title);
    ferry_queue *host = ferry_context_host_queue(context),
                *device = ferry_context_queue(context, 0);
    ferry_array *calls = array_of(context, &(double){0}, 1),
                *launches = array_of(context, &(double){0}, 1);
    ferry_kernel *kernel;
    require(ferry_kernel_create(context, source, "count", &kernel));

    double before = 0, most = 0;
    for (size_t i = 0; i < SUBMISSIONS; i++) {
        require(i % LAUNCH_PERIOD
                    ? ferry_submit(host, count, NULL, 1,
                                   FERRY_ARGS(ferry_whole(calls, FERRY_READWRITE)), NULL)
                    : ferry_launch(device, kernel, (ferry_grid){.global = {1}},
                                   FERRY_ARGS(ferry_whole(launches, FERRY_READWRITE)), NULL));
        if (i == 0) {
            require(ferry_queue_wait(device)); /* for the driver's compiler */
            before = heap_in_use();
        }
        if (i % SAMPLE_PERIOD == 0)
            most = fmax(most, heap_in_use());
    }
    double counts[2];
    read_array(calls, &counts[0]);
    read_array(launches, &counts[1]);
    if (counts[0] + counts[1] != SUBMISSIONS)
        require(ferry_error_set(FERRY_ERR_DEVICE, "%.0f tasks ran", counts[0] + counts[1]));
    race_figure(title, "The heap's greatest growth, in MiB", (most - before) / MIB, 8);

    ferry_kernel_destroy(kernel);
    ferry_array_destroy(launches);
    ferry_array_destroy(calls);
}

static double processor_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static void idle(void)
{
    static const char title[] = "An idle second, straight after that";
    printf("\n%s\n", title);
    double before = processor_seconds();
    nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
    race_figure(title, "The processor time of all threads, in ms",
                1e3 * (processor_seconds() - before), 1);
}

void bench_footprint(ferry_context *context)
{
    submit_without_waiting(context);
    idle();
}
