/* One device's memory, and its budget. Drivers do not keep limits reliably, so the budget is kept
 * here: it counts every byte taken from the driver, in use or not.
 *
 * Small blocks share slabs, and a large one has a slab to itself. Empty slabs are kept for reuse
 * until their room is needed. Blocks that will last, being the user's own allocations, keep to
 * slabs of their own, so that a few small ones do not hold many slabs down. They are shelved
 * when they are given back, and the shelf is emptied before it can cost much of the budget. */
#ifndef FERRY_POOL_POOL_H
#define FERRY_POOL_POOL_H

#include "pool/shelf.h"

/* Tiny blocks have small slabs of their own, which keeps any slab to about 1,000 blocks: drivers
 * slow down with the number of parts carved from one allocation. */
enum { FERRY_POOL_TIERS = 2 };

/* An idle slab, like a shelved block, may serve a size 1/32 smaller than itself. */
enum { FERRY_POOL_SLACK = FERRY_SHELF_STEPS };

typedef struct {
    size_t slab_size, largest_block;
    bool is_lasting;
    ferry_heap heap;
} ferry_tier;

typedef struct {
    ferry_device *device;
    size_t budget;
    size_t limit;       /* the budget, or less if the driver has lately refused that much */
    unsigned refusals;  /* by that lower limit, since the driver was last asked */
    size_t taken, peak; /* from the driver */
    size_t held;        /* by slabs with lasting blocks */
    size_t kept;        /* the part of that which will stay when the forsaken ones have gone */
    ferry_tier tiers[FERRY_POOL_TIERS], lasting_tiers[FERRY_POOL_TIERS];

    ferry_shelf shelf; /* of the lasting tiers' blocks */
    ferry_link idle;   /* empty slabs, oldest first */
    size_t idle_bytes;
    ferry_link draining; /* blocks given back while commands still use them, oldest first */
    size_t draining_bytes;
} ferry_pool;

void ferry_pool_init(ferry_pool *pool, ferry_device *device);

typedef struct {
    size_t size;
    bool is_exact;   /* the block costs the budget `size` and not a byte more */
    bool is_lasting; /* it can never be evicted */
    bool is_shared;  /* the host sees it too; only for one that lasts */
} ferry_pool_request;

/* FERRY_ERR_DEVICE_MEMORY means that there is no room just now. */
ferry_status ferry_pool_take(ferry_pool *pool, ferry_pool_request request, ferry_pool_block **out);

/* The part of that which is quick: a lasting block from the shelf, or else NULL. */
ferry_pool_block *ferry_pool_take_shelved(ferry_pool *pool, size_t size);

/* The driver cannot supply all that it has handed out. Lowers the limit below that, and returns
 * whether there was anything idle to give back. */
bool ferry_pool_retreat(ferry_pool *pool);

/* Returns to the driver every empty slab that no command is using. Once every block has been given
 * back and every command has ended, nothing is left. */
void ferry_pool_trim(ferry_pool *pool);

/* Lets the driver be asked for the whole budget again. */
void ferry_pool_lift_limit(ferry_pool *pool);

/* Where the host sees a shared block; NULL for any other. */
void *ferry_pool_address(const ferry_pool_block *block);

/* Whether a block of `size` is small enough to share a slab. */
bool ferry_pool_is_small(const ferry_pool *pool, size_t size);

/* The most that a block of `size` might cost, as ferry_pool_cost() counts. */
size_t ferry_pool_largest_cost(const ferry_pool *pool, size_t size);

/* The largest block that might be given for `size`, without `is_exact`. */
static inline size_t ferry_pool_largest_block(const ferry_pool *pool, size_t size)
{
    size_t in_units = ferry_add(size, pool->shelf.unit - 1) & -pool->shelf.unit;
    return ferry_max(in_units, size + size / FERRY_POOL_SLACK);
}

/* Says that a lasting block is going to be given back. */
void ferry_pool_forsake(ferry_pool *pool, ferry_pool_block *block);

/* The block is reused only after `last_use` has passed. */
void ferry_pool_give(ferry_pool *pool, ferry_pool_block *block, const ferry_frontier *last_use);

/* What holding this block keeps from the rest of the budget, at worst: its whole slab. */
size_t ferry_pool_cost(const ferry_pool_block *block);

/* Bytes that will be in use, and that will be free, once the commands in flight have ended. */
size_t ferry_pool_in_use(const ferry_pool *pool);
size_t ferry_pool_room(const ferry_pool *pool);

/* When the next block drains; a fence that has passed if none is draining. */
ferry_fence ferry_pool_next_drained(const ferry_pool *pool);

#endif
