#include "tasks/husks.h"

#include "base/try.h"
#include "tasks/horizon.h"

bool ferry_husk_leave(const ferry_queue *queue, ferry_array *allocation)
{
    ferry_window *window = allocation->store.anchor;
    const ferry_context *context = allocation->context;
    if (!window->block || allocation->store.space != FERRY_SPACE_DEVICE ||
        allocation->references > 1 || allocation->store.losses.newest ||
        (queue && !ferry_list_is_empty(&queue->tasks)) || context->observer || context->inspector)
        return false;
    ferry_executor *executor = ferry_device_executor(window->device);
    if (executor->husk_count == FERRY_MOST_HUSKS)
        return false;
    ferry_window_vacate(window,
                        queue ? ferry_horizon_on(queue->tail, executor) : &(ferry_frontier){0});
    executor->husks[executor->husk_count++] = allocation;
    return true;
}

ferry_status ferry_husk_fill(ferry_executor *executor, size_t size, ferry_window **out)
{
    ferry_pool *pool = &executor->memory.pool;
    ferry_pool_block *block = ferry_pool_take_shelved(pool, size);
    if (!block)
        FERRY_TRY(
            ferry_pool_take(pool, (ferry_pool_request){.size = size, .is_lasting = true}, &block));
    ferry_array *allocation = executor->husks[--executor->husk_count];
    allocation->count = size;
    ferry_window_refill(allocation->store.anchor, block, size);
    *out = allocation->store.anchor;
    return FERRY_OK;
}
