/* Host allocation. A failure sets the message, so callers need only pass the status on. */
#ifndef FERRY_BASE_ALLOC_H
#define FERRY_BASE_ALLOC_H

#include <ferry/status.h>

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Zeroed, and to be given to free(); NULL means FERRY_ERR_HOST_MEMORY. */
void *ferry_alloc(size_t size);

/* Returns `items`, perhaps moved, with room for `count` > 0 of them; on failure NULL, and the old
 * items are untouched. */
void *ferry_grow(void *items, size_t *capacity, size_t count, size_t item_size);

/* FERRY_ERR_HOST_MEMORY, with the message for a failure to get `size` bytes in some other way. */
ferry_status ferry_alloc_refuse(size_t size);

#endif
