/* Naming things, and saying what was found. */
#include "base/type.h"
#include "check/checker.h"

#include <errno.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static ferry_mention FERRY_PRINTF(1, 2) phrase(const char *format, ...)
{
    ferry_mention made;
    va_list values;
    va_start(values, format);
    vsnprintf(made.text, sizeof made.text, format, values);
    va_end(values);
    return made;
}

ferry_mention ferry_name_array(const ferry_array *array)
{
    static const char *const spaces[] = {[FERRY_SPACE_HOST] = "host",
                                         [FERRY_SPACE_DEVICE] = "device",
                                         [FERRY_SPACE_SHARED] = "shared"};
    if (array->store.is_plain)
        return phrase("plain memory");
    if (array->store.is_anchored)
        return phrase("a %s allocation of %zu bytes", spaces[array->store.space], array->count);
    if (*array->name)
        return phrase("the array \"%s\"", array->name);
    return phrase("an unnamed array (%zu of %s)", array->store.size / ferry_type_size(array->type),
                  ferry_type_spell(array->type).text);
}

typedef struct {
    uintptr_t address;
    ferry_mention name;
} function_search;

static int search_file(struct dl_phdr_info *file, size_t size, void *state)
{
    (void)size;
    function_search *search = state;
    size_t offset = search->address - file->dlpi_addr;
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        if (file->dlpi_phdr[i].p_type != PT_LOAD ||
            offset - file->dlpi_phdr[i].p_vaddr >= file->dlpi_phdr[i].p_memsz)
            continue;
        const char *path = *file->dlpi_name ? file->dlpi_name : program_invocation_name;
        const char *slash = strrchr(path, '/');
        search->name = phrase("the C task at %s+%#zx", slash ? slash + 1 : path, offset);
        return true;
    }
    return false;
}

/* A file and an offset, as addr2line takes them. dladdr() would wait for any constructor that is
 * running, which may be waiting for this task. */
static ferry_mention name_function(ferry_task_function run)
{
    function_search search = {(uintptr_t)run, {"a C task"}};
    dl_iterate_phdr(search_file, &search);
    return search.name;
}

ferry_mention ferry_name_task(const ferry_task *task)
{
    if (task->kind == FERRY_TASK_LAUNCH)
        return phrase("the kernel %s", task->launch.kernel->signature.name);
    if (task->kind == FERRY_TASK_CALL)
        return name_function(task->call.run);
    return phrase("a view from ferry_acquire_%s()",
                  task->executor->memory.device ? "device" : "host");
}

ferry_mention ferry_name_access(const ferry_access *access)
{
    const ferry_task *task = access->task;
    ferry_mention array = access->is_scratch ? phrase("scratch") : ferry_name_array(access->array);
    if (task->kind == FERRY_TASK_VIEW)
        return array;
    const ferry_signature *signature =
        task->kind == FERRY_TASK_LAUNCH ? &task->launch.kernel->signature : NULL;
    if (!signature || signature->is_native)
        return phrase("%s (argument %zu)", array.text, access->position);
    return phrase("%s (argument %zu, %s)", array.text, access->position,
                  signature->params[access->parameter].name);
}

ferry_status ferry_finding(const char *format, ...)
{
    char text[4 * sizeof(ferry_mention)];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    fprintf(stderr, FERRY_FINDING_PREFIX "%s\n", text);
    return ferry_error_set(FERRY_ERR_ARGUMENT, FERRY_FINDING_PREFIX "%s", text);
}

void ferry_finding_defer(ferry_checker *checker)
{
    if (!checker->finding)
        checker->finding = ferry_failure_capture(FERRY_ERR_ARGUMENT);
}

void ferry_warn(ferry_checker *checker, const char *subject, const char *details)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (const char *letter = subject; *letter; letter++)
        hash = (hash ^ (unsigned char)*letter) * 16777619U;
    ferry_span key = {hash, (size_t)hash + 1};
    if (ferry_set_measure(&checker->said, key))
        return;
    (void)ferry_set_add(&checker->said, key); /* or else it is said again */
    fprintf(stderr, FERRY_FINDING_PREFIX "warning: %s%s\n", subject, details);
}
