/* Mappings that arrays have finished with, kept for the next ones. Programs make and drop large
 * temporaries all the time, and faulting their pages in costs more than computing them.
 *
 * Spares are cut to size and join up again. With what is in use, they never come to much more than
 * has once been in use by itself, so they add little to a process's peak. */
#ifndef FERRY_BASE_SPARES_H
#define FERRY_BASE_SPARES_H

#include "base/size.h"

#include <stdbool.h>

/* Spares come to no more than this, or than what is in use if that is more. */
#define FERRY_SPARE_ALLOWANCE (256 * FERRY_MIB)

enum { FERRY_MOST_SPARES = 64 };

typedef struct {
    char *start;
    size_t size;
} ferry_spare;

/* Zeroed, it has none. Sizes are whole pages. */
typedef struct {
    ferry_spare items[FERRY_MOST_SPARES]; /* oldest first */
    size_t count, bytes;
    size_t in_use, peak; /* bytes that are expected back */
    uint64_t growth;     /* bytes of all new mappings so far */
} ferry_spares;

/* NULL if none is large enough. */
char *ferry_spares_take(ferry_spares *spares, size_t size);

/* Unmaps as many as a new mapping of `size` would otherwise add to the peak. */
void ferry_spares_make_way(ferry_spares *spares, size_t size);

/* A mapping, taken or new, is in use from the first of these until the second, which wants the
 * `growth` as it then was. */
void ferry_spares_expect(ferry_spares *spares, size_t size);
void ferry_spares_give(ferry_spares *spares, char *start, size_t size, uint64_t growth_at_start);

/* Unmaps the oldest until at most `kept` bytes are left. */
void ferry_spares_trim(ferry_spares *spares, size_t kept);

#endif
