#include "residency/pager.h"

#include "base/try.h"

#define LARGEST_CHUNK (2 * FERRY_MIB)

enum { CHUNKS_PER_BUDGET = 256 };

typedef struct {
    ferry_span_node node; /* a whole chunk's span, though the array may end within it */
    ferry_window *window;
    size_t size;       /* of the pages that the array has in it */
    ferry_link link;   /* listed while it is resident */
    ferry_span extent; /* in the spill file; empty until it has been there */
    ferry_past *past;
    unsigned pins;
    bool is_dirty;
} chunk;

ferry_status ferry_pager_start(ferry_memory *host, size_t budget, const char *directory)
{
    ferry_pager *pager = &host->pager;
    FERRY_TRY(ferry_spill_open(&pager->spill, directory));
    pager->budget = budget;
    pager->chunk_size =
        ferry_max(ferry_min(ferry_power_of_two(budget / CHUNKS_PER_BUDGET), LARGEST_CHUNK),
                  ferry_page_size());
    ferry_list_init(&pager->chunks);
    ferry_history_init(&host->history, budget);
    return FERRY_OK;
}

void ferry_pager_stop(ferry_memory *host)
{
    ferry_spill_close(&host->pager.spill);
    ferry_failure_release(host->pager.failure);
}

ferry_status ferry_pager_map(ferry_memory *host, const ferry_store *store, size_t size,
                             ferry_pages *out)
{
    return ferry_pager_governs(host, store) ? ferry_pages_map(out, size, host->pager.chunk_size)
                                            : ferry_pages_take(out, ferry_pager_spares(host), size);
}

/* One chunk */

static ferry_pager *pager_of(const chunk *one)
{
    return &one->window->memory->pager;
}

static bool is_resident(const chunk *one)
{
    return ferry_link_is_listed(&one->link);
}

static size_t size_within(const chunk *one, size_t window_size)
{
    return ferry_round_up(ferry_min(one->node.span.end, window_size) - one->node.span.begin,
                          ferry_page_size());
}

static ferry_fence busy_until(const chunk *one)
{
    ferry_order users = {0};
    ferry_window_order(one->window, one->node.span, true, &users);
    return users.foreign;
}

static bool holds_anything(const chunk *one)
{
    FERRY_EACH_RUN (current, &one->window->current, one->node.span)
        if (ferry_set_measure(&one->window->store->written, current))
            return true;
    return false;
}

/* Only what is both current and written: the rest is stale, or zeros. */
static ferry_status exchange(const chunk *one, bool writes)
{
    ferry_pager *pager = pager_of(one);
    ferry_observer *observer = one->window->memory->observer;
    FERRY_EACH_RUN (current, &one->window->current, one->node.span) {
        FERRY_EACH_RUN (run, &one->window->store->written, current) {
            size_t offset = one->extent.begin + (run.begin - one->node.span.begin),
                   size = ferry_span_size(run);
            char *bytes = one->window->pages.data + run.begin;
            double since = ferry_observer_clock(observer);
            FERRY_TRY(writes ? ferry_spill_write(&pager->spill, offset, bytes, size)
                             : ferry_spill_read(&pager->spill, offset, bytes, size));
            *(writes ? &pager->bytes_spilled : &pager->bytes_unspilled) += size;
            FERRY_OBSERVE(observer, paged, one->window, run, writes, since);
        }
    }
    return FERRY_OK;
}

static ferry_status save(chunk *one)
{
    ferry_spill *spill = &pager_of(one)->spill;
    if (ferry_span_size(one->extent) < one->size) {
        ferry_spill_give(spill, one->extent);
        one->extent = (ferry_span){0};
        FERRY_TRY(ferry_spill_take(spill, one->size, &one->extent));
    }
    return exchange(one, true);
}

static void leave_memory(chunk *one)
{
    ferry_link_remove(&one->link);
    pager_of(one)->resident -= one->size;
    if (ferry_fence_has_passed(busy_until(one)))
        ferry_pages_zero(&one->window->pages, one->node.span.begin, one->size);
}

static bool needs_saving(const chunk *one)
{
    return one->is_dirty && holds_anything(one);
}

/* It is resident, unpinned and idle. */
static ferry_status evict(chunk *one)
{
    ferry_pager *pager = pager_of(one);
    if (needs_saving(one)) {
        ferry_status status = save(one);
        ferry_failure_release(pager->failure);
        pager->failure = status == FERRY_OK ? NULL : ferry_failure_capture(status);
        FERRY_TRY(status);
    }
    one->is_dirty = false;
    leave_memory(one);
    return FERRY_OK;
}

/* Making room */

/* The greater, the better a victim. */
static uint64_t rank(const chunk *one)
{
    if (!holds_anything(one))
        return UINT64_MAX;
    bool is_favoured = ferry_set_measure(&one->window->store->favoured, one->node.span);
    return is_favoured ? 0 : 1 + ferry_past_distance(one->past);
}

static chunk *choose_victim(const ferry_pager *pager, bool may_save, ferry_fence *out_wait)
{
    chunk *best = NULL;
    uint64_t best_rank = 0;
    ferry_list_pincer pincer = ferry_pincer_start(&pager->chunks);
    ferry_link *link;
    for (size_t weighed = 0;
         weighed < FERRY_VICTIM_SAMPLE && (link = ferry_pincer_next(&pincer));) {
        chunk *one = FERRY_OWNER(link, chunk, link);
        if (one->pins || (!may_save && needs_saving(one)))
            continue;
        ferry_fence copy = busy_until(one);
        if (copy.device) {
            *out_wait = copy;
            continue;
        }
        uint64_t own_rank = rank(one);
        weighed += own_rank > 0;
        if (!best || own_rank > best_rank) {
            best = one;
            best_rank = own_rank;
        }
    }
    return best;
}

ferry_status ferry_pager_shrink(ferry_memory *host, size_t bytes, ferry_fence *out_wait)
{
    ferry_pager *pager = &host->pager;
    for (bool may_save = true; pager->budget && pager->resident + pager->held > bytes;) {
        *out_wait = (ferry_fence){0};
        chunk *victim = choose_victim(pager, may_save, out_wait);
        if (!victim)
            return out_wait->device ? FERRY_ERR_BUSY : FERRY_OK;
        may_save &= evict(victim) == FERRY_OK;
    }
    return FERRY_OK;
}

ferry_status ferry_pager_evict(ferry_window *window, ferry_span span, ferry_fence *out_wait)
{
    FERRY_TREE_EACH (one, &window->chunks, chunk, span) {
        if (!is_resident(one) || one->pins)
            continue;
        *out_wait = busy_until(one);
        FERRY_TRY(out_wait->device ? FERRY_ERR_BUSY : evict(one));
    }
    return FERRY_OK;
}

static void note_peak(ferry_pager *pager)
{
    pager->peak = ferry_max(pager->peak, pager->resident + pager->held);
}

ferry_status ferry_pager_hold(ferry_memory *host, size_t size)
{
    ferry_pager *pager = &host->pager;
    if (!pager->budget)
        return FERRY_OK;
    if (ferry_add(pager->held, size) > pager->budget)
        return ferry_error_set(
            FERRY_ERR_HOST_MEMORY,
            "the allocation needs %s, but others hold %s of the host's budget of %s",
            ferry_size_spell(size).text, ferry_size_spell(pager->held).text,
            ferry_size_spell(pager->budget).text);
    pager->held += size;
    /* What copies are still using goes when a chunk is next loaded. */
    (void)ferry_pager_shrink(host, pager->budget, &(ferry_fence){0});
    note_peak(pager);
    return FERRY_OK;
}

void ferry_pager_unhold(ferry_memory *host, size_t size)
{
    host->pager.held -= host->pager.budget ? size : 0;
}

/* Room on disk */

ferry_status ferry_pager_promise(ferry_memory *host, ferry_store *store, ferry_span span)
{
    ferry_pager *pager = &host->pager;
    if (!ferry_pager_governs(host, store) || ferry_span_is_empty(span))
        return FERRY_OK;
    /* While the disk is failing, more to write would only take the host further over its budget. */
    if (pager->failure && ferry_pager_shrink(host, pager->budget, &(ferry_fence){0}) == FERRY_OK &&
        pager->resident + pager->held > pager->budget)
        FERRY_TRY(ferry_failure_report(pager->failure));

    size_t end = ferry_round_up(ferry_max(store->size, span.end), ferry_page_size());
    span = (ferry_span){ferry_round_down(span.begin, pager->chunk_size),
                        ferry_min(ferry_round_up(span.end, pager->chunk_size), end)};
    size_t promised = ferry_add(pager->promised,
                                ferry_span_size(span) - ferry_set_measure(&store->promised, span));
    if (promised > pager->promised && ferry_add(promised, pager->held) > pager->budget)
        FERRY_TRY(ferry_spill_reserve(&pager->spill, promised));
    FERRY_TRY(ferry_set_add(&store->promised, span));
    store->pager = pager;
    pager->promised = promised;
    return FERRY_OK;
}

void ferry_pager_release(ferry_store *store)
{
    if (store->pager) {
        store->pager->promised -= ferry_set_measure(&store->promised, (ferry_span){0, SIZE_MAX});
        ferry_spill_shrink(&store->pager->spill, store->pager->promised);
    }
    ferry_set_clear(&store->promised);
}

/* Using chunks */

static ferry_status add_chunk(ferry_window *window, ferry_span span)
{
    chunk *one = ferry_alloc(sizeof *one);
    if (!one)
        return FERRY_ERR_HOST_MEMORY;
    *one = (chunk){.node.span = span, .window = window};
    one->size = size_within(one, window->node.span.end);
    one->past = ferry_past_open(&window->memory->history, &window->store->pasts,
                                (ferry_span){span.begin, span.begin + one->size});
    if (!one->past) {
        free(one);
        return FERRY_ERR_HOST_MEMORY;
    }
    ferry_tree_insert(&window->chunks, &one->node);
    return FERRY_OK;
}

ferry_status ferry_pager_pin(ferry_window *window, ferry_span span)
{
    if (!window->is_paged)
        return FERRY_OK;
    ferry_pager *pager = &window->memory->pager;
    for (size_t at = ferry_round_down(span.begin, pager->chunk_size); at < span.end;
         at += pager->chunk_size) {
        ferry_span whole = {at, at + pager->chunk_size};
        if (!ferry_tree_first(&window->chunks, whole))
            FERRY_TRY(add_chunk(window, whole));
    }
    FERRY_TREE_EACH (one, &window->chunks, chunk, span)
        pager->pinned += one->pins++ ? 0 : one->size;
    return FERRY_OK;
}

void ferry_pager_unpin(ferry_window *window, ferry_span span)
{
    FERRY_TREE_EACH (one, &window->chunks, chunk, span)
        window->memory->pager.pinned -= --one->pins ? 0 : one->size;
}

static ferry_status enter_memory(chunk *one, ferry_fence *out_wait)
{
    ferry_pager *pager = pager_of(one);
    FERRY_TRY(ferry_pager_shrink(one->window->memory, ferry_subtract(pager->budget, one->size),
                                 out_wait));
    ferry_status status = exchange(one, false);
    if (status != FERRY_OK) {
        ferry_pages_zero(&one->window->pages, one->node.span.begin, one->size);
        return status;
    }
    pager->resident += one->size;
    note_peak(pager);
    return FERRY_OK;
}

ferry_status ferry_pager_load(ferry_window *window, ferry_span span, bool writes,
                              ferry_fence *out_wait)
{
    ferry_memory *host = window->memory;
    FERRY_TREE_EACH (one, &window->chunks, chunk, span) {
        if (!is_resident(one))
            FERRY_TRY(enter_memory(one, out_wait));
        ferry_list_append(&host->pager.chunks, &one->link);
        one->is_dirty |= writes;
        host->history.clock++;
        ferry_past_touch(one->past, host->pager.task, false);
    }
    return FERRY_OK;
}

void ferry_pager_cut(ferry_window *window, size_t size)
{
    ferry_span everywhere = {0, SIZE_MAX};
    FERRY_TREE_EACH (one, &window->chunks, chunk, everywhere) {
        ferry_pager *pager = pager_of(one);
        if (one->node.span.begin < size) {
            size_t kept = size_within(one, size);
            pager->resident += is_resident(one) ? kept - one->size : 0;
            one->size = kept;
            continue;
        }
        if (is_resident(one))
            leave_memory(one);
        ferry_spill_give(&pager->spill, one->extent);
        ferry_past_close(one->past);
        ferry_tree_remove(&window->chunks, &one->node);
        free(one);
    }
}

ferry_span ferry_pager_first_resident(const ferry_window *window, ferry_span within)
{
    if (!window->is_paged)
        return within;
    FERRY_TREE_EACH (one, &window->chunks, chunk, within)
        if (is_resident(one))
            return ferry_span_common(one->node.span, within);
    return (ferry_span){within.end, within.end};
}
