/* Blocks that the user has freed, kept as they are for the next allocation of about their size.
 * Carving a block costs a driver's call, and more than all the rest of allocating. */
#ifndef FERRY_POOL_SHELF_H
#define FERRY_POOL_SHELF_H

#include "pool/heap.h"

/* 32 classes for each doubling of size, which covers blocks of up to 2^13 units. */
enum { FERRY_SHELF_STEP_BITS = 5, FERRY_SHELF_CLASSES = 9 * 32 + 1 };

/* Zeroed but for its unit, it is empty. */
typedef struct {
    size_t unit; /* a power of two */
    size_t bytes;
    struct {
        ferry_pool_block *latest; /* linked through `next_shelved` */
        size_t count;
    } classes[FERRY_SHELF_CLASSES];
} ferry_shelf;

/* Only sizes that this gives are shelved. It adds less than a unit, or than 1/32. */
size_t ferry_shelf_round(const ferry_shelf *shelf, size_t size);

/* NULL if there is none. */
ferry_pool_block *ferry_shelf_take(ferry_shelf *shelf, size_t size);

/* Returns false if it has enough of that size. */
bool ferry_shelf_put(ferry_shelf *shelf, ferry_pool_block *block);

/* Takes them all, linked through `next_shelved`. */
ferry_pool_block *ferry_shelf_clear(ferry_shelf *shelf);

#endif
