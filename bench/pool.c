/* Allocating and freeing on the device, against glibc on the host. Each step frees a random one of
 * the live blocks, and allocates another of a random size, as likely in one doubling as in any. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LIVE = 1024, STEPS = 200000, SMALLEST = 256, DOUBLINGS = 12 };

typedef struct {
    ferry_queue *queue;
    struct {
        uint32_t slot, size;
    } steps[STEPS];
    size_t sizes[LIVE]; /* at the end */
    unsigned char *theirs[LIVE];
    ferry_ptr ours[LIVE];
} problem;

/* The blocks outlive the run, so no call can be optimised away. */
static void run_glibc(void *state)
{
    problem *p = state;
    for (size_t i = 0; i < STEPS; i++) {
        unsigned char **block = &p->theirs[p->steps[i].slot];
        free(*block);
        *block = require_memory(malloc(p->steps[i].size), "a block");
    }
}

static void run_ferry(void *state)
{
    problem *p = state;
    for (size_t i = 0; i < STEPS; i++) {
        ferry_ptr *block = &p->ours[p->steps[i].slot];
        require(ferry_free(p->queue, block));
        require(ferry_allocate(p->queue, FERRY_SPACE_DEVICE, FERRY_U8, p->steps[i].size, block));
    }
}

/* An answer is the first and last bytes of each live block, once all are filled with their numbers.
 */

static void answer_glibc(void *state, double *out)
{
    const problem *p = state;
    for (size_t i = 0; i < LIVE; i++)
        memset(p->theirs[i], (unsigned char)i, p->sizes[i]);
    for (size_t i = 0; i < LIVE; i++)
        out[i] = 256 * p->theirs[i][0] + p->theirs[i][p->sizes[i] - 1];
}

static void answer_ferry(void *state, double *out)
{
    const problem *p = state;
    for (size_t i = 0; i < LIVE; i++)
        require(ferry_fill(p->queue, p->ours[i], &(unsigned char){(unsigned char)i}, 1, NULL));
    for (size_t i = 0; i < LIVE; i++) {
        unsigned char first, last;
        require(ferry_ptr_peek(p->ours[i], 0, &first, 1));
        require(ferry_ptr_peek(p->ours[i], p->sizes[i] - 1, &last, 1));
        out[i] = 256 * first + last;
    }
}

void bench_pool(ferry_context *context)
{
    static problem p;
    p.queue = ferry_context_queue(context, 0);
    double *slots = random_cells(STEPS, 1), *sizes = random_cells(STEPS, 2);
    for (size_t i = 0; i < STEPS; i++) {
        p.steps[i].slot = (uint32_t)(i < LIVE ? i : (size_t)(fabs(slots[i]) * LIVE) % LIVE);
        p.steps[i].size = (uint32_t)(SMALLEST * exp2(fabs(sizes[i]) * DOUBLINGS));
        p.sizes[p.steps[i].slot] = p.steps[i].size;
    }
    free(sizes);
    free(slots);

    race_run(&(race){.title = "200,000 allocations and frees, 256 B to 1 MiB, with 1,024 live",
                     .runners = {{"glibc", run_glibc, answer_glibc, &p},
                                 {"Ferry, device", run_ferry, answer_ferry, &p}},
                     .answer_length = LIVE,
                     .goal = {1, 0, 0.5}});
    for (size_t i = 0; i < LIVE; i++) {
        free(p.theirs[i]);
        require(ferry_free(p.queue, &p.ours[i]));
    }
    require(ferry_trim(p.queue, SIZE_MAX));
}
