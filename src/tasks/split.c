#include "tasks/split.h"

#include "base/try.h"
#include "residency/pager.h"
#include "tasks/shortage.h"

/* Pieces are a small share of the budget, so that most of it can hold data that stays. */
enum { PIECES_PER_BUDGET = 16, HOST_PIECES_PER_BUDGET = 8 };

static size_t set_claims(ferry_task *task, size_t first, size_t count)
{
    task->has_claims = true;
    task->piece_first = first;
    task->piece_items = count;
    FERRY_EACH_ACCESS (access, task) {
        /* What an earlier piece wrote to a range that they share must be kept. */
        bool continues = access->mode == FERRY_OVERWRITE && !access->is_by_rows &&
                         !access->is_scratch && first > 0;
        ferry_claim *claim = ferry_access_claim(access);
        claim->mode = continues ? FERRY_READWRITE : access->mode;
        claim->span = ferry_access_span(access, first, count);
    }
    return ferry_claims_group(&task->claims);
}

/* Rules */

static bool share_rows(const ferry_access *a, const ferry_access *b)
{
    return a->is_by_rows && b->is_by_rows && a->node.span.begin == b->node.span.begin &&
           a->stride == b->stride && a->halo == b->halo;
}

static ferry_status check_write(const ferry_task *task, const ferry_access *write)
{
    bool is_private = task->executor->memory.device && (write->is_reducing || write->is_scratch);
    if (task->kind == FERRY_TASK_CALL && task->call.min_slice && !write->is_by_rows && !is_private)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "argument %zu is written but not by rows, so the task's pieces "
                               "cannot run in parallel",
                               write->position);
    FERRY_EACH_ACCESS (other, task)
        if (other != write && other->array == write->array &&
            ferry_span_overlaps(other->node.span, write->node.span) && !share_rows(write, other))
            return ferry_error_set(FERRY_ERR_ARGUMENT,
                                   "argument %zu writes what argument %zu touches, and not through "
                                   "the same rows, so the result would depend on where the task "
                                   "was cut",
                                   write->position, other->position);
    return FERRY_OK;
}

/* Of the smallest piece that starts at item `first`. */
static ferry_status check_fit(ferry_task *task, size_t first)
{
    const ferry_device_info *device = &task->executor->device.description.info;
    size_t left = task->items - first;
    size_t bytes =
        set_claims(task, first, task->is_by_rows ? ferry_min(task->granule, left) : left);
    task->need = ferry_max(task->need, bytes);
    if (bytes > device->budget)
        return ferry_shortage_explain(task, bytes, 0);
    FERRY_EACH_ACCESS (access, task) {
        const ferry_claim *claim = ferry_access_claim(access);
        size_t size = ferry_span_size(claim->group.span);
        if (size > claim->group.largest_window && !ferry_claim_is_placed(claim))
            return ferry_error_set(FERRY_ERR_DEVICE_MEMORY,
                                   "argument %zu needs %s in one allocation, but %s allows %s",
                                   access->position, ferry_size_spell(size).text, device->spec,
                                   ferry_size_spell(claim->group.largest_window).text);
    }
    return FERRY_OK;
}

/* The largest piece lies where some access first, or last, has all its rows and both its halos. */
static ferry_status check_fit_at_turns(ferry_task *task, const ferry_access *access)
{
    size_t size = ferry_span_size(access->node.span),
           step = ferry_multiply(task->granule, access->stride);
    if (!size)
        return FERRY_OK;
    size_t last = (task->items - 1) / task->granule;
    size_t turns[] = {ferry_divide_up(access->halo, step), access->halo / step,
                      ferry_subtract(ferry_subtract(size, access->halo) / step, 1)};
    for (size_t i = 0; i < FERRY_COUNT_OF(turns); i++)
        if (turns[i])
            FERRY_TRY(check_fit(task, ferry_min(turns[i], last) * task->granule));
    return FERRY_OK;
}

ferry_status ferry_split_check(ferry_task *task)
{
    FERRY_EACH_ACCESS (access, task)
        if (task->is_by_rows && access->mode != FERRY_READ)
            FERRY_TRY(check_write(task, access));
    if (task->executor->device.description.info.budget == SIZE_MAX || ferry_task_is_chore(task))
        return FERRY_OK;
    FERRY_EACH_ACCESS (access, task)
        if (access->is_by_rows)
            FERRY_TRY(check_fit_at_turns(task, access));
    return check_fit(task, 0);
}

/* Planning */

/* How many items a new window is made for. It is a power of two of granules, and windows end on its
 * multiples, so that different tasks over one array tend to agree on where windows lie. */
static size_t cell_items(const ferry_task *task)
{
    const ferry_memory *memory = task->claims.memory;
    size_t largest = memory->device->description.info.max_allocation;
    size_t fixed = 0, halos = 0, arrays = 0;
    FERRY_EACH_ACCESS (access, task) {
        if (ferry_claim_is_placed(ferry_access_claim(access)))
            continue;
        if (access->is_by_rows) {
            halos = ferry_add(halos, 2 * access->halo);
            arrays = ferry_add(arrays, access->array->store.size);
        } else {
            fixed = ferry_add(fixed, ferry_span_size(access->node.span));
        }
    }
    if (!task->is_cramped && !task->shrinkage && arrays <= largest &&
        ferry_add(arrays, fixed) <= ferry_pool_room(&memory->pool))
        return SIZE_MAX;

    size_t budget = ferry_subtract(memory->pool.limit, memory->pool.held);
    size_t spare = ferry_subtract(budget, ferry_add(fixed, halos));
    size_t share = ferry_min(ferry_max(budget / PIECES_PER_BUDGET, halos), spare / 4);
    share = ferry_min(share, largest / 2) >> task->shrinkage;
    size_t granules = share / ferry_max(ferry_multiply(task->granule, task->item_bytes), 1);
    return task->granule * ferry_power_of_two(granules);
}

/* The item at which the access first needs more than one resident window can give; `first` itself
 * if none can give even that. */
static size_t resident_until(const ferry_access *access, size_t first)
{
    const ferry_task *task = access->task;
    ferry_span all = {access->origin, access->node.span.end},
               next = ferry_access_span(access, first, task->granule);
    if (ferry_span_is_empty(next))
        return task->items;
    size_t reach = 0;
    FERRY_TREE_EACH (window, &access->array->store.windows, ferry_window, next)
        if (window->memory == task->claims.memory && ferry_span_contains(window->node.span, next))
            reach = ferry_max(reach, window->node.span.end);
    if (!reach)
        return first;
    if (reach >= all.end)
        return task->items;
    return ferry_round_down((reach - all.begin - access->halo) / access->stride, task->granule);
}

/* The first item after `first` from which a resident window can take over; at most `limit`. */
static size_t absent_until(const ferry_access *access, size_t first, size_t limit)
{
    const ferry_task *task = access->task;
    ferry_span ahead = ferry_access_span(access, first, limit - first);
    FERRY_TREE_EACH (window, &access->array->store.windows, ferry_window, ahead) {
        ferry_span span = window->node.span;
        if (window->memory != task->claims.memory || span.begin <= ahead.begin)
            continue;
        /* Leave out what the window may have only for alignment, or cuts would creep backward. */
        size_t offset = span.begin - access->origin + access->halo;
        size_t item = ferry_max(ferry_divide_up(offset, access->stride),
                                (offset + FERRY_WINDOW_ALIGNMENT - 1) / access->stride);
        item = ferry_round_up(item, task->granule);
        if (item > first && item < limit &&
            ferry_span_contains(span, ferry_access_span(access, item, task->granule)))
            limit = item;
    }
    return limit;
}

/* Pieces end at the edges of resident windows, or two tasks over one array would keep reloading it.
 * A new window is shaped by its own array alone, so that one array's edges never spread to others.
 */
static size_t plan_rows(ferry_task *task)
{
    size_t first = task->next_item, end = task->items, cell = cell_items(task);
    size_t cell_end = ferry_min(ferry_round_up(ferry_add(first + 1, cell / 4), cell), task->items);
    if (task->is_cramped)
        return cell_end;

    FERRY_EACH_ACCESS (access, task) {
        if (!access->is_by_rows || ferry_claim_is_placed(ferry_access_claim(access)))
            continue;
        size_t until = resident_until(access, first);
        if (until == first)
            until = absent_until(access, first, cell_end);
        ferry_access_claim(access)->extent =
            ferry_access_span(access, first, ferry_min(until, cell_end) - first);
        end = ferry_min(end, until);
    }
    return end;
}

/* How many items a piece may have, for the rows that it uses under the host's budget. */
static size_t host_items(const ferry_task *task)
{
    const ferry_memory *host = task->claims.memory->host;
    size_t item_bytes = 0;
    FERRY_EACH_ACCESS (access, task) {
        const ferry_claim *claim = ferry_access_claim(access);
        if ((task->claims.memory == host || claim->is_on_host) &&
            ferry_pager_governs(host, claim->store))
            item_bytes = ferry_add(item_bytes, access->stride);
    }
    size_t spare = ferry_subtract(host->pager.budget, ferry_add(host->pager.held, task->need));
    return item_bytes ? ferry_power_of_two(spare / HOST_PIECES_PER_BUDGET / item_bytes) : SIZE_MAX;
}

void ferry_split_plan(ferry_task *task)
{
    const ferry_memory *memory = task->claims.memory;
    size_t count =
        (task->is_by_rows && memory->device ? plan_rows(task) : task->items) - task->next_item;
    if (task->is_by_rows && memory->host->pager.budget)
        count = ferry_min(count, host_items(task));
    if (!task->has_claims || task->piece_first != task->next_item || task->piece_items != count)
        set_claims(task, task->next_item, count);
}

bool ferry_split_shrink(ferry_task *task)
{
    if (!task->is_by_rows || task->piece_items <= task->granule || task->shrinkage == 63)
        return false;
    task->shrinkage++;
    return true;
}
