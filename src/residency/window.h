/* Where an array's bytes are. Each memory holds windows of it: contiguous parts, allocated when
 * first needed, each of which records the bytes that are current in it. Windows may overlap.
 *
 * All of this folder runs under the context's lock, and none of it blocks. A function that takes
 * `out_wait` returns FERRY_ERR_BUSY to say "call again once this fence has passed". */
#ifndef FERRY_RESIDENCY_WINDOW_H
#define FERRY_RESIDENCY_WINDOW_H

#include "base/alloc.h"
#include "base/pages.h"
#include "base/span_set.h"
#include "pool/pool.h"
#include "residency/hazards.h"
#include "residency/history.h"
#include "residency/losses.h"
#include "residency/observer.h"
#include "residency/spill.h"

/* The host's budget; see pager.h. Zeroed, it has none. */
typedef struct {
    size_t budget, chunk_size;
    size_t resident, pinned; /* bytes of chunks */
    size_t held;             /* by allocations */
    size_t promised;         /* all that accepted tasks have written or will */
    size_t peak;
    ferry_link chunks; /* those that are resident, least recently used first */
    uint64_t task;     /* on whose behalf they are being used */
    ferry_spill spill;
    ferry_failure *failure; /* of the latest write to it */
    uint64_t bytes_spilled, bytes_unspilled;
} ferry_pager;

/* The host's memory, or one device's. */
typedef struct ferry_memory {
    bool is_paged;
    ferry_span_tree chunks;

    ferry_device *device; /* NULL for the host */
    struct ferry_memory *host;
    ferry_link windows; /* least recently used first */
    ferry_history history;
    ferry_observer *observer; /* its context's, if any */
    size_t margin;            /* the widest that a window gets; see margin.h */
    bool is_budget_chosen;    /* by the user */

    /* The host's */
    ferry_link draining; /* windows of destroyed arrays that copies still use, oldest first */
    ferry_pager pager;
    ferry_spares spares; /* none under a budget */

    /* A device's */
    ferry_link anchors; /* the windows of allocations, which are not among `windows` */
    ferry_pool pool;
    uint64_t bytes_uploaded, bytes_downloaded, bytes_from_peers, evictions;
} ferry_memory;

static inline ferry_memory *ferry_device_memory(const ferry_device *device)
{
    return device->listener;
}

/* The contents of one array. Zeroed but for its size, it is new. */
typedef struct {
    size_t size;
    ferry_span_set written; /* all other bytes are zeros, which are never copied */

    /* An anchored store, which is an allocation or plain memory, has one window and no other. */
    bool is_anchored;
    bool is_plain; /* all the memory there is, by address; what is lost there is not remembered */
    ferry_space space;
    struct ferry_window *anchor; /* NULL until a device has made room for it */

    ferry_losses losses;
    ferry_span_tree windows;          /* in every memory */
    struct ferry_window *host_window; /* the one of them on the host, if there is one yet */
    ferry_span_tree pasts;
    ferry_span_set favoured; /* by ferry_pin() */

    bool is_borrowed; /* it began in the caller's memory, so the host's budget leaves it out */
    ferry_span_set promised; /* its share of the pager's */
    ferry_pager *pager;      /* once it has one */
} ferry_store;

typedef struct ferry_window {
    ferry_span_node node;
    ferry_store *store;
    ferry_memory *memory;
    ferry_pool_block *block; /* if it counts against a device's budget */
    ferry_span_set current;
    ferry_hazards hazards;
    size_t margin;         /* bytes of its memory before its span, and as many after */
    ferry_device *device;  /* the one that can use `visible.buffer`, if any */
    ferry_visible visible; /* with an address only if it is pinned memory, which the window owns */
    ferry_pages pages;     /* if the host can see it */

    ferry_link link;
    unsigned pins;  /* while there are any it cannot be evicted */
    unsigned loans; /* pins by the user's code, whose commands `hazards` does not know yet */
    bool has_been_used;
    ferry_past *past; /* if it can be evicted */
    bool is_paged;    /* under the host's budget */
    ferry_span_tree chunks;
    bool is_margin_poisoned[2];
    bool is_used_by_turns;
    bool is_taken; /* it is the device's turn */

    ferry_device *freeing_device; /* an allocation outlasts that device's `freed_after` */
    ferry_frontier freed_after;

    ferry_hazard own_hazards[]; /* the items of `hazards`, if it has a block */
} ferry_window;

/* The position in the array that its memory starts at. With a margin, that may wrap round. */
static inline size_t ferry_window_base(const ferry_window *window)
{
    return window->node.span.begin - window->margin;
}

static inline ferry_span ferry_store_span(const ferry_store *store)
{
    return (ferry_span){0, store->size};
}

static inline void ferry_store_lose(ferry_store *store, ferry_span span, ferry_failure *failure)
{
    if (!store->is_plain)
        ferry_losses_add(&store->losses, span, failure);
}

/* Drops all its windows. Their memory goes once the commands that use it have ended. */
void ferry_store_deinit(ferry_store *store);

/* With `is_exact`, as in ferry_pool_request. It becomes the anchor of an anchored store. */
ferry_status ferry_window_create(ferry_memory *device_memory, ferry_store *store, ferry_span span,
                                 bool is_exact, ferry_window **out);

/* The host keeps one window over the whole array, since untouched pages cost nothing. */
ferry_status ferry_window_on_host(ferry_memory *host, ferry_store *store, ferry_window **out);

/* Gives a new store its window on the host, with every byte current. That is `borrowed` memory,
 * with address 0 for all there is, or else new memory, pinned by `device` unless that is NULL. */
ferry_status ferry_window_borrow(ferry_memory *host, ferry_store *store, void *borrowed);
ferry_status ferry_window_allocate(ferry_memory *host, ferry_store *store, ferry_device *device);

/* Whatever is current only here is gone. */
void ferry_window_destroy(ferry_window *window);

/* The anchor of an allocation in a device's own space, with no margin, gives up its block, for use
 * once `after` has passed. It stays listed, but is of no use until it has another, which makes its
 * store `size` bytes. */
void ferry_window_vacate(ferry_window *anchor, const ferry_frontier *after);
void ferry_window_refill(ferry_window *anchor, ferry_pool_block *block, size_t size);

/* Frees the host's draining windows that copies have finished with. */
void ferry_windows_collect(ferry_memory *host);

/* Where byte `position` of the array lies: in a buffer, at an address, or both. */
static inline ferry_place ferry_window_place(const ferry_window *window, size_t position)
{
    size_t offset = position - ferry_window_base(window);
    ferry_place place = {.buffer = window->visible.buffer, .offset = offset};
    /* As integers, since the window of plain memory starts at address 0. */
    if (window->pages.data || !window->block)
        place.host =
            (void *)((uintptr_t)window->pages.data + offset); // NOLINT(performance-no-int-to-ptr)
    return place;
}

/* Orders new work on `span` after the commands in flight, and records a new command. */
void ferry_window_order(const ferry_window *window, ferry_span span, bool writes,
                        ferry_order *order);
void ferry_window_record(ferry_window *window, ferry_span span, bool writes, ferry_fence done);

/* For a command of the order's device that reads `span` from the host's memory. If the driver may
 * not wait for its turn, the host must see the writes before it end. */
void ferry_window_order_upload(const ferry_window *window, ferry_span span, ferry_order *order);

/* A command in flight that uses the window; a fence that has passed if there is none. */
ferry_fence ferry_window_busy_until(const ferry_window *window);

/* The first run of written bytes, from `position` on, that is current here and in no other window.
 * Unless `rivals` is NULL, only windows in that memory count as others. */
ferry_span ferry_window_sole_run(const ferry_window *window, size_t position,
                                 const ferry_memory *rivals);

/* Whether dropping it would leave its own memory holding just as much. */
bool ferry_window_is_redundant(const ferry_window *window);

#endif
