/* The events of tasks: their submission, their pieces, and waiting for them. */
#include "trace/trace.h"
#include "trace/tracer.h"

static void task_made(ferry_observer *observer, ferry_task *task)
{
    ferry_note *note = task->note;
    note->label = *ferry_label_take(ferry_tracer_of(observer));
}

static bool is_only_assigned(const ferry_access *access)
{
    if (access->task->kind != FERRY_TASK_LAUNCH)
        return false;
    const ferry_signature *signature = &access->task->launch.kernel->signature;
    return !signature->is_native && signature->params[access->parameter].is_only_assigned;
}

static void describe_access(ferry_tracer *tracer, const ferry_access *access)
{
    static const char *const modes[] = {"read", "readwrite", "overwrite"};
    const ferry_task *task = access->task;
    ferry_json_open(tracer, NULL, '{');
    ferry_json_number(tracer, "array", access->array->number);
    ferry_json_string(tracer, "mode", modes[access->mode]);
    ferry_json_span(tracer, task->kind == FERRY_TASK_RESIZE
                                ? (ferry_span){0, task->resize.size}
                                : (ferry_span){access->origin, access->node.span.end});
    if (access->is_by_rows)
        ferry_json_number(tracer, "stride", access->stride);
    if (access->halo)
        ferry_json_number(tracer, "halo", access->halo);
    if (ferry_access_claim(access)->is_on_host)
        ferry_json_number(tracer, "on_host", 1);
    if (is_only_assigned(access))
        ferry_json_number(tracer, "only_assigned", 1);
    ferry_json_close(tracer, '}');
}

static void task_added(ferry_observer *observer, const ferry_task *task)
{
    ferry_tracer *tracer = ferry_tracer_of(observer);
    FERRY_EACH_ACCESS (access, task)
        ferry_array_introduce(tracer, access->array, task);
    if (!tracer->writes)
        return;
    ferry_queue *queue = task->queue ? task->queue : task->executor->queue;
    ferry_json_begin(tracer, "task", ferry_task_name(task), ferry_track_of_queue(tracer, queue));
    ferry_json_task(tracer, task);
    ferry_json_string(tracer, "kind", ferry_task_kind_name(task));
    ferry_json_number(tracer, "device", ferry_executor_number(task->executor));
    ferry_json_number(tracer, "queue", queue->number);
    if (task->is_barrier)
        ferry_json_number(tracer, "barrier", 1);
    ferry_json_number(tracer, "first", task->next_item);
    ferry_json_number(tracer, "count", task->items - task->next_item);
    ferry_json_number(tracer, "granule", task->granule);
    ferry_json_open(tracer, "accesses", '[');
    FERRY_EACH_ACCESS (access, task)
        describe_access(tracer, access);
    ferry_json_close(tracer, ']');
    ferry_json_end(tracer, 'i');
}

static void serving(ferry_observer *observer, const ferry_task *task)
{
    ferry_tracer_of(observer)->served = task;
}

static void piece_planned(ferry_observer *observer, const ferry_task *task)
{
    ferry_tracer *tracer = ferry_tracer_of(observer);
    const char *spec = task->executor->device.description.info.spec;
    if (task->piece_items < task->items)
        ferry_log(tracer, "run", NULL, (ferry_span){0}, "items [%zu, %zu) on %s", task->piece_first,
                  task->piece_first + task->piece_items, spec);
    else if (task->kind != FERRY_TASK_MARK)
        ferry_log(tracer, "run", NULL, (ferry_span){0}, "whole on %s", spec);
}

/* The commands of a copy are movements, and have their own events. */
static void piece_issuing(ferry_observer *observer, ferry_task *task, ferry_frontier after)
{
    (void)observer;
    ferry_note *note = task->note;
    if (task->kind != FERRY_TASK_LAUNCH && task->kind != FERRY_TASK_CALL &&
        task->kind != FERRY_TASK_FILL && task->kind != FERRY_TASK_VIEW)
        return;
    ferry_stamp_release(note->start); /* from a try that the driver had no memory for */
    note->start = ferry_clock_stamp(&task->executor->device, FERRY_LANE_COMPUTE, after);
    note->is_issuing = true;
}

static void describe_items(ferry_tracer *tracer, const ferry_task *task, size_t first, size_t count)
{
    ferry_json_task(tracer, task);
    ferry_json_number(tracer, "device", ferry_executor_number(task->executor));
    ferry_json_number(tracer, "first", first);
    ferry_json_number(tracer, "count", count);
}

static void piece_issued(ferry_observer *observer, ferry_task *task, ferry_fence done)
{
    ferry_tracer *tracer = ferry_tracer_of(observer);
    ferry_note *note = task->note;
    if (note->is_issuing && done.device && tracer->writes) {
        ferry_json_begin(tracer, "kernel", ferry_task_name(task),
                         ferry_track_of_device(done.device, done.lane));
        describe_items(tracer, task, task->piece_first, task->piece_items);
        ferry_json_end_commands(tracer, note->start, done);
    } else {
        ferry_stamp_release(note->start);
    }
    note->start = NULL;
    note->is_issuing = false;
}

static void slice_ran(ferry_observer *observer, const ferry_task *task, size_t first, size_t count,
                      double since)
{
    ferry_tracer *tracer = ferry_tracer_of(observer);
    if (!tracer->writes)
        return;
    const char *label = ferry_task_label(task)->name;
    ferry_json_begin(tracer, "call", *label ? label : "call", ferry_track_of_thread(tracer));
    describe_items(tracer, task, first, count);
    ferry_json_end_span(tracer, since, ferry_clock());
}

static void waited(ferry_observer *observer, const ferry_queue *queue, uint64_t sequence,
                   double since)
{
    ferry_tracer *tracer = ferry_tracer_of(observer);
    ferry_clocks_read(tracer);
    if (!tracer->writes)
        return;
    ferry_json_begin(tracer, "wait", queue ? "wait for queue" : "wait",
                     ferry_track_of_thread(tracer));
    ferry_json_number(tracer, queue ? "queue" : "task", queue ? queue->number : sequence);
    ferry_json_end_span(tracer, since, ferry_clock());
}

void ferry_trace_build(const ferry_kernel *kernel, double since)
{
    ferry_tracer *tracer = ferry_tracer_of(kernel->context->observer);
    if (!tracer->writes)
        return;
    ferry_json_begin(tracer, "build", "build", ferry_track_of_thread(tracer));
    ferry_json_string(tracer, "kernel", kernel->signature.name);
    ferry_json_end_span(tracer, since, ferry_clock());
}

void ferry_observe_tasks(ferry_observer *observer)
{
    observer->note_size = sizeof(ferry_note);
    observer->task_made = task_made;
    observer->task_added = task_added;
    observer->serving = serving;
    observer->piece_planned = piece_planned;
    observer->piece_issuing = piece_issuing;
    observer->piece_issued = piece_issued;
    observer->slice_ran = slice_ran;
    observer->waited = waited;
    observer->array_gone = ferry_array_dismiss;
}
