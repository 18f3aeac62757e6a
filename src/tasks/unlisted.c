#include "tasks/unlisted.h"

#include "base/thread.h"
#include "residency/coherence.h"
#include "tasks/graph.h"
#include "tasks/workers.h"

/* Whether every view must be seen, or counted against a budget, or refused. */
static bool is_closed(const ferry_context *context)
{
    return context->observer || context->inspector || context->executors->memory.pager.budget ||
           (context->backlog && ferry_is_in_task(context));
}

/* Conflicts are judged by whole arrays here, which is quick. The graph goes by ranges. */
static bool is_in_use(const ferry_array *array, bool writes)
{
    return !ferry_access_set_is_empty(&array->writes) ||
           (writes && !ferry_access_set_is_empty(&array->reads));
}

/* NULL if an unlisted view conflicts, or there are too many. It is a whole task from the start, so
 * that entering the graph needs no memory. */
static ferry_task *idle_view(const ferry_array *array, bool writes)
{
    ferry_context *context = array->context;
    ferry_unlisted *unlisted = &context->unlisted;
    ferry_task *idle = NULL;
    for (size_t i = 0; i < unlisted->used; i++) {
        ferry_task *view = unlisted->views[i];
        if (!view->is_unlisted)
            idle = view;
        else if (view->accesses->array == array && (writes || view->accesses->mode != FERRY_READ))
            return NULL;
    }
    if (idle || unlisted->used == FERRY_MOST_UNLISTED)
        return idle;
    ferry_task **next = &unlisted->views[unlisted->used];
    if (!*next)
        (void)ferry_task_create(context->executors, FERRY_TASK_VIEW, 0,
                                FERRY_ARGS(ferry_range(context->plain, FERRY_READ, 0, 0)), next);
    unlisted->used += *next != NULL;
    return *next;
}

bool ferry_unlisted_acquire(const ferry_arg_fields *range, ferry_ptr *out)
{
    ferry_array *array = range->array;
    ferry_context *context = array->context;
    bool writes = range->mode != FERRY_READ;
    if (range->is_pointer || range->is_reducing || (unsigned)range->mode > FERRY_OVERWRITE ||
        !range->count || ferry_add(range->first, range->count) > array->count ||
        is_closed(context) || is_in_use(array, writes) || (writes && array->is_read_only))
        return false;
    size_t element = array->element_size;
    ferry_span span = {range->first * element, (range->first + range->count) * element};
    const ferry_window *window = array->store.host_window;
    ferry_task *view =
        window && ferry_window_is_ready(window, span, writes) ? idle_view(array, writes) : NULL;
    if (!view)
        return false;

    atomic_store_explicit(&view->is_unlisted, true, memory_order_relaxed);
    view->holder = ferry_thread_id();
    view->accesses->array = array;
    view->accesses->mode = range->mode;
    view->accesses->node.span = span;
    out->data = window->pages.data + span.begin;
    out->count = range->count;
    out->type = array->type;
    out->is_read_only = !writes;
    out->hold = view;
    return true;
}

/* Leaves it as its dispatch would have. */
static void enter(ferry_task *view)
{
    ferry_access *access = view->accesses;
    ferry_array *array = access->array;
    ferry_claim *claim = view->claims.items;
    access->type = array->type;
    access->origin = access->node.span.begin;
    claim->store = &array->store;
    claim->mode = access->mode;
    claim->span = access->node.span;
    claim->window = array->store.host_window;
    claim->window->pins++;
    ferry_claims_lend(&view->claims);
    view->queue = view->executor->queue;
    view->has_started = true;
    (void)ferry_graph_add(view); /* which follows nothing, and so cannot fail */
    ferry_graph_park(view, FERRY_TASK_HELD, &array->context->views);
}

void ferry_unlisted_enter_all(ferry_context *context)
{
    ferry_unlisted *unlisted = &context->unlisted;
    size_t count = unlisted->used;
    unlisted->used = 0;
    for (size_t i = 0; i < count; i++) {
        ferry_task *view = unlisted->views[i];
        if (!view->is_unlisted || !atomic_exchange(&view->is_unlisted, false))
            continue;
        enter(view);
        unlisted->views[i] = NULL;
    }
}

void ferry_unlisted_deinit(ferry_context *context)
{
    for (size_t i = 0; i < FERRY_MOST_UNLISTED; i++)
        free(context->unlisted.views[i]);
}
