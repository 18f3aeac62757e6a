/* The host's working copy of parts of an array of bytes.
 *
 * Views would not do: they conflict with each other, and the array moves when it grows. A mirror
 * lies in address space that is set aside for the largest size, and holds no view between calls. */
#ifndef FERRY_CONTAINERS_MIRROR_H
#define FERRY_CONTAINERS_MIRROR_H

#include "base/span_set.h"
#include "check/ledger.h"

#include <ferry/arg.h>

/* Zeroed but for its first three fields, it holds nothing. */
typedef struct {
    ferry_array *array;
    size_t limit;         /* the array never grows beyond this */
    ferry_ledger *ledger; /* if the context is checked */

    char *bytes;
    size_t reserved, usable;
    ferry_span_set loaded;  /* copied from the array */
    ferry_span_set changed; /* to be copied to it */
} ferry_mirror;

/* Lets the host use `span` at `bytes + span.begin`, as a view with `mode` would. */
ferry_status ferry_mirror_open(ferry_mirror *mirror, ferry_span span, ferry_mode mode);

/* Copies the first `size` bytes as they would be after saving. */
ferry_status ferry_mirror_read(const ferry_mirror *mirror, size_t size, char *out);

/* Forgets what lies from `position` on. */
void ferry_mirror_truncate(ferry_mirror *mirror, size_t position);

/* Writes the changes to the array, then discards the mirror. After a failure it may be repeated. */
ferry_status ferry_mirror_save(ferry_mirror *mirror);

/* Makes `bytes` the start of the array, then discards the mirror. */
ferry_status ferry_mirror_replace(ferry_mirror *mirror, const char *bytes, size_t size);

/* Leaves it holding nothing, and usable. */
void ferry_mirror_discard(ferry_mirror *mirror);

#endif
