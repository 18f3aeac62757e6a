#include "api/wrap.h"
#include "base/try.h"
#include "base/type.h"
#include "residency/coherence.h"
#include "tasks/resize.h"
#include "tasks/unlisted.h"
#include "trace/trace.h"

#include <stdio.h>

ferry_status ferry_array_create(ferry_context *context, ferry_type type, size_t count,
                                ferry_array **out)
{
    FERRY_REQUIRE(out);
    *out = NULL;
    FERRY_REQUIRE(context);
    size_t size;
    FERRY_TRY(ferry_type_measure(type, count, &size));

    FERRY_TRY(ferry_context_lock(context));
    *out = ferry_array_add(context, type, count);
    pthread_mutex_unlock(&context->lock);
    return *out ? FERRY_OK : FERRY_ERR_HOST_MEMORY;
}

ferry_status ferry_array_resize(ferry_array *array, size_t count)
{
    FERRY_REQUIRE(array);
    size_t size;
    FERRY_TRY(ferry_type_measure(array->type, count, &size));
    if (array->is_wrapping)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "an array that wraps the caller's memory cannot be resized");
    if (count == array->count)
        return FERRY_OK;
    FERRY_TRY(ferry_context_lock(array->context));
    ferry_status status = ferry_resize_add(array, count);
    if (status == FERRY_OK)
        array->count = count;
    pthread_mutex_unlock(&array->context->lock);
    return status;
}

void ferry_array_destroy(ferry_array *array)
{
    if (!array)
        return;
    if (array->is_wrapping) {
        ferry_wrapped_destroy(array);
        return;
    }
    ferry_context *context = array->context;
    if (ferry_context_lock(context) != FERRY_OK)
        return;
    ferry_unlisted_enter(context);
    ferry_array_release(array);
    pthread_mutex_unlock(&context->lock);
}

void ferry_array_set_name(ferry_array *array, const char *name)
{
    if (!array || ferry_context_lock(array->context) != FERRY_OK)
        return;
    snprintf(array->name, sizeof array->name, "%s", name ? name : "");
    if (array->context->observer)
        ferry_trace_name(array);
    pthread_mutex_unlock(&array->context->lock);
}

ferry_context *ferry_array_context(const ferry_array *array)
{
    return array ? array->context : NULL;
}

ferry_type ferry_array_type(const ferry_array *array)
{
    return array ? array->type : FERRY_U8;
}

size_t ferry_array_count(const ferry_array *array)
{
    return array ? array->count : 0;
}

/* Sorts the written bytes of `span` as they will be once the submitted tasks have finished. */
static ferry_status foresee(const ferry_array *array, ferry_span span,
                            const ferry_executor *executor, ferry_span_set *written,
                            ferry_span_set *current)
{
    FERRY_EACH_RUN (run, &array->store.written, span) {
        FERRY_TRY(ferry_set_add(written, run));
        FERRY_TRY(ferry_store_gather_current(&array->store, &executor->memory, run, current));
    }
    FERRY_LIST_EACH (access, &array->accesses, ferry_access, link) {
        ferry_span part = ferry_span_common(access->node.span, span);
        if (access->mode == FERRY_READ || ferry_task_is_chore(access->task))
            continue;
        FERRY_TRY(ferry_set_add(written, part));
        FERRY_TRY(access->task->executor == executor ? ferry_set_add(current, part)
                                                     : ferry_set_remove(current, part));
    }
    return FERRY_OK;
}

ferry_status ferry_array_presence(ferry_array *array, size_t first, size_t count,
                                  ferry_queue *queue, ferry_presence *out)
{
    FERRY_REQUIRE(out);
    *out = (ferry_presence){0};
    FERRY_REQUIRE(array);
    FERRY_REQUIRE(queue);
    if (ferry_queue_context(queue) != array->context)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the queue belongs to another context");
    ferry_span span;
    FERRY_TRY(ferry_array_span(array, first, count, &span));

    ferry_span_set written = {0}, current = {0};
    FERRY_TRY(ferry_context_lock(array->context));
    ferry_status status = foresee(array, span, queue->executor, &written, &current);
    pthread_mutex_unlock(&array->context->lock);
    if (status == FERRY_OK) {
        out->current_bytes = ferry_set_measure(&current, span);
        out->stale_bytes = ferry_set_measure(&written, span) - out->current_bytes;
    }
    ferry_set_clear(&written);
    ferry_set_clear(&current);
    return status;
}
