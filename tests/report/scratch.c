#include "report/scratch.h"

#include "backend/catalog.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

static char folder[] = "/tmp/ferry-trace-XXXXXX";

int scratch_enter(void **state)
{
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

int scratch_leave(void **state)
{
    (void)state;
    glob_t found = {0};
    (void)glob("*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
    return rmdir(folder);
}

char *read_file(const char *path)
{
    FILE *file = fopen(path, "re");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *text = must_alloc(size + 1, 1);
    assert_int_equal(fread(text, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return text;
}

rig rig_open_traced(const char *devices, size_t budget)
{
    unlink(TRACE_PATH);
    return rig_open_with(
        ferry_backends,
        (ferry_options){.devices = devices, .device_memory = budget, .trace = TRACE_PATH});
}

void touch_on_host(ferry_arg access)
{
    ferry_ptr view;
    assert_ok(ferry_acquire_host(access, &view));
    ferry_release(&view);
}

ferry_array *make_written(const rig *on, const char *name, size_t size)
{
    ferry_array *array = make_array(on, FERRY_U8, size, NULL);
    ferry_array_set_name(array, name);
    touch_on_host(ferry_whole(array, FERRY_READWRITE));
    return array;
}

void launch_increment(const rig *on, ferry_kernel **kernel, ferry_array *array)
{
    static const char source[] =
        "__kernel void increment(__global uchar *x) { x[get_global_id(0)] += 1; }";
    if (!*kernel)
        *kernel = make_kernel(on, source, "increment");
    assert_ok(ferry_launch(on->device, *kernel, (ferry_grid){.global = {ferry_array_count(array)}},
                           FERRY_ARGS(ferry_rows(array, FERRY_READWRITE, 1, 0)), NULL));
}
