#include "base/alloc.h"

#include "base/size.h"

#include <string.h>

#define LARGEST_SMALL (4 * FERRY_KIB)

ferry_status ferry_alloc_refuse(size_t size)
{
    return ferry_error_set(FERRY_ERR_HOST_MEMORY, "the host has no memory for another %s",
                           ferry_size_spell(size).text);
}

static void *refuse(size_t size)
{
    ferry_alloc_refuse(size);
    return NULL;
}

/* calloc() passes by glibc's cache for each thread, and so takes a lock. */
static void *take_small(size_t size)
{
    void *memory = malloc(size);
    if (memory)
        explicit_bzero(memory, size); /* the compiler would make calloc() of memset() */
    return memory;
}

void *ferry_alloc(size_t size)
{
    void *memory = size <= LARGEST_SMALL ? take_small(ferry_max(size, 1))
                   : size <= PTRDIFF_MAX ? calloc(1, size)
                                         : NULL;
    return memory ? memory : refuse(size);
}

void *ferry_grow(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity)
        return items;
    size_t grown = ferry_max(count, ferry_multiply(*capacity, 2));
    size_t size = ferry_multiply(grown, item_size);
    void *moved = size <= PTRDIFF_MAX ? realloc(items, size) : NULL;
    if (!moved)
        return refuse(size);
    *capacity = grown;
    return moved;
}
