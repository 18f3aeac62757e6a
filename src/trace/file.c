#include "trace/file.h"

#include "base/thread.h"
#include "trace/trace.h"

#include <ferry/version.h>

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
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

/* The functions here that return a string return the cause of their failure, or else NULL. */

static const char *write_at(const ferry_trace_file *file, off_t at, const char *bytes, size_t size)
{
    /* Going past the process's limit would raise a signal that ends it. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (size_t)at + size > limit.rlim_cur)
        return strerror(EFBIG);
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file->descriptor, bytes + done, size - done, at + (off_t)done);
        if (written < 0 && errno != EINTR)
            return strerror(errno);
        done += written < 0 ? 0 : (size_t)written;
    }
    return NULL;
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

static const char *replace(const ferry_trace_file *file)
{
    char empty[sizeof file->header + ENDING_LENGTH];
    int length = snprintf(empty, sizeof empty, "%s%s", file->header, ending);
    const char *cause = write_at(file, 0, empty, (size_t)length);
    return cause || ftruncate(file->descriptor, length) == 0 ? cause : strerror(errno);
}

static ferry_status expand(const char *path, char **out)
{
    ferry_text text = {0};
    for (const char *mark; (mark = strstr(path, "%p")); path = mark + 2)
        ferry_text_print(&text, "%.*s%d", (int)(mark - path), path, (int)getpid());
    ferry_text_print(&text, "%s", path);
    return ferry_text_finish(&text, out);
}

static const char *open_file(ferry_trace_file *file)
{
    int opened = open(file->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
    if (opened < 0)
        return strerror(errno);
    /* It may have taken the place of a closed stdout or stderr, and would get what is printed. */
    file->descriptor = fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int error = errno;
    close(opened);
    if (file->descriptor < 0)
        return strerror(error);
    struct stat found;
    if (fstat(file->descriptor, &found) != 0)
        return strerror(errno);
    return S_ISREG(found.st_mode) ? NULL : "it must be a file, and not a pipe or a device";
}

static bool give_up(ferry_trace_file *file, const char *path, const char *cause, const char *sequel)
{
    fprintf(stderr, "ferry: cannot write the trace %s: %s; %s\n", path, cause, sequel);
    ferry_trace_file_close(file);
    return false;
}

bool ferry_trace_file_open(ferry_trace_file *file, const char *path)
{
    file->descriptor = -1;
    /* It ends in an event, so that all others can begin with a comma. */
    snprintf(file->header, sizeof file->header,
             "{\"otherData\":{\"ferryTrace\":%d,\"library\":\"%s\",\"process\":%d,\"epoch\":%llu},"
             "\n\"traceEvents\":[\n{\"name\":\"process_sort_index\",\"ph\":\"M\",\"pid\":1,"
             "\"args\":{\"sort_index\":0}}",
             FERRY_TRACE_VERSION, FERRY_VERSION, (int)getpid(),
             (unsigned long long)(1e6 * ferry_trace_epoch()));
    const char *cause = expand(path, &file->path) == FERRY_OK ? open_file(file) : strerror(ENOMEM);
    if (!cause) {
        lock(file, LOCK_EX);
        cause = is_ours(file) ? NULL : replace(file);
        lock(file, LOCK_UN);
    }
    return !cause || give_up(file, file->path ? file->path : path, cause, "going on without it");
}

void ferry_trace_file_close(ferry_trace_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file->path);
}

static const char *append(const ferry_trace_file *file, const ferry_text *events)
{
    if (events->status != FERRY_OK)
        return strerror(ENOMEM);
    off_t size = lseek(file->descriptor, 0, SEEK_END);
    if (size < ENDING_LENGTH || !is_ours(file))
        return "another process has taken it over; put %p in its name";
    const char *cause = write_at(file, size - ENDING_LENGTH, events->data, events->length);
    if (cause && ftruncate(file->descriptor, size) == 0)
        (void)write_at(file, size - ENDING_LENGTH, ending, ENDING_LENGTH);
    return cause;
}

bool ferry_trace_file_append(ferry_trace_file *file, ferry_text *events)
{
    ferry_text_add(events, ending, ENDING_LENGTH);
    lock(file, LOCK_EX);
    const char *cause = append(file, events);
    lock(file, LOCK_UN);
    events->length = 0;
    return !cause || give_up(file, file->path, cause, "it ends here");
}
