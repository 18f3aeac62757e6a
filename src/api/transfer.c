/* A transfer is done by the device whose memory it involves, whatever its queue. With none it is a
 * C task, since the lock cannot be held while the host copies. */
#include <ferry/transfer.h>

#include "base/try.h"
#include "base/type.h"
#include "tasks/arg.h"
#include "tasks/submit.h"

/* Below this, waking a thread costs more than the work. */
#define BYTES_PER_THREAD (256 * FERRY_KIB)

typedef struct {
    ferry_arg_fields arg;
    const ferry_window *anchor; /* an allocation's */
    ferry_executor *device;     /* in whose memory it is reached; NULL for the host's */
} side;

static bool is_shared(const side *one)
{
    return one->anchor && one->anchor->block && one->anchor->pages.data;
}

static bool is_fixed_on_device(const side *one)
{
    return one->anchor && !one->anchor->pages.data;
}

static ferry_status read_side(const ferry_queue *queue, ferry_arg range, ferry_mode mode, side *out)
{
    *out = (side){.arg = ferry_arg_unpack(&range)};
    ferry_arg_fields *arg = &out->arg;
    if (arg->kind == FERRY_ARG_DEVICE_VIEW)
        return ferry_error_set(
            FERRY_ERR_ARGUMENT,
            "a transfer cannot take a view on a device; give it the range itself");
    if (arg->kind != FERRY_ARG_RANGE || arg->is_scratch || arg->is_reducing)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "a transfer needs ferry_whole(), ferry_range() or ferry_pointer()");
    if (arg->array && arg->array->context != queue->executor->context)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the queue belongs to another context");
    if (mode != FERRY_READ && arg->mode == FERRY_READ)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the destination is FERRY_READ");
    arg->mode = mode;

    ferry_device *own = queue->executor->memory.device;
    out->anchor = arg->is_pointer && arg->array ? arg->array->store.anchor : NULL;
    if (is_fixed_on_device(out))
        out->device = ferry_device_executor(out->anchor->device);
    else if (own && (!arg->is_pointer || (is_shared(out) && out->anchor->device == own &&
                                          !out->anchor->is_used_by_turns)))
        out->device = queue->executor;
    return FERRY_OK;
}

/* One item for each element, so that an array's side can go in pieces. */
static ferry_arg by_elements(const side *one)
{
    ferry_arg_fields arg = one->arg;
    arg.is_on_host = !one->device;
    return ferry_by_rows(ferry_arg_pack(arg), 1, 1, 0);
}

/* `other` is what the work takes besides its destination. */
static ferry_status submit_to_host(ferry_queue *queue, ferry_task_function run, const side *to,
                                   ferry_arg other, ferry_event **out_done)
{
    size_t per_thread =
        ferry_divide_up(BYTES_PER_THREAD, ferry_max(ferry_type_size(to->arg.type), 1));
    ferry_arg permission =
        to->arg.count <= per_thread ? ferry_inline() : ferry_parallel(per_thread);
    ferry_task *task;
    FERRY_TRY(ferry_task_create(queue->executor->context->executors, FERRY_TASK_CALL, to->arg.count,
                                FERRY_ARGS(by_elements(to), other, permission), &task));
    task->call.run = run;
    task->call.is_transfer = true;
    return ferry_task_submit(task, queue, out_done);
}

static ferry_status submit_to_device(ferry_queue *queue, ferry_executor *device,
                                     ferry_task_kind kind, const side *to, ferry_arg other,
                                     ferry_event **out_done)
{
    ferry_task *task;
    FERRY_TRY(
        ferry_task_create(device, kind, to->arg.count, FERRY_ARGS(by_elements(to), other), &task));
    return ferry_task_submit(task, queue, out_done);
}

static size_t size_of(const ferry_ptr *view)
{
    return view->count * ferry_type_size(view->type);
}

/* Copies */

static ferry_status copy_on_host(const ferry_piece *piece, void *user)
{
    (void)user;
    memcpy(piece->views[0].data, piece->views[1].data, size_of(piece->views));
    return FERRY_OK;
}

static ferry_status check_match(const ferry_arg_fields *to, const ferry_arg_fields *from)
{
    if (to->count != from->count)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "cannot copy %zu elements to %zu", from->count,
                               to->count);
    if (to->count && to->type != from->type)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "cannot copy %s to %s",
                               ferry_type_spell(from->type).text, ferry_type_spell(to->type).text);
    size_t length = ferry_multiply(to->count, to->is_pointer ? ferry_type_size(to->type) : 1);
    size_t distance = ferry_max(to->first, from->first) - ferry_min(to->first, from->first);
    if (to->array == from->array && to->is_pointer == from->is_pointer && distance < length)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "cannot copy between ranges that overlap");
    return FERRY_OK;
}

/* Whether `device` can do the copy's side. Only its own device may touch shared memory. */
static bool can_reach(ferry_executor *device, const side *one)
{
    if (is_shared(one))
        return one->anchor->device == &device->device;
    if (!one->device || one->device == device)
        return true;
    if (ferry_context_lock(device->context) != FERRY_OK)
        return false;
    bool reaches = ferry_device_reaches(&device->device, &one->device->device);
    pthread_mutex_unlock(&device->context->lock);
    return reaches;
}

static ferry_status copy_directly(ferry_queue *queue, const side *to, const side *from,
                                  ferry_event **out_done)
{
    ferry_executor *device = to->device ? to->device : from->device;
    return device
               ? submit_to_device(queue, device, FERRY_TASK_COPY, to, by_elements(from), out_done)
               : submit_to_host(queue, copy_on_host, to, by_elements(from), out_done);
}

static ferry_status copy_by_way_of_host(ferry_queue *queue, const side *to, const side *from,
                                        ferry_event **out_done)
{
    ferry_array *array;
    FERRY_TRY(ferry_array_create(queue->executor->context, to->arg.type, to->arg.count, &array));
    ferry_arg whole = ferry_whole(array, FERRY_OVERWRITE);
    side stopover = {.arg = ferry_arg_unpack(&whole)};
    ferry_status status = copy_directly(queue, &stopover, from, NULL);
    stopover.arg.mode = FERRY_READ;
    if (status == FERRY_OK)
        status = copy_directly(queue, to, &stopover, out_done);
    ferry_array_destroy(array);
    return status;
}

ferry_status ferry_copy_range(ferry_queue *queue, ferry_arg to, ferry_arg from,
                              ferry_event **out_done)
{
    if (out_done)
        *out_done = NULL;
    FERRY_REQUIRE(queue);
    side target, source;
    FERRY_TRY(read_side(queue, to, FERRY_OVERWRITE, &target));
    FERRY_TRY(read_side(queue, from, FERRY_READ, &source));
    FERRY_TRY(check_match(&target.arg, &source.arg));
    /* What is free to be on the host meets another device there. */
    if (target.device && source.device && target.device != source.device) {
        target.device = is_fixed_on_device(&target) ? target.device : NULL;
        source.device = is_fixed_on_device(&source) ? source.device : NULL;
    }

    ferry_executor *device = target.device ? target.device : source.device;
    bool is_direct = !device || (can_reach(device, &target) && can_reach(device, &source));
    return (is_direct ? copy_directly : copy_by_way_of_host)(queue, &target, &source, out_done);
}

ferry_status ferry_copy(ferry_queue *queue, ferry_ptr to, ferry_ptr from, ferry_event **out_done)
{
    return ferry_copy_range(queue, ferry_pointer(to, FERRY_OVERWRITE),
                            ferry_pointer(from, FERRY_READ), out_done);
}

/* Fills */

static ferry_status fill_on_host(const ferry_piece *piece, void *user)
{
    (void)user;
    char *data = piece->views->data;
    size_t size = size_of(piece->views), element = ferry_type_size(piece->views->type);
    /* Doubling stops at a stretch that stays in the cache. */
    size_t longest = ferry_round_up(16 * FERRY_KIB, element);
    memcpy(data, piece->values[0], element);
    for (size_t filled = element, step; filled < size; filled += step) {
        step = ferry_min(ferry_min(filled, longest), size - filled);
        memcpy(data + filled, data, step);
    }
    return FERRY_OK;
}

ferry_status ferry_fill_range(ferry_queue *queue, ferry_arg to, const void *value, size_t size,
                              ferry_event **out_done)
{
    if (out_done)
        *out_done = NULL;
    FERRY_REQUIRE(queue);
    FERRY_REQUIRE(value);
    side target;
    FERRY_TRY(read_side(queue, to, FERRY_OVERWRITE, &target));
    if (target.arg.count && size != ferry_type_size(target.arg.type))
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "the value has %zu bytes, but the elements are %s", size,
                               ferry_type_spell(target.arg.type).text);
    if (!target.device)
        return submit_to_host(queue, fill_on_host, &target, ferry_value(value, size), out_done);
    return submit_to_device(queue, target.device, FERRY_TASK_FILL, &target,
                            ferry_value(value, size), out_done);
}

ferry_status ferry_fill(ferry_queue *queue, ferry_ptr to, const void *value, size_t size,
                        ferry_event **out_done)
{
    return ferry_fill_range(queue, ferry_pointer(to, FERRY_OVERWRITE), value, size, out_done);
}

/* Prefetches */

ferry_status ferry_prefetch_range(ferry_queue *queue, ferry_arg range, ferry_event **out_done)
{
    if (out_done)
        *out_done = NULL;
    FERRY_REQUIRE(queue);
    side wanted;
    FERRY_TRY(read_side(queue, range, FERRY_READ, &wanted));
    bool is_toward_host = !queue->executor->memory.device;
    if (is_toward_host && is_shared(&wanted) && !wanted.anchor->is_used_by_turns)
        wanted.device = ferry_device_executor(wanted.anchor->device);

    ferry_task *task;
    FERRY_TRY(ferry_task_create(wanted.device ? wanted.device : queue->executor->context->executors,
                                FERRY_TASK_PREFETCH, wanted.arg.count,
                                FERRY_ARGS(by_elements(&wanted)), &task));
    task->is_toward_host = is_toward_host;
    return ferry_task_submit(task, queue, out_done);
}

ferry_status ferry_prefetch(ferry_queue *queue, ferry_ptr pointer, ferry_event **out_done)
{
    return ferry_prefetch_range(queue, ferry_pointer(pointer, FERRY_READ), out_done);
}
