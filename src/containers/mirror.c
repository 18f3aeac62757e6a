#include "containers/mirror.h"

#include "base/try.h"

#include <ferry/view.h>

#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

/* A multiple of any size of page. */
#define GRANULE (256 * FERRY_KIB)

/* Arrays must fit in this. */
static size_t host_memory(void)
{
    struct sysinfo info;
    if (sysinfo(&info) != 0)
        return PTRDIFF_MAX;
    return ferry_multiply(ferry_add(info.totalram, info.totalswap), info.mem_unit);
}

/* Addresses cost nothing, but a process may be short of them, and then makes do with fewer. */
static void reserve(ferry_mirror *mirror, size_t needed)
{
    size_t size = ferry_round_up(ferry_min(mirror->limit, host_memory()), GRANULE);
    for (; size >= needed; size = ferry_round_down(size / 2, GRANULE)) {
        void *bytes = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (bytes != MAP_FAILED) {
            mirror->bytes = bytes;
            mirror->reserved = size;
            return;
        }
    }
}

static ferry_status make_usable(ferry_mirror *mirror, size_t size)
{
    size_t needed = ferry_round_up(ferry_max(size, 1), GRANULE);
    if (needed <= mirror->usable)
        return FERRY_OK;
    if (!mirror->bytes)
        reserve(mirror, needed);
    if (needed > mirror->reserved || mprotect(mirror->bytes + mirror->usable,
                                              needed - mirror->usable, PROT_READ | PROT_WRITE) != 0)
        return ferry_error_set(FERRY_ERR_HOST_MEMORY, "the host has no memory for an arena of %s",
                               ferry_size_spell(size).text);
    mirror->usable = needed;
    return FERRY_OK;
}

static ferry_status acquire(ferry_array *array, ferry_span span, ferry_mode mode, ferry_ptr *out)
{
    return ferry_acquire_host(ferry_range(array, mode, span.begin, ferry_span_size(span)), out);
}

/* These two copy `span` between the array and the same place in `image`. */

static ferry_status load(ferry_array *array, ferry_span span, char *image)
{
    ferry_ptr view;
    FERRY_TRY(acquire(array, span, FERRY_READ, &view));
    memcpy(image + span.begin, view.data, view.count);
    ferry_release(&view);
    return FERRY_OK;
}

static ferry_status store(ferry_array *array, ferry_span span, const char *image)
{
    ferry_ptr view;
    FERRY_TRY(acquire(array, span, FERRY_OVERWRITE, &view));
    memcpy(view.data, image + span.begin, view.count);
    ferry_release(&view);
    return FERRY_OK;
}

static ferry_status load_unchanged(const ferry_mirror *mirror, ferry_span span, char *image)
{
    FERRY_EACH_GAP (unchanged, &mirror->changed, span)
        FERRY_TRY(load(mirror->array, unchanged, image));
    return FERRY_OK;
}

ferry_status ferry_mirror_open(ferry_mirror *mirror, ferry_span span, ferry_mode mode)
{
    FERRY_TRY(make_usable(mirror, span.end));
    if (mode != FERRY_OVERWRITE)
        FERRY_EACH_GAP (absent, &mirror->loaded, span)
            FERRY_TRY(load_unchanged(mirror, absent, mirror->bytes));
    return ferry_set_add(mode == FERRY_READ ? &mirror->loaded : &mirror->changed, span);
}

ferry_status ferry_mirror_read(const ferry_mirror *mirror, size_t size, char *out)
{
    ferry_span all = {0, size};
    FERRY_TRY(load_unchanged(mirror, all, out));
    FERRY_EACH_RUN (run, &mirror->changed, all)
        memcpy(out + run.begin, mirror->bytes + run.begin, ferry_span_size(run));
    return FERRY_OK;
}

void ferry_mirror_truncate(ferry_mirror *mirror, size_t position)
{
    /* Only splitting a run takes memory, so these cannot fail. */
    ferry_span rest = {position, SIZE_MAX};
    (void)ferry_set_remove(&mirror->loaded, rest);
    (void)ferry_set_remove(&mirror->changed, rest);
}

ferry_status ferry_mirror_save(ferry_mirror *mirror)
{
    for (size_t i = 0; i < mirror->changed.count; i++)
        FERRY_TRY(store(mirror->array, ferry_set_runs(&mirror->changed)[i], mirror->bytes));
    ferry_mirror_discard(mirror);
    return FERRY_OK;
}

ferry_status ferry_mirror_replace(ferry_mirror *mirror, const char *bytes, size_t size)
{
    if (size)
        FERRY_TRY(store(mirror->array, (ferry_span){0, size}, bytes));
    ferry_mirror_discard(mirror);
    return FERRY_OK;
}

void ferry_mirror_discard(ferry_mirror *mirror)
{
    /* Only the part that had addresses is worth keeping from reuse. */
    size_t kept = mirror->ledger ? mirror->usable : 0;
    if (kept)
        ferry_ledger_retire(mirror->ledger, mirror->bytes, kept);
    if (mirror->reserved > kept)
        (void)munmap(mirror->bytes + kept, mirror->reserved - kept);
    ferry_set_clear(&mirror->loaded);
    ferry_set_clear(&mirror->changed);
    *mirror =
        (ferry_mirror){.array = mirror->array, .limit = mirror->limit, .ledger = mirror->ledger};
}
