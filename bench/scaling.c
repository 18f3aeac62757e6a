/* Whether a task costs more when there is more to keep track of. Both runners of a race submit the
 * same number of host tasks: one in rounds of a thousand, and the other in a single round. */
#include "bench.h"

#include <stdlib.h>

enum { FEW = 1000, MANY = 100000 };

typedef struct load load;

typedef struct {
    const char *title;
    bool has_many_arrays;
    enum { NOTHING, EVENT, VIEW } barrier; /* what each round is queued behind */
    void (*submit)(const load *on, size_t i);
} pattern;

struct load {
    const pattern *pattern;
    size_t round;
    ferry_queue *queue;
    ferry_array **arrays; /* of a cell each, or one with two cells for each task of a round */
    size_t array_count;
    ferry_array *latch;
    ferry_event *opened;
};

static ferry_status count(const ferry_piece *piece, void *user)
{
    (void)user;
    if (!piece->views->is_read_only)
        ++*(double *)piece->views->data;
    return FERRY_OK;
}

static void submit(const load *on, ferry_arg access)
{
    require(
        ferry_submit(on->queue, count, NULL, 1, FERRY_ARGS(access, ferry_after(on->opened)), NULL));
}

static void write_own_array(const load *on, size_t i)
{
    submit(on, ferry_whole(on->arrays[i], FERRY_READWRITE));
}

/* There are gaps between them, or what is known of them would merge. */
static void write_own_range(const load *on, size_t i)
{
    submit(on, ferry_range(*on->arrays, FERRY_READWRITE, 2 * i, 1));
}

static void write_one_range(const load *on, size_t i)
{
    (void)i;
    write_own_range(on, 0);
}

/* Each conflicts with half of all that came before it. */
static void write_ranges_and_read_all(const load *on, size_t i)
{
    if (i % 2)
        submit(on, ferry_whole(*on->arrays, FERRY_READ));
    else
        write_own_range(on, i);
}

static const pattern patterns[] = {
    {"Host tasks on live arrays, in turn", true, NOTHING, write_own_array},
    {"Host tasks on ranges of one array, in turn", false, NOTHING, write_own_range},
    {"A chain of host tasks, queued behind an event", false, EVENT, write_one_range},
    {"Host tasks on ranges of one array, queued behind a view", false, VIEW, write_own_range},
    {"Writers of ranges and readers of all, queued behind a view", false, VIEW,
     write_ranges_and_read_all},
};

static void run_round(load *on)
{
    ferry_ptr held = {0};
    ferry_arg barrier =
        ferry_whole(on->pattern->barrier == EVENT ? on->latch : *on->arrays, FERRY_READWRITE);
    if (on->pattern->barrier != NOTHING)
        require(ferry_acquire_host(barrier, &held));
    if (on->pattern->barrier == EVENT)
        require(ferry_submit(on->queue, count, NULL, 1, &barrier, 1, &on->opened));
    for (size_t i = 0; i < on->round; i++)
        on->pattern->submit(on, i);
    ferry_release(&held);
    ferry_event_destroy(on->opened);
    if (on->pattern->barrier != NOTHING)
        require(ferry_queue_wait(on->queue));
}

static void run(void *state)
{
    load *on = state;
    for (size_t submitted = 0; submitted < MANY; submitted += on->round)
        run_round(on);
    require(ferry_queue_wait(on->queue));
}

static double total(const load *on)
{
    double sum = 0;
    for (size_t i = 0; i < on->array_count; i++) {
        ferry_ptr view;
        require(ferry_acquire_host(ferry_whole(on->arrays[i], FERRY_READ), &view));
        for (size_t j = 0; j < view.count; j++)
            sum += ((const double *)view.data)[j];
        ferry_release(&view);
    }
    return sum;
}

/* What one more run adds to the counts. */
static void answer(void *state, double *out)
{
    double before = total(state);
    run(state);
    *out = total(state) - before;
}

static load load_create(ferry_context *context, const pattern *p, size_t round)
{
    load on = {p, round, ferry_context_host_queue(context), .array_count = 1};
    if (p->has_many_arrays)
        on.array_count = round;
    on.arrays = require_memory(calloc(on.array_count, sizeof(ferry_array *)), "the list of arrays");
    for (size_t i = 0; i < on.array_count; i++)
        require(ferry_array_create(context, FERRY_F64, p->has_many_arrays ? 1 : 2 * round,
                                   &on.arrays[i]));
    require(ferry_array_create(context, FERRY_F64, 1, &on.latch));
    return on;
}

static void load_destroy(load on)
{
    ferry_array_destroy(on.latch);
    for (size_t i = 0; i < on.array_count; i++)
        ferry_array_destroy(on.arrays[i]);
    free(on.arrays);
}

void bench_scaling(ferry_context *context)
{
    for (const pattern *p = patterns; p < patterns + sizeof patterns / sizeof *p; p++) {
        load few = load_create(context, p, FEW), many = load_create(context, p, MANY);
        race_run(&(race){.title = p->title,
                         .runners = {{"1,000", run, answer, &few}, {"100,000", run, answer, &many}},
                         .answer_length = 1,
                         .goal = {1, 0, 1.5}});
        load_destroy(many);
        load_destroy(few);
    }
}
