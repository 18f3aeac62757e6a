/* One copy by a device, within its memory or to or from another: its lane, and its accounting. */
#ifndef FERRY_RESIDENCY_COPY_H
#define FERRY_RESIDENCY_COPY_H

#include "residency/window.h"

typedef struct {
    const ferry_window *window;
    size_t position;
    bool is_on_device; /* reached through its buffer, rather than its address */
} ferry_copy_side;

/* At least one side is on a device. If both are, that of `to` does the work. */
ferry_lane ferry_copy_lane(ferry_copy_side from, ferry_copy_side to);
ferry_status ferry_copy_enqueue(ferry_copy_side from, ferry_copy_side to, size_t size,
                                ferry_frontier after, ferry_fence *out_done);

/* To a device, from nowhere. */
ferry_status ferry_copy_zeros(ferry_copy_side to, size_t size, ferry_frontier after,
                              ferry_fence *out_done);

#endif
