#include "api/exit.h"

#include "base/thread.h"
#include "tasks/workers.h"
#include "trace/trace.h"

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* A kernel may never end, and a signal handler may exit while its thread holds a lock. */
#define PATIENCE_SECONDS 10.0

/* What C++ uses to destroy thread-local objects. Not every C library has it. */
__attribute__((weak)) int at_thread_exit(void (*run)(void *), void *argument,
                                         void *in_library) __asm__("__cxa_thread_atexit_impl");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ferry_link contexts = {&contexts, &contexts};
static _Atomic unsigned generation; /* of the process that opened drivers; 0 before */
static bool watches_main_thread;

static bool is_busy(ferry_executor *executor)
{
    const ferry_context *context = executor->context;
    ferry_device_poll(&executor->device);
    for (ferry_lane lane = 0; lane < FERRY_LANES; lane++)
        if (!ferry_fence_has_passed(ferry_device_tail(&executor->device, lane)))
            return true;
    /* A task that is itself exiting stays active for good. */
    return !ferry_list_is_empty(&executor->tasks) && context->active > ferry_is_in_task(context);
}

static bool is_quiet(ferry_context *context)
{
    if (pthread_mutex_trylock(&context->lock) != 0)
        return false;
    unsigned quiet = 1;
    while (quiet < context->executor_count && !is_busy(&context->executors[quiet]))
        quiet++;
    pthread_mutex_unlock(&context->lock);
    return quiet == context->executor_count;
}

static bool all_are_quiet(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return false;
    bool are_quiet = true;
    FERRY_LIST_EACH (context, &contexts, ferry_context, link)
        are_quiet &= is_quiet(context);
    pthread_mutex_unlock(&lock);
    return are_quiet;
}

static bool await_quiet(void)
{
    double deadline = ferry_clock() + PATIENCE_SECONDS;
    while (!all_are_quiet()) {
        if (ferry_clock() > deadline)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return true;
}

/* Ahead of the exit handlers that the drivers registered on being opened. */
static void stop_kernels(void)
{
    if (generation != ferry_process_generation() || ferry_process_check_alive() != FERRY_OK)
        return;
    ferry_process_begin_exit();
    (void)await_quiet();
    ferry_trace_read_clocks();
}

/* A driver goes on registering handlers as it compiles, and only a destructor of the exiting thread
 * comes ahead of them all. The program's own are still to run, so its work is finished, not failed.
 */
static void finish_kernels(void *unused)
{
    (void)unused;
    if (generation == ferry_process_generation() && !await_quiet())
        stop_kernels();
}

void ferry_exit_enlist(ferry_context *context)
{
    if (context->executor_count == 1)
        return;
    pthread_mutex_lock(&lock);
    if (!generation && atexit(stop_kernels) == 0)
        generation = context->generation;
    /* The end of any other thread need not be the process's. */
    if (!watches_main_thread && at_thread_exit && syscall(SYS_gettid) == getpid())
        watches_main_thread = at_thread_exit(finish_kernels, NULL, &contexts) == 0;
    ferry_list_append(&contexts, &context->link);
    pthread_mutex_unlock(&lock);
}

void ferry_exit_delist(ferry_context *context)
{
    if (context->executor_count <= 1)
        return;
    pthread_mutex_lock(&lock);
    ferry_link_remove(&context->link);
    pthread_mutex_unlock(&lock);
}
