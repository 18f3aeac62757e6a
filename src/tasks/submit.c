#include "tasks/submit.h"

#include "base/thread.h"
#include "base/try.h"
#include "tasks/dispatch.h"
#include "tasks/graph.h"
#include "tasks/horizon.h"
#include "tasks/piece.h"
#include "tasks/resize.h"
#include "tasks/shortage.h"
#include "tasks/split.h"
#include "tasks/spread.h"
#include "tasks/wait.h"
#include "tasks/workers.h"

static ferry_status admit(ferry_task *task)
{
    ferry_wait_for_backlog(task->executor);
    FERRY_TRY(ferry_resize_for_writes(task));
    return ferry_shortage_admit(task);
}

static ferry_status add(ferry_task *task, ferry_event *event)
{
    FERRY_TRY(ferry_graph_add(task));
    if (task->kind == FERRY_TASK_LAUNCH)
        task->launch.kernel->references++;
    if (event) {
        task->event = event;
        event->task = task;
        event->sequence = task->sequence;
    }
    return FERRY_OK;
}

/* Takes over `task`. */
static ferry_status enter_whole(ferry_task *task, ferry_event *event)
{
    ferry_context *context = task->executor->context;
    ferry_status status = add(task, event);
    if (status != FERRY_OK) {
        free(task);
        return status;
    }
    /* Not from within a task, where the stack would grow with each. */
    bool is_inline = false;
    if (task->kind == FERRY_TASK_CALL)
        is_inline = task->call.is_inline &=
            !task->executor->memory.device && !ferry_is_in_task(context);

    task->is_attended = true;
    status = task->state == FERRY_TASK_ACTIVE ? ferry_shortage_foresee(task) : FERRY_OK;
    if (status != FERRY_OK)
        ferry_task_fail(task, status);
    ferry_dispatch(context);
    if (is_inline)
        ferry_workers_help(task);
    status = ferry_task_is_refused(task) ? ferry_failure_report(task->failure) : FERRY_OK;
    ferry_task_abandon(task);
    return status;
}

/* All or none: nothing starts before the last is in, so the others can still be withdrawn. */
static ferry_status enter_spread(ferry_spread *spread, ferry_event *event, size_t *out_added)
{
    for (*out_added = 0; *out_added < spread->count; ++*out_added) {
        ferry_status status =
            add(spread->tasks[*out_added], *out_added == spread->count - 1 ? event : NULL);
        for (size_t i = 0; status != FERRY_OK && i < *out_added; i++)
            spread->tasks[i]->is_withdrawn = true;
        FERRY_TRY(status);
    }
    return FERRY_OK;
}

/* Takes over `task`. */
static ferry_status enter(ferry_task *task, ferry_event *event)
{
    ferry_context *context = task->executor->context;
    ferry_status status = admit(task);
    if (status != FERRY_OK) {
        free(task);
        return status;
    }
    /* An event has the clock of only one device. */
    ferry_spread spread = {0};
    size_t added = 0;
    bool is_spread = !(event && context->is_timed) && ferry_spread_init(&spread, task);
    if (is_spread)
        status = enter_spread(&spread, event, &added);
    ferry_spread_deinit(&spread, added);
    if (!is_spread)
        return enter_whole(task, event);
    free(task);
    ferry_dispatch(context);
    return status;
}

/* A task with no items does nothing, but keeps its place in the order. */
static void make_mark_if_empty(ferry_task *task)
{
    if (task->items || !(task->is_by_rows || task->kind == FERRY_TASK_LAUNCH))
        return;
    task->kind = FERRY_TASK_MARK;
    task->is_by_rows = false;
    task->claims.count = 0;
}

ferry_status ferry_task_submit(ferry_task *task, ferry_queue *queue, ferry_event **out_done)
{
    ferry_context *context = task->executor->context;
    task->queue = queue;
    make_mark_if_empty(task);
    ferry_status status = ferry_split_check(task);
    ferry_event *event = NULL;
    if (status == FERRY_OK && out_done) {
        event = ferry_alloc(sizeof *event + ferry_horizon_size(context));
        status = event ? FERRY_OK : FERRY_ERR_HOST_MEMORY;
    }

    ferry_lock(&context->lock);
    if (status == FERRY_OK)
        status = enter(task, event);
    else
        free(task);
    if (event && status == FERRY_OK) {
        event->context = context;
        ferry_list_append(&context->events, &event->link);
        *out_done = event;
    } else if (event) {
        ferry_event_release(event);
    }
    pthread_mutex_unlock(&context->lock);
    return status;
}

ferry_status ferry_task_hold(ferry_task *task, ferry_queue *queue)
{
    ferry_executor *executor = task->executor;
    task->queue = queue;
    task->holder = ferry_thread_id();
    ferry_status status = ferry_split_check(task);
    if (status == FERRY_OK)
        status = admit(task);
    if (status != FERRY_OK) {
        free(task);
        return status;
    }

    if (task->kind == FERRY_TASK_ALLOCATE)
        task->promise = ferry_pool_largest_cost(&executor->memory.pool, task->need);
    executor->promised += task->promise;
    task->is_attended = true;
    status = ferry_wait_for_view(task);
    ferry_task_end_promise(task);
    if (status == FERRY_OK)
        status = ferry_failure_report(task->failure);
    ferry_task_abandon(task);
    return status;
}
