#include "base/alloc.h"

#include "base/size.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define VECTOR_ALIGNMENT ((size_t)128)
#define LARGEST_SMALL (4 * FERRY_KIB)
#define HUGE_PAGE (2 * FERRY_MIB)
/* Below this the heap is quicker, as it reuses pages. Above it, some heaps would touch them all. */
#define SMALLEST_MAPPING (32 * FERRY_MIB)

static void *refuse(size_t size)
{
    ferry_error_set(FERRY_ERR_HOST_MEMORY, "the host has no memory for another %s",
                    ferry_size_spell(size).text);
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

static char *align(char *pointer, size_t alignment)
{
    return pointer + (alignment - (uintptr_t)pointer % alignment) % alignment;
}

size_t ferry_page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* Faulting 4 KiB at a time costs more than filling the array. Only advice, so it may fail. */
static void advise_huge_pages(char *data, size_t size)
{
    if (size >= 4 * HUGE_PAGE)
        (void)madvise(align(data, HUGE_PAGE), ferry_round_down(size - HUGE_PAGE, HUGE_PAGE),
                      MADV_HUGEPAGE);
}

ferry_status ferry_pages_map(ferry_pages *pages, size_t size, size_t granule)
{
    /* A huge page is touched whole, so it must lie within one granule. */
    bool is_huge = granule >= HUGE_PAGE && size >= 4 * HUGE_PAGE;
    size_t mapped = ferry_add(size, is_huge ? HUGE_PAGE : 0);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (granule < size ? MAP_NORESERVE : 0);
    char *start = mmap(NULL, mapped, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (start == MAP_FAILED) {
        refuse(size);
        return FERRY_ERR_HOST_MEMORY;
    }
    *pages = (ferry_pages){is_huge ? align(start, HUGE_PAGE) : start, start, mapped};
    if (is_huge)
        advise_huge_pages(pages->data, size);
    else
        (void)madvise(start, mapped, MADV_NOHUGEPAGE);
    return FERRY_OK;
}

ferry_status ferry_pages_init(ferry_pages *pages, size_t size)
{
    *pages = (ferry_pages){0};
    if (size >= SMALLEST_MAPPING)
        return ferry_pages_map(pages, size, size);
    pages->allocation = ferry_alloc(size + VECTOR_ALIGNMENT);
    if (!pages->allocation)
        return FERRY_ERR_HOST_MEMORY;
    pages->data = align(pages->allocation, VECTOR_ALIGNMENT);
    advise_huge_pages(pages->data, size);
    return FERRY_OK;
}

void ferry_pages_deinit(ferry_pages *pages)
{
    if (pages->mapped)
        (void)munmap(pages->allocation, pages->mapped);
    else
        free(pages->allocation);
    *pages = (ferry_pages){0};
}

void ferry_pages_zero(ferry_pages *pages, size_t offset, size_t size)
{
    size_t page = ferry_page_size(), end = offset + size;
    size_t first = ferry_round_up(offset, page), last = ferry_round_down(end, page);
    if (!pages->mapped || first >= last ||
        madvise(pages->data + first, last - first, MADV_DONTNEED) != 0)
        first = last = end;
    memset(pages->data + offset, 0, first - offset);
    memset(pages->data + last, 0, end - last);
}
