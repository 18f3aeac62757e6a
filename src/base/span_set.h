/* A set of bytes, kept as sorted runs that neither overlap nor touch. Zeroed, it is empty. */
#ifndef FERRY_BASE_SPAN_SET_H
#define FERRY_BASE_SPAN_SET_H

#include "base/span.h"

#include <ferry/status.h>

typedef struct {
    size_t count, capacity;
    union {
        ferry_span only; /* while there is no capacity: most sets never need any */
        ferry_span *many;
    };
} ferry_span_set;

static inline const ferry_span *ferry_set_runs(const ferry_span_set *set)
{
    return set->capacity ? set->many : &set->only;
}

/* Leaves the set empty, and usable. */
void ferry_set_clear(ferry_span_set *set);

/* Makes it hold only `span`, which is not empty. */
static inline void ferry_set_assign(ferry_span_set *set, ferry_span span)
{
    *(set->capacity ? set->many : &set->only) = span;
    set->count = 1;
}

/* These change nothing when they fail. */
ferry_status ferry_set_add(ferry_span_set *set, ferry_span span);
ferry_status ferry_set_remove(ferry_span_set *set, ferry_span span);

/* The first stretch of `within` that is in the set, or that is not; empty if there is none. */
ferry_span ferry_set_first_run(const ferry_span_set *set, ferry_span within);
ferry_span ferry_set_first_gap(const ferry_span_set *set, ferry_span within);

static inline bool ferry_set_contains(const ferry_span_set *set, ferry_span span)
{
    return (set->count && ferry_span_contains(*ferry_set_runs(set), span)) ||
           ferry_span_is_empty(ferry_set_first_gap(set, span));
}

/* Each such stretch in turn. The body may change the set. */
#define FERRY_EACH_RUN(run, set, within) FERRY_EACH_STRETCH (ferry_set_first_run, run, set, within)
#define FERRY_EACH_GAP(gap, set, within) FERRY_EACH_STRETCH (ferry_set_first_gap, gap, set, within)
#define FERRY_EACH_STRETCH(first, span, set, within)                        \
    for (ferry_span(span) = first(set, within); !ferry_span_is_empty(span); \
         (span) = first(set, (ferry_span){(span).end, (within).end}))

/* How many bytes of `within` are in the set. */
size_t ferry_set_measure(const ferry_span_set *set, ferry_span within);

#endif
