#include "tasks/graph.h"

#include "base/cache.h"
#include "base/try.h"
#include "tasks/accesses.h"
#include "tasks/horizon.h"
#include "tasks/predecessors.h"
#include "tasks/queue.h"
#include "tasks/unlisted.h"

enum {
    LOOKAHEAD = 256,    /* accesses to one array that are searched for a window's next use */
    POSITION_BITS = 16, /* of a next use, for how far into its task it comes */
};

static void count_stamped(ferry_task *predecessor, ferry_bond bond, void *state)
{
    (void)bond;
    ferry_gathering *found = state;
    found->count += predecessor->stamp == found->stamp;
}

bool ferry_graph_follows_stamp(const ferry_task *task, uint64_t stamp)
{
    ferry_gathering found = {.stamp = stamp};
    ferry_visit_predecessors(task, count_stamped, &found);
    return found.count > 0;
}

static void publish(ferry_access *access)
{
    ferry_array *array = access->array;
    array->references++;
    if (ferry_span_is_empty(access->node.span))
        return;
    ferry_access_publish(access);
    ferry_list_append(&array->accesses, &access->link);
}

void ferry_graph_park(ferry_task *task, ferry_task_state state, ferry_link *list)
{
    task->state = state;
    task->executor->context->active--;
    ferry_list_append(list, &task->link);
}

void ferry_graph_activate(ferry_task *task)
{
    task->state = FERRY_TASK_ACTIVE;
    task->executor->context->active++;
    ferry_list_append(&task->executor->ready, &task->link);
}

static ferry_gathering gather_predecessors(const ferry_task *task)
{
    ferry_gathering found = ferry_gathering_start(task->executor->context);
    ferry_visit_predecessors(task, ferry_gather, &found);
    return found;
}

ferry_status ferry_graph_add(ferry_task *task)
{
    ferry_context *context = task->executor->context;
    ferry_unlisted_enter(context);
    ferry_gathering found = gather_predecessors(task);
    if (found.count > FERRY_SMALLEST_BUNDLE) {
        FERRY_EACH_ACCESS (access, task)
            ferry_access_bundle_conflicts(access);
        found = gather_predecessors(task);
    }
    FERRY_TRY(ferry_edges_init(task, &found));
    FERRY_EACH_ACCESS (access, task)
        publish(access);
    for (size_t i = 0; i < task->after_count; i++) {
        ferry_horizon_merge(context, task->horizon, task->after[i]->done);
        ferry_task_inherit(task, task->after[i]->failure);
    }

    task->sequence = task->claims.task = ++context->sequence;
    context->backlog++;
    ferry_list_append(&task->executor->tasks, &task->executor_link);
    task->executor->largest_need = ferry_max(task->executor->largest_need, task->need);
    if (task->queue)
        ferry_queue_enlist(task);
    FERRY_OBSERVE(context->observer, task_added, task);
    if (!task->blockers)
        ferry_graph_activate(task);
    return FERRY_OK;
}

static void pass_on(const ferry_task *task, const ferry_edge *edge, ferry_link *ready_junctions)
{
    ferry_task *successor = edge->successor;
    if (edge->bond >= FERRY_BOND_END)
        ferry_horizon_merge(task->executor->context, successor->horizon, task->horizon);
    if (edge->bond >= FERRY_BOND_OUTCOME && !ferry_task_is_refused(task))
        ferry_task_inherit(successor, task->failure);
    if (--successor->blockers)
        return;
    if (successor->kind == FERRY_TASK_JUNCTION)
        ferry_list_append(ready_junctions, &successor->link);
    else
        ferry_graph_activate(successor);
}

/* Junctions end as soon as they are ready. There may be a long chain of them. */
static void release_successors(ferry_task *task)
{
    ferry_link junctions;
    ferry_list_init(&junctions);
    for (ferry_task *ended = task; ended; ended = FERRY_LIST_FIRST(&junctions, ferry_task, link)) {
        for (const ferry_edge *edge = ended->successors; edge; edge = edge->next)
            pass_on(ended, edge, &junctions);
        if (ended != task) {
            ferry_link_remove(&ended->link);
            ferry_junction_destroy(ended);
        }
    }
}

/* Tasks tend to end in order, and to be alike. The next was fetched last time. */
static void prefetch_next_but_one(const ferry_task *task)
{
    const ferry_link *end = &task->executor->tasks, *next = task->executor_link.next;
    if (next != end && next->next != end)
        ferry_prefetch_for_writing(FERRY_OWNER(next->next, ferry_task, executor_link), task->size);
}

void ferry_graph_remove(ferry_task *task)
{
    ferry_context *context = task->executor->context;
    prefetch_next_but_one(task);
    context->backlog--;
    context->active -= task->state == FERRY_TASK_ACTIVE;
    task->state = FERRY_TASK_FINISHED;
    ferry_link_remove(&task->link);
    ferry_link_remove(&task->executor_link);
    ferry_task_end_promise(task);
    if (ferry_list_is_empty(&task->executor->tasks))
        task->executor->largest_need = 0;

    /* A junction frees its bundle, which must be empty by then, and is in the array's set. */
    FERRY_EACH_ACCESS (access, task)
        ferry_access_drop(access);
    release_successors(task);
    ferry_edges_deinit(task);
    FERRY_EACH_ACCESS (access, task) {
        ferry_link_remove(&access->link);
        ferry_array_release(access->array);
        if (access->is_scratch)
            ferry_store_deinit(&access->array->store);
    }
    if (task->queue)
        ferry_queue_retire(task);
}

/* What the access's pieces that have not started will touch. */
static ferry_span still_to_come(const ferry_access *access)
{
    const ferry_task *task = access->task;
    if (task->has_started && task->next_item == task->items)
        return (ferry_span){0};
    return ferry_access_span(access, task->next_item, task->items - task->next_item);
}

static uint64_t time_of_use(const ferry_access *access, size_t position)
{
    ferry_span all = access->node.span;
    double share = (double)(position - all.begin) / (double)ferry_span_size(all);
    uint64_t progress = access->is_by_rows ? (uint64_t)(share * ((1 << POSITION_BITS) - 1)) : 0;
    return access->task->sequence << POSITION_BITS | progress;
}

static bool overwrites(const ferry_access *access, ferry_span span)
{
    if (!access->is_by_rows && access->task->has_started)
        return false;
    FERRY_EACH_ACCESS (other, access->task)
        if (other->array == access->array && other->mode != FERRY_OVERWRITE &&
            ferry_span_overlaps(other->node.span, span))
            return false;
    return ferry_span_contains(still_to_come(access), span);
}

ferry_use ferry_graph_next_use(const ferry_window *window)
{
    const ferry_array *array = ferry_window_array(window);
    size_t searched = 0;
    FERRY_LIST_EACH (access, &array->accesses, ferry_access, link) {
        if (++searched > LOOKAHEAD)
            break;
        ferry_span use = ferry_span_common(still_to_come(access), window->node.span);
        if (ferry_span_is_empty(use) || ferry_task_is_chore(access->task))
            continue;
        if (&access->task->executor->memory == window->memory)
            return (ferry_use){time_of_use(access, use.begin),
                               overwrites(access, window->node.span)};
        if (access->mode != FERRY_READ && ferry_span_equals(use, window->node.span))
            break; /* all of it will be stale by then */
    }
    return (ferry_use){.time = FERRY_NO_KNOWN_USE};
}
