/* A file holds the whole key, the driver's binary, and a checksum of the two. Its name is only a
 * hash of the key, so a collision is a miss and not a wrong kernel. */
#include "kernel/cache.h"

#include "base/alloc.h"
#include "base/text.h"

#include <ferry/version.h>

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

ferry_status ferry_cache_locate(const char *requested, char **out_directory)
{
    if (!requested)
        requested = secure_getenv("FERRY_CACHE_DIR");
    const char *caches = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    ferry_text path = {0};
    if (requested) {
        if (*requested)
            ferry_text_print(&path, "%s", requested);
    } else if (caches && *caches) {
        ferry_text_print(&path, "%s/ferry", caches);
    } else if (home && *home) {
        ferry_text_print(&path, "%s/.cache/ferry", home);
    }
    *out_directory = path.data;
    return path.status;
}

/* FNV-1a */
static uint64_t hash(const char *bytes, size_t size)
{
    uint64_t value = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++)
        value = (value ^ (unsigned char)bytes[i]) * 0x100000001b3U;
    return value;
}

static bool read_file(const char *path, ferry_text *out)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    char chunk[16384];
    for (size_t size; out->status == FERRY_OK && (size = fread(chunk, 1, sizeof chunk, file));)
        ferry_text_add(out, chunk, size);
    bool is_whole = !ferror(file) && out->status == FERRY_OK;
    return fclose(file) == 0 && is_whole;
}

static bool load(const char *path, const ferry_text *key, const ferry_device *device,
                 ferry_build_request request, ferry_built *out)
{
    ferry_text file = {0};
    uint64_t checksum;
    bool is_loaded = false;
    if (read_file(path, &file) && file.length > key->length + sizeof checksum) {
        size_t size = file.length - sizeof checksum;
        memcpy(&checksum, file.data + size, sizeof checksum);
        request.binary = file.data + key->length;
        request.binary_size = size - key->length;
        is_loaded = checksum == hash(file.data, size) &&
                    memcmp(file.data, key->data, key->length) == 0 &&
                    device->backend->build(device->driver, &request, out) == FERRY_OK;
    }
    free(file.data);
    return is_loaded;
}

/* Private, since the files are code that will run. */
static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
}

static bool write_all(int file, const ferry_text *contents)
{
    return write(file, contents->data, contents->length) == (ssize_t)contents->length;
}

/* The file has no name until it is whole, so a process that is killed leaves nothing behind. */
static bool write_unnamed(const char *directory, const char *path, const ferry_text *contents)
{
    int file = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    bool is_named =
        write_all(file, contents) && linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    return close(file) == 0 && is_named;
}

/* Another process must never see half a file. A temporary name serves to replace a damaged one, and
 * where there is no O_TMPFILE. */
static void write_file(const char *directory, const char *path, const ferry_text *contents)
{
    char draft[PATH_MAX + sizeof ".XXXXXX"];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    make_parents(draft);
    int file = write_unnamed(directory, path, contents) ? -1 : mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return;
    bool is_whole = write_all(file, contents);
    if (close(file) != 0 || !is_whole || rename(draft, path) != 0)
        (void)unlink(draft);
}

/* Extends `key` into the file's contents. */
static void store(const char *directory, const char *path, ferry_text *key,
                  const ferry_device *device, ferry_executable *program)
{
    void *binary;
    size_t size;
    if (device->backend->save(program, &binary, &size) != FERRY_OK)
        return;
    ferry_text_add(key, binary, size);
    free(binary);
    uint64_t checksum = hash(key->data, key->length);
    ferry_text_add(key, &checksum, sizeof checksum);
    if (key->status == FERRY_OK)
        write_file(directory, path, key);
}

ferry_status ferry_cache_build(const char *directory, const ferry_device *device,
                               const ferry_build_request *request, ferry_built *out,
                               bool *out_was_cached)
{
    /* The version stands for the options that the back end adds. */
    ferry_text key = {0};
    ferry_text_print(&key, "Ferry %s\n%s\n%s\n%s\n%zu\n%s", FERRY_VERSION,
                     device->description.identity, request->name,
                     request->options ? request->options : "", strlen(request->source),
                     request->source);
    char path[PATH_MAX];
    bool has_path = directory && key.status == FERRY_OK &&
                    snprintf(path, sizeof path, "%s/%016" PRIx64 ".kernel", directory,
                             hash(key.data, key.length)) < (int)sizeof path;

    ferry_status status = FERRY_OK;
    *out_was_cached = has_path && load(path, &key, device, *request, out);
    if (!*out_was_cached) {
        status = device->backend->build(device->driver, request, out);
        if (status == FERRY_OK && has_path)
            store(directory, path, &key, device, out->program);
    }
    free(key.data);
    return status;
}
