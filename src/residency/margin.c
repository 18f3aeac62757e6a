#include "residency/margin.h"

/* Powers of two, large enough to keep the alignment that a block gives. */
#define NARROWEST ((size_t)256)
#define WIDEST (4 * FERRY_KIB)

enum { MARGINS_PER_BUDGET = 1024, GUARDED_SLABS_PER_BUDGET = 16 };

void ferry_margins_start(ferry_memory *memory, bool is_budget_chosen)
{
    size_t share = ferry_power_of_two(memory->pool.budget / MARGINS_PER_BUDGET);
    memory->margin = memory->device ? ferry_min(ferry_max(share, NARROWEST), WIDEST) : WIDEST;
    memory->is_budget_chosen = is_budget_chosen;
}

/* An array's window is evicted when its margins are in the way, but an allocation keeps them, and a
 * program may have planned its allocations to fill the budget that it chose. */
size_t ferry_margin_on_device(const ferry_memory *memory, const ferry_store *store)
{
    if (!store->is_anchored)
        return memory->margin;
    const ferry_pool *pool = &memory->pool;
    size_t size = store->size + 2 * memory->margin;
    bool has_room = memory->is_budget_chosen
                        ? ferry_pool_is_small(pool, size) &&
                              pool->held <= pool->budget / GUARDED_SLABS_PER_BUDGET
                        : pool->held + size <= pool->budget / 2;
    return has_room ? memory->margin : 0;
}
