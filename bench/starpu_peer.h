/* StarPU, as a peer in a race. There is one for the process. Its idle workers spin, so it is kept
 * paused, and a runner resumes it for as long as it runs. */
#ifndef FERRY_BENCH_STARPU_PEER_H
#define FERRY_BENCH_STARPU_PEER_H

#include <starpu.h>

#include <stdbool.h>

typedef struct {
    const char *scheduler;
    int cpu_workers, opencl_workers;
    unsigned pipeline; /* kernels that an OpenCL worker keeps in flight; 0 for the default */
    size_t device_mib; /* what it may use of the device's memory; 0 for no limit */
    bool is_unbound;   /* its workers may move between cores */
} starpu_peer_settings;

/* Leaves it paused. Exits unless it has the workers that were asked for. */
void starpu_peer_start(starpu_peer_settings settings);

/* It must be paused, with no data registered. */
void starpu_peer_stop(void);

/* Whatever waits for a worker must come between these, as must acquiring or unregistering data. */
void starpu_peer_resume(void);
void starpu_peer_pause(void);

/* Exits, naming the call, unless it returns 0. */
#define STARPU_MUST(call) starpu_peer_check(call, #call)
void starpu_peer_check(int result, const char *call);

#endif
