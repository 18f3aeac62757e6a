#include "residency/resize.h"

#include "base/try.h"
#include "residency/pager.h"

#include <string.h>

static void move_host_window(ferry_window *window, size_t size, ferry_pages *pages)
{
    ferry_span_tree *windows = &window->store->windows;
    ferry_span kept = {0, ferry_min(size, window->node.span.end)};
    FERRY_EACH_STRETCH (ferry_pager_first_resident, stretch, window, kept) {
        FERRY_EACH_RUN (current, &window->current, stretch) {
            FERRY_EACH_RUN (run, &window->store->written, current)
                memcpy(pages->data + run.begin, window->pages.data + run.begin,
                       ferry_span_size(run));
            FERRY_EACH_GAP (zeros, &window->store->written, current)
                ferry_pages_clear(pages, zeros.begin, ferry_span_size(zeros));
        }
        /* Under a budget there is no room for two of everything. */
        if (window->is_paged)
            ferry_pages_zero(&window->pages, stretch.begin, ferry_span_size(stretch));
    }
    ferry_pager_cut(window, size);
    ferry_pages_deinit(&window->pages);
    window->pages = *pages;
    *pages = (ferry_pages){0};
    ferry_tree_remove(windows, &window->node);
    window->node.span.end = size;
    ferry_tree_insert(windows, &window->node);
}

ferry_status ferry_store_resize(ferry_store *store, size_t size, ferry_pages *pages,
                                ferry_fence *out_wait)
{
    ferry_window *host = store->host_window;
    *out_wait = host ? ferry_window_busy_until(host) : (ferry_fence){0};
    if (out_wait->device)
        return FERRY_ERR_BUSY;

    /* Cutting off an end splits nothing, so it needs no memory. */
    ferry_span beyond = {size, SIZE_MAX};
    (void)ferry_set_remove(&store->written, beyond);
    (void)ferry_losses_remove(&store->losses, beyond);
    FERRY_TREE_EACH (window, &store->windows, ferry_window, beyond) {
        if (window->node.span.begin < size)
            (void)ferry_set_remove(&window->current, beyond);
        else
            ferry_window_destroy(window);
    }
    if (host && size)
        move_host_window(host, size, pages);
    ferry_pages_deinit(pages);
    store->size = size;
    return FERRY_OK;
}

ferry_status ferry_store_discard(ferry_store *store, ferry_span span, ferry_fence *out_wait)
{
    ferry_window *host = store->host_window;
    if (host) {
        ferry_order users = {0};
        ferry_window_order(host, span, true, &users);
        *out_wait = users.foreign;
        if (out_wait->device)
            return FERRY_ERR_BUSY;
        FERRY_EACH_RUN (run, &store->written, span)
            ferry_pages_zero(&host->pages, run.begin, ferry_span_size(run));
    }
    FERRY_TREE_EACH (window, &store->windows, ferry_window, span) {
        FERRY_TRY(ferry_set_remove(&window->current, span));
        if (window != host && !window->current.count && !window->pins)
            ferry_window_destroy(window);
    }
    FERRY_TRY(ferry_set_remove(&store->written, span));
    return ferry_losses_remove(&store->losses, span);
}
