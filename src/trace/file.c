#include "trace/file.h"

#include "base/thread.h"
#include "base/try.h"
#include "trace/trace.h"

#include <ferry/version.h>

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

static const char ending[] = "\n]}\n";
enum { ENDING_LENGTH = sizeof ending - 1 };

double ferry_trace_epoch(void)
{
    static _Atomic double epoch;
    double none = 0;
    if (epoch == 0)
        atomic_compare_exchange_strong(&epoch, &none, ferry_clock());
    return epoch;
}

static ferry_status refuse(const ferry_trace_file *file, const char *cause)
{
    return ferry_error_set(FERRY_ERR_IO, "cannot write the trace %s: %s", file->path, cause);
}

static ferry_status write_at(const ferry_trace_file *file, off_t at, const char *bytes, size_t size)
{
    /* Going past the process's limit would raise a signal that ends it. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (size_t)at + size > limit.rlim_cur)
        return refuse(file, strerror(EFBIG));
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file->descriptor, bytes + done, size - done, at + (off_t)done);
        if (written < 0 && errno != EINTR)
            return refuse(file, errno == ESPIPE ? "it must be a file, and not a pipe or a terminal"
                                                : strerror(errno));
        done += written < 0 ? 0 : (size_t)written;
    }
    return FERRY_OK;
}

/* Against other contexts and processes. Where there are no locks, one context still works. */
static void lock(const ferry_trace_file *file, int operation)
{
    while (flock(file->descriptor, operation) != 0 && errno == EINTR)
        continue;
}

static bool is_ours(const ferry_trace_file *file)
{
    char found[sizeof file->header];
    size_t length = strlen(file->header);
    return pread(file->descriptor, found, length, 0) == (ssize_t)length &&
           memcmp(found, file->header, length) == 0;
}

static ferry_status replace(const ferry_trace_file *file)
{
    char empty[sizeof file->header + ENDING_LENGTH];
    int length = snprintf(empty, sizeof empty, "%s%s", file->header, ending);
    FERRY_TRY(write_at(file, 0, empty, (size_t)length));
    return ftruncate(file->descriptor, length) == 0 ? FERRY_OK : refuse(file, strerror(errno));
}

static ferry_status expand(const char *path, char **out)
{
    ferry_text text = {0};
    for (const char *mark; (mark = strstr(path, "%p")); path = mark + 2)
        ferry_text_print(&text, "%.*s%d", (int)(mark - path), path, (int)getpid());
    ferry_text_print(&text, "%s", path);
    return ferry_text_finish(&text, out);
}

ferry_status ferry_trace_file_open(ferry_trace_file *file, const char *path)
{
    FERRY_TRY(expand(path, &file->path));
    /* It ends in an event, so that all others can begin with a comma. */
    snprintf(file->header, sizeof file->header,
             "{\"otherData\":{\"ferryTrace\":%d,\"library\":\"%s\",\"process\":%d,\"epoch\":%llu},"
             "\n\"traceEvents\":[\n{\"name\":\"process_sort_index\",\"ph\":\"M\",\"pid\":1,"
             "\"args\":{\"sort_index\":0}}",
             FERRY_TRACE_VERSION, FERRY_VERSION, (int)getpid(),
             (unsigned long long)(1e6 * ferry_trace_epoch()));
    file->descriptor = open(file->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
    ferry_status status = file->descriptor < 0 ? refuse(file, strerror(errno)) : FERRY_OK;
    if (status == FERRY_OK) {
        lock(file, LOCK_EX);
        status = is_ours(file) ? FERRY_OK : replace(file);
        lock(file, LOCK_UN);
    }
    if (status != FERRY_OK)
        ferry_trace_file_close(file);
    return status;
}

void ferry_trace_file_close(ferry_trace_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file->path);
}

static ferry_status append(const ferry_trace_file *file, const ferry_text *events)
{
    off_t size = lseek(file->descriptor, 0, SEEK_END);
    if (size < ENDING_LENGTH || !is_ours(file))
        return refuse(file, "another process has taken it over; put %p in its name");
    ferry_status status = write_at(file, size - ENDING_LENGTH, events->data, events->length);
    if (status != FERRY_OK && ftruncate(file->descriptor, size) == 0)
        (void)write_at(file, size - ENDING_LENGTH, ending, ENDING_LENGTH);
    return status;
}

ferry_status ferry_trace_file_append(ferry_trace_file *file, ferry_text *events)
{
    ferry_text_add(events, ending, ENDING_LENGTH);
    if (events->status != FERRY_OK)
        return refuse(file, strerror(ENOMEM));
    lock(file, LOCK_EX);
    ferry_status status = append(file, events);
    lock(file, LOCK_UN);
    events->length = 0;
    return status;
}
