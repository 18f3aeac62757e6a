#include "tasks/issue.h"

#include "base/try.h"
#include "residency/copy.h"

#include <string.h>

static ferry_status issue_launch(ferry_task *task, ferry_frontier after, ferry_fence *done)
{
    ferry_launch_work *launch = &task->launch;
    FERRY_EACH_ACCESS (access, task) {
        const ferry_window *window = ferry_access_claim(access)->window;
        ferry_launch_arg *arg = &launch->args[access->parameter];
        arg->buffer = window ? window->visible.buffer : NULL;
        arg->offset = window ? (int64_t)(access->origin - ferry_window_base(window)) : 0;
    }
    const ferry_geometry *geometry = &launch->geometry;
    ferry_launch_piece piece = {.program =
                                    ferry_kernel_built(launch->kernel, task->executor)->program,
                                .args = launch->args,
                                .arg_count = launch->arg_count,
                                .dimensions = geometry->dimensions};
    for (unsigned d = 0; d < 3; d++) {
        piece.local[d] = geometry->local[d];
        piece.whole[d] = piece.end[d] = geometry->global[d];
    }
    piece.first[geometry->dimensions - 1] = task->piece_first;
    piece.end[geometry->dimensions - 1] = task->piece_first + task->piece_items;

    ferry_command command = {.kind = FERRY_COMMAND_LAUNCH, .launch = &piece};
    FERRY_TRY(
        ferry_device_enqueue(&task->executor->device, FERRY_LANE_COMPUTE, &command, after, done));
    task->executor->context->launches++;
    return FERRY_OK;
}

/* Copies */

static ferry_copy_side side_of(const ferry_claim *claim)
{
    return (ferry_copy_side){claim->window, claim->span.begin, .is_on_device = !claim->is_on_host};
}

static ferry_status issue_copy(const ferry_task *task, ferry_frontier after, ferry_fence *done)
{
    const ferry_claim *to = task->claims.items, *from = to + 1;
    return ferry_copy_enqueue(side_of(from), side_of(to), ferry_span_size(to->span), after, done);
}

/* Fills */

/* Repeats the first `period` bytes of `value`, which are 1, 2 or 4, over `size` bytes. */
static ferry_status repeat(ferry_task *task, size_t position, size_t size, const char *value,
                           size_t period, ferry_frontier after, ferry_fence *done)
{
    ferry_command command = {.kind = FERRY_COMMAND_FILL,
                             .to = ferry_window_place(task->claims.items->window, position),
                             .size = size};
    for (size_t i = 0; i < sizeof command.pattern; i += period)
        memcpy((char *)&command.pattern + i, value, period);
    FERRY_TRY(
        ferry_device_enqueue(&task->executor->device, FERRY_LANE_COMPUTE, &command, after, done));
    task->has_started = true;
    return FERRY_OK;
}

/* Drivers fill with at most a word. An element that is more than one word over and over is written
 * a word at a time, and then doubled. */
static ferry_status issue_fill(ferry_task *task, ferry_frontier after, ferry_fence *done)
{
    const ferry_claim *to = task->claims.items;
    const char *value = task->values[0];
    size_t element = ferry_type_size(task->accesses->type), size = ferry_span_size(to->span);
    size_t bits =
        element | ferry_window_place(to->window, to->span.begin).offset | sizeof(uint32_t);
    size_t word = bits & -bits;
    if (memcmp(value, value + word, element - word) == 0)
        return repeat(task, to->span.begin, size, value, word, after, done);

    for (size_t i = 0; i < element; i += word)
        FERRY_TRY(repeat(task, to->span.begin + i, word, value + i, word, after, done));
    for (size_t filled = element; filled < size; filled *= 2) {
        ferry_copy_side rest = side_of(to);
        rest.position += filled;
        FERRY_TRY(
            ferry_copy_enqueue(side_of(to), rest, ferry_min(filled, size - filled), after, done));
    }
    return FERRY_OK;
}

/* Fetching has already moved an array's bytes. */
static ferry_status issue_prefetch(ferry_task *task, ferry_frontier after, ferry_fence *done)
{
    const ferry_claim *claim = task->claims.items;
    if (!claim->window->pages.data)
        return FERRY_OK;
    ferry_command command = {.kind = FERRY_COMMAND_PREFETCH,
                             .to = ferry_window_place(claim->window, claim->span.begin),
                             .size = ferry_span_size(claim->span)};
    return ferry_device_enqueue(&task->executor->device, ferry_issue_lane(task), &command, after,
                                done);
}

ferry_lane ferry_issue_lane(const ferry_task *task)
{
    const ferry_claim *claims = task->claims.items;
    if (task->kind == FERRY_TASK_COPY)
        return ferry_copy_lane(side_of(&claims[1]), side_of(&claims[0]));
    if (task->kind == FERRY_TASK_PREFETCH)
        return task->is_toward_host ? FERRY_LANE_DOWNLOAD : FERRY_LANE_UPLOAD;
    return FERRY_LANE_COMPUTE;
}

ferry_status ferry_issue(ferry_task *task, ferry_frontier after, ferry_fence *done)
{
    switch (task->kind) {
    case FERRY_TASK_LAUNCH:
        return issue_launch(task, after, done);
    case FERRY_TASK_COPY:
        return issue_copy(task, after, done);
    case FERRY_TASK_FILL:
        return issue_fill(task, after, done);
    case FERRY_TASK_PREFETCH:
        return issue_prefetch(task, after, done);
    case FERRY_TASK_CALL:
    case FERRY_TASK_VIEW:
        /* For the user's own commands, the compute lane only has to wait. */
        return ferry_device_enqueue(&task->executor->device, FERRY_LANE_COMPUTE,
                                    &(ferry_command){.kind = FERRY_COMMAND_MARK}, after, done);
    default:
        return FERRY_OK;
    }
}
