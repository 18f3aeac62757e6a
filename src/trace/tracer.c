/* A tracer's lifetime, which may end with the process and not with its context. */
#include "trace/tracer.h"

#include "base/thread.h"
#include "trace/trace.h"

#include <stdatomic.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ferry_link tracers = {&tracers, &tracers};

static void attach(ferry_context *context, ferry_observer *observer)
{
    context->observer = observer;
    for (unsigned i = 0; i < context->executor_count; i++)
        context->executors[i].memory.observer = observer;
}

void ferry_trace_start(ferry_context *context, ferry_trace_outputs outputs)
{
    static atomic_uint count;
    if (!outputs.path && !outputs.logs && !outputs.sums_up)
        return;
    ferry_tracer *tracer = ferry_alloc(sizeof *tracer);
    if (!tracer) {
        fputs("ferry: the host has no memory for tracing; going on without it\n", stderr);
        return;
    }
    bool writes = outputs.path && ferry_trace_file_open(&tracer->file, outputs.path);
    tracer->context = context;
    tracer->number = ++count;
    tracer->started = tracer->written = ferry_clock();
    tracer->writes = writes;
    tracer->logs = outputs.logs;
    tracer->sums_up = outputs.sums_up;
    tracer->wants_labels = writes || outputs.logs;
    ferry_observe_tasks(&tracer->observer);
    ferry_observe_memory(&tracer->observer);

    pthread_mutex_lock(&context->lock);
    attach(context, &tracer->observer);
    for (unsigned i = 1; i < context->executor_count; i++)
        ferry_clock_start(tracer, &context->executors[i]);
    ferry_tracks_start(tracer);
    pthread_mutex_unlock(&context->lock);

    pthread_mutex_lock(&lock);
    ferry_list_append(&tracers, &tracer->link);
    pthread_mutex_unlock(&lock);
}

static void conclude(ferry_tracer *tracer)
{
    ferry_label_end(tracer);
    ferry_json_flush(tracer);
    if (tracer->writes)
        ferry_trace_file_close(&tracer->file);
    if (tracer->sums_up)
        ferry_log_summary(tracer);
    tracer->writes = tracer->sums_up = false;
}

void ferry_trace_stop(ferry_context *context)
{
    if (!context->observer)
        return;
    ferry_tracer *tracer = ferry_tracer_of(context->observer);
    pthread_mutex_lock(&lock);
    ferry_link_remove(&tracer->link);
    pthread_mutex_unlock(&lock);

    ferry_clocks_stop(tracer);
    conclude(tracer);
    attach(context, NULL);
    free(tracer->event.data);
    free(tracer->batch.data);
    free(tracer);
}

/* Exiting */

static void visit_tracers(void (*visit)(ferry_tracer *))
{
    if (!ferry_lock_patiently(&lock))
        return;
    FERRY_LIST_EACH (tracer, &tracers, ferry_tracer, link) {
        ferry_context *context = tracer->context;
        if (context->generation == ferry_process_generation() &&
            ferry_lock_patiently(&context->lock)) {
            visit(tracer);
            pthread_mutex_unlock(&context->lock);
        }
    }
    pthread_mutex_unlock(&lock);
}

void ferry_trace_read_clocks(void)
{
    visit_tracers(ferry_clocks_read);
}

static void abandon(ferry_tracer *tracer)
{
    ferry_clocks_abandon(tracer);
    conclude(tracer);
}

/* After all the program's exit handlers, which may yet have used a context, or destroyed it. */
__attribute__((destructor)) static void conclude_all(void)
{
    visit_tracers(abandon);
}
