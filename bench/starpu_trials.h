/* Finding StarPU's best settings for a race, by trying them on the machine at hand. */
#ifndef FERRY_BENCH_STARPU_TRIALS_H
#define FERRY_BENCH_STARPU_TRIALS_H

#include "bench.h"
#include "starpu_peer.h"

typedef struct {
    runner runner;
    /* They register and unregister its data, with StarPU started and resumed. */
    void (*enter)(void *state, starpu_peer_settings settings);
    void (*leave)(void *state);
} starpu_entrant;

/* Finds the best of the `workers`, then the best scheduler; prints them, and starts with them. */
void starpu_trials_start(const starpu_entrant *entrant, const starpu_peer_settings *workers,
                         size_t count);
void starpu_trials_stop(const starpu_entrant *entrant);

#endif
