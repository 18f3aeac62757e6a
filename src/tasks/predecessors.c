#include "tasks/predecessors.h"

#include "tasks/accesses.h"
#include "tasks/shortage.h"

/* Those whose ranges overlap its own, where either writes. */
static void visit_by_data(const ferry_access *access, ferry_visitor visit, void *state)
{
    const ferry_array *array = access->array;
    ferry_access_visit_conflicts(access, visit, state);

    /* A device takes its turn at all of such memory, so every use conflicts with the last. */
    bool is_used_by_turns = array->store.anchor && array->store.anchor->is_used_by_turns;
    if (is_used_by_turns && !ferry_list_is_empty(&array->accesses))
        visit(FERRY_OWNER(array->accesses.prev, ferry_access, link)->task, FERRY_BOND_ISSUE, state);
}

static void visit_by_queue(const ferry_task *task, ferry_visitor visit, void *state)
{
    const ferry_queue *queue = task->queue;
    if (queue->barrier)
        visit(queue->barrier, FERRY_BOND_END, state);
    for (const ferry_link *link = queue->tasks.prev; task->follows_all && link != &queue->tasks;
         link = link->prev) {
        ferry_task *earlier = FERRY_OWNER(link, ferry_task, queue_link);
        visit(earlier, FERRY_BOND_OUTCOME, state);
        if (earlier->follows_all)
            break;
    }
}

/* Those that keep a freed allocation alive. */
static void visit_keepers(const ferry_array *allocation, ferry_visitor visit, void *state)
{
    FERRY_LIST_EACH (access, &allocation->accesses, ferry_access, link)
        visit(access->task, FERRY_BOND_ISSUE, state);
    if (!allocation->freeing_queue)
        return;
    FERRY_LIST_EACH (task, &allocation->freeing_queue->tasks, ferry_task, queue_link)
        if (task->sequence <= allocation->freed_at)
            visit(task, FERRY_BOND_ISSUE, state);
}

/* Those that would no longer fit, once an allocation had been made. */
static void visit_crowded(const ferry_executor *executor, ferry_visitor visit, void *state)
{
    size_t left = ferry_shortage_unallocated(executor);
    if (executor->largest_need <= left)
        return;
    FERRY_LIST_EACH (task, &executor->tasks, ferry_task, executor_link)
        if (task->need > left && task->state != FERRY_TASK_HELD)
            visit(task, FERRY_BOND_ISSUE, state);
}

void ferry_visit_predecessors(const ferry_task *task, ferry_visitor visit, void *state)
{
    FERRY_EACH_ACCESS (access, task)
        visit_by_data(access, visit, state);
    for (size_t i = 0; i < task->after_count; i++)
        if (task->after[i]->task)
            visit(task->after[i]->task, FERRY_BOND_OUTCOME, state);
    for (size_t i = 0; i < task->part_count; i++)
        visit(task->parts[i], FERRY_BOND_OUTCOME, state);
    if (ferry_task_is_queued(task))
        visit_by_queue(task, visit, state);
    if (task->awaits_frees)
        FERRY_LIST_EACH (allocation, &task->executor->dying, ferry_array, link)
            visit_keepers(allocation, visit, state);
    if (task->kind == FERRY_TASK_ALLOCATE)
        visit_crowded(task->executor, visit, state);
}
