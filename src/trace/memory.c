/* The events of bytes: windows coming and going, copies, and spills. */
#include "trace/tracer.h"

#include <stdio.h>

static const char *spec_of(const ferry_device *device)
{
    return device->description.info.spec;
}

static void describe_range(ferry_tracer *tracer, const ferry_array *array, ferry_span span)
{
    ferry_json_number(tracer, "array", array->number);
    if (*array->name)
        ferry_json_string(tracer, "name", array->name);
    ferry_json_span(tracer, span);
    if (tracer->served)
        ferry_json_task(tracer, tracer->served);
}

/* Windows */

static void count_resident(ferry_tracer *tracer, const ferry_device *device, size_t bytes)
{
    char name[sizeof device->description.info.spec + 16];
    snprintf(name, sizeof name, "%s resident", spec_of(device));
    ferry_json_begin(tracer, "counter", name, ferry_track_of_device(device, FERRY_TRACK_MEMORY));
    ferry_json_number(tracer, "bytes", bytes);
    ferry_json_end(tracer, 'C');
}

static void note_window(ferry_tracer *tracer, const ferry_window *window, bool is_new)
{
    const char *verb = is_new ? "place" : tracer->grounds ? "evict" : "drop";
    ferry_array *array = ferry_window_array(window);
    ferry_span span = window->node.span;
    unsigned device = ferry_executor_number(ferry_device_executor(window->device));
    ferry_array_introduce(tracer, array, tracer->served);
    if (is_new)
        ferry_log(tracer, verb, array, span, "on %s", spec_of(window->device));
    else if (tracer->grounds)
        ferry_log(tracer, verb, array, span, "from %s (%s)", spec_of(window->device),
                  tracer->grounds);
    if (!tracer->writes)
        return;

    ferry_json_begin(tracer, "window", verb,
                     ferry_track_of_device(window->device, FERRY_TRACK_MEMORY));
    ferry_json_number(tracer, "device", device);
    describe_range(tracer, array, span);
    if (tracer->grounds)
        ferry_json_string(tracer, "reason", tracer->grounds);
    ferry_json_end(tracer, 'i');
    tracer->resident[device] += is_new ? ferry_span_size(span) : -ferry_span_size(span);
    count_resident(tracer, window->device, tracer->resident[device]);
}

static void window_made(ferry_observer *observer, const ferry_window *window)
{
    note_window(ferry_tracer_of(observer), window, true);
}

static void window_going(ferry_observer *observer, const ferry_window *window)
{
    note_window(ferry_tracer_of(observer), window, false);
}

static void evicting(ferry_observer *observer, const char *grounds)
{
    ferry_tracer_of(observer)->grounds = grounds;
}

/* Copies */

static const char *direction_of(const ferry_movement *movement)
{
    if (!movement->from)
        return "zero";
    if (movement->is_from_host || movement->is_to_host)
        return movement->is_from_host ? "upload" : "download";
    return movement->from->device == movement->to->device ? "copy" : "peer copy";
}

static const char *reason_for(const ferry_tracer *tracer, const ferry_movement *movement)
{
    const ferry_task *task = tracer->served;
    if (tracer->grounds)
        return "eviction";
    if (!task || task->kind == FERRY_TASK_WRITE_BACK)
        return "write back";
    if (movement->from && (movement->from->store != movement->to->store ||
                           movement->from_position != movement->to_position))
        return "copy";
    return task->kind == FERRY_TASK_VIEW || task->kind == FERRY_TASK_PREFETCH
               ? ferry_task_kind_name(task)
               : "task";
}

static void moved(ferry_observer *observer, const ferry_movement *movement, ferry_fence done)
{
    ferry_tracer *tracer = ferry_tracer_of(observer);
    /* Between two arrays, it is told of the one on the device. */
    ferry_array *array = ferry_window_array(movement->is_to_host ? movement->from : movement->to);
    size_t position = movement->is_to_host ? movement->from_position : movement->to_position;
    ferry_span span = {position, position + movement->size};
    const char *direction = direction_of(movement), *reason = reason_for(tracer, movement);
    if (done.device)
        ferry_log(tracer, direction, array, span, "%s %s (%s)",
                  movement->is_to_host                       ? "from"
                  : movement->from && movement->is_from_host ? "to"
                                                             : "on",
                  spec_of(done.device), reason);
    if (!done.device || !tracer->writes) {
        ferry_stamp_release(movement->start);
        return;
    }
    ferry_json_begin(tracer, "transfer", direction, ferry_track_of_device(done.device, done.lane));
    ferry_json_number(tracer, "device", ferry_executor_number(ferry_device_executor(done.device)));
    describe_range(tracer, array, span);
    ferry_json_string(tracer, "reason", reason);
    ferry_json_end_commands(tracer, movement->start, done);
}

static void paged(ferry_observer *observer, const ferry_window *window, ferry_span span,
                  bool is_to_disk, double since)
{
    ferry_tracer *tracer = ferry_tracer_of(observer);
    const char *verb = is_to_disk ? "spill" : "unspill";
    ferry_log(tracer, verb, ferry_window_array(window), span, "%s disk",
              is_to_disk ? "to" : "from");
    if (!tracer->writes)
        return;
    const ferry_device *host = &tracer->context->executors->device;
    ferry_json_begin(tracer, "spill", verb, ferry_track_of_device(host, FERRY_TRACK_MEMORY));
    describe_range(tracer, ferry_window_array(window), span);
    ferry_json_end_span(tracer, since, ferry_clock());
}

void ferry_observe_memory(ferry_observer *observer)
{
    observer->window_made = window_made;
    observer->window_going = window_going;
    observer->evicting = evicting;
    observer->stamp = ferry_clock_stamp;
    observer->moved = moved;
    observer->paged = paged;
}
