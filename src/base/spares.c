#include "base/spares.h"

#include "base/pages.h"

#include <string.h>
#include <sys/mman.h>

/* Spares may raise the peak by this share of it. With no leeway, blocks of different sizes would
 * keep pushing each other out. */
enum { LEEWAY = 16 };
#define LEAST_LEEWAY (4 * FERRY_MIB)

/* A mapping that has seen new ones of so many times its size is likely a piece that is being copied
 * into one of them. Their pages are only now being touched, so keeping it would double the peak. */
enum { PIECES_PER_WHOLE = 4 };

/* Takes `size` bytes off the start of a spare. */
static char *cut(ferry_spares *spares, ferry_spare *spare, size_t size)
{
    char *start = spare->start;
    *spare = (ferry_spare){start + size, spare->size - size};
    spares->bytes -= size;
    if (!spare->size)
        memmove(spare, spare + 1,
                (size_t)(spares->items + --spares->count - spare) * sizeof *spare);
    return start;
}

char *ferry_spares_take(ferry_spares *spares, size_t size)
{
    /* Of those that fit best, the latest is the likeliest to be in a cache. */
    ferry_spare *best = NULL;
    for (ferry_spare *spare = spares->items; spare < spares->items + spares->count; spare++)
        if (spare->size >= size && (!best || spare->size <= best->size))
            best = spare;
    return best ? cut(spares, best, size) : NULL;
}

void ferry_spares_trim(ferry_spares *spares, size_t kept)
{
    while (spares->bytes > kept) {
        size_t excess = ferry_round_up(spares->bytes - kept, ferry_page_size());
        size_t size = ferry_min(excess, spares->items->size);
        (void)munmap(cut(spares, spares->items, size), size);
    }
}

void ferry_spares_make_way(ferry_spares *spares, size_t size)
{
    size_t in_use = ferry_add(spares->in_use, size), peak = ferry_max(spares->peak, in_use);
    ferry_spares_trim(spares, peak - in_use + ferry_max(peak / LEEWAY, LEAST_LEEWAY));
    spares->growth += size;
}

void ferry_spares_expect(ferry_spares *spares, size_t size)
{
    spares->in_use += size;
    spares->peak = ferry_max(spares->peak, spares->in_use);
}

void ferry_spares_give(ferry_spares *spares, char *start, size_t size, uint64_t growth_at_start)
{
    spares->in_use -= size;
    if ((spares->growth - growth_at_start) / PIECES_PER_WHOLE >= size) {
        (void)munmap(start, size);
        return;
    }
    for (size_t i = spares->count; i-- > 0;) {
        ferry_spare other = spares->items[i];
        bool is_below = other.start + other.size == start;
        if (!is_below && other.start != start + size)
            continue;
        cut(spares, &spares->items[i], other.size);
        start = is_below ? other.start : start;
        size += other.size;
    }
    if (spares->count == FERRY_MOST_SPARES)
        ferry_spares_trim(spares, spares->bytes - spares->items->size);
    spares->items[spares->count++] = (ferry_spare){start, size};
    spares->bytes += size;
    ferry_spares_trim(spares, ferry_max(spares->in_use, FERRY_SPARE_ALLOWANCE));
}
