#include "tasks/task.h"

ferry_status ferry_array_span(const ferry_array *array, size_t first, size_t count, ferry_span *out)
{
    size_t length = array->count, size = array->element_size;
    if (first > length || count > length - first)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "%zu elements from %zu are outside an array of %zu", count, first,
                               length);
    *out = (ferry_span){first * size, (first + count) * size};
    return FERRY_OK;
}

bool ferry_task_touches(const ferry_task *task, const ferry_array *array)
{
    FERRY_EACH_ACCESS (access, task)
        if (access->array == array)
            return true;
    return false;
}

ferry_span ferry_access_span(const ferry_access *access, size_t first, size_t count)
{
    ferry_span all = {access->origin, access->node.span.end};
    if (!access->is_by_rows)
        return all;
    size_t begin = ferry_add(all.begin, ferry_multiply(first, access->stride));
    size_t end = ferry_add(begin, ferry_multiply(count, access->stride));
    ferry_span reach = {ferry_subtract(begin, access->halo), ferry_add(end, access->halo)};
    return count && reach.begin < all.end ? ferry_span_common(all, reach)
                                          : (ferry_span){all.end, all.end};
}

void *ferry_executor_stream(const ferry_executor *executor)
{
    const ferry_device *device = executor->memory.device;
    return device ? device->backend->native_stream(device->driver) : NULL;
}

void ferry_ptr_locate(ferry_ptr *pointer)
{
    const ferry_window *window = pointer->origin;
    ferry_place place = ferry_window_place(window, pointer->position);
    pointer->data = place.host;
    pointer->offset = 0;
    if (pointer->space == FERRY_SPACE_DEVICE && window->device)
        pointer->data = window->device->backend->native_memory(place, &pointer->offset);
}

ferry_ptr ferry_access_view(const ferry_access *access, size_t first, size_t count)
{
    const ferry_executor *executor = access->task->executor;
    ferry_span span = ferry_access_span(access, first, count);
    size_t element = ferry_type_size(access->type);
    ferry_ptr view = {.count = ferry_span_size(span) / element,
                      .first = (span.begin - access->origin) / element,
                      .type = access->type,
                      .space = executor->memory.device ? FERRY_SPACE_DEVICE : FERRY_SPACE_HOST,
                      .stream = ferry_executor_stream(executor),
                      .is_read_only = access->mode == FERRY_READ};
    ferry_window *window = view.count ? ferry_access_claim(access)->window : NULL;
    if (window && executor->memory.device) {
        view.is_lent = true;
        view.origin = window;
        view.position = span.begin;
        ferry_ptr_locate(&view);
    } else if (window) {
        view.data = access->copy ? access->copy : ferry_window_place(window, span.begin).host;
    }
    return view;
}
