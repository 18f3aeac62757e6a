#include <ferry/allocation.h>

#include "base/cache.h"
#include "base/try.h"
#include "base/type.h"
#include "residency/margin.h"
#include "residency/pager.h"
#include "tasks/dispatch.h"
#include "tasks/husks.h"
#include "tasks/queue.h"
#include "tasks/submit.h"
#include "tasks/workers.h"

static ferry_status check_request(const ferry_device_info *device, ferry_space space, size_t size)
{
    if ((unsigned)space > FERRY_SPACE_SHARED)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a memory space", (int)space);
    if (space == FERRY_SPACE_SHARED && !device->has_shared_space)
        return ferry_error_set(
            FERRY_ERR_UNSUPPORTED,
            "%s has no shared virtual memory; use an array, or host or device memory",
            device->spec);
    size_t most = space == FERRY_SPACE_HOST ? device->max_allocation
                                            : ferry_min(device->max_allocation, device->budget);
    if (size <= most)
        return FERRY_OK;
    return ferry_error_set(
        space == FERRY_SPACE_HOST ? FERRY_ERR_HOST_MEMORY : FERRY_ERR_DEVICE_MEMORY,
        "the allocation needs %s, but the %s of %s is %s", ferry_size_spell(size).text,
        most == device->max_allocation ? "largest allocation" : "budget", device->spec,
        ferry_size_spell(most).text);
}

/* With no task to starve and no memory about to come back, room that is free may simply be taken.
 * That spares the common case a task. */
static inline bool may_take_free_room(const ferry_executor *executor, size_t size)
{
    size_t most = executor->device.description.info.max_allocation;
    return ferry_list_is_empty(&executor->tasks) && !executor->memory.pool.draining_bytes &&
           !executor->device.failure &&
           !(executor->context->backlog && ferry_is_in_task(executor->context)) &&
           ferry_window_largest_block(&executor->memory, size) <= most;
}

static ferry_status anchor(ferry_array *allocation, ferry_queue *queue)
{
    ferry_memory *memory = &queue->executor->memory;
    if (!memory->device || allocation->store.space == FERRY_SPACE_HOST) {
        FERRY_TRY(ferry_pager_hold(memory->host, allocation->count));
        ferry_status status =
            ferry_window_allocate(memory->host, &allocation->store, memory->device);
        if (status != FERRY_OK)
            ferry_pager_unhold(memory->host, allocation->count);
        return status;
    }
    if (may_take_free_room(queue->executor, allocation->count)) {
        ferry_window *window;
        ferry_status status = ferry_window_create(
            memory, &allocation->store, ferry_store_span(&allocation->store), false, &window);
        if (status != FERRY_ERR_DEVICE_MEMORY)
            return status;
    }
    ferry_task *task;
    FERRY_TRY(ferry_task_create(queue->executor, FERRY_TASK_ALLOCATE, 0,
                                FERRY_ARGS(ferry_whole(allocation, FERRY_OVERWRITE)), &task));
    return ferry_task_hold(task, queue);
}

static ferry_status allocate(ferry_queue *queue, ferry_space space, size_t size, ferry_window **out)
{
    ferry_executor *executor = queue->executor;
    if (space == FERRY_SPACE_DEVICE && executor->husk_count && may_take_free_room(executor, size)) {
        ferry_status status = ferry_husk_fill(executor, size, out);
        if (status != FERRY_ERR_DEVICE_MEMORY)
            return status;
    }
    ferry_array *allocation = ferry_array_add(queue->executor->context, FERRY_U8, size);
    if (!allocation)
        return FERRY_ERR_HOST_MEMORY;
    allocation->store.is_anchored = true;
    allocation->store.space = space;
    ferry_status status = anchor(allocation, queue);
    if (status == FERRY_OK)
        *out = allocation->store.anchor;
    else
        ferry_array_release(allocation);
    return status;
}

ferry_status ferry_allocate(ferry_queue *queue, ferry_space space, ferry_type type, size_t count,
                            ferry_ptr *out)
{
    FERRY_REQUIRE(out);
    ferry_zero(out, sizeof *out);
    FERRY_REQUIRE(queue);
    size_t size;
    FERRY_TRY(ferry_type_measure(type, count, &size));
    FERRY_TRY(check_request(&queue->executor->device.description.info, space, size));

    ferry_window *window = NULL;
    ferry_context *context = queue->executor->context;
    FERRY_TRY(ferry_context_lock(context));
    ferry_status status = size ? allocate(queue, space, size, &window) : FERRY_OK;
    pthread_mutex_unlock(&context->lock);
    FERRY_TRY(status);
    out->count = count;
    out->type = type;
    out->space = space;
    out->origin = window;
    if (window)
        ferry_ptr_locate(out);
    return FERRY_OK;
}

/* An allocation that is being freed has seldom been in the cache of late. One by one, the misses
 * would take longer than everything else. */
static void prefetch_records(const ferry_window *window, const ferry_array *allocation)
{
    ferry_prefetch(window, offsetof(ferry_window, link));
    ferry_prefetch(allocation, offsetof(ferry_array, store.windows));
    __builtin_prefetch(window->block);
}

ferry_status ferry_free(ferry_queue *queue, ferry_ptr *pointer)
{
    if (!pointer)
        return FERRY_OK;
    if (!pointer->count && !pointer->hold) {
        ferry_zero(pointer, sizeof *pointer);
        return FERRY_OK;
    }
    if (!pointer->origin || pointer->is_lent)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "the pointer did not come from ferry_allocate()");
    ferry_array *allocation = ferry_window_array(pointer->origin);
    prefetch_records(pointer->origin, allocation);
    ferry_context *context = allocation->context;
    if (pointer->count * ferry_type_size(pointer->type) != allocation->count)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "the pointer is a slice, and not a whole allocation");
    if (queue && queue->executor->context != context)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the queue belongs to another context");

    ferry_zero(pointer, sizeof *pointer);
    FERRY_TRY(ferry_context_lock(context));
    if (!ferry_husk_leave(queue, allocation)) {
        if (!allocation->store.anchor->block)
            ferry_pager_unhold(&context->executors->memory, allocation->count);
        ferry_queue_free(queue, allocation);
        ferry_dispatch_starved(context);
    } else if (context->backlog) {
        ferry_dispatch_starved(context);
    }
    pthread_mutex_unlock(&context->lock);
    return FERRY_OK;
}
