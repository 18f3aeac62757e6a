#include "base/pages.h"

#include "base/alloc.h"
#include "base/try.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define VECTOR_ALIGNMENT ((size_t)128)
/* From this size on the heap, too, goes to the system for each block, or soon gives it back. */
#define SMALLEST_MAPPING (128 * FERRY_KIB)
/* Up to this, writing zeros is quicker than faulting them in, and keeps the context's lock for a
 * few milliseconds at most. More may well stay untouched. */
#define LARGEST_WIPE (32 * FERRY_MIB)

static size_t distance_to_boundary(uintptr_t address, size_t alignment)
{
    return -address % alignment;
}

size_t ferry_page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* Faulting 4 KiB at a time costs more than filling the array. Only advice, so it may fail. */
void ferry_advise_huge_pages(char *data, size_t size)
{
    size_t skipped = distance_to_boundary((uintptr_t)data, ferry_page_size());
    if (size >= skipped + FERRY_HUGE_PAGE)
        (void)madvise(data + skipped, ferry_round_down(size - skipped, ferry_page_size()),
                      MADV_HUGEPAGE);
}

static void unmap(char *start, size_t size)
{
    if (size)
        (void)munmap(start, size);
}

ferry_status ferry_pages_map(ferry_pages *pages, size_t size, size_t granule)
{
    size_t mapped = ferry_round_up(size, ferry_page_size());
    /* A huge page is touched whole, so it must lie within one granule. */
    bool is_huge = ferry_min(granule, size) >= FERRY_HUGE_PAGE;
    size_t slack = is_huge ? FERRY_HUGE_PAGE : 0;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (granule < size ? MAP_NORESERVE : 0);
    char *start = mmap(NULL, ferry_add(mapped, slack), PROT_READ | PROT_WRITE, flags, -1, 0);
    if (start == MAP_FAILED)
        return ferry_alloc_refuse(size);

    size_t skipped = is_huge ? distance_to_boundary((uintptr_t)start, FERRY_HUGE_PAGE) : 0;
    *pages = (ferry_pages){.data = start + skipped, .mapped = mapped};
    unmap(start, skipped);
    unmap(pages->data + mapped, slack - skipped);
    if (is_huge)
        ferry_advise_huge_pages(pages->data, mapped);
    else
        (void)madvise(pages->data, mapped, MADV_NOHUGEPAGE);
    return FERRY_OK;
}

static ferry_status take_from_heap(ferry_pages *pages, size_t size)
{
    char *start = malloc(size + VECTOR_ALIGNMENT);
    if (!start)
        return ferry_alloc_refuse(size);
    *pages = (ferry_pages){.data = start + distance_to_boundary((uintptr_t)start, VECTOR_ALIGNMENT),
                           .allocation = start,
                           .is_recycled = true};
    return FERRY_OK;
}

static ferry_status map_beside_spares(ferry_pages *pages, ferry_spares *spares, size_t size)
{
    ferry_spares_make_way(spares, size);
    ferry_status status = ferry_pages_map(pages, size, size);
    if (status != FERRY_OK && spares->bytes) {
        ferry_spares_trim(spares, 0);
        status = ferry_pages_map(pages, size, size);
    }
    return status;
}

ferry_status ferry_pages_take(ferry_pages *pages, ferry_spares *spares, size_t size)
{
    *pages = (ferry_pages){0};
    if (size < SMALLEST_MAPPING)
        return take_from_heap(pages, size);
    if (!spares)
        return ferry_pages_map(pages, size, size);

    size_t mapped = ferry_round_up(size, ferry_page_size());
    char *spare = ferry_spares_take(spares, mapped);
    if (spare)
        *pages = (ferry_pages){.data = spare, .mapped = mapped, .is_recycled = true};
    else
        FERRY_TRY(map_beside_spares(pages, spares, mapped));
    pages->spares = spares;
    pages->growth = spares->growth;
    ferry_spares_expect(spares, mapped);
    return FERRY_OK;
}

ferry_status ferry_pages_init(ferry_pages *pages, ferry_spares *spares, size_t size)
{
    FERRY_TRY(ferry_pages_take(pages, spares, size));
    ferry_pages_clear(pages, 0, size);
    pages->is_recycled = false;
    return FERRY_OK;
}

void ferry_pages_deinit(ferry_pages *pages)
{
    if (pages->spares)
        ferry_spares_give(pages->spares, pages->data, pages->mapped, pages->growth);
    else if (pages->mapped)
        unmap(pages->data, pages->mapped);
    else
        free(pages->allocation);
    *pages = (ferry_pages){0};
}

void ferry_pages_clear(ferry_pages *pages, size_t offset, size_t size)
{
    if (!pages->is_recycled)
        return;
    if (size <= LARGEST_WIPE)
        memset(pages->data + offset, 0, size);
    else
        ferry_pages_zero(pages, offset, size);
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
