/* FERRY_CHECK: catching a program's mistakes with memory. docs/checking.md says which. A finding is
 * printed, and is FERRY_ERR_ARGUMENT to whoever waits. What cannot be checked goes on unchecked. */
#ifndef FERRY_CHECK_CHECK_H
#define FERRY_CHECK_CHECK_H

#include "tasks/context.h"

/* Without the lock. The first gives a new context its inspector, and the second takes it from one
 * whose work has all ended. */
void ferry_check_start(ferry_context *context, bool is_budget_chosen);
void ferry_check_stop(ferry_context *context);

/* Under the lock: the first finding that no task has failed with, and no wait has reported. */
ferry_status ferry_check_take_finding(ferry_context *context);

/* What a wait that ended with `status` returns. */
static inline ferry_status ferry_check_wait(ferry_context *context, ferry_status status)
{
    return context->inspector && status == FERRY_OK ? ferry_check_take_finding(context) : status;
}

#endif
