#include "residency/coherence.h"

#include "base/try.h"
#include "residency/copy.h"
#include "residency/pager.h"

static ferry_copy_side side_of(const ferry_window *window, size_t position)
{
    return (ferry_copy_side){window, position, .is_on_device = window->block != NULL};
}

static ferry_status copy_span(ferry_window *from, ferry_window *to, ferry_span span,
                              ferry_fence *out_wait)
{
    ferry_order order = {.device = (to->block ? to : from)->device};
    ferry_window_order(to, span, true, &order);
    ferry_window_order(from, span, false, &order);
    if (!from->block)
        ferry_window_order_upload(from, span, &order);
    ferry_hazards *on_host = !from->block ? &from->hazards : !to->block ? &to->hazards : NULL;
    *out_wait = order.foreign.device || !on_host ? order.foreign : ferry_hazards_backlog(on_host);
    if (!ferry_fence_has_passed(*out_wait))
        return FERRY_ERR_BUSY;

    if (on_host)
        FERRY_TRY(ferry_hazards_reserve(on_host, 1));
    ferry_fence done;
    FERRY_TRY(ferry_copy_enqueue(side_of(from, span.begin), side_of(to, span.begin),
                                 ferry_span_size(span), order.local, &done));
    ferry_window_record(from, span, false, done);
    ferry_window_record(to, span, true, done);
    return ferry_set_add(&to->current, span);
}

/* At least one of the two is on a device. Under the host's budget it goes a chunk at a time. */
static ferry_status transfer(ferry_window *from, ferry_window *to, ferry_span span,
                             ferry_fence *out_wait)
{
    ferry_window *paged = from->is_paged ? from : to->is_paged ? to : NULL;
    if (!paged)
        return copy_span(from, to, span, out_wait);
    size_t chunk_size = paged->memory->pager.chunk_size;
    for (ferry_span part = {.end = span.begin}; part.end < span.end;) {
        part =
            (ferry_span){part.end, ferry_min(ferry_round_up(part.end + 1, chunk_size), span.end)};
        FERRY_TRY(ferry_pager_pin(paged, part));
        ferry_status status = ferry_pager_load(paged, part, paged == to, out_wait);
        if (status == FERRY_OK)
            status = copy_span(from, to, part, out_wait);
        ferry_pager_unpin(paged, part);
        FERRY_TRY(status);
    }
    return FERRY_OK;
}

static ferry_status zero_on_device(ferry_window *window, ferry_span span)
{
    ferry_order order = {.device = window->device};
    ferry_window_order(window, span, true, &order);
    ferry_fence done;
    FERRY_TRY(
        ferry_copy_zeros(side_of(window, span.begin), ferry_span_size(span), order.local, &done));
    ferry_window_record(window, span, true, done);
    return FERRY_OK;
}

/* Copies the parts of `span` that `from` has and `to` lacks. */
static ferry_status fill_from(ferry_window *from, ferry_window *to, ferry_span span,
                              ferry_fence *out_wait)
{
    FERRY_EACH_RUN (run, &from->current, span)
        FERRY_EACH_GAP (gap, &to->current, run)
            FERRY_TRY(transfer(from, to, gap, out_wait));
    return FERRY_OK;
}

/* What one device has goes by way of the host to another that cannot reach it. */
static ferry_status relay_from(ferry_window *from, ferry_window *to, ferry_span span,
                               ferry_fence *out_wait)
{
    FERRY_EACH_GAP (gap, &to->current, span) {
        ferry_window *host;
        FERRY_TRY(ferry_window_on_host(to->memory->host, to->store, &host));
        FERRY_TRY(fill_from(from, host, gap, out_wait));
        FERRY_TRY(fill_from(host, to, gap, out_wait));
    }
    return FERRY_OK;
}

static ferry_status fill_unwritten(ferry_window *window, ferry_span span)
{
    FERRY_EACH_GAP (unwritten, &window->store->written, span) {
        FERRY_EACH_GAP (gap, &window->current, unwritten) {
            if (window->block)
                FERRY_TRY(zero_on_device(window, gap));
            else
                ferry_pages_clear(&window->pages, gap.begin, ferry_span_size(gap));
            FERRY_TRY(ferry_set_add(&window->current, gap));
        }
    }
    return FERRY_OK;
}

/* Whether `from` has some of `span` that `to` lacks. */
static bool has_any(const ferry_window *from, const ferry_window *to, ferry_span span)
{
    FERRY_EACH_RUN (run, &from->current, span)
        if (!ferry_set_contains(&to->current, run))
            return true;
    return false;
}

typedef enum { SAME_MEMORY, ONE_COPY_AWAY, TWO_COPIES_AWAY, DISTANCES } distance;

static distance distance_between(const ferry_window *from, const ferry_window *to)
{
    if (from->memory == to->memory)
        return SAME_MEMORY;
    bool is_direct = !from->block || !to->block || ferry_device_reaches(to->device, from->device);
    return is_direct ? ONE_COPY_AWAY : TWO_COPIES_AWAY;
}

ferry_status ferry_window_fetch(ferry_window *window, ferry_span span, ferry_fence *out_wait)
{
    if (ferry_set_contains(&window->current, span))
        return FERRY_OK;
    FERRY_TRY(fill_unwritten(window, span));
    for (distance away = 0; away < DISTANCES; away++) {
        FERRY_TREE_EACH (source, &window->store->windows, ferry_window, span) {
            if (source != window && has_any(source, window, span) &&
                distance_between(source, window) == away)
                FERRY_TRY(away == TWO_COPIES_AWAY ? relay_from(source, window, span, out_wait)
                                                  : fill_from(source, window, span, out_wait));
        }
    }
    return FERRY_OK;
}

ferry_status ferry_window_settle(ferry_window *window, ferry_span span, ferry_fence *out_wait)
{
    ferry_status status = ferry_window_fetch(window, span, out_wait);
    if (status != FERRY_ERR_BUSY)
        *out_wait = ferry_window_busy_until(window);
    return out_wait->device ? FERRY_ERR_BUSY : status;
}

ferry_status ferry_window_write_back(ferry_window *window, ferry_fence *out_wait)
{
    ferry_span dirty = {.end = window->node.span.begin};
    while (dirty = ferry_window_sole_run(window, dirty.end, NULL), !ferry_span_is_empty(dirty)) {
        ferry_window *host;
        FERRY_TRY(ferry_window_on_host(window->memory->host, window->store, &host));
        FERRY_TRY(transfer(window, host, dirty, out_wait));
    }
    return FERRY_OK;
}

ferry_status ferry_window_take_over(ferry_window *window, ferry_span span)
{
    ferry_store *store = window->store;
    FERRY_TRY(ferry_set_add(&store->written, span));
    FERRY_TRY(ferry_set_add(&window->current, span));
    FERRY_TREE_EACH (other, &store->windows, ferry_window, span)
        if (other != window)
            FERRY_TRY(ferry_set_remove(&other->current, span));
    return ferry_losses_remove(&store->losses, span);
}

/* Acquiring a view waits on this, and FERRY_TREE_EACH would cost it a call for each window. */
static bool is_current_elsewhere(const ferry_span_node *subtree, const ferry_window *window,
                                 ferry_span span)
{
    for (; subtree && subtree->reach > span.begin; subtree = subtree->right) {
        const ferry_window *other = (const ferry_window *)subtree;
        if ((other != window && other->current.count && ferry_set_measure(&other->current, span)) ||
            (subtree->left && is_current_elsewhere(subtree->left, window, span)))
            return true;
        if (subtree->span.begin >= span.end)
            break;
    }
    return false;
}

bool ferry_window_is_ready(const ferry_window *window, ferry_span span, bool writes)
{
    const ferry_store *store = window->store;
    if (store->losses.newest || !ferry_set_contains(&window->current, span))
        return false;
    if (writes && (!ferry_set_contains(&store->written, span) ||
                   is_current_elsewhere(store->windows.root, window, span)))
        return false;
    return ferry_hazards_have_passed(&window->hazards, span, writes);
}

ferry_status ferry_store_gather_current(const ferry_store *store, const ferry_memory *memory,
                                        ferry_span span, ferry_span_set *set)
{
    FERRY_TREE_EACH (window, &store->windows, ferry_window, span)
        if (window->memory == memory)
            FERRY_EACH_RUN (run, &window->current, span)
                FERRY_TRY(ferry_set_add(set, run));
    return FERRY_OK;
}
