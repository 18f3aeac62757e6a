#include "io/stream/output.h"

#include "base/size.h"
#include "base/try.h"
#include "io/base/message.h"
#include "io/base/number.h"
#include "io/stream/replace.h"
#include "io/stream/sink.h"
#include "io/stream/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 64 * 1024 };

struct ferry_output {
    const char *path;
    char target[PATH_MAX];     /* `path` with links followed, so that a link stays one. */
    ferry_temporary temporary; /* None for a stream, and once published. */
    bool is_folder;
    size_t parts; /* Opened so far. */
    int descriptor;
    ferry_sink *sink; /* Owns a duplicate of the descriptor. */
    ferry_status status;
    size_t used;
    char buffer[BUFFER_SIZE];
};

static bool is_gzipped(const ferry_output *output)
{
    return ferry_chars_end_with(ferry_chars_trim_slashes(ferry_chars_of(output->path)), ".gz");
}

/* Opening. These return a descriptor, or -1 with the cause in errno. */

static bool is_open_as(const struct stat *file, int descriptor)
{
    struct stat open_file;
    return fstat(descriptor, &open_file) == 0 && open_file.st_dev == file->st_dev &&
           open_file.st_ino == file->st_ino;
}

/* Shares the stream's position, and comes after what the program has printed. */
static int join_stream(FILE *stream)
{
    return fflush(stream) == 0 ? fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0) : -1;
}

/* A folder that cannot be made shows when the file is created in it. */
static void create_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists)
            return;
    }
}

static int create_part(ferry_output *output)
{
    return ferry_temporary_add_part(&output->temporary, output->parts++,
                                    is_gzipped(output) ? ".gz" : "");
}

static int create_temporary(ferry_output *output, mode_t mode)
{
    int result =
        ferry_temporary_create(&output->temporary, output->target, output->is_folder, mode);
    return result >= 0 && output->is_folder ? create_part(output) : result;
}

static int open_new(ferry_output *output)
{
    ferry_chars path = ferry_chars_of(output->path);
    if (output->is_folder)
        path = ferry_chars_trim_slashes(path);
    snprintf(output->target, sizeof output->target, "%.*s", (int)ferry_chars_size(path),
             path.begin);
    create_parents(output->target);
    return create_temporary(output, 0666);
}

static int open_replacement(ferry_output *output, const struct stat *old)
{
    if (access(output->path, W_OK) != 0 || !realpath(output->path, output->target))
        return -1;
    if (S_ISDIR(old->st_mode) && !ferry_holds_only_parts(output->target, !output->is_folder))
        return -1;
    if (S_ISDIR(old->st_mode) || output->is_folder)
        return create_temporary(output, old->st_mode & 0666);
    mode_t mode = old->st_mode & 0777;
    int descriptor = create_temporary(output, mode);
    if (descriptor >= 0)
        (void)fchmod(descriptor, mode); /* undoes the umask, where the file system has modes */
    return descriptor;
}

static int open_destination(ferry_output *output)
{
    struct stat old;
    if (stat(output->path, &old) != 0)
        return errno == ENOENT && output->path[0] ? open_new(output) : -1;
    if (S_ISDIR(old.st_mode) || (output->is_folder && S_ISREG(old.st_mode)))
        return open_replacement(output, &old);
    if (output->is_folder) {
        errno = ENOTDIR;
        return -1;
    }
    if (is_open_as(&old, STDOUT_FILENO))
        return join_stream(stdout);
    if (is_open_as(&old, STDERR_FILENO))
        return join_stream(stderr);
    ferry_chars path = ferry_chars_of(output->path);
    bool names_descriptor =
        ferry_chars_start_with(path, "/dev/fd/") || ferry_chars_start_with(path, "/proc/self/fd/");
    if (names_descriptor || !S_ISREG(old.st_mode))
        return open(output->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return open_replacement(output, &old);
}

static ferry_status start(ferry_output *output, int descriptor)
{
    output->descriptor = descriptor;
    int duplicate = output->descriptor < 0 ? -1 : fcntl(output->descriptor, F_DUPFD_CLOEXEC, 0);
    if (duplicate < 0)
        return ferry_file_error("write", output->path);

    ferry_status status =
        ferry_sink_open(output->path, duplicate, is_gzipped(output), &output->sink);
    if (status != FERRY_OK)
        close(duplicate);
    return status;
}

static ferry_status open_output(const char *path, bool is_folder, ferry_output **out)
{
    *out = NULL;
    ferry_output *output = calloc(1, sizeof *output);
    if (!output)
        return ferry_file_memory_error(path);
    output->path = path;
    output->is_folder = is_folder;
    ferry_status status = start(output, open_destination(output));
    if (status == FERRY_OK)
        *out = output;
    else
        ferry_output_close(output);
    return status;
}

ferry_status ferry_output_open(const char *path, ferry_output **out)
{
    return open_output(path, false, out);
}

ferry_status ferry_output_open_parts(const char *path, ferry_output **out)
{
    return open_output(path, true, out);
}

ferry_status ferry_output_next_part(ferry_output *output)
{
    FERRY_TRY(ferry_output_finish(output));
    close(output->descriptor);
    return start(output, create_part(output));
}

void ferry_output_close(ferry_output *output)
{
    if (!output)
        return;
    if (output->sink)
        ferry_sink_close(output->sink);
    if (output->descriptor >= 0)
        close(output->descriptor);
    ferry_temporary_discard(&output->temporary);
    free(output);
}

bool ferry_output_is_stream(const ferry_output *output)
{
    return !output->target[0];
}

/* Writing */

static void flush(ferry_output *output)
{
    if (output->status == FERRY_OK && output->used > 0 &&
        !ferry_sink_write(output->sink, output->buffer, (unsigned)output->used))
        output->status = ferry_file_error("write", output->path);
    output->used = 0;
}

static char *reserve(ferry_output *output, size_t size)
{
    if (BUFFER_SIZE - output->used < size)
        flush(output);
    return output->buffer + output->used;
}

void ferry_output_text(ferry_output *output, const char *text)
{
    for (; *text; text++) {
        *reserve(output, 1) = *text;
        output->used++;
    }
}

void ferry_output_bytes(ferry_output *output, const void *bytes, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        part = ferry_min(size - done, BUFFER_SIZE);
        memcpy(reserve(output, part), (const char *)bytes + done, part);
        output->used += part;
    }
}

void ferry_output_count(ferry_output *output, size_t value)
{
    char *room = reserve(output, FERRY_COUNT_TEXT_SIZE);
    output->used += ferry_count_format(value, room);
}

void ferry_output_double(ferry_output *output, double value)
{
    char *room = reserve(output, FERRY_DOUBLE_TEXT_SIZE);
    output->used += ferry_double_format(value, room);
}

ferry_status ferry_output_status(const ferry_output *output)
{
    return output->status;
}

ferry_status ferry_output_finish(ferry_output *output)
{
    flush(output);
    if (output->status != FERRY_OK)
        return output->status;
    bool written = ferry_sink_close(output->sink);
    output->sink = NULL;
    if (!written || (ferry_temporary_exists(&output->temporary) && fsync(output->descriptor) != 0))
        return ferry_file_error("write", output->path);
    return FERRY_OK;
}

ferry_status ferry_output_publish(ferry_output *output)
{
    if (!ferry_temporary_exists(&output->temporary))
        return FERRY_OK;
    if (!ferry_temporary_publish(&output->temporary, output->target))
        return ferry_file_error("replace", output->path);
    ferry_remove_checksum(output->path);
    return FERRY_OK;
}
