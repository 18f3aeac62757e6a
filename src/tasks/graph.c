#include "tasks/graph.h"

#include "tasks/horizon.h"
#include "tasks/predecessors.h"
#include "tasks/queue.h"
#include "tasks/unlisted.h"

enum {
    LOOKAHEAD = 256,    /* accesses to one array that are searched for a window's next use */
    POSITION_BITS = 16, /* of a next use, for how far into its task it comes */
};

typedef struct {
    uint64_t stamp;
    ferry_task *first; /* linked through `next_reached` */
    size_t count;
} gathering;

static void gather(ferry_task *predecessor, ferry_bond bond, void *state)
{
    gathering *found = state;
    if (predecessor->stamp == found->stamp) {
        predecessor->bond_reached =
            bond > predecessor->bond_reached ? bond : predecessor->bond_reached;
        return;
    }
    predecessor->stamp = found->stamp;
    predecessor->bond_reached = bond;
    predecessor->next_reached = found->first;
    found->first = predecessor;
    found->count++;
}

static void count_stamped(ferry_task *predecessor, ferry_bond bond, void *state)
{
    (void)bond;
    gathering *found = state;
    found->count += predecessor->stamp == found->stamp;
}

bool ferry_graph_follows_stamp(const ferry_task *task, uint64_t stamp)
{
    gathering found = {.stamp = stamp};
    ferry_visit_predecessors(task, count_stamped, &found);
    return found.count > 0;
}

static void leave_tree(ferry_access *access)
{
    if (access->tree)
        ferry_tree_remove(access->tree, &access->node);
    access->tree = NULL;
}

static void supersede(ferry_span_tree *tree, ferry_span written)
{
    FERRY_TREE_EACH (earlier, tree, ferry_access, written)
        if (ferry_span_contains(written, earlier->node.span))
            leave_tree(earlier);
}

static void publish(ferry_access *access)
{
    ferry_array *array = access->array;
    array->references++;
    if (ferry_span_is_empty(access->node.span))
        return;
    if (access->mode != FERRY_READ) {
        supersede(&array->reads, access->node.span);
        supersede(&array->writes, access->node.span);
    }
    access->tree = access->mode == FERRY_READ ? &array->reads : &array->writes;
    ferry_tree_insert(access->tree, &access->node);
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

ferry_status ferry_graph_add(ferry_task *task)
{
    ferry_context *context = task->executor->context;
    ferry_unlisted_enter(context);
    gathering found = {.stamp = ++context->stamp};
    ferry_visit_predecessors(task, gather, &found);
    if (found.count) {
        task->edges = found.count <= FERRY_COUNT_OF(task->few_edges)
                          ? task->few_edges
                          : ferry_alloc(found.count * sizeof *task->edges);
        if (!task->edges)
            return FERRY_ERR_HOST_MEMORY;
        for (ferry_task *before = found.first; before; before = before->next_reached) {
            ferry_edge *edge = &task->edges[task->blockers++];
            *edge = (ferry_edge){
                .successor = task, .next = before->successors, .bond = before->bond_reached};
            before->successors = edge;
        }
    }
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

static ferry_edge *reversed(ferry_edge *edge)
{
    ferry_edge *first = NULL;
    while (edge) {
        ferry_edge *next = edge->next;
        edge->next = first;
        first = edge;
        edge = next;
    }
    return first;
}

static void pass_on(const ferry_task *task, const ferry_edge *edge)
{
    ferry_task *successor = edge->successor;
    if (edge->bond >= FERRY_BOND_END)
        ferry_horizon_merge(task->executor->context, successor->horizon, task->horizon);
    if (edge->bond >= FERRY_BOND_OUTCOME && !ferry_task_is_refused(task))
        ferry_task_inherit(successor, task->failure);
    if (--successor->blockers == 0)
        ferry_graph_activate(successor);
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

    for (const ferry_edge *edge = reversed(task->successors); edge; edge = edge->next)
        pass_on(task, edge);
    if (task->edges && task->edges != task->few_edges)
        free(task->edges);
    FERRY_EACH_ACCESS (access, task) {
        leave_tree(access);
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
