/* Showing users what a context does: the timeline in a file, the log and the summary. The format is
 * in docs/tracing.md. Nothing here fails; what cannot be recorded gets a line on stderr. */
#ifndef FERRY_TRACE_TRACE_H
#define FERRY_TRACE_TRACE_H

#include "tasks/context.h"

enum { FERRY_TRACE_VERSION = 1 };

typedef struct {
    const char *path; /* of the timeline, or NULL */
    bool logs, sums_up;
} ferry_trace_outputs;

/* Without the lock. The first gives a new context its observer, if there is any output, and the
 * second takes it from one whose work has all ended. */
void ferry_trace_start(ferry_context *context, ferry_trace_outputs outputs);
void ferry_trace_stop(ferry_context *context);

/* Without any lock. The process is exiting, and its drivers will not answer for much longer. */
void ferry_trace_read_clocks(void);

/* What only the public calls know. Under the lock, in a context that has an observer. */
void ferry_trace_name(const ferry_array *array);
void ferry_trace_pin(ferry_array *array, ferry_span span, bool is_pinned);
void ferry_trace_build(const ferry_kernel *kernel, double since);

#endif
