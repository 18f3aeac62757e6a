#include "tasks/queue.h"

#include "base/try.h"
#include "check/check.h"
#include "tasks/submit.h"
#include "tasks/wait.h"

ferry_queue *ferry_context_queue(ferry_context *context, unsigned device)
{
    return context && device < context->device_count ? context->devices[device]->queue : NULL;
}

ferry_queue *ferry_context_host_queue(ferry_context *context)
{
    return context ? context->executors->queue : NULL;
}

ferry_status ferry_queue_create(ferry_queue *sibling, ferry_queue_order order, ferry_queue **out)
{
    FERRY_REQUIRE(out);
    *out = NULL;
    FERRY_REQUIRE(sibling);
    if ((unsigned)order > FERRY_IN_ORDER)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not an order for a queue", (int)order);
    ferry_context *context = sibling->executor->context;
    FERRY_TRY(ferry_context_lock(context));
    *out = ferry_queue_add(sibling->executor, order == FERRY_IN_ORDER);
    pthread_mutex_unlock(&context->lock);
    return *out ? FERRY_OK : FERRY_ERR_HOST_MEMORY;
}

void ferry_queue_destroy(ferry_queue *queue)
{
    if (!queue || queue == queue->executor->queue)
        return;
    ferry_context *context = queue->executor->context;
    if (ferry_context_lock(context) != FERRY_OK)
        return;
    ferry_queue_release(queue);
    pthread_mutex_unlock(&context->lock);
}

ferry_context *ferry_queue_context(const ferry_queue *queue)
{
    return queue ? queue->executor->context : NULL;
}

const ferry_device_info *ferry_queue_device(const ferry_queue *queue)
{
    return queue ? &queue->executor->device.description.info : NULL;
}

ferry_status ferry_queue_wait(ferry_queue *queue)
{
    FERRY_REQUIRE(queue);
    ferry_context *context = queue->executor->context;
    FERRY_TRY(ferry_context_lock(context));
    ferry_status status = ferry_check_wait(context, ferry_wait_for_queue(queue));
    pthread_mutex_unlock(&context->lock);
    return status;
}

ferry_status ferry_queue_mark(ferry_queue *queue, ferry_event **out_done)
{
    FERRY_REQUIRE(out_done);
    *out_done = NULL;
    FERRY_REQUIRE(queue);
    ferry_task *mark;
    FERRY_TRY(ferry_task_create(queue->executor, FERRY_TASK_MARK, 0, NULL, 0, &mark));
    mark->follows_all = true;
    return ferry_task_submit(mark, queue, out_done);
}

ferry_status ferry_queue_follow(ferry_queue *queue, ferry_event *event)
{
    FERRY_REQUIRE(queue);
    FERRY_REQUIRE(event);
    ferry_task *mark;
    FERRY_TRY(ferry_task_create(queue->executor, FERRY_TASK_MARK, 0, FERRY_ARGS(ferry_after(event)),
                                &mark));
    mark->is_barrier = true;
    return ferry_task_submit(mark, queue, NULL);
}
