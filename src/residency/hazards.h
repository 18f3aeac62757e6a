/* The commands in flight that touch one window, which later work must be ordered after. */
#ifndef FERRY_RESIDENCY_HAZARDS_H
#define FERRY_RESIDENCY_HAZARDS_H

#include "backend/device.h"
#include "base/span.h"

typedef struct {
    ferry_span span;
    ferry_fence done;
    bool writes;
} ferry_hazard;

/* Zeroed, there are none. The owner frees `items`. */
typedef struct {
    ferry_hazard *items;
    size_t count, capacity;
} ferry_hazards;

/* What some new work has to wait for. */
typedef struct {
    ferry_device *device; /* where it will run; NULL on the host */
    ferry_frontier local; /* that device's own commands, which its driver can wait for */
    ferry_fence foreign;  /* one of anyone else's, which only the host can */
} ferry_order;

/* Makes room for `more`, beforehand, since a command cannot be taken back. */
ferry_status ferry_hazards_reserve(ferry_hazards *hazards, size_t more);

/* Every search passes over all of them, so past some hundreds it pays to wait for this fence. */
ferry_fence ferry_hazards_backlog(const ferry_hazards *hazards);

/* Forgets those that have passed or that `hazard` implies, so one span needs two for each lane. */
void ferry_hazards_add(ferry_hazards *hazards, ferry_hazard hazard);

static inline bool ferry_hazard_conflicts(const ferry_hazard *hazard, ferry_span span, bool writes)
{
    return !ferry_fence_has_passed(hazard->done) && (writes || hazard->writes) &&
           ferry_span_overlaps(hazard->span, span);
}

/* Extends `order` with the hazards that conflict with reading or writing `span`. */
void ferry_hazards_order(const ferry_hazards *hazards, ferry_span span, bool writes,
                         ferry_order *order);

/* Whether the host need wait for none of those. */
static inline bool ferry_hazards_have_passed(const ferry_hazards *hazards, ferry_span span,
                                             bool writes)
{
    for (size_t i = 0; i < hazards->count; i++)
        if (ferry_hazard_conflicts(&hazards->items[i], span, writes))
            return false;
    return true;
}

#endif
