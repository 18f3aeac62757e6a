/* Acquiring and releasing data that is current, against the cheapest thing that a program does with
 * memory. Each side adds one to a cell while it has it. */
#include "bench.h"

#include <stdlib.h>

enum { BYTES = 64, PAIRS = 200000 };

typedef struct {
    ferry_array *array;
    double total;
} problem;

/* Called through these, malloc() and free() cannot be optimised away. */
static void *(*volatile const allocate)(size_t) = malloc;
static void (*volatile const release)(void *) = free;

static void run_glibc(void *state)
{
    problem *p = state;
    p->total = 0;
    for (size_t i = 0; i < PAIRS; i++) {
        double *cell = require_memory(allocate(BYTES), "a cell");
        p->total = *cell = p->total + 1;
        release(cell);
    }
}

static void run_reads(void *state)
{
    problem *p = state;
    p->total = 0;
    for (size_t i = 0; i < PAIRS; i++) {
        ferry_ptr view;
        require(ferry_acquire_host(ferry_whole(p->array, FERRY_READ), &view));
        p->total += *(const double *)view.data;
        ferry_release(&view);
    }
}

static void run_writes(void *state)
{
    problem *p = state;
    for (size_t i = 0; i < PAIRS; i++) {
        ferry_ptr view;
        require(ferry_acquire_host(ferry_whole(p->array, FERRY_READWRITE), &view));
        double *cell = view.data;
        p->total = *cell = i ? *cell + 1 : 1;
        ferry_release(&view);
    }
}

static void answer(void *state, double *out)
{
    *out = ((const problem *)state)->total;
}

/* Ones that the device wrote, so that it has a copy too. */
static problem make_problem(ferry_context *context)
{
    problem p = {0};
    require(ferry_array_create(context, FERRY_F64, BYTES / sizeof(double), &p.array));
    require(ferry_fill_range(ferry_context_queue(context, 0), ferry_whole(p.array, FERRY_OVERWRITE),
                             &(double){1}, sizeof(double), NULL));
    return p;
}

void bench_views(ferry_context *context)
{
    problem plain = {0}, read = make_problem(context), written = make_problem(context);
    race_run(&(race){.title = "200,000 views of current data, against malloc and free of 64 bytes",
                     .runners = {{"glibc", run_glibc, answer, &plain},
                                 {"Ferry, read", run_reads, answer, &read},
                                 {"Ferry, write", run_writes, answer, &written}},
                     .answer_length = 1,
                     .goal = {1, 0, 6},
                     .further_goals = {{2, 0, 6}}});
    ferry_array_destroy(written.array);
    ferry_array_destroy(read.array);
}
