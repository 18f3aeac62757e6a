#include "residency/eviction.h"

#include "base/try.h"
#include "residency/coherence.h"

/* Victims are ranked first by kind, the best last, and then by distance. */
typedef struct {
    ferry_window *window;
    enum { NO_CANDIDATE, FAVOURED, AWAITED, NOT_AWAITED, REDUNDANT } kind;
    uint64_t distance;
} candidate;

static bool is_clean(const ferry_window *window)
{
    return ferry_span_is_empty(ferry_window_sole_run(window, window->node.span.begin, NULL));
}

static candidate weigh(ferry_window *window, ferry_next_use next_use)
{
    if (ferry_window_is_redundant(window))
        return (candidate){window, REDUNDANT, 0};
    if (ferry_set_measure(&window->store->favoured, window->node.span))
        return (candidate){window, FAVOURED, ferry_past_distance(window->past)};
    ferry_use use = next_use(window);
    /* However soon that comes, dropping it moves nothing, either now or then. */
    if (use.overwrites && is_clean(window))
        return (candidate){window, REDUNDANT, 0};
    if (use.time != FERRY_NO_KNOWN_USE)
        return (candidate){window, AWAITED, use.time};
    return (candidate){window, NOT_AWAITED, ferry_past_distance(window->past)};
}

static bool is_better(candidate a, candidate b)
{
    return a.kind != b.kind ? a.kind > b.kind : a.distance > b.distance;
}

static bool serves_latest_piece(const ferry_window *window)
{
    return window->past->last_use == window->memory->history.clock &&
           !ferry_fence_has_passed(ferry_window_busy_until(window));
}

ferry_window *ferry_eviction_choose(const ferry_memory *memory, ferry_next_use next_use)
{
    candidate latest = {0}, earlier = {0};
    ferry_list_pincer pincer = ferry_pincer_start(&memory->windows);
    ferry_link *link;
    for (size_t weighed = 0;
         weighed < FERRY_VICTIM_SAMPLE && (link = ferry_pincer_next(&pincer));) {
        ferry_window *window = FERRY_OWNER(link, ferry_window, link);
        if (window->pins)
            continue;
        candidate next = weigh(window, next_use);
        weighed += next.kind != FAVOURED;
        candidate *best = serves_latest_piece(window) ? &latest : &earlier;
        if (is_better(next, *best))
            *best = next;
    }

    /* In a scan the best victim is the one just used, but the next upload would have to wait for
     * its kernel. One nearly as good lets the two overlap. */
    latest.distance /= 2;
    return is_better(latest, earlier) ? latest.window : earlier.window;
}

static const char *grounds_for(ferry_window *window, ferry_next_use next_use)
{
    static const char *const grounds[] = {[FAVOURED] = "pinned",
                                          [AWAITED] = "needed last",
                                          [NOT_AWAITED] = "no known use",
                                          [REDUNDANT] = "redundant"};
    return next_use ? grounds[weigh(window, next_use).kind] : "asked";
}

ferry_status ferry_window_evict(ferry_window *window, ferry_next_use next_use,
                                ferry_fence *out_wait)
{
    ferry_memory *memory = window->memory;
    FERRY_OBSERVE(memory->observer, evicting, grounds_for(window, next_use));
    ferry_status status = ferry_window_write_back(window, out_wait);
    if (status == FERRY_OK) {
        memory->evictions++;
        ferry_window_destroy(window);
    }
    FERRY_OBSERVE(memory->observer, evicting, NULL);
    return status;
}

ferry_status ferry_evict_for_driver(ferry_memory *memory, ferry_next_use next_use,
                                    ferry_fence *out_wait)
{
    while (!ferry_pool_retreat(&memory->pool)) {
        *out_wait = ferry_pool_next_drained(&memory->pool);
        if (out_wait->device)
            return FERRY_ERR_BUSY;
        ferry_window *victim = ferry_eviction_choose(memory, next_use);
        if (!victim)
            return FERRY_ERR_DEVICE_MEMORY;
        FERRY_TRY(ferry_window_evict(victim, next_use, out_wait));
    }
    return FERRY_OK;
}
