/* What Ferry needs from threads beyond pthreads itself. */
#ifndef FERRY_BASE_THREAD_H
#define FERRY_BASE_THREAD_H

#include <ferry/status.h>

#include <pthread.h>
#include <stdbool.h>

/* The thread blocks asynchronous signals, so that they go to the program's own threads. */
ferry_status ferry_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* Never 0 and, unlike a pthread_t, never reused. */
uint64_t ferry_thread_id(void);

/* Seconds on a clock that only goes forward. */
double ferry_clock(void);

/* The processors on which this process may run. */
unsigned ferry_processor_count(void);

/* For a lock that is held briefly and taken often: it spins a little before it sleeps. */
void ferry_lock(pthread_mutex_t *lock);

/* Gives up after two seconds: a signal handler may exit while its thread holds the lock. */
bool ferry_lock_patiently(pthread_mutex_t *lock);

#endif
