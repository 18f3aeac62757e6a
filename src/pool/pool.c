#include "pool/pool.h"

#include "base/alloc.h"
#include "base/size.h"
#include "base/try.h"

#define SMALLEST_UNIT ((size_t)256)
#define LARGEST_SLAB (16 * FERRY_MIB)
#define SMALL_SHELF (4 * LARGEST_SLAB) /* a larger one must be matched by memory in use */

enum {
    SLABS_PER_BUDGET = 32,
    FEWEST_BLOCKS = 8, /* in a slab */
    MOST_BLOCKS = 1024,
    REUSE_SEARCH = 64,
    SHELVING_SHARE = 4,  /* shelved blocks may bring slabs into use up to this share of the limit */
    MOST_REFUSALS = 256, /* after which the driver may have more to give */
};

struct ferry_slab {
    size_t size, lasting_blocks, kept_blocks;
    ferry_tier *tier;        /* NULL if it serves one block at a time */
    ferry_pool_block *first; /* merging keeps the lower block, so this one stays */
    ferry_link idle_link;
    ferry_visible memory; /* with an address only if it is shared */
};

void ferry_pool_init(ferry_pool *pool, ferry_device *device)
{
    const ferry_description *description = &device->description;
    *pool = (ferry_pool){
        .device = device, .budget = description->info.budget, .limit = description->info.budget};
    ferry_list_init(&pool->idle);
    ferry_list_init(&pool->draining);

    size_t unit = ferry_max(description->alignment, SMALLEST_UNIT);
    pool->shelf.unit = unit;
    size_t large = ferry_min(ferry_power_of_two(pool->budget / SLABS_PER_BUDGET), LARGEST_SLAB);
    size_t small = ferry_min(large, MOST_BLOCKS * unit);
    size_t boundary = ferry_min(small / FEWEST_BLOCKS, LARGEST_SLAB / MOST_BLOCKS);
    pool->tiers[0] = (ferry_tier){.slab_size = small, .largest_block = boundary};
    pool->tiers[1] = (ferry_tier){.slab_size = large, .largest_block = large / FEWEST_BLOCKS};
    for (size_t i = 0; i < FERRY_POOL_TIERS; i++) {
        pool->lasting_tiers[i] = pool->tiers[i];
        pool->lasting_tiers[i].is_lasting = true;
        ferry_heap_init(&pool->tiers[i].heap, unit);
        ferry_heap_init(&pool->lasting_tiers[i].heap, unit);
    }
}

/* Slabs */

static void mark_idle(ferry_pool *pool, ferry_slab *slab)
{
    ferry_list_append(&pool->idle, &slab->idle_link);
    pool->idle_bytes += slab->size;
}

static void mark_used(ferry_pool *pool, ferry_slab *slab)
{
    if (!ferry_link_is_listed(&slab->idle_link))
        return;
    ferry_link_remove(&slab->idle_link);
    pool->idle_bytes -= slab->size;
}

static void free_slab(ferry_pool *pool, ferry_slab *slab)
{
    const ferry_device *device = pool->device;
    if (slab->memory.address)
        device->backend->free_visible(device->driver, FERRY_SPACE_SHARED, slab->memory);
    else
        device->backend->free(device->driver, slab->memory.buffer);
    pool->taken -= slab->size;
    free(slab->first);
    free(slab);
}

/* Returns idle slabs to the driver, oldest first, until at most `kept` bytes of them are left. */
static void trim(ferry_pool *pool, size_t kept)
{
    FERRY_LIST_EACH (slab, &pool->idle, ferry_slab, idle_link) {
        if (pool->idle_bytes <= kept)
            break;
        mark_used(pool, slab);
        if (slab->tier)
            ferry_heap_withdraw(&slab->tier->heap, slab->first);
        free_slab(pool, slab);
    }
}

void ferry_pool_lift_limit(ferry_pool *pool)
{
    pool->limit = pool->budget;
    pool->refusals = 0;
}

static ferry_status ask_driver(const ferry_device *device, size_t size, bool is_shared,
                               ferry_visible *out)
{
    *out = (ferry_visible){0};
    return is_shared
               ? device->backend->allocate_visible(device->driver, FERRY_SPACE_SHARED, size, out)
               : device->backend->allocate(device->driver, size, &out->buffer);
}

static ferry_status allocate(ferry_pool *pool, size_t size, bool is_shared, ferry_visible *out)
{
    size_t needed = ferry_add(pool->taken - pool->idle_bytes, size);
    if (needed > pool->limit && ++pool->refusals >= MOST_REFUSALS)
        ferry_pool_lift_limit(pool);
    if (needed > pool->limit)
        return FERRY_ERR_DEVICE_MEMORY;
    /* Even under a vast budget, keep no more idle than is in use. */
    trim(pool, ferry_min(pool->limit - needed, needed));

    ferry_status status = ask_driver(pool->device, size, is_shared, out);
    if (status == FERRY_ERR_DEVICE_MEMORY && pool->idle_bytes) {
        trim(pool, 0);
        status = ask_driver(pool->device, size, is_shared, out);
    }
    if (status == FERRY_ERR_DEVICE_MEMORY)
        pool->limit = needed - 1;
    FERRY_TRY(status);
    pool->taken += size;
    pool->peak = ferry_max(pool->peak, pool->taken);
    return FERRY_OK;
}

/* Sets `*out` to a block that spans a new slab. */
static ferry_status add_slab(ferry_pool *pool, size_t size, ferry_tier *tier, bool is_shared,
                             ferry_pool_block **out)
{
    ferry_slab *slab = ferry_alloc(sizeof *slab);
    ferry_pool_block *block = ferry_alloc(sizeof *block);
    ferry_visible memory;
    ferry_status status =
        slab && block ? allocate(pool, size, is_shared, &memory) : FERRY_ERR_HOST_MEMORY;
    if (status != FERRY_OK) {
        free(block);
        free(slab);
        return status;
    }
    *slab = (ferry_slab){.memory = memory, .size = size, .tier = tier, .first = block};
    *block = (ferry_pool_block){.slab = slab, .size = size, .buffer = tier ? NULL : memory.buffer};
    *out = block;
    return FERRY_OK;
}

/* Giving back */

static void recycle(ferry_pool *pool, ferry_pool_block *block)
{
    ferry_slab *slab = block->slab;
    if (slab->tier) {
        if (block->buffer)
            pool->device->backend->free(pool->device->driver, block->buffer);
        block->buffer = NULL;
        block = ferry_heap_give(&slab->tier->heap, block);
    }
    if (slab->memory.address)
        free_slab(pool, slab);
    else if (block->size == slab->size)
        mark_idle(pool, slab);
}

static void recycle_shelved(ferry_pool *pool)
{
    ferry_shelf *shelf = &pool->shelf;
    for (ferry_shelf_class *each = shelf->classes; shelf->bytes; each++)
        while (each->latest)
            recycle(pool, ferry_shelf_take(shelf, each));
}

/* No command uses the block any more. */
static inline void retire(ferry_pool *pool, ferry_pool_block *block)
{
    const ferry_tier *tier = block->slab->tier;
    if (!tier || !tier->is_lasting || !ferry_shelf_put(&pool->shelf, block))
        recycle(pool, block);
    else if (pool->shelf.bytes > ferry_max(pool->held, SMALL_SHELF))
        recycle_shelved(pool);
}

static bool has_passed(const ferry_pool *pool, const ferry_frontier *last_use)
{
    bool is_past = true;
#pragma GCC unroll 4
    for (ferry_lane lane = 0; lane < FERRY_LANES; lane++)
        is_past &= last_use->tickets[lane] <= pool->device->lanes[lane].ended;
    return is_past;
}

static void recycle_drained(ferry_pool *pool)
{
    FERRY_LIST_EACH (block, &pool->draining, ferry_pool_block, link) {
        if (!has_passed(pool, &block->last_use))
            break;
        ferry_link_remove(&block->link);
        pool->draining_bytes -= block->size;
        retire(pool, block);
    }
}

void ferry_pool_forsake(ferry_pool *pool, ferry_pool_block *block)
{
    if (block->is_kept)
        pool->kept -= (--block->slab->kept_blocks == 0) * block->slab->size;
    block->is_kept = false;
}

void ferry_pool_give(ferry_pool *pool, ferry_pool_block *block, const ferry_frontier *last_use)
{
    ferry_slab *slab = block->slab;
    ferry_pool_forsake(pool, block);
    if (slab->lasting_blocks)
        pool->held -= (--slab->lasting_blocks == 0) * slab->size;
    if (has_passed(pool, last_use)) {
        retire(pool, block);
    } else {
        block->last_use = *last_use;
        ferry_list_append(&pool->draining, &block->link);
        pool->draining_bytes += block->size;
    }
}

void ferry_pool_trim(ferry_pool *pool)
{
    recycle_drained(pool);
    recycle_shelved(pool);
    trim(pool, 0);
}

bool ferry_pool_retreat(ferry_pool *pool)
{
    size_t taken = pool->taken;
    pool->limit = ferry_min(pool->limit, ferry_subtract(taken, 1));
    ferry_pool_trim(pool);
    return pool->taken < taken;
}

/* Taking */

/* Shelved blocks spread allocations over more slabs than they need, which tasks then cannot have.
 */
static bool can_afford_shelf(const ferry_pool *pool, size_t bytes_of_slabs)
{
    return bytes_of_slabs <= pool->limit / SHELVING_SHARE;
}

static ferry_status take_part(ferry_pool *pool, ferry_tier *tier, size_t size,
                              ferry_pool_block **out)
{
    ferry_pool_block *block;
    FERRY_TRY(ferry_heap_take(&tier->heap, size, &block));
    if (!block && tier->is_lasting &&
        !can_afford_shelf(pool, pool->taken - pool->idle_bytes + tier->slab_size)) {
        recycle_shelved(pool);
        FERRY_TRY(ferry_heap_take(&tier->heap, size, &block));
    }
    while (!block) {
        /* More blocks of this size are likely, and they should leave no useless end. */
        FERRY_TRY(add_slab(pool, ferry_round_down(tier->slab_size, size), tier, false, &block));
        recycle(pool, block);
        FERRY_TRY(ferry_heap_take(&tier->heap, size, &block));
    }
    mark_used(pool, block->slab);

    ferry_buffer *buffer;
    ferry_status status = pool->device->backend->carve(
        pool->device->driver, block->slab->memory.buffer, block->offset, size, &buffer);
    if (status != FERRY_OK) {
        recycle(pool, block);
        return status;
    }
    block->buffer = buffer;
    *out = block;
    return FERRY_OK;
}

static ferry_status take_alone(ferry_pool *pool, size_t size, size_t slack, ferry_pool_block **out)
{
    const ferry_link *link = pool->idle.prev;
    for (size_t i = 0; i < REUSE_SEARCH && link != &pool->idle; i++, link = link->prev) {
        ferry_slab *slab = FERRY_OWNER(link, ferry_slab, idle_link);
        if (!slab->tier && slab->size >= size && slab->size - size <= slack) {
            mark_used(pool, slab);
            *out = slab->first;
            return FERRY_OK;
        }
    }
    return add_slab(pool, size, NULL, false, out);
}

static ferry_status take(ferry_pool *pool, ferry_pool_request request, ferry_pool_block **out)
{
    size_t size = request.size;
    if (request.is_shared)
        return add_slab(pool, size, NULL, true, out);
    if (request.is_exact)
        return take_alone(pool, size, 0, out);

    ferry_tier *tiers = request.is_lasting ? pool->lasting_tiers : pool->tiers;
    size_t rounded = request.is_lasting ? ferry_shelf_round(&pool->shelf, size)
                                        : ferry_round_up(size, tiers->heap.unit);
    for (ferry_tier *tier = tiers; tier < tiers + FERRY_POOL_TIERS; tier++) {
        if (rounded > tier->largest_block)
            continue;
        ferry_status status = take_part(pool, tier, rounded, out);
        if (status != FERRY_ERR_DEVICE_MEMORY)
            return status;
        break; /* there may be room for the block, though not for a slab */
    }
    return take_alone(pool, size, size / FERRY_POOL_SLACK, out);
}

/* Without branches, here and in giving back: whether a slab has other blocks is hard to predict. */
static void count_as_lasting(ferry_pool *pool, ferry_pool_block *block)
{
    ferry_slab *slab = block->slab;
    pool->held += (slab->lasting_blocks++ == 0) * slab->size;
    pool->kept += (slab->kept_blocks++ == 0) * slab->size;
    block->is_kept = true;
}

ferry_pool_block *ferry_pool_take_shelved(ferry_pool *pool, size_t size)
{
    ferry_shelf *shelf = &pool->shelf;
    size = ferry_shelf_round(shelf, size);
    if (size > pool->lasting_tiers[FERRY_POOL_TIERS - 1].largest_block)
        return NULL;
    ferry_shelf_class *from = ferry_shelf_find(shelf, size);
    if (!from->latest)
        return NULL;
    const ferry_slab *slab = from->latest->slab;
    if (!can_afford_shelf(pool, pool->held + slab->size) && !slab->lasting_blocks) {
        recycle_shelved(pool);
        return NULL;
    }
    ferry_pool_block *block = ferry_shelf_take(shelf, from);
    count_as_lasting(pool, block);
    return block;
}

ferry_status ferry_pool_take(ferry_pool *pool, ferry_pool_request request, ferry_pool_block **out)
{
    if (pool->draining_bytes) {
        ferry_device_poll(pool->device);
        recycle_drained(pool);
    }
    bool may_be_shelved = request.is_lasting && !request.is_exact && !request.is_shared;
    if (may_be_shelved && (*out = ferry_pool_take_shelved(pool, request.size)))
        return FERRY_OK;
    ferry_status status = take(pool, request, out);
    if (status == FERRY_ERR_DEVICE_MEMORY && pool->shelf.bytes) {
        recycle_shelved(pool);
        status = take(pool, request, out);
    }
    if (status == FERRY_OK && request.is_lasting)
        count_as_lasting(pool, *out);
    return status;
}

void *ferry_pool_address(const ferry_pool_block *block)
{
    return block->slab->memory.address;
}

static const ferry_tier *tier_for(const ferry_pool *pool, size_t size)
{
    for (const ferry_tier *tier = pool->tiers; tier < pool->tiers + FERRY_POOL_TIERS; tier++)
        if (ferry_round_up(size, tier->heap.unit) <= tier->largest_block)
            return tier;
    return NULL;
}

bool ferry_pool_is_small(const ferry_pool *pool, size_t size)
{
    return tier_for(pool, size) != NULL;
}

size_t ferry_pool_largest_cost(const ferry_pool *pool, size_t size)
{
    const ferry_tier *tier = tier_for(pool, size);
    return tier ? tier->slab_size : size + size / FERRY_POOL_SLACK;
}

size_t ferry_pool_cost(const ferry_pool_block *block)
{
    return block->slab->size;
}

size_t ferry_pool_in_use(const ferry_pool *pool)
{
    return pool->taken - pool->idle_bytes - pool->draining_bytes - pool->shelf.bytes;
}

size_t ferry_pool_room(const ferry_pool *pool)
{
    return ferry_subtract(pool->limit, ferry_pool_in_use(pool));
}

ferry_fence ferry_pool_next_drained(const ferry_pool *pool)
{
    FERRY_LIST_EACH (block, &pool->draining, ferry_pool_block, link)
        if (!has_passed(pool, &block->last_use))
            return ferry_frontier_pending(pool->device, block->last_use);
    return (ferry_fence){0};
}
