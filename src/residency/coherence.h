/* Keeping windows coherent: copying stale bytes in, and making others stale on a write. Bytes
 * count as current from the moment their copy is enqueued; hazards order whoever uses them. */
#ifndef FERRY_RESIDENCY_COHERENCE_H
#define FERRY_RESIDENCY_COHERENCE_H

#include "residency/window.h"

/* Makes `span` current in `window`, from the nearest copy of each stale byte. */
ferry_status ferry_window_fetch(ferry_window *window, ferry_span span, ferry_fence *out_wait);

/* The same for the host's window, and then waits for every command that uses it, even after a
 * failure. */
ferry_status ferry_window_settle(ferry_window *window, ferry_span span, ferry_fence *out_wait);

/* Downloads whatever is current nowhere else, so that the window can be dropped. */
ferry_status ferry_window_write_back(ferry_window *window, ferry_fence *out_wait);

/* Makes `window` the only holder of `span`. After a failure the span must be marked lost. */
ferry_status ferry_window_take_over(ferry_window *window, ferry_span span);

/* Whether the host could use `span` of its window now, with no record changed: there is nothing to
 * fetch or wait for, and if it `writes`, nothing to take over. */
bool ferry_window_is_ready(const ferry_window *window, ferry_span span, bool writes);

/* Adds to `set` the bytes of `span` that are current anywhere in `memory`. */
ferry_status ferry_store_gather_current(const ferry_store *store, const ferry_memory *memory,
                                        ferry_span span, ferry_span_set *set);

#endif
