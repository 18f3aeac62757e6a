#include "containers/shadow.h"

#include "base/alloc.h"
#include "base/try.h"
#include "check/checker.h"

#include <string.h>

#define MARGIN (4 * FERRY_KIB)

void ferry_shadow_clear(ferry_shadow *shadow)
{
    free(shadow->bytes);
    ferry_set_clear(&shadow->watched);
    *shadow = (ferry_shadow){0};
}

void ferry_shadow_forget(ferry_shadow *shadow, ferry_span span)
{
    if (ferry_set_remove(&shadow->watched, span) != FERRY_OK)
        ferry_shadow_clear(shadow);
}

static ferry_status report(const ferry_mirror *mirror, const char *call, size_t position)
{
    bool is_read = ferry_set_measure(&mirror->loaded, (ferry_span){position, position + 1});
    return ferry_finding("%s() found byte %zu of the arena written, which the host %s", call,
                         position,
                         is_read ? "has as FERRY_READ" : "has neither allocated nor resolved");
}

ferry_status ferry_shadow_check(ferry_shadow *shadow, const ferry_mirror *mirror, const char *call,
                                ferry_span span)
{
    FERRY_EACH_RUN (run, &shadow->watched, span) {
        for (size_t i = run.begin; i < run.end; i++) {
            if (shadow->bytes[i] == mirror->bytes[i])
                continue;
            ferry_shadow_clear(shadow);
            return report(mirror, call, i);
        }
    }
    return FERRY_OK;
}

/* Without the memory, a stray write is only missed. */
static void watch(ferry_shadow *shadow, const ferry_mirror *mirror, ferry_span span)
{
    char *bytes = ferry_grow(shadow->bytes, &shadow->capacity, span.end, 1);
    if (!bytes)
        return;
    shadow->bytes = bytes;
    FERRY_EACH_GAP (gap, &shadow->watched, span)
        memcpy(bytes + gap.begin, mirror->bytes + gap.begin, ferry_span_size(gap));
    (void)ferry_set_add(&shadow->watched, span);
}

ferry_status ferry_shadow_open(ferry_shadow *shadow, ferry_mirror *mirror, const char *call,
                               ferry_span span, ferry_mode mode)
{
    FERRY_EACH_GAP (taken, mode == FERRY_READ ? &mirror->loaded : &mirror->changed, span) {
        FERRY_TRY(ferry_shadow_check(shadow, mirror, call, taken));
        ferry_shadow_forget(shadow, taken);
    }
    FERRY_TRY(ferry_mirror_open(mirror, span, mode));
    ferry_span around = {ferry_subtract(span.begin, MARGIN),
                         ferry_min(span.end + MARGIN, mirror->usable)};
    FERRY_EACH_GAP (unchanged, &mirror->changed, around)
        watch(shadow, mirror, unchanged);
    return FERRY_OK;
}
