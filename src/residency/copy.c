#include "residency/copy.h"

#include "base/try.h"

ferry_lane ferry_copy_lane(ferry_copy_side from, ferry_copy_side to)
{
    const ferry_window *on_device = to.is_on_device ? to.window : from.window;
    bool stays = from.is_on_device && to.is_on_device && from.window->device == to.window->device;
    /* The user's commands are on the compute lane, and only following them there avoids them. */
    if (stays || on_device->loans)
        return FERRY_LANE_COMPUTE;
    return to.is_on_device ? FERRY_LANE_UPLOAD : FERRY_LANE_DOWNLOAD;
}

static ferry_place place_of(ferry_copy_side side)
{
    ferry_place place = ferry_window_place(side.window, side.position);
    return side.is_on_device ? (ferry_place){.buffer = place.buffer, .offset = place.offset}
                             : (ferry_place){.host = place.host};
}

/* `from` has no window for a fill. */
static ferry_status enqueue(ferry_device *device, ferry_lane lane, const ferry_command *command,
                            const ferry_copy_side *from, const ferry_copy_side *to,
                            ferry_frontier after, ferry_fence *out_done)
{
    ferry_observer *observer = to->window->memory->observer;
    if (!observer)
        return ferry_device_enqueue(device, lane, command, after, out_done);
    ferry_movement movement = {.from = from->window,
                               .to = to->window,
                               .from_position = from->position,
                               .to_position = to->position,
                               .size = command->size,
                               .is_from_host = !from->is_on_device,
                               .is_to_host = !to->is_on_device,
                               .start = observer->stamp(device, lane, after)};
    ferry_status status = ferry_device_enqueue(device, lane, command, after, out_done);
    observer->moved(observer, &movement, status == FERRY_OK ? *out_done : (ferry_fence){0});
    return status;
}

ferry_status ferry_copy_enqueue(ferry_copy_side from, ferry_copy_side to, size_t size,
                                ferry_frontier after, ferry_fence *out_done)
{
    ferry_device *device = (to.is_on_device ? to : from).window->device;
    bool is_from_peer = from.is_on_device && from.window->device != device;
    ferry_command command = {.kind = FERRY_COMMAND_COPY,
                             .from = place_of(from),
                             .to = place_of(to),
                             .peer = is_from_peer ? from.window->device->driver : NULL,
                             .size = size};
    FERRY_TRY(enqueue(device, ferry_copy_lane(from, to), &command, &from, &to, after, out_done));
    ferry_memory *memory = ferry_device_memory(device);
    memory->bytes_uploaded += from.is_on_device ? 0 : size;
    memory->bytes_downloaded += to.is_on_device ? 0 : size;
    memory->bytes_from_peers += is_from_peer ? size : 0;
    return FERRY_OK;
}

ferry_status ferry_copy_zeros(ferry_copy_side to, size_t size, ferry_frontier after,
                              ferry_fence *out_done)
{
    ferry_command command = {.kind = FERRY_COMMAND_FILL, .to = place_of(to), .size = size};
    return enqueue(to.window->device, FERRY_LANE_COMPUTE, &command, &(ferry_copy_side){0}, &to,
                   after, out_done);
}
