#include "residency/memory.h"

#include "residency/pager.h"

static void lose_downloads(ferry_window *host_window, const ferry_device *device)
{
    for (size_t i = 0; i < host_window->hazards.count; i++) {
        const ferry_hazard *hazard = &host_window->hazards.items[i];
        if (hazard->writes && hazard->done.device == device && ferry_fence_failure(hazard->done))
            ferry_store_lose(host_window->store, hazard->span, device->failure);
    }
}

static void lose_contents(ferry_window *window)
{
    ferry_span sole = {.end = window->node.span.begin};
    while (sole = ferry_window_sole_run(window, sole.end, NULL), !ferry_span_is_empty(sole))
        ferry_store_lose(window->store, sole, window->memory->device->failure);
    ferry_set_clear(&window->current);
}

/* What only the device held is lost, and so is what it had not finished handing back. */
static void on_device_failure(void *listener)
{
    ferry_memory *memory = listener;
    FERRY_LIST_EACH (window, &memory->host->windows, ferry_window, link)
        lose_downloads(window, memory->device);
    FERRY_LIST_EACH (window, &memory->windows, ferry_window, link)
        lose_contents(window);
    FERRY_LIST_EACH (window, &memory->anchors, ferry_window, link) {
        if (window->pages.data)
            lose_downloads(window, memory->device);
        else
            ferry_store_lose(window->store, window->node.span, memory->device->failure);
    }
}

void ferry_memory_init(ferry_memory *memory, ferry_device *device, ferry_memory *host)
{
    *memory = (ferry_memory){.device = device, .host = host};
    ferry_list_init(&memory->windows);
    ferry_list_init(&memory->draining);
    ferry_list_init(&memory->anchors);
    if (!device)
        return;
    ferry_pool_init(&memory->pool, device);
    ferry_history_init(&memory->history, memory->pool.budget);
    device->on_failure = on_device_failure;
    device->listener = memory;
}

void ferry_memory_deinit(ferry_memory *memory)
{
    if (memory->device)
        ferry_pool_trim(&memory->pool);
    else
        ferry_windows_collect(memory);
    ferry_spares_trim(&memory->spares, 0);
    ferry_pager_stop(memory);
}
