/* The host under a budget. An array's window there keeps one run of addresses, but only some of its
 * chunks are in memory; the others are in the spill file, or were never used. Coherence does not
 * see the difference: a byte is current on the host in either place.
 *
 * The budget never fails work that has been accepted. Room on disk is set aside when a task is
 * submitted, and if nothing can be spilled even so, the host goes over its budget instead.
 *
 * Functions on a window do nothing unless it `is_paged`. */
#ifndef FERRY_RESIDENCY_PAGER_H
#define FERRY_RESIDENCY_PAGER_H

#include "residency/window.h"

ferry_status ferry_pager_start(ferry_memory *host, size_t budget, const char *directory);
/* Every window must be gone. Allowed without a start. */
void ferry_pager_stop(ferry_memory *host);

static inline bool ferry_pager_governs(const ferry_memory *host, const ferry_store *store)
{
    return host->pager.budget && !store->is_anchored && !store->is_borrowed;
}

/* A budget leaves no room for memory that nothing uses. */
static inline ferry_spares *ferry_pager_spares(ferry_memory *host)
{
    return host->pager.budget ? NULL : &host->spares;
}

/* The addresses for a store's window on the host, once it is `size` bytes. They need clearing. */
ferry_status ferry_pager_map(ferry_memory *host, const ferry_store *store, size_t size,
                             ferry_pages *out);

/* Makes sure that the disk could take `span`, which a task is going to write. */
ferry_status ferry_pager_promise(ferry_memory *host, ferry_store *store, ferry_span span);
/* The store has gone. */
void ferry_pager_release(ferry_store *store);

/* Pinned chunks are not evicted, nor are those that a command in flight uses. */
ferry_status ferry_pager_pin(ferry_window *window, ferry_span span);
void ferry_pager_unpin(ferry_window *window, ferry_span span);
/* Brings pinned chunks into memory. */
ferry_status ferry_pager_load(ferry_window *window, ferry_span span, bool writes,
                              ferry_fence *out_wait);

/* Evicts until chunks and allocations take at most `bytes`, or nothing more can go. */
ferry_status ferry_pager_shrink(ferry_memory *host, size_t bytes, ferry_fence *out_wait);
ferry_status ferry_pager_evict(ferry_window *window, ferry_span span, ferry_fence *out_wait);

/* Counts an allocation against the budget, and makes room for it. */
ferry_status ferry_pager_hold(ferry_memory *host, size_t size);
void ferry_pager_unhold(ferry_memory *host, size_t size);

/* Forgets the chunks from `size` on. The window is that long now, or is going. */
void ferry_pager_cut(ferry_window *window, size_t size);

/* The first stretch of `within` that is in memory, a chunk at most; without paging, all of it. */
ferry_span ferry_pager_first_resident(const ferry_window *window, ferry_span within);

#endif
