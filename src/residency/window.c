#include "residency/window.h"

#include "base/cache.h"
#include "base/try.h"
#include "residency/margin.h"
#include "residency/pager.h"

static void enlist(ferry_window *window, ferry_memory *memory, ferry_store *store, ferry_span span)
{
    window->node.span = span;
    window->store = store;
    window->memory = memory;
    ferry_tree_insert(&store->windows, &window->node);
    bool stays = store->is_anchored && memory->device;
    ferry_list_append(stays ? &memory->anchors : &memory->windows, &window->link);
    if (store->is_anchored)
        store->anchor = window;
    if (!memory->device)
        store->host_window = window;
}

static void free_window(ferry_window *window)
{
    ferry_link_remove(&window->link);
    if (window->visible.address)
        window->device->backend->free_visible(window->device->driver, FERRY_SPACE_HOST,
                                              window->visible);
    ferry_set_clear(&window->current);
    ferry_pages_deinit(&window->pages);
    if (window->hazards.items != window->own_hazards)
        free(window->hazards.items);
    free(window);
}

/* For a window that holds the whole store from the start. */
static void make_current(ferry_window *window, ferry_store *store)
{
    ferry_set_assign(&store->written, ferry_store_span(store));
    ferry_set_assign(&window->current, ferry_store_span(store));
}

/* With all the room for hazards that it can ever need; see ferry_window_record(). */
static ferry_window *new_device_window(void)
{
    enum { HAZARDS = 2 * FERRY_LANES };
    size_t size = sizeof(ferry_window) + HAZARDS * sizeof(ferry_hazard);
    ferry_window *window = malloc(size);
    if (!window) {
        ferry_alloc_refuse(size);
        return NULL;
    }
    ferry_zero(window, sizeof *window);
    window->hazards = (ferry_hazards){.items = window->own_hazards, .capacity = HAZARDS};
    return window;
}

ferry_status ferry_window_create(ferry_memory *device_memory, ferry_store *store, ferry_span span,
                                 bool is_exact, ferry_window **out)
{
    ferry_window *window = new_device_window();
    if (!window)
        return FERRY_ERR_HOST_MEMORY;
    ferry_pool *pool = &device_memory->pool;
    if (device_memory->margin && !is_exact)
        window->margin = ferry_margin_on_device(device_memory, store);
    ferry_pool_request request = {.size = ferry_span_size(span) + 2 * window->margin,
                                  .is_exact = is_exact,
                                  .is_lasting = store->is_anchored,
                                  .is_shared = store->space == FERRY_SPACE_SHARED};

    ferry_status status = ferry_pool_take(pool, request, &window->block);
    if (status != FERRY_OK)
        goto free_window;
    if (store->is_anchored)
        make_current(window, store);
    else if (!(window->past = ferry_past_open(&device_memory->history, &store->pasts, span)))
        status = FERRY_ERR_HOST_MEMORY;
    if (status != FERRY_OK)
        goto give_back;

    window->device = device_memory->device;
    window->visible.buffer = window->block->buffer;
    window->pages.data = ferry_pool_address(window->block);
    window->is_used_by_turns =
        request.is_shared && window->device->description.shared == FERRY_SHARING_BY_TURNS;
    enlist(window, device_memory, store, span);
    FERRY_OBSERVE(device_memory->observer, window_made, window);
    *out = window;
    return FERRY_OK;

give_back:
    ferry_pool_give(pool, window->block, &(ferry_frontier){0});
free_window:
    free_window(window);
    return status;
}

ferry_status ferry_window_on_host(ferry_memory *host, ferry_store *store, ferry_window **out)
{
    *out = store->host_window;
    if (*out)
        return FERRY_OK;
    ferry_window *window = ferry_alloc(sizeof *window);
    if (!window || ferry_pager_map(host, store, store->size, &window->pages) != FERRY_OK) {
        free(window);
        return FERRY_ERR_HOST_MEMORY;
    }
    window->is_paged = ferry_pager_governs(host, store);
    enlist(window, host, store, ferry_store_span(store));
    *out = window;
    return FERRY_OK;
}

static ferry_status pin_memory(ferry_window *window, ferry_device *device, size_t size)
{
    FERRY_TRY(ferry_failure_report(device->failure));
    FERRY_TRY(device->backend->allocate_visible(device->driver, FERRY_SPACE_HOST, size,
                                                &window->visible));
    window->device = device;
    window->pages.data = window->visible.address;
    window->is_used_by_turns = device->description.pinned == FERRY_SHARING_BY_TURNS;
    return FERRY_OK;
}

/* Takes over `window`, whose memory was got with `status`. */
static ferry_status settle(ferry_window *window, ferry_memory *host, ferry_store *store,
                           ferry_status status)
{
    if (status != FERRY_OK) {
        free_window(window);
        return status;
    }
    make_current(window, store);
    enlist(window, host, store, ferry_store_span(store));
    return FERRY_OK;
}

ferry_status ferry_window_borrow(ferry_memory *host, ferry_store *store, void *borrowed)
{
    ferry_window *window = ferry_alloc(sizeof *window);
    if (!window)
        return FERRY_ERR_HOST_MEMORY;
    window->pages.data = borrowed;
    store->is_borrowed = true;
    return settle(window, host, store, FERRY_OK);
}

ferry_status ferry_window_allocate(ferry_memory *host, ferry_store *store, ferry_device *device)
{
    ferry_window *window = ferry_alloc(sizeof *window);
    if (!window)
        return FERRY_ERR_HOST_MEMORY;
    size_t most = device ? device->description.info.max_allocation : PTRDIFF_MAX;
    window->margin = ferry_add(store->size, 2 * host->margin) <= most ? host->margin : 0;
    size_t size = store->size + 2 * window->margin;
    return settle(window, host, store,
                  device ? pin_memory(window, device, size)
                         : ferry_pages_init(&window->pages, ferry_pager_spares(host), size));
}

static ferry_order last_users(const ferry_window *window, const ferry_frontier *after)
{
    ferry_order users = {.device = window->device, .local = *after};
    ferry_window_order(window, window->node.span, true, &users);
    return users;
}

void ferry_window_vacate(ferry_window *anchor, const ferry_frontier *after)
{
    ferry_pool_block *block = anchor->block;
    ferry_order users;
    if (anchor->hazards.count) {
        users = last_users(anchor, after);
        after = &users.local;
    }
    anchor->block = NULL;
    anchor->hazards.count = 0;
    ferry_pool_give(&anchor->memory->pool, block, after);
}

void ferry_window_refill(ferry_window *anchor, ferry_pool_block *block, size_t size)
{
    ferry_store *store = anchor->store;
    anchor->block = block;
    anchor->visible.buffer = block->buffer;
    store->size = size;
    anchor->node.span.end = anchor->node.reach = size; /* it is alone in its tree */
    make_current(anchor, store);
}

void ferry_window_destroy(ferry_window *window)
{
    ferry_memory *memory = window->memory;
    ferry_tree_remove(&window->store->windows, &window->node);
    if (!memory->device)
        window->store->host_window = NULL;
    ferry_pager_cut(window, 0);
    if (memory->device) {
        FERRY_OBSERVE(memory->observer, window_going, window);
        ferry_order users = last_users(window, &window->freed_after);
        if (window->block)
            ferry_pool_give(&memory->pool, window->block, &users.local);
        if (window->past)
            ferry_past_close(window->past);
    } else if (!ferry_fence_has_passed(ferry_window_busy_until(window))) {
        ferry_list_append(&memory->draining, &window->link);
        return;
    }
    free_window(window);
}

void ferry_windows_collect(ferry_memory *host)
{
    FERRY_LIST_EACH (window, &host->draining, ferry_window, link) {
        ferry_fence copy = ferry_window_busy_until(window);
        if (copy.device)
            ferry_device_poll(copy.device);
        if (!ferry_fence_has_passed(ferry_window_busy_until(window)))
            break;
        free_window(window);
    }
}

void ferry_store_deinit(ferry_store *store)
{
    ferry_span everywhere = {0, SIZE_MAX}; /* it may once have been larger */
    FERRY_TREE_EACH (window, &store->windows, ferry_window, everywhere)
        ferry_window_destroy(window);
    FERRY_TREE_EACH (past, &store->pasts, ferry_past, everywhere)
        ferry_past_destroy(past);
    ferry_pager_release(store);
    ferry_set_clear(&store->favoured);
    ferry_set_clear(&store->written);
    ferry_losses_deinit(&store->losses);
}

void ferry_window_order(const ferry_window *window, ferry_span span, bool writes,
                        ferry_order *order)
{
    ferry_hazards_order(&window->hazards, span, writes, order);
}

void ferry_window_order_upload(const ferry_window *window, ferry_span span, ferry_order *order)
{
    ferry_order on_host = {.foreign = order->foreign};
    if (order->device->description.reads_host_at_once)
        ferry_window_order(window, span, false, &on_host);
    order->foreign = on_host.foreign;
}

void ferry_window_record(ferry_window *window, ferry_span span, bool writes, ferry_fence done)
{
    /* OpenCL lets no queue use a buffer while another writes any part of it. */
    if (window->block)
        span = window->node.span;
    /* The pool waits only for its own device. */
    if (window->block && done.device != window->device)
        done = ferry_device_follow(window->device, done);
    if (done.device)
        ferry_hazards_add(&window->hazards, (ferry_hazard){span, done, writes});
}

ferry_fence ferry_window_busy_until(const ferry_window *window)
{
    ferry_order users = {0};
    ferry_window_order(window, window->node.span, true, &users);
    if (users.foreign.device || !window->freeing_device)
        return users.foreign;
    return ferry_frontier_pending(window->freeing_device, window->freed_after);
}

/* The first stretch of `run` that is not current in any other window. */
static ferry_span first_unshared(const ferry_window *window, ferry_span run,
                                 const ferry_memory *rivals)
{
    for (;;) {
        ferry_span rest = run;
        FERRY_TREE_EACH (other, &window->store->windows, ferry_window, run)
            if (other != window && (!rivals || other->memory == rivals))
                rest = ferry_set_first_gap(&other->current, rest);
        if (!ferry_span_is_empty(rest) || rest.end == run.end)
            return rest;
        run.begin = rest.end;
    }
}

ferry_span ferry_window_sole_run(const ferry_window *window, size_t position,
                                 const ferry_memory *rivals)
{
    ferry_span rest = {position, window->node.span.end};
    FERRY_EACH_RUN (current, &window->current, rest) {
        FERRY_EACH_RUN (written, &window->store->written, current) {
            ferry_span sole = first_unshared(window, written, rivals);
            if (!ferry_span_is_empty(sole))
                return sole;
        }
    }
    return (ferry_span){rest.end, rest.end};
}

bool ferry_window_is_redundant(const ferry_window *window)
{
    return ferry_span_is_empty(
        ferry_window_sole_run(window, window->node.span.begin, window->memory));
}
