#include "starpu_peer.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void starpu_peer_check(int result, const char *call)
{
    if (result == 0)
        return;
    fprintf(stderr, "%s: %s: %s\n", program_invocation_short_name, call, strerror(abs(result)));
    exit(EXIT_FAILURE);
}

/* 0 leaves it to StarPU. */
static void set_variable(const char *name, size_t value)
{
    char text[24];
    snprintf(text, sizeof text, "%zu", value);
    if (value)
        setenv(name, text, 1);
    else
        unsetenv(name);
}

void starpu_peer_start(starpu_peer_settings settings)
{
    setenv("STARPU_HOME", BUILD_FOLDER, 1); /* for its measurements of the machine */
    set_variable("STARPU_SILENT", 1);
    set_variable("STARPU_OPENCL_ON_CPUS", 1);
    set_variable("STARPU_WORKERS_NOBIND", settings.is_unbound);
    set_variable("STARPU_OPENCL_PIPELINE", settings.pipeline);
    set_variable("STARPU_LIMIT_OPENCL_MEM", settings.device_mib);

    struct starpu_conf conf;
    STARPU_MUST(starpu_conf_init(&conf));
    conf.precedence_over_environment_variables = 1;
    conf.sched_policy_name = settings.scheduler;
    conf.ncpus = settings.cpu_workers;
    conf.nopencl = settings.opencl_workers;
    conf.ncuda = 0;
    conf.catch_signals = 0;

    /* It binds this thread to a core while it measures, which the other runners must not inherit.
     */
    cpu_set_t cores;
    STARPU_MUST(sched_getaffinity(0, sizeof cores, &cores) ? errno : 0);
    STARPU_MUST(starpu_init(&conf));
    STARPU_MUST(sched_setaffinity(0, sizeof cores, &cores) ? errno : 0);

    if ((int)starpu_cpu_worker_get_count() != settings.cpu_workers ||
        (int)starpu_opencl_worker_get_count() != settings.opencl_workers)
        starpu_peer_check(ENODEV, "starting StarPU's workers");
    starpu_pause();
}

void starpu_peer_stop(void)
{
    starpu_resume();
    starpu_shutdown();
}

void starpu_peer_resume(void)
{
    starpu_resume();
}

void starpu_peer_pause(void)
{
    starpu_pause();
}
