#include "residency/spill.h"

#include "base/text.h"
#include "base/try.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static ferry_status complain(const char *directory, const char *verb, int error)
{
    char buffer[128];
    return ferry_error_set(FERRY_ERR_IO, "cannot %s the spill file in %s: %s", verb, directory,
                           strerror_r(error, buffer, sizeof buffer));
}

/* For file systems without O_TMPFILE. */
static ferry_status open_and_unlink(const char *directory, int *out_file)
{
    ferry_text path = {0};
    ferry_text_print(&path, "%s/ferry-spill-XXXXXX", directory);
    ferry_status status = path.status;
    if (status == FERRY_OK && (*out_file = mkostemp(path.data, O_CLOEXEC)) < 0) {
        status = complain(directory, "create", errno);
    } else if (status == FERRY_OK && unlink(path.data) != 0) {
        status = complain(directory, "hide", errno);
        (void)close(*out_file);
    }
    free(path.data);
    return status;
}

ferry_status ferry_spill_open(ferry_spill *spill, const char *directory)
{
    ferry_text name = {0};
    ferry_text_print(&name, "%s", directory);
    FERRY_TRY(name.status);
    int file = open(directory, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    ferry_status status = file < 0 ? open_and_unlink(directory, &file) : FERRY_OK;
    if (status == FERRY_OK)
        *spill = (ferry_spill){.directory = name.data, .file = file};
    else
        free(name.data);
    return status;
}

void ferry_spill_close(ferry_spill *spill)
{
    if (spill->directory)
        (void)close(spill->file);
    free(spill->directory);
    ferry_set_clear(&spill->used);
}

/* Going past the process's limit would raise a signal that ends it. */
static bool is_too_long(size_t length)
{
    struct rlimit limit;
    return length > PTRDIFF_MAX ||
           (getrlimit(RLIMIT_FSIZE, &limit) == 0 && length > limit.rlim_cur);
}

static size_t length_in_use(const ferry_spill *spill)
{
    return spill->used.count ? ferry_set_runs(&spill->used)[spill->used.count - 1].end : 0;
}

static void cut(ferry_spill *spill, size_t size)
{
    size = ferry_max(size, length_in_use(spill));
    if (ftruncate(spill->file, (off_t)size) == 0)
        spill->reserved = ferry_min(spill->reserved, size);
}

ferry_status ferry_spill_reserve(ferry_spill *spill, size_t size)
{
    if (size <= spill->reserved)
        return FERRY_OK;
    int error = is_too_long(size) ? EFBIG : EINTR;
    while (error == EINTR)
        error = fallocate(spill->file, 0, (off_t)spill->reserved, (off_t)(size - spill->reserved))
                    ? errno
                    : 0;
    /* Where nothing can be set aside, a full disk shows only when it is written. */
    if (!error || error == EOPNOTSUPP) {
        spill->reserved = size;
        return FERRY_OK;
    }
    cut(spill, spill->reserved); /* it may have taken all that the disk had left */
    complain(spill->directory, "grow", error);
    return ferry_error_set(FERRY_ERR_IO, "%s; the arrays need %s there", ferry_error_message(),
                           ferry_size_spell(size).text);
}

void ferry_spill_shrink(ferry_spill *spill, size_t size)
{
    if (ferry_max(size, length_in_use(spill)) < spill->reserved / 2)
        cut(spill, size);
}

ferry_status ferry_spill_take(ferry_spill *spill, size_t size, ferry_span *out_extent)
{
    ferry_span everywhere = {0, SIZE_MAX};
    FERRY_EACH_GAP (gap, &spill->used, everywhere) {
        if (ferry_span_size(gap) < size)
            continue;
        ferry_span extent = {gap.begin, gap.begin + size};
        FERRY_TRY(ferry_set_add(&spill->used, extent));
        *out_extent = extent;
        return FERRY_OK;
    }
    return complain(spill->directory, "grow", EFBIG);
}

void ferry_spill_give(ferry_spill *spill, ferry_span extent)
{
    (void)ferry_set_remove(&spill->used, extent); /* without memory, it is just not used again */
}

static ferry_status exchange(ferry_spill *spill, size_t offset, char *bytes, size_t size,
                             bool writes)
{
    for (size_t done = 0; done < size;) {
        off_t at = (off_t)(offset + done);
        ssize_t count = writes ? pwrite(spill->file, bytes + done, size - done, at)
                               : pread(spill->file, bytes + done, size - done, at);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return complain(spill->directory, writes ? "write" : "read", count ? errno : EIO);
    }
    return FERRY_OK;
}

ferry_status ferry_spill_write(ferry_spill *spill, size_t offset, const char *bytes, size_t size)
{
    if (is_too_long(offset + size))
        return complain(spill->directory, "write", EFBIG);
    return exchange(spill, offset, (char *)bytes, size, true);
}

ferry_status ferry_spill_read(ferry_spill *spill, size_t offset, char *bytes, size_t size)
{
    return exchange(spill, offset, bytes, size, false);
}
