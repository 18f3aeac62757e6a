#include "api/wrap.h"

#include "base/try.h"
#include "base/type.h"
#include "residency/coherence.h"
#include "tasks/submit.h"
#include "tasks/wait.h"

static ferry_status wrap(ferry_context *context, ferry_ptr memory, ferry_array **out)
{
    ferry_array *array = ferry_array_add(context, memory.type, memory.count);
    if (!array)
        return FERRY_ERR_HOST_MEMORY;
    array->is_wrapping = true;
    array->writes_back = !memory.is_read_only;
    array->is_read_only = memory.is_read_only;
    ferry_status status = FERRY_OK;
    if (memory.count)
        status = ferry_window_borrow(&context->executors->memory, &array->store, memory.data);
    if (status == FERRY_OK)
        *out = array;
    else
        ferry_array_release(array);
    return status;
}

ferry_status ferry_array_wrap(ferry_context *context, ferry_ptr memory, ferry_array **out)
{
    FERRY_REQUIRE(out);
    *out = NULL;
    FERRY_REQUIRE(context);
    size_t size;
    FERRY_TRY(ferry_type_measure(memory.type, memory.count, &size));
    if (size && (memory.space != FERRY_SPACE_HOST || !memory.data))
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "an array can wrap only memory in the host's space");
    FERRY_TRY(ferry_context_lock(context));
    ferry_status status = wrap(context, memory, out);
    pthread_mutex_unlock(&context->lock);
    return status;
}

ferry_status ferry_wrapped_write_back(ferry_array *array)
{
    ferry_window *window = array->store.host_window;
    if (!window)
        return FERRY_OK;
    ferry_span all = ferry_store_span(&array->store);
    ferry_span wanted = array->writes_back ? all : (ferry_span){0};
    ferry_status status;
    ferry_fence fence;
    while ((status = ferry_window_settle(window, wanted, &fence)) == FERRY_ERR_BUSY)
        ferry_fence_wait(fence, &array->context->lock);
    return status == FERRY_OK ? ferry_failure_report(ferry_losses_find(&array->store.losses, all))
                              : status;
}

/* `*out_is_gone` tells the two kinds of FERRY_ERR_BUSY apart, since a task may fail with it. */
static ferry_status unwrap(ferry_array *array, bool *out_is_gone)
{
    ferry_context *context = array->context;
    *out_is_gone = false;
    FERRY_TRY(ferry_context_lock(context));
    ferry_status status = ferry_wait_for_array(array);
    *out_is_gone = status == FERRY_OK;
    if (*out_is_gone) {
        status = ferry_wrapped_write_back(array);
        ferry_array_release(array);
    }
    pthread_mutex_unlock(&context->lock);
    return status;
}

ferry_status ferry_array_unwrap(ferry_array *array)
{
    FERRY_REQUIRE(array);
    if (!array->is_wrapping)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "the array did not come from ferry_array_wrap()");
    bool is_gone;
    return unwrap(array, &is_gone);
}

void ferry_wrapped_destroy(ferry_array *array)
{
    bool is_gone;
    (void)unwrap(array, &is_gone);
    if (is_gone)
        return;
    /* As a write, it comes after every other use. If even that is refused, the array is left for
     * the context to write back. */
    ferry_context *context = array->context;
    ferry_arg whole = ferry_whole(array, FERRY_READWRITE);
    ferry_task *task;
    if (ferry_task_create(context->executors, FERRY_TASK_WRITE_BACK, 0, &whole, 1, &task) !=
            FERRY_OK ||
        ferry_task_submit(task, context->executors->queue, NULL) != FERRY_OK)
        return;
    pthread_mutex_lock(&context->lock);
    ferry_array_release(array);
    pthread_mutex_unlock(&context->lock);
}
