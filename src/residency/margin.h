/* Spare bytes on either side of a window, where a stray write does no harm and can be noticed. Only
 * a checked context has them. On a device they count against the budget. */
#ifndef FERRY_RESIDENCY_MARGIN_H
#define FERRY_RESIDENCY_MARGIN_H

#include "residency/window.h"

/* From now on new windows get margins, where there is room. */
void ferry_margins_start(ferry_memory *memory, bool is_budget_chosen);

/* Whether an allocation or a view of `size` bytes may have margins. Any other window is simply
 * evicted when they are in the way. */
bool ferry_margins_may_be_held(const ferry_memory *memory, size_t size);

/* The margin of a new window on a device, unless it must fit exactly. */
size_t ferry_margin_on_device(const ferry_memory *memory, const ferry_store *store);

/* The largest block that a new window of `size` bytes might take, unless it must fit exactly. */
static inline size_t ferry_window_largest_block(const ferry_memory *memory, size_t size)
{
    return ferry_pool_largest_block(&memory->pool, ferry_add(size, 2 * memory->margin));
}

/* The bytes in a window's memory, margins included. */
static inline size_t ferry_window_extent(const ferry_window *window)
{
    return ferry_span_size(window->node.span) + 2 * window->margin;
}

#endif
