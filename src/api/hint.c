#include <ferry/hint.h>

#include "base/try.h"
#include "residency/pager.h"
#include "tasks/arg.h"
#include "tasks/graph.h"
#include "tasks/submit.h"
#include "trace/trace.h"

#include <ferry/transfer.h>

static ferry_status read_range(ferry_arg range, ferry_arg_fields *out, ferry_span *out_span)
{
    *out = ferry_arg_unpack(&range);
    if (out->kind != FERRY_ARG_RANGE || out->is_pointer || out->is_reducing || !out->array)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "a hint needs ferry_whole() or ferry_range() of an array");
    return ferry_array_span(out->array, out->first, out->count, out_span);
}

static ferry_status favour(ferry_arg range, bool is_pinned)
{
    ferry_arg_fields arg;
    ferry_span span = {0};
    FERRY_TRY(read_range(range, &arg, &span));
    FERRY_TRY(ferry_context_lock(arg.array->context));
    ferry_status status =
        (is_pinned ? ferry_set_add : ferry_set_remove)(&arg.array->store.favoured, span);
    if (status == FERRY_OK && arg.array->context->observer)
        ferry_trace_pin(arg.array, span, is_pinned);
    pthread_mutex_unlock(&arg.array->context->lock);
    return status;
}

ferry_status ferry_pin(ferry_queue *queue, ferry_arg range)
{
    FERRY_REQUIRE(queue);
    FERRY_TRY(read_range(range, &(ferry_arg_fields){0}, &(ferry_span){0}));
    FERRY_TRY(ferry_prefetch_range(queue, range, NULL));
    return favour(range, true);
}

ferry_status ferry_unpin(ferry_arg range)
{
    return favour(range, false);
}

static ferry_status submit_chore(ferry_queue *queue, ferry_task_kind kind, ferry_arg range,
                                 ferry_mode mode, ferry_event **out_done)
{
    if (out_done)
        *out_done = NULL;
    if (!queue)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "a hint's `queue` is NULL");
    ferry_arg_fields arg;
    FERRY_TRY(read_range(range, &arg, &(ferry_span){0}));
    arg.mode = mode;
    ferry_task *task;
    FERRY_TRY(ferry_task_create(queue->executor, kind, 0, FERRY_ARGS(ferry_arg_pack(arg)), &task));
    return ferry_task_submit(task, queue, out_done);
}

ferry_status ferry_evict(ferry_queue *queue, ferry_arg range, ferry_event **out_done)
{
    return submit_chore(queue, FERRY_TASK_EVICT, range, FERRY_READ, out_done);
}

ferry_status ferry_discard(ferry_queue *queue, ferry_arg range, ferry_event **out_done)
{
    return submit_chore(queue, FERRY_TASK_DISCARD, range, FERRY_OVERWRITE, out_done);
}

static ferry_status trim_device(ferry_memory *memory, size_t kept_bytes, ferry_fence *out_wait)
{
    ferry_window *victim;
    /* A block that has drained may turn out to have freed no slab. */
    ferry_device_poll(memory->device);
    ferry_pool_trim(&memory->pool);
    while (ferry_pool_in_use(&memory->pool) > kept_bytes &&
           (victim = ferry_eviction_choose(memory, ferry_graph_next_use)))
        FERRY_TRY(ferry_window_evict(victim, NULL, out_wait));
    ferry_pool_trim(&memory->pool);
    *out_wait = ferry_pool_next_drained(&memory->pool);
    return out_wait->device && memory->pool.taken > kept_bytes ? FERRY_ERR_BUSY : FERRY_OK;
}

static ferry_status trim_host(ferry_memory *host, size_t kept_bytes, ferry_fence *out_wait)
{
    ferry_spares_trim(&host->spares, 0);
    FERRY_TRY(ferry_pager_shrink(host, kept_bytes, out_wait));
    return host->pager.resident + host->pager.held > kept_bytes
               ? ferry_failure_report(host->pager.failure)
               : FERRY_OK;
}

ferry_status ferry_trim(ferry_queue *queue, size_t kept_bytes)
{
    FERRY_REQUIRE(queue);
    ferry_context *context = queue->executor->context;
    ferry_memory *memory = &queue->executor->memory;
    FERRY_TRY(ferry_context_lock(context));
    ferry_status status;
    ferry_fence fence;
    while ((status = (memory->device ? trim_device : trim_host)(memory, kept_bytes, &fence)) ==
           FERRY_ERR_BUSY)
        ferry_fence_wait(fence, &context->lock);
    pthread_mutex_unlock(&context->lock);
    return status;
}
