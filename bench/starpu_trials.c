#include "starpu_trials.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const schedulers[] = {"lws", "ws", "eager", "prio", "dmda"};

enum { SCHEDULERS = sizeof schedulers / sizeof *schedulers, TURNS = 4 };

typedef struct {
    starpu_peer_settings settings;
    double seconds;
} candidate;

static void start(const starpu_entrant *entrant, starpu_peer_settings settings)
{
    starpu_peer_start(settings);
    starpu_peer_resume();
    entrant->enter(entrant->runner.state, settings);
    starpu_peer_pause();
}

void starpu_trials_stop(const starpu_entrant *entrant)
{
    starpu_peer_resume();
    entrant->leave(entrant->runner.state);
    starpu_peer_pause();
    starpu_peer_stop();
}

static double try_out(const starpu_entrant *entrant, starpu_peer_settings settings)
{
    start(entrant, settings);
    race alone = {.title = "StarPU's trial", .runners = {entrant->runner}};
    race_times times = race_measure(&alone, (race_pace){.rounds = 3});
    starpu_trials_stop(entrant);
    return race_seconds(&times, 0);
}

/* They take turns, so that a slow spell of the machine does not rule the best out. */
static starpu_peer_settings fastest(const starpu_entrant *entrant, candidate *field, size_t count)
{
    for (size_t i = 0; i < TURNS * count; i++)
        field[i % count].seconds += try_out(entrant, field[i % count].settings);
    const candidate *best = field;
    for (size_t i = 1; i < count; i++)
        best = field[i].seconds < best->seconds ? &field[i] : best;
    return best->settings;
}

void starpu_trials_start(const starpu_entrant *entrant, const starpu_peer_settings *workers,
                         size_t count)
{
    candidate *field = require_memory(calloc(2 * count + SCHEDULERS, sizeof *field), "trials");
    for (size_t i = 0; i < 2 * count; i++) {
        field[i].settings = workers[i / 2];
        field[i].settings.is_unbound = i % 2;
        field[i].settings.scheduler = *schedulers;
    }
    starpu_peer_settings best = fastest(entrant, field, 2 * count);
    for (size_t i = 0; i < SCHEDULERS; i++) {
        field[i] = (candidate){.settings = best};
        field[i].settings.scheduler = schedulers[i];
    }
    best = fastest(entrant, field, SCHEDULERS);
    free(field);

    printf("\nStarPU's best for the next race: %s, %s, ", best.scheduler,
           best.is_unbound ? "unbound" : "bound to cores");
    if (best.opencl_workers)
        printf("OpenCL pipeline: %u\n", best.pipeline);
    else
        printf("CPU workers: %d\n", best.cpu_workers);
    start(entrant, best);
}
