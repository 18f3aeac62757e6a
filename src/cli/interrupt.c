#include "cli/interrupt.h"

#include "dml/support/failure.h"

#include <ferry/io.h>

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const int stops[] = {SIGINT, SIGTERM, SIGHUP};

static pthread_t watcher;
static sem_t alarm_bell;
static atomic_int caught;
static pthread_mutex_t deferral = PTHREAD_MUTEX_INITIALIZER;

/* sigwait() would not do: OpenBLAS starts threads before main(), and they block nothing. */
static void notice(int signal_number)
{
    int saved = errno;
    caught = signal_number;
    sem_post(&alarm_bell);
    errno = saved;
}

static void handle_stops(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, old;
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++)
        if (sigaction(stops[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(stops[i], &action, NULL);
}

/* There is nothing to flush, as print() flushes each line; and a full pipe would block it. */
static void *watch(void *unused)
{
    while (sem_wait(&alarm_bell) != 0)
        continue;
    int signal_number = caught;
    if (!signal_number)
        return unused;
    cli_interrupt_defer();
    ferry_files_abandon();
    handle_stops(SIG_DFL);
    raise(signal_number);
    _exit(128 + signal_number); /* A container's first process cannot signal itself. */
}

ferry_status cli_interrupt_start(void)
{
    int error = sem_init(&alarm_bell, 0, 0) ? errno : pthread_create(&watcher, NULL, watch, NULL);
    if (error)
        return DML_FAIL(FERRY_ERR_HOST_MEMORY, "cannot start a thread: %s", strerror(error));
    handle_stops(notice);
    signal(SIGXFSZ, SIG_IGN); /* A write past `ulimit -f` then fails like any other. */
    return FERRY_OK;
}

void cli_interrupt_stop(void)
{
    handle_stops(SIG_DFL);
    sem_post(&alarm_bell);
    pthread_join(watcher, NULL);
}

void cli_interrupt_defer(void)
{
    pthread_mutex_lock(&deferral);
}

void cli_interrupt_allow(void)
{
    pthread_mutex_unlock(&deferral);
}
