#include "tasks/workers.h"

#include "base/cache.h"
#include "base/status.h"
#include "base/thread.h"
#include "base/try.h"
#include "tasks/dispatch.h"
#include "tasks/piece.h"
#include "tasks/stopwatch.h"

enum {
    FEWEST_WORKERS = 2,    /* so that one long task does not hold up all others */
    SLICES_PER_WORKER = 4, /* so that a slow thread does not hold up its task */
};

static _Thread_local const ferry_context *inside;

bool ferry_is_in_task(const ferry_context *context)
{
    return inside == context;
}

static void *work(void *argument);

static ferry_status add_worker(ferry_context *context)
{
    ferry_workers *workers = &context->workers;
    FERRY_TRY(ferry_thread_start(&workers->threads[workers->count], work, context));
    workers->count++;
    workers->searching++;
    return FERRY_OK;
}

/* Sees that some thread will look at the runnable tasks. That one rouses the next, if need be. */
static void rouse(ferry_context *context)
{
    ferry_workers *workers = &context->workers;
    if (workers->searching > workers->bell.listeners || ferry_list_is_empty(&workers->runnable))
        return;
    if (workers->bell.listeners) {
        ferry_bell_ring(&workers->bell);
    } else if (workers->sleeping) {
        workers->sleeping--;
        workers->searching++;
        workers->wakeups++;
        pthread_cond_signal(&workers->wake);
    } else if (workers->count < workers->limit) {
        (void)add_worker(context); /* those that there are will get to it */
    }
}

void ferry_workers_post(ferry_task *task)
{
    ferry_context *context = task->executor->context;
    ferry_call_work *call = &task->call;
    bool may_share = !task->executor->memory.device && !task->inspection;
    size_t most = SLICES_PER_WORKER * (size_t)context->workers.limit;
    call->slices = may_share && task->is_by_rows && call->min_slice
                       ? ferry_max(ferry_min(task->piece_items / call->min_slice, most), 1)
                       : 1;
    call->slices_taken = call->slices_ended = 0;
    ferry_list_append(&context->workers.runnable, &task->link);
    if (!(call->is_inline && task->is_attended))
        rouse(context);
}

static size_t slice_start(const ferry_task *task, size_t slice)
{
    if (task->call.slices == 1) /* which spares two divisions */
        return task->piece_first + slice * task->piece_items;
    size_t size = task->piece_items / task->call.slices;
    return task->piece_first + slice * size +
           ferry_min(slice, task->piece_items % task->call.slices);
}

/* Without the lock. */
static ferry_status call_user(const ferry_task *task, size_t slice)
{
    ferry_ptr views[FERRY_MAX_ARGS];
    ferry_piece piece;
    ferry_zero(&piece, sizeof piece);
    piece.views = views;
    piece.first = slice_start(task, slice);
    piece.count = slice_start(task, slice + 1) - piece.first;
    piece.stream = ferry_executor_stream(task->executor);
    piece.values = task->values;
    piece.device = &task->executor->device.description.info;
    for (size_t i = 0; i < task->claims.count; i++)
        views[i] = ferry_access_view(&task->accesses[i], piece.first, piece.count);

    const ferry_device *device = task->executor->memory.device;
    bool must_enter = device && device->backend->enter;
    if (must_enter)
        FERRY_TRY(device->backend->enter(device->driver));
    const ferry_context *outer = inside;
    inside = task->executor->context;
    ferry_error_clear();
    ferry_status status = task->call.run(&piece, task->call.user);
    inside = outer;
    if (must_enter)
        device->backend->leave(device->driver);
    if (status != FERRY_OK && !*ferry_error_message())
        ferry_error_set(status, "a C task failed with %s", ferry_status_name(status));
    return status;
}

/* Releases the lock meanwhile. `is_worker` says that this thread will go on to search for more. */
static void run_slice(ferry_task *task, bool is_worker)
{
    ferry_context *context = task->executor->context;
    ferry_call_work *call = &task->call;
    size_t slice = call->slices_taken++;
    if (call->slices_taken == call->slices)
        ferry_link_remove(&task->link);

    if (!task->failure) {
        if (!task->executor->memory.device)
            ferry_stopwatch_start(task);
        context->workers.searching -= is_worker;
        rouse(context);
        pthread_mutex_unlock(&context->lock);
        double since = ferry_observer_clock(context->observer);
        ferry_status status = call_user(task, slice);
        ferry_lock(&context->lock);
        FERRY_OBSERVE(context->observer, slice_ran, task, slice_start(task, slice),
                      slice_start(task, slice + 1) - slice_start(task, slice), since);
        context->workers.searching += is_worker;
        if (status != FERRY_OK && !task->failure)
            task->failure = ferry_failure_capture(status);
    }
    if (++call->slices_ended == call->slices) {
        ferry_piece_end(task);
        ferry_dispatch(context);
    }
}

void ferry_workers_help(ferry_task *task)
{
    while (task->call.slices_taken < task->call.slices)
        run_slice(task, false);
}

static void *work(void *argument)
{
    ferry_context *context = argument;
    ferry_workers *workers = &context->workers;
    pthread_mutex_lock(&context->lock);
    while (!context->is_stopping) {
        if (ferry_list_is_empty(&workers->runnable))
            ferry_bell_listen(&workers->bell, &context->lock);
        ferry_task *task = FERRY_LIST_FIRST(&workers->runnable, ferry_task, link);
        if (task) {
            run_slice(task, true);
            continue;
        }
        workers->searching--;
        workers->sleeping++;
        while (!workers->wakeups && !context->is_stopping)
            pthread_cond_wait(&workers->wake, &context->lock);
        workers->wakeups -= workers->wakeups > 0;
    }
    pthread_mutex_unlock(&context->lock);
    return NULL;
}

ferry_status ferry_workers_start(ferry_context *context)
{
    ferry_workers *workers = &context->workers;
    workers->limit = (unsigned)ferry_max(ferry_processor_count(), FEWEST_WORKERS);
    workers->threads = ferry_alloc(workers->limit * sizeof *workers->threads);
    return workers->threads ? add_worker(context) : FERRY_ERR_HOST_MEMORY;
}

void ferry_workers_join(ferry_context *context)
{
    ferry_workers *workers = &context->workers;
    pthread_cond_broadcast(&workers->wake);
    for (unsigned i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    free(workers->threads);
}
