/* Host allocation. A failure sets the message, so callers need only pass the status on. */
#ifndef FERRY_BASE_ALLOC_H
#define FERRY_BASE_ALLOC_H

#include <ferry/status.h>

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Zeroed, and to be given to free(); NULL means FERRY_ERR_HOST_MEMORY. */
void *ferry_alloc(size_t size);

/* Zeroes a small struct on a hot path. Past 80 bytes GCC would use a string instruction, which
 * takes longer to start than these stores take in all. */
static inline void ferry_zero(void *object, size_t size)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < size; at += 64)
        memset((char *)object + at, 0, size - at < 64 ? size - at : 64);
}

/* For memory that is about to be written, and that another core may have. */
static inline void ferry_prefetch_for_writing(const void *object, size_t size)
{
    enum { CACHE_LINE = 64 };
    for (uintptr_t at = (uintptr_t)object, end = at + size; at < end; at += CACHE_LINE) {
#ifdef __x86_64__
        __asm__("prefetchw (%0)" : : "r"(at)); /* by default, compilers fetch only for reading */
#else
        __builtin_prefetch((const void *)at, 1);
#endif
    }
}

/* Returns `items`, perhaps moved, with room for `count` > 0 of them; on failure NULL, and the old
 * items are untouched. */
void *ferry_grow(void *items, size_t *capacity, size_t count, size_t item_size);

/* FERRY_ERR_HOST_MEMORY, with the message for a failure to get `size` bytes in some other way. */
ferry_status ferry_alloc_refuse(size_t size);

#endif
