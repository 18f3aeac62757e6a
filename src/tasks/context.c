#include "tasks/context.h"

#include "base/cache.h"
#include "base/try.h"
#include "tasks/task.h"

ferry_status ferry_context_check_process(const ferry_context *context)
{
    if (context->generation == ferry_process_generation())
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_UNSUPPORTED,
                           "a context cannot be used after fork(); create one in the child");
}

ferry_status ferry_context_lock(ferry_context *context)
{
    FERRY_TRY(ferry_context_check_process(context));
    ferry_lock(&context->lock);
    return FERRY_OK;
}

ferry_stats ferry_context_count(const ferry_context *context)
{
    const ferry_pager *pager = &context->executors->memory.pager;
    ferry_stats stats = {.bytes_spilled = pager->bytes_spilled,
                         .bytes_unspilled = pager->bytes_unspilled,
                         .peak_host_bytes = pager->peak,
                         .launches = context->launches,
                         .kernels_compiled = context->kernels_compiled,
                         .kernels_loaded = context->kernels_loaded};
    for (unsigned i = 1; i < context->executor_count; i++) {
        const ferry_memory *memory = &context->executors[i].memory;
        stats.bytes_to_device += memory->bytes_uploaded;
        stats.bytes_to_host += memory->bytes_downloaded;
        stats.bytes_between_devices += memory->bytes_from_peers;
        stats.device_bytes += memory->pool.taken;
        stats.evictions += memory->evictions;
        stats.peak_device_bytes = ferry_max(stats.peak_device_bytes, memory->pool.peak);
    }
    return stats;
}

void ferry_array_init(ferry_array *array, ferry_context *context, ferry_type type, size_t count)
{
    ferry_zero(array, sizeof *array);
    array->context = context;
    array->references = 1;
    array->type = type;
    array->count = count;
    array->element_size = ferry_type_size(type);
    array->store.size = count * array->element_size;
    ferry_list_init(&array->accesses);
}

ferry_array *ferry_array_add(ferry_context *context, ferry_type type, size_t count)
{
    ferry_array *array = ferry_alloc(sizeof *array);
    if (!array)
        return NULL;
    ferry_array_init(array, context, type, count);
    ferry_list_append(&context->arrays, &array->link);
    return array;
}

void ferry_array_release(ferry_array *array)
{
    if (--array->references)
        return;
    ferry_link_remove(&array->link);
    ferry_store_deinit(&array->store);
    FERRY_OBSERVE(array->context->observer, array_gone, array);
    free(array);
}

void ferry_kernel_release(ferry_kernel *kernel)
{
    if (--kernel->references)
        return;
    ferry_link_remove(&kernel->link);
    const ferry_context *context = kernel->context;
    for (unsigned i = 0; i < context->executor_count; i++)
        if (kernel->builds[i].program)
            context->executors[i].device.backend->discard(kernel->builds[i].program);
    ferry_signature_deinit(&kernel->signature);
    free(kernel);
}

void ferry_event_release(ferry_event *event)
{
    if (event->task)
        event->task->event = NULL;
    ferry_link_remove(&event->link);
    ferry_failure_release(event->failure);
    ferry_stamp_release(event->stopwatch.start);
    ferry_stamp_release(event->stopwatch.stop);
    free(event);
}
