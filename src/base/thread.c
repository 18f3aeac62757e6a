#include "base/thread.h"

#include "base/size.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

ferry_status ferry_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < FERRY_COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);

    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    int error = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (error)
        return ferry_error_set(FERRY_ERR_HOST_MEMORY, "cannot start a thread: %s", strerror(error));
    return FERRY_OK;
}

uint64_t ferry_thread_id(void)
{
    static atomic_uint_fast64_t last_id;
    static _Thread_local uint64_t id;
    if (!id)
        id = atomic_fetch_add(&last_id, 1) + 1;
    return id;
}

double ferry_clock(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

unsigned ferry_processor_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

static void relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Sleeping would cost the holder a system call. Tries are few, so that a holder with more to do
 * keeps the lock and its data in its own cache. */
void ferry_lock(pthread_mutex_t *lock)
{
    enum { TRIES = 12, PAUSES_PER_TRY = 48 };
    for (int i = 0; i < TRIES; i++) {
        if (pthread_mutex_trylock(lock) == 0)
            return;
        for (int j = 0; j < PAUSES_PER_TRY; j++)
            relax();
    }
    pthread_mutex_lock(lock);
}

bool ferry_lock_patiently(pthread_mutex_t *lock)
{
    struct timespec deadline = {0};
    (void)clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 2;
    return pthread_mutex_timedlock(lock, &deadline) == 0;
}
