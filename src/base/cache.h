/* Care for the processor's caches, on hot paths. */
#ifndef FERRY_BASE_CACHE_H
#define FERRY_BASE_CACHE_H

#include <stdint.h>
#include <string.h>

enum { FERRY_CACHE_LINE = 64 };

/* Zeroes a small struct. Past 80 bytes GCC would use a string instruction, which takes longer to
 * start than these stores take in all. */
static inline void ferry_zero(void *object, size_t size)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < size; at += FERRY_CACHE_LINE)
        memset((char *)object + at, 0, size - at < FERRY_CACHE_LINE ? size - at : FERRY_CACHE_LINE);
}

static inline void ferry_prefetch(const void *object, size_t size)
{
#pragma GCC unroll 4
    for (size_t at = 0; at < size; at += FERRY_CACHE_LINE)
        __builtin_prefetch((const char *)object + at);
}

/* For memory that is about to be written, and that another core may have. */
static inline void ferry_prefetch_for_writing(const void *object, size_t size)
{
    for (uintptr_t at = (uintptr_t)object, end = at + size; at < end; at += FERRY_CACHE_LINE) {
#ifdef __x86_64__
        __asm__("prefetchw (%0)" : : "r"(at)); /* by default, compilers fetch only for reading */
#else
        __builtin_prefetch((const void *)at, 1);
#endif
    }
}

#endif
