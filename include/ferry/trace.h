/** Saying where work comes from, for the timeline of ferry_options.trace and for FERRY_LOG. */
#ifndef FERRY_TRACE_H
#define FERRY_TRACE_H

#include <ferry/context.h>

/** Whether labels and the names of arrays are being recorded, and so are worth making. */
FERRY_API bool ferry_is_tracing(const ferry_context *context);

/**
 * Labels the tasks that this thread submits to `context` from now on, the copies that they cause,
 * and the arrays that they are the first to use: ferry_trace_label(c, "solve", __FILE__, __LINE__).
 *
 * A thread has one label at a time, and a NULL `name` ends it. `file` may be NULL. Both strings are
 * copied, and may be cut short. It does nothing unless ferry_is_tracing().
 */
FERRY_API void ferry_trace_label(ferry_context *context, const char *name, const char *file,
                                 unsigned line);

#endif
