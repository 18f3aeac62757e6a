#include "backend/device.h"

#include "base/alloc.h"
#include "base/size.h"
#include "base/thread.h"
#include "base/try.h"

#include <sched.h>

enum { FIRST_RING_CAPACITY = 64, LONGEST_WAIT = 64 /* in commands */ };

static ferry_in_flight *slot(const ferry_timeline *lane, uint64_t ticket)
{
    return &lane->ring[ticket & (lane->capacity - 1)];
}

ferry_status ferry_device_open(ferry_device *device, const ferry_device_entry *entry,
                               const ferry_open_options *options)
{
    *device = (ferry_device){.backend = entry->backend, .description = entry->description};
    return entry->backend->open(entry->index, options, &device->driver);
}

void ferry_device_close(ferry_device *device)
{
    for (ferry_lane lane = 0; lane < FERRY_LANES; lane++)
        free(device->lanes[lane].ring);
    ferry_failure_release(device->failure);
    device->backend->close(device->driver);
}

static ferry_status make_slot(ferry_timeline *lane)
{
    if (lane->issued - lane->forgotten < lane->capacity)
        return FERRY_OK;
    ferry_timeline grown = *lane;
    grown.capacity = ferry_max(2 * lane->capacity, FIRST_RING_CAPACITY);
    grown.ring = ferry_alloc(ferry_multiply(grown.capacity, sizeof *grown.ring));
    if (!grown.ring)
        return FERRY_ERR_HOST_MEMORY;
    for (uint64_t ticket = lane->forgotten + 1; ticket <= lane->issued; ticket++)
        *slot(&grown, ticket) = *slot(lane, ticket);
    free(lane->ring);
    *lane = grown;
    return FERRY_OK;
}

static ferry_status enqueue_behind(ferry_device *device, ferry_lane lane,
                                   const ferry_command *command, ferry_signal *const *signals,
                                   size_t count, ferry_fence *out_done)
{
    ferry_timeline *timeline = &device->lanes[lane];
    FERRY_TRY(ferry_failure_report(device->failure));
    FERRY_TRY(make_slot(timeline));
    ferry_signal *done;
    FERRY_TRY(device->backend->enqueue(device->driver, lane, command, signals, count, &done));
    *slot(timeline, ++timeline->issued) = (ferry_in_flight){.signal = done};
    *out_done = ferry_device_tail(device, lane);
    return FERRY_OK;
}

static ferry_in_flight *command_before(ferry_fence fence)
{
    return slot(&fence.device->lanes[fence.lane], fence.ticket);
}

ferry_status ferry_device_enqueue(ferry_device *device, ferry_lane lane,
                                  const ferry_command *command, ferry_frontier after,
                                  ferry_fence *out_done)
{
    ferry_signal *signals[FERRY_LANES];
    size_t count = 0;
    for (ferry_lane other = 0; other < FERRY_LANES; other++)
        if (other != lane && after.tickets[other] > device->lanes[other].ended)
            signals[count++] = slot(&device->lanes[other], after.tickets[other])->signal;
    FERRY_TRY(enqueue_behind(device, lane, command, signals, count, out_done));
    command_before(*out_done)->after = after;
    return FERRY_OK;
}

ferry_status ferry_device_stamp(ferry_device *device, ferry_lane lane, ferry_frontier after,
                                ferry_stamp **out, ferry_fence *out_done)
{
    ferry_stamp *stamp = ferry_alloc(sizeof *stamp);
    if (!stamp)
        return FERRY_ERR_HOST_MEMORY;
    ferry_command command = {.kind = FERRY_COMMAND_STAMP};
    ferry_status status = ferry_device_enqueue(device, lane, &command, after, out_done);
    if (status != FERRY_OK) {
        free(stamp);
        return status;
    }
    *stamp = (ferry_stamp){device, command_before(*out_done)->signal, .references = 2};
    *out = command_before(*out_done)->stamp = stamp;
    return FERRY_OK;
}

void ferry_stamp_release(ferry_stamp *stamp)
{
    if (!stamp || --stamp->references)
        return;
    stamp->device->backend->forget(stamp->signal);
    free(stamp);
}

bool ferry_device_reaches(const ferry_device *device, const ferry_device *peer)
{
    const ferry_backend *backend = device->backend;
    return backend == peer->backend && backend->reaches &&
           backend->reaches(device->driver, peer->driver);
}

ferry_fence ferry_device_follow(ferry_device *device, ferry_fence foreign)
{
    ferry_fence done = {0};
    if (ferry_fence_has_passed(foreign))
        return done;
    ferry_signal *signal = command_before(foreign)->signal;
    ferry_command mark = {.kind = FERRY_COMMAND_MARK};
    if (enqueue_behind(device, FERRY_LANE_DOWNLOAD, &mark, &signal, 1, &done) != FERRY_OK)
        device->backend->wait(signal);
    return done;
}

void ferry_device_fail(ferry_device *device, ferry_status status)
{
    if (device->failure)
        return;
    ferry_error_set(status, "%s has failed: %s", device->description.info.spec,
                    ferry_error_message());
    device->failure = ferry_failure_capture(FERRY_ERR_DEVICE);
    if (device->on_failure)
        device->on_failure(device->listener);
}

ferry_fence ferry_device_mark(ferry_device *device)
{
    ferry_fence done;
    ferry_command mark = {.kind = FERRY_COMMAND_MARK};
    if (ferry_device_enqueue(device, FERRY_LANE_COMPUTE, &mark, (ferry_frontier){0}, &done) ==
        FERRY_OK)
        return done;

    ferry_status status = device->backend->drain(device->driver);
    if (status != FERRY_OK)
        ferry_device_fail(device, status);
    return ferry_device_tail(device, FERRY_LANE_COMPUTE);
}

ferry_fence ferry_frontier_pending(ferry_device *device, ferry_frontier frontier)
{
    for (ferry_lane lane = 0; lane < FERRY_LANES; lane++)
        if (frontier.tickets[lane] > device->lanes[lane].ended)
            return (ferry_fence){device, lane, frontier.tickets[lane]};
    return (ferry_fence){0};
}

/* A command counts as ended only after those that it waited for, so that a download is never
 * trusted before the failure of the kernel behind it is known. */
static bool end_oldest(ferry_device *device, ferry_timeline *lane)
{
    if (lane->ended == lane->issued)
        return false;
    const ferry_in_flight *oldest = slot(lane, lane->ended + 1);
    if (!ferry_fence_has_passed(ferry_frontier_pending(device, oldest->after)))
        return false;
    ferry_status status = device->backend->poll(oldest->signal);
    if (status == FERRY_ERR_BUSY)
        return false;
    if (status != FERRY_OK)
        ferry_device_fail(device, status);
    lane->ended++;
    if (!device->failure)
        lane->trusted = lane->ended;
    return true;
}

static void forget(const ferry_device *device, const ferry_in_flight *command)
{
    if (command->stamp)
        ferry_stamp_release(command->stamp);
    else
        device->backend->forget(command->signal);
}

void ferry_device_poll(ferry_device *device)
{
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (ferry_timeline *lane = device->lanes; lane < device->lanes + FERRY_LANES; lane++) {
            while (end_oldest(device, lane))
                has_moved = true;
            while (lane->forgotten < lane->ended && !slot(lane, lane->forgotten + 1)->sleepers)
                forget(device, slot(lane, ++lane->forgotten));
        }
    }
}

static void sleep_on(ferry_fence fence, pthread_mutex_t *lock)
{
    /* One round is enough, unless the command failed ahead of those before it. */
    for (bool is_retry = false; !ferry_fence_has_passed(fence); is_retry = true) {
        ferry_signal *signal = command_before(fence)->signal;
        command_before(fence)->sleepers++;
        pthread_mutex_unlock(lock);
        if (is_retry)
            sched_yield();
        fence.device->backend->wait(signal);
        ferry_lock(lock);
        command_before(fence)->sleepers--;
        ferry_device_poll(fence.device);
    }
}

void ferry_fence_wait(ferry_fence fence, pthread_mutex_t *lock)
{
    /* A long wait goes by halves, so that commands are cleared away while the device is busy. */
    while (!ferry_fence_has_passed(fence)) {
        ferry_fence stage = fence;
        uint64_t left = fence.ticket - fence.device->lanes[fence.lane].ended;
        stage.ticket -= left > LONGEST_WAIT ? left / 2 : 0;
        sleep_on(stage, lock);
    }
}
