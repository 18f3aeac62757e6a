/* Making room on a device by dropping the window that will be missed least. */
#ifndef FERRY_RESIDENCY_EVICTION_H
#define FERRY_RESIDENCY_EVICTION_H

#include "residency/window.h"

#define FERRY_NO_KNOWN_USE UINT64_MAX

typedef struct {
    uint64_t time;   /* a number that grows with it, or FERRY_NO_KNOWN_USE */
    bool overwrites; /* all of the window, having read none of it */
} ferry_use;

/* How work already submitted will next use a window. This is all that residency knows of tasks. */
typedef ferry_use (*ferry_next_use)(const ferry_window *window);

/* NULL if every window is pinned. */
ferry_window *ferry_eviction_choose(const ferry_memory *memory, ferry_next_use next_use);

/* Saves what is current only in `window`, then drops it. `next_use` is what it was chosen by, or
 * NULL if the user asked. */
ferry_status ferry_window_evict(ferry_window *window, ferry_next_use next_use,
                                ferry_fence *out_wait);

/* The driver is full although the budget is not. Evicts until it has got something back;
 * FERRY_ERR_DEVICE_MEMORY if all that is left is pinned. */
ferry_status ferry_evict_for_driver(ferry_memory *memory, ferry_next_use next_use,
                                    ferry_fence *out_wait);

#endif
