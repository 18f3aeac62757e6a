#include "starpu_trials.h"

#include <math.h>
#include <stdio.h>

static const char *const schedulers[] = {"lws", "ws", "eager", "prio", "dmda"};

typedef struct {
    starpu_peer_settings settings;
    double seconds;
} result;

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

static void try_out(const starpu_entrant *entrant, starpu_peer_settings settings,
                    const char *scheduler, result *best)
{
    settings.scheduler = scheduler;
    start(entrant, settings);
    race alone = {.title = "StarPU's trial", .runners = {entrant->runner}};
    race_times times = race_measure(&alone, (race_pace){.rounds = 3});
    starpu_trials_stop(entrant);
    if (race_seconds(&times, 0) < best->seconds)
        *best = (result){settings, race_seconds(&times, 0)};
}

void starpu_trials_start(const starpu_entrant *entrant, const starpu_peer_settings *workers,
                         size_t count)
{
    result best = {*workers, INFINITY};
    for (size_t i = 0; i < 2 * count; i++) {
        starpu_peer_settings settings = workers[i / 2];
        settings.is_unbound = i % 2;
        try_out(entrant, settings, *schedulers, &best);
    }
    for (size_t i = 1; i < sizeof schedulers / sizeof *schedulers; i++)
        try_out(entrant, best.settings, schedulers[i], &best);

    printf("\nStarPU's best for the next race: %s, %s, ", best.settings.scheduler,
           best.settings.is_unbound ? "unbound" : "bound to cores");
    if (best.settings.opencl_workers)
        printf("OpenCL pipeline: %u\n", best.settings.pipeline);
    else
        printf("CPU workers: %d\n", best.settings.cpu_workers);
    start(entrant, best.settings);
}
