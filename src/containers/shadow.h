/* Under FERRY_CHECK, a second copy of the bytes in a mirror that the host must leave alone: those
 * that it has only for reading, and those beside what it has. A save would silently drop a write to
 * either. Zeroed, it watches nothing. */
#ifndef FERRY_CONTAINERS_SHADOW_H
#define FERRY_CONTAINERS_SHADOW_H

#include "containers/mirror.h"

typedef struct {
    char *bytes; /* each at its position in the mirror */
    size_t capacity;
    ferry_span_set watched;
} ferry_shadow;

/* Leaves it zeroed. */
void ferry_shadow_clear(ferry_shadow *shadow);

/* ferry_mirror_open(), with a check of the bytes that it takes over. `call` is for the message. */
ferry_status ferry_shadow_open(ferry_shadow *shadow, ferry_mirror *mirror, const char *call,
                               ferry_span span, ferry_mode mode);

/* Refuses, once, if a watched byte in `span` has changed. */
ferry_status ferry_shadow_check(ferry_shadow *shadow, const ferry_mirror *mirror, const char *call,
                                ferry_span span);

void ferry_shadow_forget(ferry_shadow *shadow, ferry_span span);

#endif
