/* Finding or making a window for each claim. */
#include "base/try.h"
#include "residency/claims.h"
#include "residency/margin.h"
#include "residency/pager.h"

/* An array up to this size gets one window, however little of it is asked for. */
#define SMALL_ARRAY FERRY_MIB
/* With more than this draining, wait: running far ahead of the device only spends memory. */
#define MOST_DRAINING (256 * FERRY_MIB)

enum { SMALL_ARRAYS_PER_BUDGET = 64 };

static bool must_forgo_margins(const ferry_memory *memory, const ferry_claim *claim,
                               ferry_span span)
{
    return memory->margin && claim->is_viewed &&
           !ferry_margins_may_be_held(memory, ferry_span_size(span));
}

static bool suits(const ferry_window *window, const ferry_claim *claim, ferry_room room)
{
    ferry_span needed = claim->group.span;
    size_t alignment = ferry_max(claim->group.alignment, ferry_window_alignment_at(needed.begin));
    if (!ferry_span_contains(window->node.span, needed) || window->node.span.begin % alignment ||
        window->block->size > claim->group.largest_window)
        return false;
    /* One that is out on loan stays anyway, so using it wastes nothing. */
    if (window->loans)
        return true;
    if (window->margin && must_forgo_margins(window->memory, claim, window->node.span))
        return false;
    return room != FERRY_ROOM_EXACT || ferry_pool_cost(window->block) == ferry_span_size(needed);
}

static ferry_window *existing_window(const ferry_memory *memory, const ferry_claim *claim,
                                     ferry_room room)
{
    ferry_window *best = NULL;
    FERRY_TREE_EACH (window, &claim->store->windows, ferry_window, claim->group.span) {
        if (window->memory != memory || !suits(window, claim, room))
            continue;
        if (!best || ferry_set_measure(&window->current, claim->group.span) >
                         ferry_set_measure(&best->current, claim->group.span))
            best = window;
    }
    return best;
}

static ferry_span new_window_span(const ferry_memory *memory, const ferry_claim *claim,
                                  ferry_room room)
{
    ferry_span span = claim->group.span;
    if (claim->store->size <= ferry_min(memory->pool.budget / SMALL_ARRAYS_PER_BUDGET, SMALL_ARRAY))
        span = ferry_store_span(claim->store);
    else if (ferry_span_overlaps(span, claim->extent))
        span = ferry_span_hull(span, claim->extent);
    span.begin = ferry_round_down(span.begin, FERRY_WINDOW_ALIGNMENT);
    bool may_widen =
        room != FERRY_ROOM_EXACT && ferry_span_size(span) <= claim->group.largest_window;
    return may_widen ? span : claim->group.span;
}

static ferry_status create_window(ferry_memory *memory, ferry_claim *claim, ferry_room room,
                                  ferry_next_use next_use, ferry_fence *out_wait)
{
    ferry_pool *pool = &memory->pool;
    ferry_span span = new_window_span(memory, claim, room);
    bool is_exact =
        room == FERRY_ROOM_EXACT || must_forgo_margins(memory, claim, span) ||
        ferry_window_largest_block(memory, ferry_span_size(span)) > claim->group.largest_window;
    *out_wait = ferry_pool_next_drained(pool);
    if (out_wait->device && pool->draining_bytes > ferry_max(MOST_DRAINING, ferry_span_size(span)))
        return FERRY_ERR_BUSY;

    memory->history.capacity = ferry_subtract(pool->limit, pool->held);
    for (bool has_lifted_limit = false;;) {
        ferry_status status =
            ferry_window_create(memory, claim->store, span, is_exact, &claim->window);
        if (status != FERRY_ERR_DEVICE_MEMORY || room == FERRY_ROOM_FREE)
            return status;
        *out_wait = ferry_pool_next_drained(pool);
        if (out_wait->device && ferry_pool_room(pool) >= ferry_span_size(span))
            return FERRY_ERR_BUSY;
        ferry_window *victim = ferry_eviction_choose(memory, next_use);
        if (victim) {
            FERRY_TRY(ferry_window_evict(victim, next_use, out_wait));
        } else if (!out_wait->device && pool->limit < pool->budget && !has_lifted_limit) {
            ferry_pool_lift_limit(pool);
            has_lifted_limit = true;
        } else {
            return out_wait->device ? FERRY_ERR_BUSY : FERRY_ERR_DEVICE_MEMORY;
        }
    }
}

static bool lacks_window(const ferry_claim *claim)
{
    return !claim->window && !ferry_span_is_empty(claim->span);
}

static ferry_status claim_on_host(ferry_memory *host, ferry_claim *claim)
{
    ferry_window *window;
    FERRY_TRY(ferry_window_on_host(host, claim->store, &window));
    FERRY_TRY(ferry_pager_pin(window, claim->span));
    claim->window = window;
    return FERRY_OK;
}

static ferry_status pin_all(ferry_claims *claims, ferry_room room, ferry_next_use next_use,
                            ferry_fence *out_wait)
{
    ferry_memory *memory = claims->memory;
    ferry_claim *end = claims->items + claims->count;
    /* First pin what is there, before anything is evicted. */
    for (ferry_claim *claim = claims->items; claim < end; claim++) {
        if (lacks_window(claim) && claim->store->anchor)
            claim->window = claim->store->anchor;
        else if (lacks_window(claim) && claim->leader == claim && memory->device &&
                 !claim->is_on_host)
            claim->window = existing_window(memory, claim, room);
        if (claim->window)
            claim->window->pins++;
    }
    for (ferry_claim *claim = claims->items; claim < end; claim++) {
        if (!lacks_window(claim))
            continue;
        if (!memory->device || claim->is_on_host)
            FERRY_TRY(claim_on_host(memory->host, claim));
        else if (claim->leader != claim)
            claim->window = claim->leader->window;
        else if (!(claim->window = existing_window(memory, claim, room)))
            FERRY_TRY(room == FERRY_ROOM_RESIDENT
                          ? FERRY_ERR_DEVICE_MEMORY
                          : create_window(memory, claim, room, next_use, out_wait));
        claim->window->pins++;
    }
    return FERRY_OK;
}

ferry_status ferry_claims_reserve(ferry_claims *claims, ferry_room room, ferry_next_use next_use,
                                  ferry_fence *out_wait)
{
    ferry_pager *pager = &claims->memory->host->pager;
    size_t pinned = pager->pinned;
    pager->task = claims->task;
    ferry_status status = pin_all(claims, room, next_use, out_wait);
    if (status == FERRY_OK && !claims->memory->device && room != FERRY_ROOM_EXACT &&
        pager->pinned > pinned && pager->pinned + pager->held > pager->budget)
        status = FERRY_ERR_DEVICE_MEMORY;
    if (status != FERRY_OK)
        ferry_claims_release(claims, (ferry_fence){0});
    return status;
}
