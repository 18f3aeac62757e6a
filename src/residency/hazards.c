#include "residency/hazards.h"

#include "base/alloc.h"

enum { MOST_HAZARDS = 256 };

ferry_status ferry_hazards_reserve(ferry_hazards *hazards, size_t more)
{
    ferry_hazard *items =
        ferry_grow(hazards->items, &hazards->capacity, hazards->count + more, sizeof *items);
    if (!items)
        return FERRY_ERR_HOST_MEMORY;
    hazards->items = items;
    return FERRY_OK;
}

ferry_fence ferry_hazards_backlog(const ferry_hazards *hazards)
{
    return hazards->count < MOST_HAZARDS ? (ferry_fence){0}
                                         : hazards->items[hazards->count / 2].done;
}

static bool implies(const ferry_hazard *later, const ferry_hazard *earlier)
{
    return later->done.device == earlier->done.device && later->done.lane == earlier->done.lane &&
           later->writes >= earlier->writes && ferry_span_contains(later->span, earlier->span);
}

void ferry_hazards_add(ferry_hazards *hazards, ferry_hazard hazard)
{
    size_t kept = 0;
    for (const ferry_hazard *old = hazards->items; old < hazards->items + hazards->count; old++)
        if (!ferry_fence_has_passed(old->done) && !implies(&hazard, old))
            hazards->items[kept++] = *old;
    hazards->items[kept] = hazard;
    hazards->count = kept + 1;
}

void ferry_hazards_order(const ferry_hazards *hazards, ferry_span span, bool writes,
                         ferry_order *order)
{
    for (size_t i = 0; i < hazards->count; i++) {
        const ferry_hazard *hazard = &hazards->items[i];
        if (!ferry_hazard_conflicts(hazard, span, writes))
            continue;
        if (hazard->done.device == order->device)
            ferry_frontier_include(&order->local, hazard->done);
        else
            order->foreign = hazard->done;
    }
}
