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

/* A program may have planned what it holds, and the work beside that, to fill the budget that it
 * chose. A small block holds a whole slab with margins or without. */
bool ferry_margins_may_be_held(const ferry_memory *memory, size_t size)
{
    const ferry_pool *pool = &memory->pool;
    size_t extent = size + 2 * memory->margin;
    if (!memory->is_budget_chosen)
        return pool->held + extent <= pool->budget / 2;
    return ferry_pool_is_small(pool, extent) &&
           pool->held <= pool->budget / GUARDED_SLABS_PER_BUDGET;
}

size_t ferry_margin_on_device(const ferry_memory *memory, const ferry_store *store)
{
    bool has_room = !store->is_anchored || ferry_margins_may_be_held(memory, store->size);
    return has_room ? memory->margin : 0;
}
