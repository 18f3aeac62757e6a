/* Watching bytes where they lie: in a window on a device, an allocation or the program's own
 * memory. The copies are the checker's own, so neither the statistics nor a trace count them. */
#include "base/try.h"
#include "check/inspection.h"

#include <string.h>

/* Moves the scene's bytes from `offset` on, between the window and `image`. */
static ferry_status exchange(const ferry_scene *scene, char *image, size_t offset, size_t size,
                             bool writes, ferry_frontier after, ferry_fence *done)
{
    const ferry_access *access = scene->access;
    ferry_place place =
        ferry_window_place(ferry_access_claim(access)->window, scene->first + offset);
    ferry_device *device = access->task->executor->memory.device;
    if (!device) {
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the host has an address
        memcpy(writes ? place.host : image + offset, writes ? image + offset : place.host, size);
        return FERRY_OK;
    }
    ferry_place there = {.buffer = place.buffer, .offset = place.offset};
    ferry_place here = {.host = image + offset};
    ferry_command command = {.kind = FERRY_COMMAND_COPY,
                             .from = writes ? here : there,
                             .to = writes ? there : here,
                             .size = size};
    return ferry_device_enqueue(device, FERRY_LANE_COMPUTE, &command, after, done);
}

/* Fresh memory is often zeros, and so is a stray write. `after` is all poison at this point. */
static ferry_status poison_margin(const ferry_scene *scene, ferry_window *window, bool is_upper,
                                  ferry_frontier after, ferry_fence *done)
{
    size_t start = is_upper ? window->node.span.end : window->node.span.begin - window->margin;
    if (window->is_margin_poisoned[is_upper] || !window->margin)
        return FERRY_OK;
    /* At once, since the host may come to watch it before the device has run another command. But
     * in the device's turn the host may not touch it. */
    if (window->pages.data && !window->is_taken) {
        ferry_poison(ferry_window_place(window, start).host, window->margin, start);
        window->is_margin_poisoned[is_upper] = true;
        return FERRY_OK;
    }
    size_t size = is_upper ? scene->first + scene->size - scene->neighbours.end
                           : scene->neighbours.begin - scene->first;
    if (!size)
        return FERRY_OK;
    FERRY_TRY(
        exchange(scene, scene->after, is_upper ? scene->size - size : 0, size, true, after, done));
    window->is_margin_poisoned[is_upper] = size == window->margin;
    return FERRY_OK;
}

/* The host may use other parts of memory that it can see at any time, and need not say so. There
 * the scene stops at the argument's ends, unless a margin comes next. */
static void frame(ferry_scene *scene, const ferry_window *window)
{
    ferry_span all = window->node.span, span = scene->span;
    bool is_visible = window->pages.data || !window->block;
    size_t rooms[] = {span.begin - all.begin, all.end - span.end}, near[2], reach[2];
    for (size_t side = 0; side < 2; side++) {
        size_t most = is_visible && rooms[side] ? 0 : window->memory->margin;
        near[side] = ferry_min(rooms[side], most);
        reach[side] = ferry_min(near[side] + window->margin, most);
    }
    scene->first = span.begin - reach[0];
    scene->size = reach[0] + ferry_span_size(span) + reach[1];
    scene->neighbours = (ferry_span){span.begin - near[0], span.end + near[1]};
    scene->trusts_neighbours = !window->loans;
}

/* What a partial write skips in recycled device memory may be old poison, which would draw a
 * warning for any task that passed it on. */
static bool starts_as_zeros(const ferry_access *access)
{
    const ferry_claim *claim = ferry_access_claim(access);
    return access->is_partial && claim->window->past && ferry_access_drops_contents(access);
}

/* `after` is all poison at this point. */
static ferry_status prime(const ferry_scene *scene, ferry_frontier after, ferry_fence *done)
{
    size_t offset = scene->span.begin - scene->first, size = ferry_span_size(scene->span);
    if (starts_as_zeros(scene->access))
        memset(scene->after + offset, 0, size);
    else if (!ferry_access_is_poisoned(scene->access))
        return FERRY_OK;
    FERRY_TRY(exchange(scene, scene->after, offset, size, true, after, done));
    scene->access->task->has_started =
        true; /* a refusal could no longer say that nothing changed */
    return FERRY_OK;
}

ferry_status ferry_watch_scene_open(ferry_scene *scene, ferry_frontier after, ferry_fence *done)
{
    const ferry_access *access = scene->access;
    ferry_window *window = ferry_access_claim(access)->window;
    frame(scene, window);
    scene->before = ferry_alloc(ferry_multiply(scene->size, 2));
    if (!scene->before)
        return FERRY_ERR_HOST_MEMORY;
    scene->after = scene->before + scene->size;

    ferry_poison(scene->after, scene->size, scene->first);
    FERRY_TRY(poison_margin(scene, window, false, after, done));
    FERRY_TRY(poison_margin(scene, window, true, after, done));
    FERRY_TRY(prime(scene, after, done));
    return exchange(scene, scene->before, 0, scene->size, false, after, done);
}

ferry_status ferry_watch_scene_close(const ferry_scene *scene, ferry_fence *done)
{
    return exchange(scene, scene->after, 0, scene->size, false, (ferry_frontier){0}, done);
}
