#include "tasks/shortage.h"

#include "base/try.h"
#include "residency/pager.h"
#include "tasks/graph.h"
#include "tasks/piece.h"
#include "tasks/split.h"
#include "tasks/wait.h"

#include <stdio.h>

enum { MOST_NAMED = 4 };

/* Adds to the message. `role` is what to call it if it has no name. */
static void mention(ferry_status status, const char *lead, const ferry_array *array,
                    const char *role, size_t bytes)
{
    ferry_error_set(status, "%s%s%s, %s", ferry_error_message(), lead,
                    *array->name ? array->name : role, ferry_size_spell(bytes).text);
}

static void mention_arguments(const ferry_task *task, ferry_status status)
{
    size_t named = 0;
    FERRY_EACH_ACCESS (access, task) {
        const ferry_claim *claim = ferry_access_claim(access);
        size_t bytes = ferry_span_size(claim->span);
        /* Those too small to matter would crowd out the others. */
        if (!bytes || bytes < task->need / (4 * MOST_NAMED) || ferry_claim_is_placed(claim))
            continue;
        char role[32];
        snprintf(role, sizeof role, "argument %zu", access->position);
        mention(status, named++ ? "; " : ". It takes ", access->array, role, bytes);
    }
}

static void mention_holders(const ferry_executor *executor, ferry_status status)
{
    size_t named = 0;
    FERRY_LIST_EACH (view, &executor->context->views, ferry_task, link) {
        const ferry_access *access = view->accesses;
        if (view->executor == executor && !access->array->store.is_anchored && named < MOST_NAMED)
            mention(status, named++ ? "; " : ". Views hold ", access->array, "an unnamed array",
                    ferry_span_size(access->node.span));
    }
}

ferry_status ferry_shortage_explain(const ferry_task *task, size_t needed, size_t held)
{
    const ferry_device_info *device = &task->executor->device.description.info;
    ferry_status status =
        task->executor->memory.device ? FERRY_ERR_DEVICE_MEMORY : FERRY_ERR_HOST_MEMORY;
    const char *what = task->kind == FERRY_TASK_ALLOCATE ? "the allocation"
                       : task->kind == FERRY_TASK_VIEW   ? "the view"
                       : task->is_by_rows                ? "even the smallest piece of the task"
                                                         : "the task";
    ferry_size_text need = ferry_size_spell(needed), budget = ferry_size_spell(device->budget);
    if (needed > device->budget)
        ferry_error_set(status, "%s needs %s at once, but the budget of %s is %s; raise it%s", what,
                        need.text, device->spec, budget.text,
                        task->is_by_rows ? "" : ", or go by rows");
    else if (ferry_add(needed, held) > device->budget)
        ferry_error_set(
            status, "%s needs %s at once, but allocations and views hold %s of the %s budget of %s",
            what, need.text, ferry_size_spell(held).text, budget.text, device->spec);
    else
        ferry_error_set(status,
                        "%s needs %s at once, which the driver of %s refused although it is within "
                        "the budget of %s",
                        what, need.text, device->spec, budget.text);
    if (task->kind != FERRY_TASK_ALLOCATE)
        mention_arguments(task, status);
    if (held)
        mention_holders(task->executor, status);
    return status;
}

/* At least this much: the task might share the windows of its own arrays. */
static size_t bytes_viewed(const ferry_task *task)
{
    size_t bytes = 0;
    FERRY_LIST_EACH (view, &task->executor->context->views, ferry_task, link) {
        const ferry_window *window = view->claims.items->window;
        if (view->executor == task->executor && window && window->past &&
            !ferry_task_touches(task, ferry_window_array(window)))
            bytes += window->block->size / window->loans;
    }
    return bytes;
}

static size_t bytes_allocated(const ferry_executor *executor)
{
    return ferry_add(executor->memory.pool.held, executor->promised);
}

size_t ferry_shortage_unallocated(const ferry_executor *executor)
{
    return ferry_subtract(executor->memory.pool.budget, bytes_allocated(executor));
}

static ferry_span addresses_of(const ferry_window *window, ferry_span span)
{
    size_t base = (uintptr_t)window->pages.data + window->margin;
    return (ferry_span){base + span.begin, base + span.end};
}

/* What views hold on the host beyond the bytes of `wanted`. They may overlap. */
static ferry_status measure_host_views(const ferry_access *wanted, size_t *out_bytes)
{
    ferry_span_set viewed = {0};
    ferry_span own = {0};
    ferry_status status = FERRY_OK;
    FERRY_LIST_EACH (view, &wanted->array->context->views, ferry_task, link) {
        const ferry_window *window = view->claims.items->window;
        if (status != FERRY_OK || !window || !window->is_paged)
            continue;
        status = ferry_set_add(&viewed, addresses_of(window, view->accesses->node.span));
        if (view->accesses->array == wanted->array)
            own = addresses_of(window, ferry_span_common(wanted->node.span, window->node.span));
    }
    *out_bytes =
        ferry_set_measure(&viewed, (ferry_span){0, SIZE_MAX}) - ferry_set_measure(&viewed, own);
    ferry_set_clear(&viewed);
    return status;
}

/* Only what the caller holds itself is refused for want of room beside views. */
static ferry_status admit_on_host(const ferry_task *task)
{
    const ferry_pager *pager = &task->executor->memory.pager;
    size_t viewed = 0;
    if (task->kind == FERRY_TASK_VIEW)
        FERRY_TRY(measure_host_views(task->accesses, &viewed));
    size_t held = pager->held + viewed;
    return ferry_add(task->need, held) > pager->budget
               ? ferry_shortage_explain(task, task->need, held)
               : FERRY_OK;
}

static ferry_status admit_on_device(ferry_task *task)
{
    const ferry_executor *executor = task->executor;
    size_t budget = executor->memory.pool.budget, held = bytes_allocated(executor);
    if (!held || ferry_add(task->need, bytes_viewed(task)) <= ferry_subtract(budget, held))
        return FERRY_OK;
    task->awaits_frees = !ferry_list_is_empty(&executor->dying);
    /* It may find a place in a slab that is held already. Only trying will tell. */
    if (task->kind == FERRY_TASK_ALLOCATE &&
        ferry_pool_is_small(&executor->memory.pool, task->need))
        return FERRY_OK;
    held = ferry_add(executor->memory.pool.kept, executor->promised);
    return ferry_add(task->need, held) > budget ? ferry_shortage_explain(task, task->need, held)
                                                : FERRY_OK;
}

ferry_status ferry_shortage_admit(ferry_task *task)
{
    ferry_memory *memory = &task->executor->memory;
    if (task->need)
        FERRY_TRY(memory->device ? admit_on_device(task) : admit_on_host(task));
    FERRY_EACH_ACCESS (access, task)
        if (memory->host->pager.budget && access->mode != FERRY_READ && !access->is_scratch &&
            !ferry_task_is_chore(task))
            FERRY_TRY(ferry_pager_promise(memory->host, &access->array->store, access->node.span));
    return FERRY_OK;
}

ferry_status ferry_shortage_foresee(const ferry_task *task)
{
    if (!task->need || !task->executor->memory.device)
        return FERRY_OK;
    size_t held = bytes_viewed(task) + task->executor->memory.pool.held;
    return ferry_add(task->need, held) > task->executor->memory.pool.budget
               ? ferry_shortage_explain(task, task->need, held)
               : FERRY_OK;
}

/* Just after evicting everything, when all that is left is pinned or is the failed task's own. */
static size_t bytes_pinned(const ferry_memory *memory)
{
    size_t bytes = ferry_pool_in_use(&memory->pool);
    FERRY_LIST_EACH (window, &memory->windows, ferry_window, link)
        if (!window->pins)
            bytes = ferry_subtract(bytes, window->block->size);
    return bytes;
}

static bool has_views(const ferry_executor *executor)
{
    FERRY_LIST_EACH (view, &executor->context->views, ferry_task, link)
        if (view->executor == executor)
            return true;
    return false;
}

void ferry_shortage_respond(ferry_task *task)
{
    /* First waste nothing; then halve the piece, and start over. */
    task->is_cramped = !task->is_cramped;
    if (task->is_cramped || ferry_split_shrink(task))
        return;
    /* Refusing a task loses nothing. Failing one does, so a task that views stand in the way of
     * waits. */
    bool may_refuse = task->is_attended && !task->has_started;
    if (may_refuse || !has_views(task->executor)) {
        ferry_task_fail(task, ferry_shortage_explain(task, ferry_claims_group(&task->claims),
                                                     bytes_pinned(task->claims.memory)));
        return;
    }
    ferry_graph_park(task, FERRY_TASK_STARVED, &task->executor->context->starved);
    ferry_break_starvation(task);
}
