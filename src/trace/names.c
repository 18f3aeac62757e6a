/* What the timeline calls tracks, arrays and tasks. */
#include "trace/trace.h"
#include "trace/tracer.h"

#include <stdio.h>

enum {
    TRACKS_PER_DEVICE = FERRY_TRACK_MEMORY + 1,
    /* From here on, threads have the even tracks and queues the odd ones. */
    FIRST_OTHER_TRACK = 1000,
};

/* Tracks */

static void name_track(ferry_tracer *tracer, uint64_t track, const char *name)
{
    ferry_json_begin(tracer, "track", "thread_name", track);
    ferry_json_string(tracer, "name", name);
    ferry_json_end(tracer, 'M');
}

uint64_t ferry_track_of_device(const ferry_device *device, unsigned lane)
{
    return TRACKS_PER_DEVICE * ferry_executor_number(ferry_device_executor(device)) + lane;
}

static void introduce_device(ferry_tracer *tracer, const ferry_executor *executor)
{
    static const char *const tracks[TRACKS_PER_DEVICE] = {"uploads", "kernels", "downloads",
                                                          "memory"};
    const ferry_description *description = &executor->device.description;
    const ferry_device_info *info = &description->info;
    for (unsigned i = executor->memory.device ? 0 : FERRY_TRACK_MEMORY; i < TRACKS_PER_DEVICE;
         i++) {
        char name[sizeof info->spec + 16];
        snprintf(name, sizeof name, "%s %s", info->spec, tracks[i]);
        name_track(tracer, ferry_track_of_device(&executor->device, i), name);
    }
    ferry_json_begin(tracer, "device", info->spec,
                     ferry_track_of_device(&executor->device, FERRY_TRACK_MEMORY));
    ferry_json_number(tracer, "device", ferry_executor_number(executor));
    ferry_json_string(tracer, "model", info->name);
    if (info->budget != SIZE_MAX)
        ferry_json_number(tracer, "budget", info->budget);
    if (executor->memory.device) {
        ferry_json_number(tracer, "max_allocation", info->max_allocation);
        ferry_json_number(tracer, "alignment", description->alignment);
    }
    ferry_json_end(tracer, 'i');
}

void ferry_tracks_start(ferry_tracer *tracer)
{
    char name[32];
    snprintf(name, sizeof name, "Ferry context %u", tracer->number);
    ferry_json_begin(tracer, "track", "process_name", 0);
    ferry_json_string(tracer, "name", name);
    ferry_json_end(tracer, 'M');
    for (unsigned i = 0; i < tracer->context->executor_count; i++)
        introduce_device(tracer, &tracer->context->executors[i]);
}

uint64_t ferry_track_of_queue(ferry_tracer *tracer, ferry_queue *queue)
{
    bool is_new = !queue->number;
    if (is_new)
        queue->number = ++tracer->queues;
    uint64_t track = FIRST_OTHER_TRACK + 2 * queue->number + 1;
    if (is_new) {
        char name[96];
        snprintf(name, sizeof name, "queue %llu on %s", (unsigned long long)queue->number,
                 queue->executor->device.description.info.spec);
        name_track(tracer, track, name);
    }
    return track;
}

uint64_t ferry_track_of_thread(ferry_tracer *tracer)
{
    static _Thread_local unsigned named_in; /* naming it again would do no harm */
    uint64_t track = FIRST_OTHER_TRACK + 2 * ferry_thread_id();
    if (named_in != tracer->number) {
        char name[32];
        snprintf(name, sizeof name, "thread %llu", (unsigned long long)ferry_thread_id());
        name_track(tracer, track, name);
        named_in = tracer->number;
    }
    return track;
}

/* Arrays */

static const char *kind_of(const ferry_array *array)
{
    if (array->store.is_anchored)
        return array->store.is_plain ? "plain" : "allocation";
    if (array->store.is_borrowed)
        return "wrapped";
    return ferry_link_is_listed(&array->link) ? "array" : "scratch";
}

static void begin_array_event(ferry_tracer *tracer, const char *name, const ferry_array *array)
{
    const ferry_device *host = &tracer->context->executors->device;
    ferry_json_begin(tracer, "array", name, ferry_track_of_device(host, FERRY_TRACK_MEMORY));
    ferry_json_number(tracer, "array", array->number);
}

void ferry_array_introduce(ferry_tracer *tracer, ferry_array *array, const ferry_task *user)
{
    if (array->number)
        return;
    array->number = ++tracer->arrays;
    if (!tracer->writes)
        return;
    begin_array_event(tracer, "new", array);
    ferry_json_string(tracer, "kind", kind_of(array));
    ferry_json_number(tracer, "bytes", array->store.is_plain ? 0 : array->store.size);
    if (*array->name)
        ferry_json_string(tracer, "name", array->name);
    ferry_json_label(tracer, user ? ferry_task_label(user) : ferry_label_take(tracer));
    ferry_json_end(tracer, 'i');
}

void ferry_array_dismiss(ferry_observer *observer, const ferry_array *array)
{
    ferry_tracer *tracer = ferry_tracer_of(observer);
    if (!tracer->writes || !array->number)
        return;
    begin_array_event(tracer, "free", array);
    ferry_json_end(tracer, 'i');
}

void ferry_trace_name(const ferry_array *array)
{
    ferry_tracer *tracer = ferry_tracer_of(array->context->observer);
    if (!tracer->writes || !array->number)
        return;
    begin_array_event(tracer, "name", array);
    ferry_json_string(tracer, "name", array->name);
    ferry_json_end(tracer, 'i');
}

void ferry_trace_pin(ferry_array *array, ferry_span span, bool is_pinned)
{
    ferry_tracer *tracer = ferry_tracer_of(array->context->observer);
    if (!tracer->writes)
        return;
    ferry_array_introduce(tracer, array, NULL);
    begin_array_event(tracer, is_pinned ? "pin" : "unpin", array);
    ferry_json_span(tracer, span);
    ferry_json_end(tracer, 'i');
}

/* Tasks */

void ferry_json_task(ferry_tracer *tracer, const ferry_task *task)
{
    ferry_json_number(tracer, "task", task->sequence);
    ferry_json_label(tracer, ferry_task_label(task));
}

const char *ferry_task_kind_name(const ferry_task *task)
{
    static const char *const names[] = {
        [FERRY_TASK_LAUNCH] = "launch",     [FERRY_TASK_CALL] = "call",
        [FERRY_TASK_COPY] = "copy",         [FERRY_TASK_FILL] = "fill",
        [FERRY_TASK_PREFETCH] = "prefetch", [FERRY_TASK_EVICT] = "evict",
        [FERRY_TASK_DISCARD] = "discard",   [FERRY_TASK_WRITE_BACK] = "write back",
        [FERRY_TASK_MARK] = "mark",         [FERRY_TASK_VIEW] = "view",
        [FERRY_TASK_ALLOCATE] = "allocate", [FERRY_TASK_RESIZE] = "resize"};
    return names[task->kind];
}

const char *ferry_task_name(const ferry_task *task)
{
    return task->kind == FERRY_TASK_LAUNCH ? task->launch.kernel->signature.name
                                           : ferry_task_kind_name(task);
}
