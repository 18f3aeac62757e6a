#include <ferry/trace.h>

#include "trace/tracer.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    unsigned tracer; /* its number; 0 for none */
    ferry_label label;
    double since;
    bool is_used;
} thread_label;

static _Thread_local thread_label current;

const ferry_label *ferry_label_take(const ferry_tracer *tracer)
{
    static const ferry_label none;
    if (current.tracer != tracer->number)
        return &none;
    current.is_used = true;
    return &current.label;
}

void ferry_json_label(ferry_tracer *tracer, const ferry_label *label)
{
    if (*label->name)
        ferry_json_string(tracer, "label", label->name);
    if (*label->file)
        ferry_json_string(tracer, "file", label->file);
    if (label->line)
        ferry_json_number(tracer, "line", label->line);
}

bool ferry_is_tracing(const ferry_context *context)
{
    return context && context->observer && ferry_tracer_of(context->observer)->wants_labels;
}

/* One that no task took would only crowd the timeline. */
void ferry_label_end(ferry_tracer *tracer)
{
    if (tracer->writes && current.tracer == tracer->number && current.is_used) {
        ferry_json_begin(tracer, "label", current.label.name, ferry_track_of_thread(tracer));
        ferry_json_label(tracer, &current.label);
        ferry_json_end_span(tracer, current.since, ferry_clock());
    }
    if (current.tracer == tracer->number)
        current.tracer = 0;
}

void ferry_trace_label(ferry_context *context, const char *name, const char *file, unsigned line)
{
    if (!ferry_is_tracing(context) || ferry_context_lock(context) != FERRY_OK)
        return;
    ferry_tracer *tracer = ferry_tracer_of(context->observer);
    ferry_label_end(tracer);
    pthread_mutex_unlock(&context->lock);
    if (!name)
        return;

    current = (thread_label){.tracer = tracer->number, .label.line = line, .since = ferry_clock()};
    ferry_label *label = &current.label;
    snprintf(label->name, sizeof label->name, "%s", name);
    if (file) /* the end of a long path says the most */
        snprintf(label->file, sizeof label->file, "%s",
                 file + ferry_subtract(strlen(file), sizeof label->file - 1));
}
