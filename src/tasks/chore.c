#include "tasks/chore.h"

#include "base/try.h"
#include "residency/coherence.h"
#include "residency/pager.h"
#include "residency/resize.h"
#include "tasks/stopwatch.h"

static ferry_status evict(const ferry_memory *memory, ferry_store *store, ferry_span span,
                          ferry_fence *out_wait)
{
    FERRY_TREE_EACH (window, &store->windows, ferry_window, span) {
        if (window->memory == memory && !memory->device)
            FERRY_TRY(ferry_pager_evict(window, span, out_wait));
        else if (window->memory == memory && !window->pins)
            FERRY_TRY(ferry_window_evict(window, NULL, out_wait));
    }
    return FERRY_OK;
}

static ferry_status write_back(const ferry_store *store, ferry_fence *out_wait)
{
    ferry_window *host = store->host_window;
    return host ? ferry_window_settle(host, host->node.span, out_wait) : FERRY_OK;
}

ferry_status ferry_chore_run(ferry_task *task, ferry_fence *out_wait)
{
    ferry_store *store = &task->accesses->array->store;
    ferry_span span = task->accesses->node.span;
    ferry_stopwatch_start(task);
    if (task->kind == FERRY_TASK_RESIZE)
        return ferry_store_resize(store, task->resize.size, &task->resize.pages, out_wait);
    if (task->kind == FERRY_TASK_DISCARD)
        return ferry_store_discard(store, span, out_wait);
    if (task->kind == FERRY_TASK_WRITE_BACK)
        return write_back(store, out_wait);
    return evict(&task->executor->memory, store, span, out_wait);
}
