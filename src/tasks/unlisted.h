/* Most views on the host find their data current and nothing in their way, and are released before
 * any task is submitted. Such a view changes nothing, so the graph is told of it only if that comes
 * to matter. Until then it is unlisted. */
#ifndef FERRY_TASKS_UNLISTED_H
#define FERRY_TASKS_UNLISTED_H

#include "tasks/arg.h"
#include "tasks/task.h"

/* Fills in a null `*out`. Returns false, having changed nothing, if the view needs the graph or
 * `range` is not valid. */
bool ferry_unlisted_acquire(const ferry_arg_fields *range, ferry_ptr *out);

/* Needs no lock. Returns false if the view is in the graph, and must be ended there. */
static inline bool ferry_unlisted_release(ferry_task *view)
{
    return atomic_exchange(&view->is_unlisted, false);
}

void ferry_unlisted_enter_all(ferry_context *context);

/* Puts them all in the graph, as held views. It must come before a task is added, before anything
 * looks for views there, and before the user's reference to an array is dropped. */
static inline void ferry_unlisted_enter(ferry_context *context)
{
    if (context->unlisted.used)
        ferry_unlisted_enter_all(context);
}

/* None may be held. */
void ferry_unlisted_deinit(ferry_context *context);

#endif
