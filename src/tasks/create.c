/* Making a task from its arguments. A task and all its arrays are one allocation. */
#include "base/try.h"
#include "base/type.h"
#include "tasks/arg.h"
#include "tasks/horizon.h"
#include "tasks/recycling.h"

#include <stdalign.h>

enum { VIEW_EXCESS_PER_BUDGET = 16 };

typedef struct {
    ferry_task *task;
    char *spare;
    size_t value_count;
} builder;

/* `size` is at most PTRDIFF_MAX. */
static size_t padded(size_t size)
{
    return (size + alignof(max_align_t) - 1) & -alignof(max_align_t);
}

static void *take_room(builder *build, size_t size)
{
    void *room = build->spare;
    build->spare += padded(size);
    return room;
}

static void pass_to_kernel(builder *build, ferry_launch_arg arg)
{
    ferry_launch_work *launch = &build->task->launch;
    launch->args[launch->arg_count++] = arg;
}

static ferry_status follow_rows(ferry_access *access, const ferry_arg_fields *arg)
{
    if (!arg->rows_per_item || (!arg->row_length && arg->count))
        return ferry_error_set(FERRY_ERR_ARGUMENT, "its row length or rows per item is 0");
    if (arg->halo && arg->mode != FERRY_READ)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "a halo is only for FERRY_READ; write to another array");
    ferry_task *task = access->task;
    size_t row = ferry_multiply(arg->row_length, ferry_type_size(arg->type));
    size_t size = ferry_span_size(access->node.span);
    access->is_by_rows = task->is_by_rows = true;
    access->stride = ferry_min(ferry_multiply(row, arg->rows_per_item), size);
    access->halo = ferry_min(ferry_multiply(row, arg->halo), size);
    access->node.span.end =
        task->items ? ferry_access_span(access, 0, task->items).end : access->node.span.begin;
    task->item_bytes = ferry_add(task->item_bytes, access->stride);
    return FERRY_OK;
}

/* A view keeps its whole window from others, so that may not be much more than it asked for. */
static size_t largest_window(const ferry_access *access)
{
    const ferry_device_info *device = &access->task->executor->device.description.info;
    if (access->task->kind != FERRY_TASK_VIEW)
        return device->max_allocation;
    size_t size = ferry_span_size(access->node.span);
    return ferry_min(device->max_allocation,
                     ferry_add(size, device->budget / VIEW_EXCESS_PER_BUDGET));
}

static ferry_status add_value(builder *build, const void *bytes, size_t size)
{
    if (!bytes || !size)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "its value is NULL or has no size");
    void *copy = memcpy(take_room(build, size), bytes, size);
    if (build->task->kind == FERRY_TASK_LAUNCH)
        pass_to_kernel(build,
                       (ferry_launch_arg){.kind = FERRY_PASS_VALUE, .value = copy, .size = size});
    else
        build->task->values[build->value_count++] = copy;
    return FERRY_OK;
}

static ferry_status check_reach(const ferry_task *task, const ferry_window *anchor)
{
    const ferry_device *device = task->executor->memory.device;
    if (device ? anchor->device == device : anchor->pages.data || !anchor->block)
        return FERRY_OK;
    const char *here = task->executor->device.description.info.spec;
    if (anchor->device)
        return ferry_error_set(
            FERRY_ERR_ARGUMENT,
            "it was allocated for %s, and is out of reach of %s; copy it, or use an array",
            anchor->device->description.info.spec, here);
    return ferry_error_set(
        FERRY_ERR_ARGUMENT,
        "it is plain host memory, which is out of reach of %s; copy it, wrap it in an array, "
        "or allocate it with that device's queue",
        here);
}

static ferry_status find_pointer_span(ferry_access *access, const ferry_arg_fields *arg)
{
    size_t size;
    FERRY_TRY(ferry_type_measure(arg->type, arg->count, &size));
    if (arg->is_read_only && arg->mode != FERRY_READ)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "it would write through a read-only pointer");
    if (!size)
        return FERRY_OK;
    if ((!arg->array && !arg->first) ||
        ferry_add(arg->first, size) > access->array->store.size - !arg->array)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "its %zu elements are outside its memory",
                               arg->count);
    access->node.span = (ferry_span){arg->first, arg->first + size};
    /* A transfer is sent to an executor that can do it. */
    ferry_task_kind kind = access->task->kind;
    bool is_transfer =
        kind == FERRY_TASK_COPY || kind == FERRY_TASK_FILL || kind == FERRY_TASK_PREFETCH;
    return is_transfer ? FERRY_OK : check_reach(access->task, access->array->store.anchor);
}

static ferry_status make_scratch(builder *build, const ferry_arg_fields *arg, ferry_array **out)
{
    size_t size;
    FERRY_TRY(ferry_type_measure(arg->type, arg->count, &size));
    if (build->task->kind != FERRY_TASK_LAUNCH && build->task->kind != FERRY_TASK_CALL)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "scratch is only for kernels and C tasks");
    *out = take_room(build, sizeof **out);
    ferry_array_init(*out, build->task->executor->context, arg->type, arg->count);
    return FERRY_OK;
}

static ferry_status check_reducing(const ferry_arg_fields *arg)
{
    if (arg->kind != FERRY_ARG_RANGE || arg->mode != FERRY_READWRITE ||
        arg->type >= FERRY_FIRST_STRUCT)
        return ferry_error_set(
            FERRY_ERR_ARGUMENT,
            "ferry_reducing() takes a FERRY_READWRITE range of a built-in type, and not by rows");
    if (arg->reduction > FERRY_REDUCE_MAX)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "its reduction is not a ferry_reduction");
    return FERRY_OK;
}

static ferry_status add_access(builder *build, const ferry_arg_fields *arg, size_t position)
{
    ferry_task *task = build->task;
    const ferry_context *context = task->executor->context;
    ferry_array *array = arg->is_pointer && !arg->array ? context->plain : arg->array;
    if (arg->is_scratch)
        FERRY_TRY(make_scratch(build, arg, &array));
    if (arg->is_reducing)
        FERRY_TRY(check_reducing(arg));
    if (!array)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "its array is NULL");
    if (array->context != context)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "its %s belongs to another context",
                               arg->is_pointer ? "memory" : "array");
    if ((unsigned)arg->mode > FERRY_OVERWRITE)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a mode", (int)arg->mode);

    /* Both are zeroed already. */
    ferry_claim *claim = &task->claims.items[task->claims.count];
    ferry_access *access = &task->accesses[task->claims.count++];
    access->task = task;
    access->array = array;
    access->mode = arg->mode;
    access->type = arg->type;
    access->position = position;
    access->is_scratch = arg->is_scratch;
    access->is_partial = arg->is_partial;
    access->is_reducing = arg->is_reducing;
    access->reduction = arg->reduction;
    FERRY_TRY(arg->is_pointer
                  ? find_pointer_span(access, arg)
                  : ferry_array_span(array, arg->first, arg->count, &access->node.span));
    access->origin = access->node.span.begin;
    claim->store = &array->store;
    claim->alignment = 1;
    claim->largest_window = largest_window(access);
    claim->is_viewed = task->kind == FERRY_TASK_VIEW;
    claim->is_on_host = arg->is_on_host;
    if (task->kind == FERRY_TASK_LAUNCH) {
        access->parameter = task->launch.arg_count;
        pass_to_kernel(build, (ferry_launch_arg){.kind = FERRY_PASS_BUFFER});
        if (arg->is_counted)
            FERRY_TRY(add_value(build, &(uint64_t){arg->count}, sizeof(uint64_t)));
    }
    return arg->kind == FERRY_ARG_ROWS ? follow_rows(access, arg) : FERRY_OK;
}

static ferry_status add_event(ferry_task *task, ferry_event *event)
{
    if (event && event->context != task->executor->context)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "its event belongs to another context");
    if (event)
        task->after[task->after_count++] = event;
    return FERRY_OK;
}

static ferry_status add_arg(builder *build, const ferry_arg_fields *arg, size_t position)
{
    ferry_task *task = build->task;
    if (task->kind == FERRY_TASK_VIEW && arg->kind != FERRY_ARG_RANGE)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "a view needs ferry_whole(), ferry_range() or ferry_pointer()");
    switch (arg->kind) {
    case FERRY_ARG_RANGE:
    case FERRY_ARG_ROWS:
        return add_access(build, arg, position);
    case FERRY_ARG_VALUE:
        return add_value(build, arg->bytes, arg->size);
    case FERRY_ARG_SCALAR:
        return add_value(build, &arg->scalar, arg->size);
    case FERRY_ARG_AFTER:
        return add_event(task, arg->event);
    case FERRY_ARG_DEVICE_VIEW:
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "it points into a view on a device; give the task the range itself");
    case FERRY_ARG_LOCAL:
        if (task->kind != FERRY_TASK_LAUNCH)
            return ferry_error_set(FERRY_ERR_ARGUMENT, "local memory is only for kernels");
        pass_to_kernel(
            build, (ferry_launch_arg){.kind = FERRY_PASS_LOCAL, .size = ferry_max(arg->size, 1)});
        return FERRY_OK;
    case FERRY_ARG_PARALLEL:
    case FERRY_ARG_INLINE:
        if (task->kind != FERRY_TASK_CALL)
            return ferry_error_set(FERRY_ERR_ARGUMENT, "that permission is only for C tasks");
        if (arg->kind == FERRY_ARG_INLINE)
            task->call.is_inline = true;
        else
            task->call.min_slice = ferry_max(arg->size, 1);
        return FERRY_OK;
    default:
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "it is zeroed, or was made from something that is not a range");
    }
}

ferry_status ferry_task_create(ferry_executor *executor, ferry_task_kind kind, size_t items,
                               const ferry_arg *args, size_t arg_count, ferry_task **out)
{
    FERRY_TRY(ferry_context_check_process(executor->context));
    if (arg_count && !args)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the arguments are NULL");
    if (arg_count > FERRY_MAX_ARGS)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "a task takes at most %d arguments, not %zu",
                               FERRY_MAX_ARGS, arg_count);
    size_t arrays = 0, events = 0, counts = 0, scratches = 0, value_bytes = 0;
    for (size_t i = 0; i < arg_count; i++) {
        const ferry_arg_fields *arg = ferry_arg_peek(&args[i]);
        arrays += ferry_arg_is_access(arg);
        counts += ferry_arg_is_access(arg) && arg->is_counted;
        scratches += ferry_arg_is_access(arg) && arg->is_scratch;
        events += arg->kind == FERRY_ARG_AFTER;
        if (arg->kind == FERRY_ARG_VALUE || arg->kind == FERRY_ARG_SCALAR)
            value_bytes = ferry_add(value_bytes, padded(ferry_min(arg->size, PTRDIFF_MAX)));
    }
    size_t accesses = arrays * sizeof(ferry_access), claims = arrays * sizeof(ferry_claim);
    size_t after = events * sizeof(ferry_event *), horizon = ferry_horizon_size(executor->context);
    size_t passed = (arg_count + counts) *
                    (kind == FERRY_TASK_LAUNCH ? sizeof(ferry_launch_arg) : sizeof(void *));
    ferry_observer *observer = executor->context->observer;
    size_t fixed = padded(sizeof(ferry_task)) + padded(accesses) + padded(claims) + padded(after) +
                   padded(horizon) + padded(passed) + counts * padded(sizeof(uint64_t)) +
                   scratches * padded(sizeof(ferry_array)) +
                   (observer ? padded(observer->note_size) : 0);
    ferry_task *task =
        ferry_recycling_take(&executor->context->recycling, ferry_add(value_bytes, fixed));
    if (!task)
        return FERRY_ERR_HOST_MEMORY;

    builder build = {.task = task, .spare = (char *)task + padded(sizeof *task)};
    task->kind = kind;
    task->executor = executor;
    task->args = args;
    task->arg_count = arg_count;
    task->items = items;
    task->granule = 1;
    task->accesses = take_room(&build, accesses);
    task->claims = (ferry_claims){.memory = &executor->memory, .items = take_room(&build, claims)};
    task->after = take_room(&build, after);
    task->horizon = take_room(&build, horizon);
    if (kind == FERRY_TASK_LAUNCH)
        task->launch.args = take_room(&build, passed);
    else
        task->values = take_room(&build, passed);
    if (observer) {
        task->note = take_room(&build, observer->note_size);
        observer->task_made(observer, task);
    }

    for (size_t i = 0; i < arg_count; i++) {
        ferry_status status = add_arg(&build, ferry_arg_peek(&args[i]), i);
        if (status != FERRY_OK) {
            free(task);
            return ferry_error_set(status, "argument %zu: %s", i, ferry_error_message());
        }
    }
    *out = task;
    return FERRY_OK;
}
