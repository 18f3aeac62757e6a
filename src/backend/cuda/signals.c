/* Signals, which are pooled events.
 *
 * An event after every kernel would double the driver calls of a launch. So a run of small launches
 * shares one signal, which is recorded when the run ends or someone asks after it. */
#include "backend/cuda/cuda.h"
#include "base/alloc.h"
#include "base/try.h"

#include <sched.h>
#include <time.h>

enum {
    MOST_SHARERS = 32,
    SPIN_NANOSECONDS = 20000000, /* a thread that sleeps can wake too late to keep a device busy */
};

struct ferry_signal {
    ferry_link link;
    ferry_driver *driver;
    cu_event event;
    bool is_timed;
    unsigned sharers;
    bool is_recorded; /* if not, and it is not pending, its work has already ended */
    bool has_ended;
    cu_stream follower; /* the last stream that was made to wait for it */
    cu_result result;   /* why only part of its work was enqueued */
};

ferry_status ferry_cuda_signal_take(ferry_driver *driver, bool is_timed, ferry_signal **out)
{
    ferry_signal *signal = FERRY_LIST_FIRST(&driver->spare_signals[is_timed], ferry_signal, link);
    if (signal) {
        ferry_link_remove(&signal->link);
    } else {
        signal = ferry_alloc(sizeof *signal);
        if (!signal)
            return FERRY_ERR_HOST_MEMORY;
        unsigned flags =
            FERRY_CU_EVENT_BLOCKING_SYNC | (is_timed ? 0 : FERRY_CU_EVENT_DISABLE_TIMING);
        cu_result result = ferry_cu.EventCreate(&signal->event, flags);
        if (result != FERRY_CUDA_SUCCESS) {
            free(signal);
            return ferry_cuda_check(driver, result, "creating an event");
        }
    }
    cu_event event = signal->event;
    *signal = (ferry_signal){.driver = driver, .event = event, .is_timed = is_timed, .sharers = 1};
    *out = signal;
    return FERRY_OK;
}

/* The work is enqueued by now, so without an event the only way to know its end is to wait. */
static void record(ferry_signal *signal, cu_stream stream)
{
    signal->is_recorded = ferry_cu.EventRecord(signal->event, stream) == FERRY_CUDA_SUCCESS;
    if (signal->is_recorded)
        return;
    cu_result none = FERRY_CUDA_SUCCESS;
    atomic_compare_exchange_strong(&signal->driver->ruin, &none,
                                   ferry_cu.StreamSynchronize(stream));
}

/* Records the pending signal if it is `wanted`, or if that is NULL. */
static void settle(ferry_driver *driver, const ferry_signal *wanted)
{
    pthread_mutex_lock(&driver->lock);
    if (driver->pending && (!wanted || driver->pending == wanted)) {
        bool has_entered = ferry_cuda_try_enter(driver);
        record(driver->pending, driver->lanes[FERRY_LANE_COMPUTE]);
        if (has_entered)
            ferry_cuda_leave(driver);
        driver->pending = NULL;
    }
    pthread_mutex_unlock(&driver->lock);
}

void ferry_cuda_record_pending(ferry_driver *driver)
{
    settle(driver, NULL);
}

static void shelve(ferry_signal *signal)
{
    ferry_list_prepend(&signal->driver->spare_signals[signal->is_timed], &signal->link);
}

static ferry_signal *share(ferry_signal *fresh)
{
    ferry_driver *driver = fresh->driver;
    pthread_mutex_lock(&driver->lock);
    if (driver->pending) {
        driver->pending->sharers++;
        shelve(fresh);
    } else {
        driver->pending = fresh;
    }
    ferry_signal *shared = driver->pending;
    pthread_mutex_unlock(&driver->lock);
    if (shared->sharers == MOST_SHARERS)
        settle(driver, shared);
    return shared;
}

ferry_signal *ferry_cuda_signal_place(ferry_signal *signal, const ferry_cuda_job *job,
                                      bool may_share)
{
    if (may_share && job->result == FERRY_CUDA_SUCCESS)
        return share(signal);
    signal->result = job->result;
    record(signal, job->stream);
    return signal;
}

ferry_status ferry_cuda_follow(const ferry_cuda_job *job, ferry_signal *signal)
{
    if (signal->follower == job->stream)
        return FERRY_OK;
    settle(signal->driver, signal);
    if (job->lane == FERRY_LANE_COMPUTE)
        settle(job->driver, NULL); /* or earlier launches would seem to wait too */
    if (signal->is_recorded)
        FERRY_TRY(ferry_cuda_check(job->driver,
                                   ferry_cu.StreamWaitEvent(job->stream, signal->event, 0),
                                   "ordering two streams"));
    signal->follower = job->stream;
    return FERRY_OK;
}

static ferry_status query(ferry_signal *signal)
{
    ferry_driver *driver = signal->driver;
    settle(driver, signal);
    cu_result result = driver->ruin;
    if (result == FERRY_CUDA_SUCCESS && signal->is_recorded) {
        bool has_entered = ferry_cuda_try_enter(driver);
        result = ferry_cu.EventQuery(signal->event);
        /* It returns at once. Unlike a query, it delivers what kernels have printed. */
        if (result == FERRY_CUDA_SUCCESS && has_entered)
            result = ferry_cu.EventSynchronize(signal->event);
        if (has_entered)
            ferry_cuda_leave(driver);
    }
    if (result == FERRY_CUDA_ERROR_NOT_READY)
        return FERRY_ERR_BUSY;
    /* Whatever the error, there is now no telling when the command ends. */
    return result == FERRY_CUDA_SUCCESS ? FERRY_OK : ferry_cuda_ruin(driver, result);
}

ferry_status ferry_cuda_poll(ferry_signal *signal)
{
    if (!signal->has_ended)
        FERRY_TRY(query(signal));
    signal->has_ended = true;
    return ferry_cuda_check(signal->driver, signal->result, "enqueueing the rest of a command");
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void ferry_cuda_wait(ferry_signal *signal)
{
    ferry_driver *driver = signal->driver;
    settle(driver, signal);
    if (!signal->is_recorded || driver->ruin || !ferry_cuda_try_enter(driver))
        return;
    int64_t deadline = nanoseconds() + SPIN_NANOSECONDS;
    while (ferry_cu.EventQuery(signal->event) == FERRY_CUDA_ERROR_NOT_READY) {
        if (nanoseconds() > deadline) {
            (void)ferry_cu.EventSynchronize(signal->event); /* the next poll reports any failure */
            break;
        }
        sched_yield();
    }
    ferry_cuda_leave(driver);
}

/* A stream that waits for the event keeps the record that it saw, so reuse cannot disturb it. */
void ferry_cuda_forget(ferry_signal *signal)
{
    if (--signal->sharers)
        return;
    settle(signal->driver, signal);
    shelve(signal);
}

ferry_status ferry_cuda_elapsed(ferry_signal *start, ferry_signal *stop, double *out_seconds)
{
    ferry_driver *driver = start->driver;
    FERRY_TRY(ferry_cuda_enter(driver));
    float milliseconds = 0;
    bool has_times = start->is_recorded && stop->is_recorded;
    cu_result result = has_times
                           ? ferry_cu.EventElapsedTime(&milliseconds, start->event, stop->event)
                           : FERRY_CUDA_ERROR_NOT_READY;
    ferry_cuda_leave(driver);
    *out_seconds = 1e-3 * milliseconds;
    return ferry_cuda_check(driver, result, "reading a command's time");
}

void ferry_cuda_destroy_signals(ferry_driver *driver)
{
    for (size_t is_timed = 0; is_timed < 2; is_timed++) {
        FERRY_LIST_EACH (signal, &driver->spare_signals[is_timed], ferry_signal, link) {
            (void)ferry_cu.EventDestroy(signal->event);
            free(signal);
        }
    }
}
