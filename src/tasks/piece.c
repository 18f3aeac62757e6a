#include "tasks/piece.h"

#include "base/try.h"
#include "tasks/chore.h"
#include "tasks/graph.h"
#include "tasks/horizon.h"
#include "tasks/issue.h"
#include "tasks/recycling.h"
#include "tasks/split.h"
#include "tasks/stopwatch.h"
#include "tasks/watcher.h"
#include "tasks/workers.h"

/* The end of a task */

static void free_if_unwanted(ferry_task *task)
{
    if (task->state != FERRY_TASK_FINISHED || task->is_attended)
        return;
    ferry_failure_release(task->failure);
    ferry_failure_release(task->inherited);
    ferry_recycling_give(&task->executor->context->recycling, task);
}

void ferry_task_abandon(ferry_task *task)
{
    ferry_recycling *recycling = &task->executor->context->recycling;
    task->is_attended = false;
    free_if_unwanted(task);
    ferry_recycling_offer(recycling);
}

static void spread_failure(const ferry_task *task)
{
    FERRY_EACH_ACCESS (access, task)
        if (access->mode != FERRY_READ)
            ferry_store_lose(&access->array->store, access->node.span, task->failure);
    /* A mark only repeats what the queue knows. */
    if (ferry_task_is_queued(task) && !task->follows_all && !task->queue->failure)
        task->queue->failure = ferry_failure_retain(task->failure);
}

static void finish(ferry_task *task)
{
    if (task->failure && !ferry_task_is_refused(task))
        spread_failure(task);
    /* Its own failure says it all. A device's, in its horizon, would fail what merely comes after.
     */
    if (task->failure)
        ferry_horizon_forget_ended(task->executor->context, task->horizon);
    else
        ferry_stopwatch_stop(task);
    if (task->event) {
        task->event->task = NULL;
        ferry_horizon_merge(task->executor->context, task->event->done, task->horizon);
        task->event->failure = ferry_failure_retain(task->failure);
    }
    if (task->kind == FERRY_TASK_LAUNCH)
        ferry_kernel_release(task->launch.kernel);
    ferry_graph_remove(task);
    free_if_unwanted(task);
}

void ferry_task_fail(ferry_task *task, ferry_status status)
{
    task->failure = ferry_failure_capture(status);
    finish(task);
}

/* The end of a piece */

static void release(ferry_task *task, ferry_fence done)
{
    FERRY_OBSERVE(task->claims.memory->observer, piece_issued, task, done);
    ferry_horizon_include(task->horizon, ferry_claims_release(&task->claims, done));
}

/* Until its last piece, a task keeps its place at the front. */
static void go_on(ferry_task *task)
{
    if (task->failure || task->next_item == task->items)
        finish(task);
    else if (!ferry_link_is_listed(&task->link))
        ferry_list_prepend(&task->executor->ready, &task->link);
}

static void take_verdict(ferry_task *task)
{
    task->executor->context->inspector->judge(task);
    go_on(task);
}

/* The piece's commands, up to `done`, are enqueued. Under inspection, the task goes no further
 * until they have ended and been judged. No wait would wait for a view, so its release does. */
static void end(ferry_task *task, ferry_fence done)
{
    ferry_context *context = task->executor->context;
    if (task->inspection)
        context->inspector->close(task, &done);
    release(task, done);
    if (!task->inspection) {
        go_on(task);
    } else if (task->kind == FERRY_TASK_VIEW) {
        ferry_fence_wait(done, &context->lock);
        take_verdict(task);
    } else {
        ferry_task_stall(task, done);
    }
}

void ferry_piece_end(ferry_task *task)
{
    ferry_device *device = task->executor->memory.device;
    task->executor->running -= task->kind == FERRY_TASK_CALL;
    end(task, device ? ferry_device_mark(device) : (ferry_fence){0});
}

/* The start of a piece */

static void inspect(ferry_task *task, ferry_frontier after, ferry_fence *done)
{
    const ferry_inspector *inspector = task->executor->context->inspector;
    if (inspector)
        inspector->open(task, after, done);
}

static ferry_status enqueue(ferry_task *task, ferry_frontier fetched, ferry_fence *done)
{
    ferry_frontier *after = ferry_horizon_on(task->horizon, task->executor);
    ferry_frontier_merge(after, fetched);
    if (!task->executor->memory.device) {
        if (task->kind != FERRY_TASK_CALL)
            ferry_stopwatch_start(task);
        inspect(task, *after, done);
        return FERRY_OK;
    }
    task->lane = ferry_issue_lane(task);
    /* New memory is the host's from the moment that ferry_allocate() returns. */
    if (task->kind != FERRY_TASK_ALLOCATE)
        FERRY_TRY(ferry_claims_take_turns(&task->claims, *after, done));
    ferry_stopwatch_start(task);
    FERRY_OBSERVE(task->claims.memory->observer, piece_issuing, task, *after);
    inspect(task, *after, done);
    ferry_status status = ferry_issue(task, *after, done);
    if (status != FERRY_OK && task->inspection)
        task->executor->context->inspector->cancel(task);
    return status;
}

static void hand_over(ferry_task *task)
{
    ferry_claims_lend(&task->claims);
    if (task->kind == FERRY_TASK_CALL) {
        task->executor->running++;
        ferry_workers_post(task);
    } else {
        ferry_graph_park(task, FERRY_TASK_HELD, &task->executor->context->views);
    }
}

/* The windows are pinned. A driver may put off finding their memory until this first use, and only
 * then say that it has none. */
static ferry_status fetch_and_enqueue(ferry_task *task, ferry_room room, ferry_fence *done,
                                      ferry_fence *out_wait)
{
    ferry_memory *memory = task->claims.memory;
    for (;;) {
        ferry_frontier fetched;
        ferry_status status = ferry_claims_fetch(&task->claims, &fetched, out_wait);
        if (status == FERRY_OK)
            status = enqueue(task, fetched, done);
        if (status != FERRY_ERR_DEVICE_MEMORY || !memory->device || room < FERRY_ROOM_EVICT)
            return status;
        FERRY_TRY(ferry_evict_for_driver(memory, ferry_graph_next_use, out_wait));
    }
}

/* The piece's commands, up to `done`, are enqueued. */
static void begin(ferry_task *task, ferry_fence done)
{
    FERRY_OBSERVE(task->claims.memory->observer, piece_planned, task);
    task->has_started = true;
    task->is_cramped = false;
    task->next_item += task->piece_items;
    ferry_status status = ferry_claims_commit(&task->claims);
    if (status != FERRY_OK)
        task->failure = ferry_failure_capture(status);
    if (status == FERRY_OK && (task->kind == FERRY_TASK_CALL || task->kind == FERRY_TASK_VIEW))
        hand_over(task);
    else
        end(task, done);
}

/* A task that would read lost bytes fails as their writer did. */
static ferry_failure *find_failure(const ferry_task *task)
{
    ferry_failure *failure = task->inherited;
    if (!failure)
        failure = ferry_claims_find_loss(&task->claims);
    if (!failure)
        failure = ferry_horizon_failure(task->executor->context, task->horizon);
    return failure ? failure : task->executor->device.failure;
}

static bool inherit_failure(ferry_task *task)
{
    task->failure = ferry_failure_retain(find_failure(task));
    if (!task->failure)
        return false;
    /* Whether it was known at submission is a matter of timing, so it never refuses a task. */
    task->has_started |= ferry_task_is_queued(task);
    finish(task);
    return true;
}

void ferry_task_stall(ferry_task *task, ferry_fence fence)
{
    task->awaited = fence;
    ferry_list_append(&task->executor->stalled, &task->link);
    ferry_watch(fence);
}

/* Whether its driver would keep it behind the commands that its queue and events put first. */
static bool is_ordered_by_driver(const ferry_task *task)
{
    bool uploads = task->kind == FERRY_TASK_COPY && task->claims.items[1].is_on_host;
    return !uploads || task->has_started || !task->executor->device.description.reads_host_at_once;
}

/* It holds no memory meanwhile, so others may pass it. */
static bool stall_for_horizon(ferry_task *task)
{
    ferry_fence fence =
        ferry_horizon_pending(task->executor->context, task->horizon,
                              is_ordered_by_driver(task) ? &task->executor->device : NULL);
    if (fence.device)
        ferry_task_stall(task, fence);
    return fence.device;
}

static ferry_piece_outcome do_chore(ferry_task *task, ferry_fence *out_wait)
{
    ferry_status status = ferry_chore_run(task, out_wait);
    if (status == FERRY_ERR_BUSY)
        return FERRY_PIECE_MUST_WAIT;
    task->has_started = true;
    task->failure = status == FERRY_OK ? NULL : ferry_failure_capture(status);
    finish(task);
    return FERRY_PIECE_MOVED;
}

static bool runs_code_on_device(const ferry_task *task)
{
    return task->executor->memory.device &&
           (task->kind == FERRY_TASK_LAUNCH || task->kind == FERRY_TASK_CALL);
}

static ferry_piece_outcome start(ferry_task *task, ferry_room room, ferry_fence *out_wait)
{
    if (task->is_withdrawn) {
        finish(task);
        return FERRY_PIECE_MOVED;
    }
    if (task->inspection) {
        take_verdict(task);
        return FERRY_PIECE_MOVED;
    }
    if (stall_for_horizon(task))
        return FERRY_PIECE_MOVED;
    if (ferry_task_is_chore(task))
        return do_chore(task, out_wait);
    ferry_split_plan(task);
    if (inherit_failure(task))
        return FERRY_PIECE_MOVED;

    ferry_fence done = {0};
    ferry_status status = runs_code_on_device(task) ? ferry_process_check_alive() : FERRY_OK;
    if (status == FERRY_OK)
        status = ferry_claims_reserve(&task->claims, room, ferry_graph_next_use, out_wait);
    if (status == FERRY_OK)
        status = fetch_and_enqueue(task, room, &done, out_wait);
    if (status == FERRY_OK) {
        begin(task, done);
        return FERRY_PIECE_MOVED;
    }
    release(task, done);
    /* On the host, an exact fit fails only if a driver refuses to download. */
    if (status == FERRY_ERR_DEVICE_MEMORY &&
        (task->claims.memory->device || room != FERRY_ROOM_EXACT))
        return FERRY_PIECE_NO_ROOM;
    if (status == FERRY_ERR_BUSY)
        return FERRY_PIECE_MUST_WAIT;
    ferry_task_fail(task, status);
    return FERRY_PIECE_MOVED;
}

ferry_piece_outcome ferry_piece_start(ferry_task *task, ferry_room room, ferry_fence *out_wait)
{
    ferry_observer *observer = task->claims.memory->observer;
    FERRY_OBSERVE(observer, serving, task);
    ferry_piece_outcome outcome = start(task, room, out_wait);
    FERRY_OBSERVE(observer, serving, NULL);
    return outcome;
}
