/* Cuts slabs into blocks in constant time, by segregated fit. It only does the arithmetic, on the
 * host: the memory that it describes is never touched. */
#ifndef FERRY_POOL_HEAP_H
#define FERRY_POOL_HEAP_H

#include "backend/device.h"
#include "base/list.h"

typedef struct ferry_slab ferry_slab;

typedef struct ferry_pool_block {
    ferry_slab *slab;
    size_t size;
    ferry_buffer *buffer; /* while taken or shelved */
    struct ferry_pool_block *next_shelved;
    bool is_free;
    bool is_kept; /* it lasts, and has not been forsaken */

    size_t offset;
    struct ferry_pool_block *below, *above; /* its neighbours in the slab */
    ferry_link link;                        /* in a bin while free; otherwise the pool's to use */
    ferry_frontier last_use;                /* while it waits to be reused */
} ferry_pool_block;

/* 16 bins for each doubling of size, which covers slabs of up to 2^18 units. */
enum { FERRY_HEAP_BINS = 256 };

typedef struct {
    size_t unit; /* every size and offset is a multiple of it */
    uint64_t occupied[FERRY_HEAP_BINS / 64];
    ferry_link bins[FERRY_HEAP_BINS];
} ferry_heap;

void ferry_heap_init(ferry_heap *heap, size_t unit);

/* Sets `*out` to a block of exactly `size`, or to NULL if no free block is large enough. */
ferry_status ferry_heap_take(ferry_heap *heap, size_t size, ferry_pool_block **out);

/* Frees a block, or adds a new slab's only one. Returns it, merged with its free neighbours. */
ferry_pool_block *ferry_heap_give(ferry_heap *heap, ferry_pool_block *block);

/* Takes one particular free block. */
void ferry_heap_withdraw(ferry_heap *heap, ferry_pool_block *block);

#endif
