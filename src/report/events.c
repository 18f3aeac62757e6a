#include "report/events.h"

#include "base/text.h"
#include "base/try.h"

#include <math.h>
#include <string.h>

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    report_recording *recording;
    report_fields own, args;
    const char *name;
    report_interval time;
} event;

static bool is_named(const event *e, const char *name)
{
    return strcmp(e->name, name) == 0;
}

static unsigned read_device(const event *e, unsigned least)
{
    return (unsigned)report_number(e->args, "device", least, e->recording->device_count - 1);
}

static size_t read_array(const event *e, report_fields fields)
{
    return report_number(fields, "array", 1, e->recording->arrays.count);
}

/* `lead`, and then the event's label: "gemm, in solve at cg.c:31". */
static ferry_status read_label(const event *e, const char *lead, char **out)
{
    const char *label = report_string(e->args, "label"), *path = report_string(e->args, "file");
    const char *slash = strrchr(path, '/');
    size_t line = report_optional(e->args, "line");
    ferry_text text = {0};
    if (*lead || *label)
        ferry_text_print(&text, "%.80s%s%.80s", lead, *lead && *label ? ", in " : "", label);
    if (*path)
        ferry_text_print(&text, " at %.80s:%zu", slash ? slash + 1 : path, line);
    return ferry_text_finish(&text, out);
}

static ferry_status add_device(const event *e)
{
    report_recording *recording = e->recording;
    unsigned number = recording->device_count;
    report_number(e->args, "device", number, ferry_min(number, FERRY_MAX_DEVICES));
    report_device device = {.budget = report_optional(e->args, "budget")};
    snprintf(device.spec, sizeof device.spec, "%s", e->name);
    snprintf(device.model, sizeof device.model, "%s", report_string(e->args, "model"));
    if (number) {
        device.budget = report_number(e->args, "budget", 1, REPORT_MOST);
        device.max_allocation = report_number(e->args, "max_allocation", 1, REPORT_MOST);
        device.alignment = report_number(e->args, "alignment", 1, FERRY_MIB);
        if (device.alignment != ferry_power_of_two(device.alignment))
            report_fields_refuse(e->args, "alignment", "is not a power of two");
    }
    FERRY_TRY(*e->args.status);
    recording->devices[recording->device_count++] = device;
    return FERRY_OK;
}

/* Arrays */

static ferry_status rename_array(const event *e, report_array *array)
{
    const char *name = report_string(e->args, "name");
    ferry_text text = {0};
    if (*name)
        ferry_text_print(&text, "%.80s", name);
    free(array->name);
    return ferry_text_finish(&text, &array->name);
}

static ferry_status add_array(const event *e)
{
    report_recording *recording = e->recording;
    size_t number = recording->arrays.count + 1;
    report_number(e->args, "array", number, number);
    size_t kind = report_choice(e->args, "kind",
                                CHOICES("array", "wrapped", "scratch", "allocation", "plain"));
    if (kind > REPORT_PLAIN)
        report_fields_refuse(e->args, "kind", "is no kind of array");
    size_t size = report_number(e->args, "bytes", 0, REPORT_MOST);
    FERRY_TRY(*e->args.status);
    FERRY_TRY(REPORT_APPEND(recording->arrays, {.kind = kind, .size = size}));
    FERRY_TRY(rename_array(e, report_array_at(recording, number)));
    return read_label(e, "", &report_array_at(recording, number)->origin);
}

static ferry_status change_array(const event *e)
{
    if (is_named(e, "new"))
        return add_array(e);
    report_step step = {.subject = read_array(e, e->args)};
    FERRY_TRY(*e->args.status);
    report_array *array = report_array_at(e->recording, step.subject);
    if (array->is_freed)
        return ferry_error_set(FERRY_ERR_FORMAT, "array %zu has been freed", step.subject);
    if (is_named(e, "name"))
        return rename_array(e, array);
    if (is_named(e, "free")) {
        step.kind = REPORT_FREE;
        array->is_freed = true;
    } else if (is_named(e, "pin") || is_named(e, "unpin")) {
        step.kind = is_named(e, "pin") ? REPORT_PIN : REPORT_UNPIN;
        step.span = report_span(e->args, REPORT_MOST);
    } else {
        return FERRY_OK;
    }
    return REPORT_APPEND(e->recording->steps, step);
}

/* Tasks */

static ferry_status add_access(const event *e, report_task *task, report_fields fields)
{
    report_access access = {
        .array = read_array(e, fields),
        .mode = report_choice(fields, "mode", CHOICES("read", "readwrite", "overwrite")),
        .stride = report_optional(fields, "stride"),
        .halo = report_optional(fields, "halo"),
        .is_on_host = !task->device || report_optional(fields, "on_host"),
        .is_only_assigned = report_optional(fields, "only_assigned")};
    if (access.mode > FERRY_OVERWRITE)
        report_fields_refuse(fields, "mode", "is not read, readwrite or overwrite");
    if (access.stride && !task->count)
        report_fields_refuse(fields, "stride", "is for a task that has items");
    FERRY_TRY(*fields.status);
    report_array *array = report_array_at(e->recording, access.array);
    if (array->is_freed)
        return ferry_error_set(FERRY_ERR_FORMAT, "array %zu has been freed", access.array);
    if (array->kind >= REPORT_ALLOCATION)
        return FERRY_OK; /* it stays where it is */

    /* A task may be submitted before the array's earlier ones have grown it. */
    access.span = report_span(fields, REPORT_MOST);
    array->size = ferry_max(array->size, access.span.end);
    if (task->kind == REPORT_RESIZE)
        access.span = (ferry_span){access.span.end, array->size}; /* what it cuts off */
    if (ferry_span_is_empty(access.span))
        return FERRY_OK;
    task->access_count++;
    return REPORT_APPEND(e->recording->accesses, access);
}

static ferry_status add_task(const event *e)
{
    report_recording *recording = e->recording;
    size_t number = recording->tasks.count + 1;
    report_number(e->args, "task", number, number);
    size_t kind = 1 + report_choice(e->args, "kind", CHOICES("view", "evict", "discard", "resize"));
    report_task task = {.kind = kind > REPORT_RESIZE ? REPORT_WORK : kind,
                        .device = read_device(e, 0),
                        .queue = report_number(e->args, "queue", 1, recording->queue_count + 1),
                        .is_barrier = report_optional(e->args, "barrier"),
                        .first = report_number(e->args, "first", 0, REPORT_MOST),
                        .count = report_number(e->args, "count", 0, REPORT_MOST),
                        .granule = report_number(e->args, "granule", 1, UINT32_MAX),
                        .first_access = recording->accesses.count};
    json_object *accesses = report_member(e->args, "accesses", json_type_array);
    if (accesses && json_object_array_length(accesses) > FERRY_MAX_ARGS)
        report_fields_refuse(e->args, "accesses", "has more than a task can take");
    if (task.granule && task.first % task.granule)
        report_fields_refuse(e->args, "first", "is no multiple of \"granule\"");
    FERRY_TRY(*e->args.status);

    recording->queue_count = ferry_max(recording->queue_count, task.queue);
    for (size_t i = 0; i < json_object_array_length(accesses); i++)
        FERRY_TRY(add_access(
            e, &task, (report_fields){json_object_array_get_idx(accesses, i), e->args.status}));
    FERRY_TRY(REPORT_APPEND(recording->tasks, task));
    FERRY_TRY(
        read_label(e, *e->name ? e->name : "task", &report_task_at(recording, number)->title));
    return REPORT_APPEND(recording->steps, {.kind = REPORT_SUBMIT, .subject = number});
}

static ferry_status add_wait(const event *e)
{
    report_recording *recording = e->recording;
    bool is_for_queue = report_has(e->args, "queue");
    size_t subject = is_for_queue ? report_number(e->args, "queue", 0, recording->queue_count)
                                  : report_number(e->args, "task", 0, recording->tasks.count);
    if (!subject)
        return FERRY_OK;
    if (!is_for_queue)
        report_task_at(recording, subject)->is_awaited = true;
    return REPORT_APPEND(
        recording->steps,
        {.kind = is_for_queue ? REPORT_WAIT_FOR_QUEUE : REPORT_WAIT_FOR_TASK, .subject = subject});
}

static ferry_status add_call(const event *e)
{
    return read_device(e, 0) ? FERRY_OK : REPORT_APPEND(e->recording->busy[REPORT_HOST], e->time);
}

static ferry_status add_kernel(const event *e)
{
    return REPORT_APPEND(e->recording->busy[REPORT_KERNELS], e->time);
}

/* Bytes */

static report_move read_move(const event *e)
{
    size_t tasks = e->recording->tasks.count;
    return (report_move){
        .time = report_has(e->args, "issued") ? report_seconds(e->args, "issued") : e->time.start,
        .array = read_array(e, e->args),
        .task = report_has(e->args, "task") ? report_number(e->args, "task", 1, tasks) : 0,
        .span = report_span(e->args, REPORT_MOST)};
}

static ferry_status add_transfer(const event *e)
{
    bool is_upload = is_named(e, "upload");
    if (!is_upload && !is_named(e, "download"))
        return is_named(e, "peer copy") ? REPORT_APPEND(e->recording->busy[REPORT_UPLOADS], e->time)
                                        : add_kernel(e);
    report_move move = read_move(e);
    move.kind = is_upload ? REPORT_UPLOAD : REPORT_DOWNLOAD;
    move.is_for_room = strcmp(report_string(e->args, "reason"), "eviction") == 0;
    move.is_explicit = strcmp(report_string(e->args, "reason"), "copy") == 0;
    FERRY_TRY(REPORT_APPEND(e->recording->moves, move));
    return REPORT_APPEND(e->recording->busy[is_upload ? REPORT_UPLOADS : REPORT_DOWNLOADS],
                         e->time);
}

static ferry_status add_window(const event *e)
{
    report_move move = read_move(e);
    unsigned device = read_device(e, 1);
    move.kind = REPORT_PLACED + report_choice(e->own, "name", CHOICES("place", "evict", "drop"));
    move.is_for_room = move.kind == REPORT_EVICTED &&
                       report_choice(e->args, "reason", CHOICES("asked", "redundant")) == 2;
    if (*e->args.status != FERRY_OK || move.kind > REPORT_DROPPED)
        return *e->args.status;
    const report_array *array = report_array_at(e->recording, move.array);
    if (move.kind == REPORT_PLACED && array->kind == REPORT_ALLOCATION && !array->is_freed)
        FERRY_TRY(
            REPORT_APPEND(e->recording->steps,
                          {.kind = REPORT_ALLOCATE, .subject = move.array, .device = device}));
    return REPORT_APPEND(e->recording->moves, move);
}

static ferry_status add_spill(const event *e)
{
    size_t *total = is_named(e, "spill") ? &e->recording->spilled : &e->recording->unspilled;
    *total = ferry_add(*total, ferry_span_size(report_span(e->args, REPORT_MOST)));
    return FERRY_OK;
}

/* Events */

ferry_status report_event_add(report_trace *trace, json_object *object)
{
    static const char *const categories[] = {"device", "array",    "task",   "wait",  "call",
                                             "kernel", "transfer", "window", "spill", NULL};
    static ferry_status (*const readers[])(const event *) = {
        add_device, change_array, add_task,   add_wait,  add_call,
        add_kernel, add_transfer, add_window, add_spill, NULL};
    if (!json_object_is_type(object, json_type_object))
        return ferry_error_set(FERRY_ERR_FORMAT, "an event is not an object");
    ferry_status status = FERRY_OK;
    event e = {.own = {object, &status}};
    size_t category = report_choice(e.own, "cat", categories);
    if (!readers[category])
        return status;

    e.name = report_string(e.own, "name");
    e.args = (report_fields){report_member(e.own, "args", json_type_object), &status};
    e.time.start = report_seconds(e.own, "ts");
    e.time.stop = e.time.start + (report_has(e.own, "dur") ? report_seconds(e.own, "dur") : 0);
    uint64_t number = report_number(e.own, "pid", 0, REPORT_MOST);
    FERRY_TRY(status);
    FERRY_TRY(report_trace_find(trace, number, e.time.start, &e.recording));
    if (!e.recording->device_count && readers[category] != add_device)
        return ferry_error_set(FERRY_ERR_FORMAT, "an event comes before its context's devices");
    e.recording->start = fmin(e.recording->start, e.time.start);
    e.recording->stop = fmax(e.recording->stop, e.time.stop);
    FERRY_TRY(readers[category](&e));
    return status;
}
