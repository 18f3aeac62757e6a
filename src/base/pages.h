/* Host memory for arrays' elements. Large blocks are mapped, in huge pages where they fit, and cost
 * nothing until they are touched. A failure sets the message. */
#ifndef FERRY_BASE_PAGES_H
#define FERRY_BASE_PAGES_H

#include "base/spares.h"

#include <ferry/status.h>

/* With only `data` set, it is someone else's. */
typedef struct {
    char *data;           /* aligned for any vector */
    void *allocation;     /* where it begins, if it came from the heap */
    size_t mapped;        /* how much, if it did not */
    ferry_spares *spares; /* which it will join, if any */
    uint64_t growth;      /* theirs, when it was taken */
    bool is_recycled;     /* so it did not begin as zeros */
} ferry_pages;

/* The contents are undefined until they are cleared. `spares` may be NULL. */
ferry_status ferry_pages_take(ferry_pages *pages, ferry_spares *spares, size_t size);
/* The same, as zeros. */
ferry_status ferry_pages_init(ferry_pages *pages, ferry_spares *spares, size_t size);
/* Zeros, mapped whatever their size, to be touched and given back a `granule` at a time. */
ferry_status ferry_pages_map(ferry_pages *pages, size_t size, size_t granule);
void ferry_pages_deinit(ferry_pages *pages);

/* Makes zeros of bytes that have not been written since they were taken. */
void ferry_pages_clear(ferry_pages *pages, size_t offset, size_t size);
/* Makes zeros of any bytes, giving the system back the whole pages among them if they are mapped.
 */
void ferry_pages_zero(ferry_pages *pages, size_t offset, size_t size);

#define FERRY_HUGE_PAGE (2 * FERRY_MIB)

/* Asks for huge pages wherever one fits in the bytes, which may be someone else's. */
void ferry_advise_huge_pages(char *data, size_t size);

size_t ferry_page_size(void);

#endif
