#include "residency/history.h"

#include "base/alloc.h"

#include <math.h>

enum {
    MOST_GHOSTS = 4096,
    MEMORY_SPAN = 2, /* a miss fades over about this many capacities of later misses */
};

/* Shares of the capacity. A smaller lead over LRU than the first may be luck. No more than the
 * second is kept once intervals are followed, so that a change of pattern is soon noticed. */
#define CONVINCING_LEAD 0.4
#define MOST_CREDIT 0.25

#define NEVER_REUSED ((uint64_t)1 << 62)

void ferry_history_init(ferry_history *history, size_t capacity)
{
    *history = (ferry_history){.capacity = capacity, .followed = FERRY_POLICY_LRU};
    for (ferry_policy policy = 0; policy < FERRY_POLICIES; policy++)
        ferry_list_init(&history->simulations[policy].resident);
    ferry_list_init(&history->ghosts);
}

static uint64_t distance(const ferry_past *past, ferry_policy policy)
{
    uint64_t age = past->history->clock - past->last_use;
    if (policy == FERRY_POLICY_LRU)
        return age;
    if (past->interval)
        return age <= past->interval ? past->interval - age : 2 * (age - past->interval);
    /* A fresh result is about to be read. Anything else may be the first pass of a scan, whose
     * beginning will come round before its end, and may have done so already. */
    if (past->was_written)
        return age;
    uint64_t period = past->history->scan_period;
    return (age <= period ? period : NEVER_REUSED) - age;
}

uint64_t ferry_past_distance(const ferry_past *past)
{
    return distance(past, past->history->followed);
}

/* Simulation */

static void simulate_eviction(ferry_past *past, ferry_policy policy)
{
    if (!ferry_link_is_listed(&past->simulated[policy]))
        return;
    ferry_link_remove(&past->simulated[policy]);
    past->history->simulations[policy].bytes -= ferry_span_size(past->node.span);
}

static ferry_past *simulated_victim(const ferry_history *history, ferry_policy policy)
{
    ferry_past *victim = NULL;
    ferry_list_pincer pincer = ferry_pincer_start(&history->simulations[policy].resident);
    ferry_link *link;
    for (size_t i = 0; i < FERRY_VICTIM_SAMPLE && (link = ferry_pincer_next(&pincer)); i++) {
        ferry_past *past = FERRY_OWNER(link - policy, ferry_past, simulated);
        bool is_in_use = past->last_use == history->clock;
        if (!is_in_use && (!victim || distance(past, policy) > distance(victim, policy)))
            victim = past;
    }
    return victim;
}

/* Returns whether the policy would have missed. */
static bool simulate_use(ferry_past *past, ferry_policy policy)
{
    ferry_history *history = past->history;
    ferry_simulation *simulation = &history->simulations[policy];
    bool is_miss = !ferry_link_is_listed(&past->simulated[policy]);
    ferry_list_append(&simulation->resident, &past->simulated[policy]);
    if (!is_miss)
        return false;

    simulation->bytes += ferry_span_size(past->node.span);
    ferry_past *victim;
    while (simulation->bytes > history->capacity && (victim = simulated_victim(history, policy)))
        simulate_eviction(victim, policy);
    return true;
}

static void keep_score(ferry_history *history, size_t size, const bool misses[FERRY_POLICIES])
{
    if (!misses[FERRY_POLICY_LRU] && !misses[FERRY_POLICY_INTERVAL])
        return;
    double fade = 1 - (double)size / (MEMORY_SPAN * (double)ferry_max(history->capacity, size));
    history->lead = fade * history->lead +
                    (double)size * (misses[FERRY_POLICY_LRU] - misses[FERRY_POLICY_INTERVAL]);

    /* In between nothing changes, since a lead fades over the part of a scan that cannot stay. */
    if (history->lead > CONVINCING_LEAD * (double)history->capacity)
        history->followed = FERRY_POLICY_INTERVAL;
    else if (history->lead < 0)
        history->followed = FERRY_POLICY_LRU;
    if (history->followed == FERRY_POLICY_INTERVAL)
        history->lead = fmin(history->lead, MOST_CREDIT * (double)history->capacity);
}

/* More new data than fits, with next to no reuse, looks like the first pass of a scan. The score
 * could tell only during the second, and not even then if tasks run out of order. */
static void watch_for_scan(ferry_history *history, size_t size, bool is_new)
{
    history->novelty = is_new ? history->novelty + size : ferry_subtract(history->novelty, size);
    if (history->novelty <= history->capacity)
        return;
    history->novelty = 0;
    history->lead = fmax(history->lead, 0);
    history->followed = FERRY_POLICY_INTERVAL;
}

void ferry_past_touch(ferry_past *past, uint64_t task, bool writes)
{
    ferry_history *history = past->history;
    size_t size = ferry_span_size(past->node.span);
    if (past->last_task != task)
        watch_for_scan(history, size, !past->last_use);
    /* The pieces of one task are one use, or a window that spans several would seem hot. */
    if (past->last_use && past->last_task != task) {
        uint64_t interval = history->clock - past->last_use;
        if (!past->interval && !ferry_link_is_listed(&past->simulated[FERRY_POLICY_LRU]))
            history->scan_period = interval;
        past->interval = interval;
    }
    past->last_use = history->clock;
    past->last_task = task;
    past->was_written = writes;

    bool misses[FERRY_POLICIES];
    for (ferry_policy policy = 0; policy < FERRY_POLICIES; policy++)
        misses[policy] = simulate_use(past, policy);
    keep_score(history, size, misses);
}

/* Lifetime */

static void unlist_ghost(ferry_past *past)
{
    ferry_link_remove(&past->ghost_link);
    past->history->ghost_count--;
}

ferry_past *ferry_past_open(ferry_history *history, ferry_span_tree *tree, ferry_span span)
{
    FERRY_TREE_EACH (ghost, tree, ferry_past, span) {
        if (ghost->history == history && ferry_link_is_listed(&ghost->ghost_link) &&
            ferry_span_equals(ghost->node.span, span)) {
            unlist_ghost(ghost);
            return ghost;
        }
    }
    ferry_past *past = ferry_alloc(sizeof *past);
    if (past) {
        *past = (ferry_past){.node.span = span, .tree = tree, .history = history};
        ferry_tree_insert(tree, &past->node);
    }
    return past;
}

void ferry_past_close(ferry_past *past)
{
    ferry_history *history = past->history;
    ferry_list_append(&history->ghosts, &past->ghost_link);
    if (++history->ghost_count > MOST_GHOSTS)
        ferry_past_destroy(FERRY_OWNER(history->ghosts.next, ferry_past, ghost_link));
}

void ferry_past_destroy(ferry_past *past)
{
    unlist_ghost(past);
    for (ferry_policy policy = 0; policy < FERRY_POLICIES; policy++)
        simulate_eviction(past, policy);
    ferry_tree_remove(past->tree, &past->node);
    free(past);
}
