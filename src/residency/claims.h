/* All that one piece of work needs in one memory, found and pinned together so that its inputs
 * never evict each other. The steps are reserve, fetch, commit and release. */
#ifndef FERRY_RESIDENCY_CLAIMS_H
#define FERRY_RESIDENCY_CLAIMS_H

#include "residency/eviction.h"

#include <ferry/arg.h>

/* Windows start on such a boundary, so that elements keep the alignment that they have in their
 * array, and kernels may load them as vectors. */
#define FERRY_WINDOW_ALIGNMENT ((size_t)128)

/* The alignment that a byte has in its array, up to that. */
static inline size_t ferry_window_alignment_at(size_t position)
{
    size_t bits = position | FERRY_WINDOW_ALIGNMENT;
    return bits & -bits;
}

typedef struct ferry_claim {
    ferry_store *store;
    ferry_mode mode;
    ferry_span span;   /* may be empty, and then has no window */
    ferry_span extent; /* what else a new window should cover, for pieces to come */
    size_t
        alignment; /* a power of two that must divide its window's start, however tight the fit */
    size_t largest_window;
    bool is_on_host; /* a device's copy reaches it by its address */
    bool is_viewed;  /* so its window stays for as long as the program likes */

    /* Set by ferry_claims_group(): overlapping claims share the window of the first. */
    struct ferry_claim *leader;
    struct {
        ferry_span span;
        size_t alignment, largest_window;
    } group; /* in a leader: what that window must do for them all */

    ferry_window *window; /* pinned, between reserve and release */
} ferry_claim;

typedef struct {
    ferry_memory *memory;
    ferry_claim *items;
    size_t count;
    uint64_t task;   /* a number of its own */
    bool is_on_loan; /* to the user's code, between ferry_claims_lend() and release */
} ferry_claims;

/* Whether it has its window wherever the work runs, and so takes no room there. */
static inline bool ferry_claim_is_placed(const ferry_claim *claim)
{
    return claim->is_on_host || claim->store->anchor;
}

/* How far a reservation may go. On the host, only the last may exceed the budget. */
typedef enum {
    FERRY_ROOM_RESIDENT, /* only windows that are there */
    FERRY_ROOM_FREE,     /* new ones too, if they fit */
    FERRY_ROOM_EVICT,    /* evicting others */
    FERRY_ROOM_EXACT,    /* and wasting not a byte, which fails only if nothing could succeed */
} ferry_room;

/* Follows any change to the spans. Returns the fewest bytes that can hold the claims. */
size_t ferry_claims_group(ferry_claims *claims);

/* Why something that they read is lost; NULL if nothing is. */
ferry_failure *ferry_claims_find_loss(const ferry_claims *claims);

/* Pins a window for every claim, or for none. FERRY_ERR_DEVICE_MEMORY has no message. */
ferry_status ferry_claims_reserve(ferry_claims *claims, ferry_room room, ferry_next_use next_use,
                                  ferry_fence *out_wait);

/* Makes what they read current. Work on a device may start after `*out_after`; on the host, now. */
ferry_status ferry_claims_fetch(ferry_claims *claims, ferry_frontier *out_after,
                                ferry_fence *out_wait);

/* The work is under way. After a failure its writes must be marked lost. */
ferry_status ferry_claims_commit(ferry_claims *claims);

/* Gives the device its turn at memory that it shares by turns, until they are released. `*done` is
 * moved past each command. */
ferry_status ferry_claims_take_turns(ferry_claims *claims, ferry_frontier after, ferry_fence *done);

/* The user's code is about to put commands of its own on the compute lane. */
void ferry_claims_lend(ferry_claims *claims);

/* Unpins the windows. `done` is behind the device's commands that use them, if there are any.
 * Returns it, moved past any that end the device's turn. */
ferry_fence ferry_claims_release(ferry_claims *claims, ferry_fence done);

#endif
