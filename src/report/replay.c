/* The replay holds the context's lock throughout, so the context's own threads never act. Commands
 * end only while the program waits, as they nearly do when a device is what limits it. */
#include "report/replay.h"

#include "api/context.h"
#include "base/try.h"
#include "report/imaginary.h"
#include "residency/resize.h"
#include "tasks/arg.h"
#include "tasks/dispatch.h"
#include "tasks/graph.h"
#include "tasks/horizon.h"
#include "tasks/queue.h"
#include "tasks/shortage.h"
#include "tasks/split.h"
#include "tasks/wait.h"

/* A replay gives up after this many commands for each recorded one, and some to spare. */
enum { COMMANDS_PER_RECORDED = 64, SPARE_COMMANDS = 20000 };

typedef struct {
    const report_recording *recording;
    ferry_context *context;
    ferry_kernel *kernel; /* which stands for all work on a device */
    /* By their numbers in the recording; each is made when first needed. */
    ferry_array **arrays;
    ferry_queue **queues;
    ferry_event **events;
} player;

/* Waiting */

/* Ends one command. With none left, whatever is awaited is starved by allocations. */
static ferry_status advance(const player *play)
{
    if (!report_imaginary_backlog())
        return ferry_error_set(FERRY_ERR_DEVICE_MEMORY, "allocations leave no room for a task");
    report_imaginary_end_one();
    for (unsigned i = 1; i < play->context->executor_count; i++)
        ferry_device_poll(&play->context->executors[i].device);
    ferry_dispatch_stalled(play->context);
    return FERRY_OK;
}

static ferry_status wait_for_event(const player *play, const ferry_event *event)
{
    while (event && (event->task || ferry_horizon_pending(play->context, event->done, NULL).device))
        FERRY_TRY(advance(play));
    return FERRY_OK;
}

static ferry_status wait_for_queue(const player *play, const ferry_queue *queue)
{
    while (queue && (!ferry_list_is_empty(&queue->tasks) ||
                     ferry_horizon_pending(play->context, queue->tail, NULL).device))
        FERRY_TRY(advance(play));
    return FERRY_OK;
}

static ferry_status wait_for_array(const player *play, const ferry_array *array)
{
    while (array->references > 1)
        FERRY_TRY(advance(play));
    return FERRY_OK;
}

static ferry_status wait_for_backlog(const player *play, size_t tasks, size_t commands)
{
    while (play->context->backlog > tasks || report_imaginary_backlog() > commands)
        FERRY_TRY(advance(play));
    return FERRY_OK;
}

/* Arrays */

/* Its window on the host has no memory behind it, which nothing here would touch. */
static ferry_status find_array(const player *play, size_t number, ferry_array **out)
{
    *out = play->arrays[number];
    if (*out)
        return FERRY_OK;
    const report_array *recorded = report_array_at(play->recording, number);
    *out = play->arrays[number] = ferry_array_add(play->context, FERRY_U8, recorded->size);
    if (!*out)
        return FERRY_ERR_HOST_MEMORY;
    ferry_store *store = &(*out)->store;
    store->is_anchored = recorded->kind == REPORT_ALLOCATION;
    if (store->is_anchored || !store->size)
        return FERRY_OK;
    FERRY_TRY(ferry_window_borrow(&play->context->executors->memory, store, NULL));
    if (recorded->kind != REPORT_WRAPPED) {
        ferry_set_clear(&store->written);
        ferry_set_clear(&store->host_window->current);
    }
    return FERRY_OK;
}

/* The bytes are forgotten first, or the host's would be zeroed. */
static ferry_status discard(const player *play, const report_access *access)
{
    ferry_array *array;
    FERRY_TRY(find_array(play, access->array, &array));
    FERRY_TRY(wait_for_array(play, array));
    FERRY_TRY(ferry_set_remove(&array->store.written, access->span));
    ferry_status status;
    while ((status = ferry_store_discard(&array->store, access->span, &(ferry_fence){0})) ==
           FERRY_ERR_BUSY)
        FERRY_TRY(advance(play));
    return status;
}

/* Tasks */

/* Takes over `task`, which starts at item `first`. */
static ferry_status enter(const player *play, ferry_task *task, size_t first, ferry_event *event)
{
    ferry_status status = ferry_split_check(task);
    if (first && task->is_by_rows) {
        FERRY_EACH_ACCESS (access, task)
            access->node.span = ferry_access_span(access, first, task->items - first);
        task->next_item = first;
    }
    if (status == FERRY_OK)
        status = ferry_shortage_admit(task);
    if (status == FERRY_OK)
        status = ferry_graph_add(task);
    if (status != FERRY_OK) {
        free(task);
        return status;
    }
    play->kernel->references += task->kind == FERRY_TASK_LAUNCH;
    task->event = event;
    if (event)
        event->task = task;
    ferry_dispatch(play->context);
    return FERRY_OK;
}

static ferry_status make_arg(const player *play, const report_access *access, bool is_launch,
                             ferry_arg *out)
{
    ferry_arg_fields arg = {.kind = access->stride ? FERRY_ARG_ROWS : FERRY_ARG_RANGE,
                            .type = FERRY_U8,
                            .mode = access->mode,
                            .is_on_host = is_launch && access->is_on_host,
                            .first = access->span.begin,
                            .count = ferry_span_size(access->span),
                            .row_length = 1,
                            .rows_per_item = access->stride,
                            .halo = access->halo};
    arg.is_scratch = is_launch && !arg.is_on_host &&
                     report_array_at(play->recording, access->array)->kind == REPORT_SCRATCH;
    if (!arg.is_scratch)
        FERRY_TRY(find_array(play, access->array, &arg.array));
    *out = ferry_arg_pack(arg);
    return FERRY_OK;
}

static ferry_status make_event(const player *play, ferry_event **out)
{
    *out = ferry_alloc(sizeof **out + ferry_horizon_size(play->context));
    if (!*out)
        return FERRY_ERR_HOST_MEMORY;
    ferry_list_append(&play->context->events, &(*out)->link);
    return FERRY_OK;
}

/* A prefetch to the host claims its ranges as any task would, and needs no thread. */
static ferry_task_kind stand_in_for(const report_task *recorded)
{
    if (recorded->kind == REPORT_EVICT && recorded->access_count == 1)
        return FERRY_TASK_EVICT;
    return recorded->device ? FERRY_TASK_LAUNCH : FERRY_TASK_PREFETCH;
}

static ferry_status submit(const player *play, size_t number)
{
    const report_task *recorded = report_task_at(play->recording, number);
    if (recorded->kind == REPORT_DISCARD || recorded->kind == REPORT_RESIZE)
        return recorded->access_count
                   ? discard(play, report_access_at(play->recording, recorded, 0))
                   : FERRY_OK;
    if (play->context->backlog >= FERRY_MOST_TASKS)
        FERRY_TRY(wait_for_backlog(play, FERRY_MOST_TASKS / 2, SIZE_MAX));
    if (report_imaginary_backlog() >= FERRY_MOST_COMMANDS)
        FERRY_TRY(wait_for_backlog(play, SIZE_MAX, FERRY_MOST_COMMANDS / 2));

    ferry_executor *executor = &play->context->executors[recorded->device];
    ferry_task_kind kind = stand_in_for(recorded);
    ferry_arg args[FERRY_MAX_ARGS];
    for (size_t i = 0; i < recorded->access_count; i++)
        FERRY_TRY(make_arg(play, report_access_at(play->recording, recorded, i),
                           kind == FERRY_TASK_LAUNCH, &args[i]));
    ferry_queue **queue = &play->queues[recorded->queue];
    if (!*queue && !(*queue = ferry_queue_add(executor, false)))
        return FERRY_ERR_HOST_MEMORY;
    if (recorded->is_awaited)
        FERRY_TRY(make_event(play, &play->events[number]));

    ferry_task *task;
    FERRY_TRY(ferry_task_create(executor, kind, recorded->first + recorded->count, args,
                                recorded->access_count, &task));
    task->queue = recorded->kind == REPORT_VIEW ? executor->queue : *queue; /* none orders a view */
    task->is_barrier = recorded->is_barrier;
    task->granule = recorded->granule;
    if (kind == FERRY_TASK_LAUNCH) {
        task->launch.kernel = play->kernel;
        task->launch.geometry.dimensions = 1;
    }
    return enter(play, task, recorded->first, play->events[number]);
}

static ferry_status allocate(const player *play, ferry_array *array, ferry_executor *executor)
{
    if (array->store.anchor || !array->count)
        return FERRY_OK;
    ferry_task *task;
    FERRY_TRY(ferry_task_create(executor, FERRY_TASK_ALLOCATE, 0,
                                FERRY_ARGS(ferry_whole(array, FERRY_OVERWRITE)), &task));
    task->queue = executor->queue;
    FERRY_TRY(enter(play, task, 0, NULL));
    FERRY_TRY(wait_for_array(play, array));
    return array->store.anchor
               ? FERRY_OK
               : ferry_error_set(FERRY_ERR_DEVICE_MEMORY, "there is no room for an allocation");
}

/* Playing */

static ferry_status take_step(const player *play, const report_step *step)
{
    if (step->kind == REPORT_SUBMIT)
        return submit(play, step->subject);
    if (step->kind == REPORT_WAIT_FOR_TASK)
        return wait_for_event(play, play->events[step->subject]);
    if (step->kind == REPORT_WAIT_FOR_QUEUE)
        return wait_for_queue(play, play->queues[step->subject]);

    ferry_array *array;
    FERRY_TRY(find_array(play, step->subject, &array));
    if (step->kind == REPORT_ALLOCATE)
        return allocate(play, array, &play->context->executors[step->device]);
    if (step->kind != REPORT_FREE)
        return (step->kind == REPORT_PIN ? ferry_set_add : ferry_set_remove)(&array->store.favoured,
                                                                             step->span);
    ferry_array_release(array);
    ferry_dispatch_starved(play->context);
    return FERRY_OK;
}

static ferry_status play_all(player *play)
{
    const report_recording *recording = play->recording;
    ferry_context *context = play->context;
    play->kernel =
        ferry_alloc(sizeof *play->kernel + context->executor_count * sizeof(ferry_built));
    if (!play->kernel)
        return FERRY_ERR_HOST_MEMORY;
    *play->kernel = (ferry_kernel){.context = context, .references = 1};
    ferry_list_append(&context->kernels, &play->kernel->link);
    play->arrays = ferry_alloc((1 + recording->arrays.count) * sizeof(ferry_array *));
    play->queues = ferry_alloc((1 + recording->queue_count) * sizeof(ferry_queue *));
    play->events = ferry_alloc((1 + recording->tasks.count) * sizeof(ferry_event *));
    if (!play->arrays || !play->queues || !play->events)
        return FERRY_ERR_HOST_MEMORY;

    REPORT_EACH (step, recording->steps)
        FERRY_TRY(take_step(play, step));
    FERRY_TRY(wait_for_backlog(play, 0, 0));
    FERRY_LIST_EACH (queue, &context->queues, ferry_queue, link)
        FERRY_TRY(ferry_failure_report(queue->failure));
    return FERRY_OK;
}

/* So that destroying the context has nothing to wait for. */
static void wind_down(const player *play)
{
    for (unsigned i = 0; i < play->context->executor_count; i++)
        FERRY_LIST_EACH (task, &play->context->executors[i].tasks, ferry_task, executor_link)
            task->is_withdrawn = true;
    ferry_dispatch_starved(play->context);
    while (report_imaginary_backlog())
        (void)advance(play);
}

ferry_status report_replay(const report_recording *recording, size_t budget, size_t *out_uploaded)
{
    ferry_options options = {.device_memory = budget, .cache_dir = ""};
    size_t most = COMMANDS_PER_RECORDED * (recording->tasks.count + recording->moves.count);
    const ferry_backend *const *backends =
        report_imaginary_reset(recording, most + SPARE_COMMANDS, &options.devices);
    player play = {.recording = recording};
    FERRY_TRY(ferry_context_create_exactly(backends, &options, &play.context));

    pthread_mutex_lock(&play.context->lock);
    ferry_status status = play_all(&play);
    *out_uploaded = ferry_context_count(play.context).bytes_to_device;
    wind_down(&play);
    pthread_mutex_unlock(&play.context->lock);
    ferry_context_destroy(play.context);
    free(play.arrays);
    free(play.queues);
    free(play.events);
    return status;
}
