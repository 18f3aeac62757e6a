#include "base/try.h"
#include "check/check.h"
#include "tasks/horizon.h"
#include "tasks/stopwatch.h"
#include "tasks/wait.h"

ferry_status ferry_event_wait(ferry_event *event)
{
    FERRY_REQUIRE(event);
    FERRY_TRY(ferry_context_lock(event->context));
    ferry_status status = ferry_check_wait(event->context, ferry_wait_for_event(event));
    pthread_mutex_unlock(&event->context->lock);
    return status;
}

ferry_status ferry_event_poll(ferry_event *event, bool *out_has_finished)
{
    FERRY_REQUIRE(out_has_finished);
    *out_has_finished = false;
    FERRY_REQUIRE(event);
    ferry_context *context = event->context;
    FERRY_TRY(ferry_context_lock(context));
    for (unsigned i = 1; !event->task && i < context->executor_count; i++)
        ferry_device_poll(&context->executors[i].device);
    *out_has_finished = !event->task && !ferry_horizon_pending(context, event->done, NULL).device;
    ferry_status status = *out_has_finished ? ferry_event_outcome(event) : FERRY_OK;
    pthread_mutex_unlock(&context->lock);
    return status;
}

static ferry_status measure(ferry_event *first, ferry_event *last, double *out_seconds)
{
    FERRY_TRY(ferry_wait_for_event(first));
    FERRY_TRY(ferry_wait_for_event(last));
    return ferry_stopwatch_read(&first->stopwatch, &last->stopwatch, out_seconds);
}

ferry_status ferry_event_elapsed(ferry_event *first, ferry_event *last, double *out_seconds)
{
    FERRY_REQUIRE(out_seconds);
    *out_seconds = 0;
    FERRY_REQUIRE(first);
    FERRY_REQUIRE(last);
    ferry_context *context = first->context;
    if (last->context != context)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the two events belong to different contexts");
    if (!context->is_timed)
        return ferry_error_set(
            FERRY_ERR_ARGUMENT,
            "events have times only in a context created with ferry_options.timing");
    FERRY_TRY(ferry_context_lock(context));
    ferry_status status = measure(first, last, out_seconds);
    pthread_mutex_unlock(&context->lock);
    return status;
}

void ferry_event_destroy(ferry_event *event)
{
    if (!event)
        return;
    ferry_context *context = event->context;
    if (ferry_context_lock(context) != FERRY_OK)
        return;
    ferry_event_release(event);
    pthread_mutex_unlock(&context->lock);
}
