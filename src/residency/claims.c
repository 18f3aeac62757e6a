#include "residency/claims.h"

#include "base/try.h"
#include "residency/coherence.h"
#include "residency/margin.h"
#include "residency/pager.h"

static bool writes(const ferry_claim *claim)
{
    return claim->mode != FERRY_READ;
}

/* Merges the group of `later` into that of `first`, which comes before it. */
static void merge(ferry_claims *claims, ferry_claim *first, ferry_claim *later)
{
    first->group.span = ferry_span_hull(first->group.span, later->group.span);
    first->group.alignment = ferry_max(first->group.alignment, later->group.alignment);
    first->group.largest_window =
        ferry_min(first->group.largest_window, later->group.largest_window);
    for (ferry_claim *claim = later; claim < claims->items + claims->count; claim++)
        if (claim->leader == later)
            claim->leader = first;
}

size_t ferry_claims_group(ferry_claims *claims)
{
    ferry_claim *end = claims->items + claims->count;
    for (ferry_claim *claim = claims->items; claim < end; claim++) {
        claim->leader = claim;
        claim->group.span = claim->span;
        claim->group.alignment = claim->alignment;
        claim->group.largest_window = claim->largest_window;
        /* A claim can bridge several groups, which so far are disjoint. */
        for (ferry_claim *other = claims->items; other < claim; other++) {
            if (other->leader != other || other == claim->leader || other->store != claim->store ||
                !ferry_span_overlaps(other->group.span, claim->span))
                continue;
            if (claim->leader == claim)
                merge(claims, other, claim);
            else
                merge(claims, claim->leader, other);
        }
    }
    size_t bytes = 0;
    for (ferry_claim *claim = claims->items; claim < end; claim++) {
        if (claim->leader != claim || ferry_span_is_empty(claim->span) ||
            ferry_claim_is_placed(claim))
            continue;
        claim->group.span.begin &= -claim->group.alignment;
        if (claims->memory->device || !claim->store->is_borrowed)
            bytes = ferry_add(bytes, ferry_span_size(claim->group.span));
    }
    return bytes;
}

ferry_failure *ferry_claims_find_loss(const ferry_claims *claims)
{
    ferry_failure *loss = NULL;
    for (size_t i = 0; !loss && i < claims->count; i++)
        if (claims->items[i].mode != FERRY_OVERWRITE)
            loss = ferry_losses_find(&claims->items[i].store->losses, claims->items[i].span);
    return loss;
}

static bool takes_a_turn(const ferry_claims *claims, const ferry_claim *claim)
{
    return claim->window && claim->window->is_used_by_turns && claims->memory->device &&
           !claim->is_on_host;
}

/* A device window has all the room for hazards that it can need. */
static ferry_status prepare_hazards(ferry_window *window, ferry_fence *out_wait)
{
    if (window->block)
        return FERRY_OK;
    *out_wait = ferry_hazards_backlog(&window->hazards);
    if (!ferry_fence_has_passed(*out_wait))
        return FERRY_ERR_BUSY;
    return ferry_hazards_reserve(&window->hazards, window->pins);
}

ferry_status ferry_claims_fetch(ferry_claims *claims, ferry_frontier *out_after,
                                ferry_fence *out_wait)
{
    const ferry_claim *end = claims->items + claims->count;
    for (const ferry_claim *claim = claims->items; claim < end; claim++)
        if (claim->window && claim->window->is_paged)
            FERRY_TRY(ferry_pager_load(claim->window, claim->span, writes(claim), out_wait));
    for (const ferry_claim *claim = claims->items; claim < end; claim++)
        if (claim->window && claim->mode != FERRY_OVERWRITE)
            FERRY_TRY(ferry_window_fetch(claim->window, claim->span, out_wait));

    ferry_order order = {.device = claims->memory->device};
    for (const ferry_claim *claim = claims->items; claim < end; claim++) {
        ferry_window *window = claim->window;
        if (takes_a_turn(claims, claim))
            ferry_window_order(window, window->node.span, true, &order);
        else if (window)
            ferry_window_order(window, claim->span, writes(claim), &order);
        if (!window || !order.device)
            continue;
        if (takes_a_turn(claims, claim))
            ferry_window_order_upload(window, window->node.span, &order);
        else if (claim->is_on_host && !writes(claim))
            ferry_window_order_upload(window, claim->span, &order);
        FERRY_TRY(prepare_hazards(window, out_wait));
    }
    *out_after = order.local;
    *out_wait = order.foreign;
    return order.foreign.device ? FERRY_ERR_BUSY : FERRY_OK;
}

static ferry_status pass_turn(ferry_window *window, ferry_frontier after, ferry_fence *done)
{
    ferry_command command = {.kind = window->is_taken ? FERRY_COMMAND_YIELD : FERRY_COMMAND_TAKE,
                             .to = ferry_window_place(window, ferry_window_base(window)),
                             .size = ferry_window_extent(window)};
    FERRY_TRY(ferry_device_enqueue(window->device, FERRY_LANE_COMPUTE, &command, after, done));
    window->is_taken = !window->is_taken;
    return FERRY_OK;
}

ferry_status ferry_claims_take_turns(ferry_claims *claims, ferry_frontier after, ferry_fence *done)
{
    for (const ferry_claim *claim = claims->items; claim < claims->items + claims->count; claim++)
        if (takes_a_turn(claims, claim) && !claim->window->is_taken)
            FERRY_TRY(pass_turn(claim->window, after, done));
    return FERRY_OK;
}

/* Memory that the host cannot have back is as good as a failed device. */
static void end_turn(ferry_window *window, ferry_fence *done)
{
    ferry_status status = pass_turn(window, (ferry_frontier){0}, done);
    if (status == FERRY_OK)
        return;
    ferry_device_fail(window->device, status);
    ferry_store_lose(window->store, window->node.span, window->device->failure);
    window->is_taken = false;
}

/* Ever larger ranges of one array would otherwise leave a copy of each behind. */
static void drop_superseded(const ferry_window *window)
{
    FERRY_TREE_EACH (old, &window->store->windows, ferry_window, window->node.span)
        if (old->memory == window->memory && !old->pins &&
            ferry_span_contains(window->node.span, old->node.span) &&
            ferry_window_is_redundant(old))
            ferry_window_destroy(old);
}

ferry_status ferry_claims_commit(ferry_claims *claims)
{
    ferry_memory *memory = claims->memory;
    memory->history.clock += memory->device != NULL;
    for (const ferry_claim *claim = claims->items; claim < claims->items + claims->count; claim++) {
        ferry_window *window = claim->window;
        if (window && writes(claim))
            FERRY_TRY(ferry_window_take_over(window, claim->span));
        if (!window || !window->past)
            continue;
        ferry_list_append(&memory->windows, &window->link);
        ferry_past_touch(window->past, claims->task, writes(claim));
        if (!window->has_been_used)
            drop_superseded(window);
        window->has_been_used = true;
    }
    return FERRY_OK;
}

void ferry_claims_lend(ferry_claims *claims)
{
    claims->is_on_loan = true;
    for (size_t i = 0; i < claims->count; i++)
        if (claims->items[i].window)
            claims->items[i].window->loans++;
}

ferry_fence ferry_claims_release(ferry_claims *claims, ferry_fence done)
{
    ferry_claim *end = claims->items + claims->count;
    for (const ferry_claim *claim = claims->items; claim < end; claim++)
        if (takes_a_turn(claims, claim) && claim->window->is_taken)
            end_turn(claim->window, &done);

    for (ferry_claim *claim = claims->items; claim < end; claim++) {
        ferry_window *window = claim->window;
        if (!window)
            continue;
        if (done.device && takes_a_turn(claims, claim))
            ferry_window_record(window, window->node.span, true, done);
        else if (done.device)
            ferry_window_record(window, claim->span, writes(claim), done);
        ferry_pager_unpin(window, claim->span);
        window->loans -= claims->is_on_loan;
        window->pins--;
        claim->window = NULL;
    }
    claims->is_on_loan = false;
    return done;
}
