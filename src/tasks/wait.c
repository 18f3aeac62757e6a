#include "tasks/wait.h"

#include "base/thread.h"
#include "base/try.h"
#include "tasks/dispatch.h"
#include "tasks/graph.h"
#include "tasks/horizon.h"
#include "tasks/unlisted.h"
#include "tasks/workers.h"

#include <string.h>

enum { POLL_PERIOD = 32 }; /* tasks between looks at a lane that nobody waits for */

typedef struct waiter {
    ferry_link link;
    uint64_t thread;
    bool (*is_over)(const struct waiter *self);
    bool is_refused; /* it turned out, while it slept, that it could never be over */
    ferry_context *context;

    /* What it waits for: the task numbered `sequence`; with `queue`, that queue's up to it; or
     * with `array`, all that touch it. */
    uint64_t sequence;
    const ferry_array *array;
    const ferry_queue *queue;
    const ferry_event *event;
    const ferry_task *view;
} waiter;

static bool may_wake(const waiter *self)
{
    return self->is_refused || self->is_over(self);
}

static ferry_status sleep_until_over(waiter *self)
{
    ferry_context *context = self->context;
    self->thread = ferry_thread_id();
    ferry_list_append(&context->waiters, &self->link);
    FERRY_LIST_EACH (task, &context->starved, ferry_task, link)
        ferry_break_starvation(task);
    if (!may_wake(self))
        ferry_bell_listen(&context->progress_bell, &context->lock);
    while (!may_wake(self))
        pthread_cond_wait(&context->progress, &context->lock);
    ferry_link_remove(&self->link);
    if (self->is_over(self))
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_BUSY,
                           "this would wait for ever, for a task that needs the device "
                           "memory under this thread's views; release a view first");
}

void ferry_wake_waiters(ferry_context *context)
{
    FERRY_LIST_EACH (other, &context->waiters, waiter, link) {
        if (may_wake(other)) {
            ferry_bell_ring(&context->progress_bell);
            pthread_cond_broadcast(&context->progress);
            return;
        }
    }
}

/* Deadlock */

static bool waits_for(const waiter *self, const ferry_task *task)
{
    if (task->kind == FERRY_TASK_JUNCTION)
        return false;
    if (self->array)
        return ferry_task_touches(task, self->array);
    if (!self->queue)
        return task->sequence == self->sequence;
    return task->queue == self->queue && ferry_task_is_queued(task) &&
           task->sequence <= self->sequence;
}

static void reach(ferry_task *task, uint64_t stamp, ferry_task **pending)
{
    if (task->stamp == stamp)
        return;
    task->stamp = stamp;
    task->next_reached = *pending;
    *pending = task;
}

static void reach_views(ferry_context *context, uint64_t thread, ferry_task **pending)
{
    FERRY_LIST_EACH (view, &context->views, ferry_task, link)
        if (view->holder == thread)
            reach(view, context->stamp, pending);
}

/* Stamps every task that cannot finish before the `pending` ones: those behind them, and the views
 * of any thread that waits for one. Returns whether `self`, which may be NULL, waits for one. */
static bool stamp_all_behind(ferry_context *context, ferry_task *pending, const waiter *self)
{
    bool is_stuck = false;
    while (pending) {
        ferry_task *task = pending;
        pending = task->next_reached;
        is_stuck |= self && waits_for(self, task);
        for (const ferry_edge *edge = task->successors; edge; edge = edge->next)
            reach(edge->successor, context->stamp, &pending);
        FERRY_LIST_EACH (other, &context->waiters, waiter, link)
            if (!other->is_refused && waits_for(other, task))
                reach_views(context, other->thread, &pending);
    }
    return is_stuck;
}

void ferry_break_starvation(ferry_task *task)
{
    ferry_context *context = task->executor->context;
    ferry_task *pending = NULL;
    reach(task, ++context->stamp, &pending);
    stamp_all_behind(context, pending, NULL);

    uint64_t holder = 0;
    FERRY_LIST_EACH (view, &context->views, ferry_task, link) {
        if (view->executor != task->executor)
            continue;
        if (view->stamp != context->stamp)
            return; /* its thread may yet release it */
        holder = view->holder;
    }
    FERRY_LIST_EACH (other, &context->waiters, waiter, link)
        other->is_refused |= other->thread == holder;
    ferry_wake_waiters(context);
}

static ferry_status check_can_end(const waiter *self)
{
    ferry_context *context = self->context;
    if (ferry_is_in_task(context))
        return ferry_error_set(FERRY_ERR_BUSY, "a task may not wait, or acquire a view; pass what "
                                               "it needs as an argument");
    ferry_unlisted_enter(context);
    ferry_task *own_views = NULL;
    context->stamp++;
    reach_views(context, ferry_thread_id(), &own_views);
    if (!own_views)
        return FERRY_OK;
    if (stamp_all_behind(context, own_views, self) ||
        (self->view && ferry_graph_follows_stamp(self->view, context->stamp)))
        return ferry_error_set(FERRY_ERR_BUSY, "this would wait for ever, for work behind a view "
                                               "that this thread holds; release the view first");
    return FERRY_OK;
}

/* Waits */

static void wait_for_device(ferry_context *context, ferry_fence fence)
{
    ferry_fence_wait(fence, &context->lock);
    ferry_windows_collect(&context->executors->memory);
}

static void wait_for_horizon(ferry_context *context, const ferry_frontier *horizon)
{
    for (ferry_fence fence; fence = ferry_horizon_pending(context, horizon, NULL), fence.device;)
        wait_for_device(context, fence);
}

static bool queue_has_caught_up(const waiter *self)
{
    const ferry_task *oldest = FERRY_LIST_FIRST(&self->queue->tasks, ferry_task, queue_link);
    return !oldest || oldest->sequence > self->sequence;
}

ferry_status ferry_wait_for_queue(ferry_queue *queue)
{
    ferry_context *context = queue->executor->context;
    waiter self = {.is_over = queue_has_caught_up,
                   .context = context,
                   .sequence = context->sequence,
                   .queue = queue};
    double since = ferry_observer_clock(context->observer);
    FERRY_TRY(check_can_end(&self));
    FERRY_TRY(sleep_until_over(&self));
    /* A copy, since other threads may go on submitting. */
    ferry_frontier tail[1 + FERRY_MAX_DEVICES];
    memcpy(tail, queue->tail, ferry_horizon_size(context));
    wait_for_horizon(context, tail);
    FERRY_OBSERVE(context->observer, waited, queue, self.sequence, since);

    ferry_failure *late = ferry_horizon_failure(context, tail);
    ferry_status status = ferry_failure_report(queue->failure ? queue->failure : late);
    if (late) {
        ferry_horizon_forget(context, queue->tail, tail);
        ferry_horizon_forget(context, queue->floor, tail);
    }
    ferry_failure_release(queue->failure);
    queue->failure = NULL;
    return status;
}

ferry_status ferry_event_outcome(const ferry_event *event)
{
    return ferry_failure_report(
        event->failure ? event->failure : ferry_horizon_failure(event->context, event->done));
}

static bool event_has_finished(const waiter *self)
{
    return !self->event->task;
}

ferry_status ferry_wait_for_event(ferry_event *event)
{
    waiter self = {.is_over = event_has_finished,
                   .context = event->context,
                   .sequence = event->task ? event->task->sequence : 0,
                   .event = event};
    double since = ferry_observer_clock(event->context->observer);
    FERRY_TRY(check_can_end(&self));
    FERRY_TRY(sleep_until_over(&self));
    wait_for_horizon(event->context, event->done);
    FERRY_OBSERVE(event->context->observer, waited, NULL, event->sequence, since);
    return ferry_event_outcome(event);
}

static bool array_is_unused(const waiter *self)
{
    return self->array->references == 1;
}

ferry_status ferry_wait_for_array(const ferry_array *array)
{
    waiter self = {.is_over = array_is_unused, .context = array->context, .array = array};
    FERRY_TRY(check_can_end(&self));
    return sleep_until_over(&self);
}

static bool view_is_settled(const waiter *self)
{
    return self->view->state == FERRY_TASK_HELD || self->view->state == FERRY_TASK_FINISHED;
}

ferry_status ferry_wait_for_view(ferry_task *view)
{
    waiter self = {.is_over = view_is_settled, .context = view->executor->context, .view = view};
    ferry_status status = check_can_end(&self);
    if (status == FERRY_OK)
        status = ferry_graph_add(view);
    if (status != FERRY_OK) {
        view->state = FERRY_TASK_FINISHED;
        return status;
    }
    self.sequence = view->sequence;
    double since = ferry_observer_clock(self.context->observer);
    ferry_dispatch(self.context);
    status = sleep_until_over(&self);
    FERRY_OBSERVE(self.context->observer, waited, NULL, self.sequence, since);
    view->is_withdrawn = status != FERRY_OK;
    return status;
}

static bool backlog_has_eased(const waiter *self)
{
    return self->context->backlog <= FERRY_MOST_TASKS / 2 || !self->context->active;
}

void ferry_wait_for_backlog(ferry_executor *executor)
{
    ferry_context *context = executor->context;
    if (ferry_is_in_task(context))
        return;
    if (context->backlog >= FERRY_MOST_TASKS)
        (void)sleep_until_over(&(waiter){.is_over = backlog_has_eased, .context = context});

    ferry_device *device = executor->memory.device;
    for (ferry_lane lane = 0; device && lane < FERRY_LANES; lane++) {
        ferry_fence tail = ferry_device_tail(device, lane);
        if (tail.ticket - device->lanes[lane].ended >= FERRY_MOST_COMMANDS) {
            tail.ticket -= FERRY_MOST_COMMANDS / 2;
            wait_for_device(context, tail);
        }
    }
    if (device && context->sequence % POLL_PERIOD == 0)
        ferry_device_poll(device);
}

static bool graph_is_empty(const waiter *self)
{
    return !self->context->backlog;
}

void ferry_wait_for_all(ferry_context *context)
{
    (void)sleep_until_over(&(waiter){.is_over = graph_is_empty, .context = context});
    for (unsigned i = 1; i < context->executor_count; i++)
        for (ferry_lane lane = 0; lane < FERRY_LANES; lane++)
            wait_for_device(context, ferry_device_tail(&context->executors[i].device, lane));
}
