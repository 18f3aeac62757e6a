#include "base/cache.h"
#include "base/try.h"
#include "check/check.h"
#include "tasks/arg.h"
#include "tasks/dispatch.h"
#include "tasks/piece.h"
#include "tasks/submit.h"
#include "tasks/unlisted.h"

static ferry_status acquire_in_graph(ferry_queue *queue, const ferry_arg *access, ferry_ptr *out)
{
    ferry_task *view;
    FERRY_TRY(ferry_task_create(queue->executor, FERRY_TASK_VIEW, 0, access, 1, &view));
    ferry_context *context = queue->executor->context;
    pthread_mutex_lock(&context->lock);
    ferry_status status = ferry_check_wait(context, FERRY_OK);
    if (status == FERRY_OK)
        status = ferry_task_hold(view, queue);
    else
        free(view);
    if (status == FERRY_OK) {
        *out = ferry_access_view(view->accesses, 0, 0);
        out->hold = view;
    }
    pthread_mutex_unlock(&context->lock);
    return status;
}

ferry_status ferry_acquire_device(ferry_queue *queue, ferry_arg access, ferry_ptr *out)
{
    FERRY_REQUIRE(out);
    *out = (ferry_ptr){0};
    FERRY_REQUIRE(queue);
    return acquire_in_graph(queue, &access, out);
}

ferry_status ferry_acquire_host(ferry_arg access, ferry_ptr *out)
{
    FERRY_REQUIRE(out);
    ferry_zero(out, sizeof *out);
    ferry_arg_fields fields = ferry_arg_unpack(&access);
    if (fields.kind == FERRY_ARG_RANGE && fields.is_pointer && !fields.count)
        return FERRY_OK;
    if (fields.kind != FERRY_ARG_RANGE || !fields.array)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "a view needs ferry_whole() or ferry_range() of "
                                                   "an array, or ferry_pointer() of an allocation");
    ferry_context *context = fields.array->context;
    FERRY_TRY(ferry_context_lock(context));
    bool is_held = ferry_unlisted_acquire(&fields, out);
    pthread_mutex_unlock(&context->lock);
    return is_held ? FERRY_OK : acquire_in_graph(context->executors->queue, &access, out);
}

void ferry_release(ferry_ptr *view)
{
    if (!view || !view->hold)
        return;
    ferry_task *task = view->hold;
    ferry_zero(view, sizeof *view);
    if (ferry_unlisted_release(task))
        return;
    ferry_context *context = task->executor->context;
    if (ferry_context_lock(context) != FERRY_OK)
        return;
    ferry_piece_end(task);
    ferry_dispatch_starved(context);
    pthread_mutex_unlock(&context->lock);
}
