/* Blocks that the user has freed, kept as they are for the next allocation of about their size.
 * Carving a block costs a driver's call, and more than all the rest of allocating. */
#ifndef FERRY_POOL_SHELF_H
#define FERRY_POOL_SHELF_H

#include "base/size.h"
#include "pool/heap.h"

enum {
    FERRY_SHELF_STEP_BITS = 5,
    FERRY_SHELF_STEPS = 1 << FERRY_SHELF_STEP_BITS,  /* classes for each doubling of size */
    FERRY_SHELF_CLASSES = 9 * FERRY_SHELF_STEPS + 1, /* for blocks of up to 2^13 units */
    FERRY_SHELF_DEPTH = 64,
};

typedef struct {
    ferry_pool_block *latest; /* linked through `next_shelved` */
    size_t count;
} ferry_shelf_class;

/* Zeroed but for its unit, it is empty. */
typedef struct {
    size_t unit; /* a power of two */
    size_t bytes;
    ferry_shelf_class classes[FERRY_SHELF_CLASSES];
} ferry_shelf;

/* Only sizes that this gives are shelved. It adds less than a unit, or than 1/32. */
static inline size_t ferry_shelf_round(const ferry_shelf *shelf, size_t size)
{
    size_t step = ferry_max(ferry_power_of_two(size) / FERRY_SHELF_STEPS, shelf->unit);
    return ferry_add(size, step - 1) & -step;
}

static inline ferry_shelf_class *ferry_shelf_find(ferry_shelf *shelf, size_t size)
{
    size_t units = size >> ferry_log2(shelf->unit);
    size_t exponent = ferry_log2(units | FERRY_SHELF_STEPS) - FERRY_SHELF_STEP_BITS;
    return &shelf->classes[exponent * FERRY_SHELF_STEPS + (units >> exponent)];
}

/* There must be one. */
static inline ferry_pool_block *ferry_shelf_take(ferry_shelf *shelf, ferry_shelf_class *from)
{
    ferry_pool_block *block = from->latest;
    from->latest = block->next_shelved;
    from->count--;
    shelf->bytes -= block->size;
    return block;
}

/* Returns false if it has enough of that size. */
static inline bool ferry_shelf_put(ferry_shelf *shelf, ferry_pool_block *block)
{
    ferry_shelf_class *to = ferry_shelf_find(shelf, block->size);
    if (to->count == FERRY_SHELF_DEPTH)
        return false;
    block->next_shelved = to->latest;
    to->latest = block;
    to->count++;
    shelf->bytes += block->size;
    return true;
}

#endif
