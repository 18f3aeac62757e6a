#include "dml/passes/modules.h"

#include "dml/syntax/statements.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char path[PATH_MAX];      /* as errors are to call it */
    char canonical[PATH_MAX]; /* so that it is loaded once however it is named */
} location;

static bool FERRY_PRINTF(2, 3) is_at(location *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(out->path, sizeof out->path, format, arguments);
    va_end(arguments);
    return length >= 0 && length < PATH_MAX && realpath(out->path, out->canonical);
}

static ferry_status add_module(dml_program *program, dml_source source, dml_module **out)
{
    if (!source.text)
        DML_TRY(dml_source_read(&program->arena, source.name, &source.text));
    dml_module *module = dml_arena_alloc(&program->arena, 1, sizeof *module);
    if (!module)
        return DML_OUT_OF_MEMORY();
    module->source = source;
    DML_TRY(dml_parse_module(&program->arena, module, &program->failure));

    dml_module **link = &program->modules;
    while (*link)
        link = &(*link)->next;
    *out = *link = module;
    return FERRY_OK;
}

static ferry_status load_file(dml_program *program, const location *file, dml_module **out)
{
    *out = dml_names_find(&program->modules_by_path, file->canonical);
    if (*out)
        return FERRY_OK;

    dml_arena *arena = &program->arena;
    const char *name = dml_arena_copy(arena, file->path, strlen(file->path));
    const char *key = dml_arena_copy(arena, file->canonical, strlen(file->canonical));
    if (!name || !key)
        return DML_OUT_OF_MEMORY();
    DML_TRY(add_module(program, (dml_source){.name = name}, out));
    return dml_names_add(&program->modules_by_path, arena, key, *out);
}

ferry_status dml_module_load_script(dml_program *program)
{
    dml_module *script;
    return add_module(program, (dml_source){program->script.name, program->script.text}, &script);
}

/** NULL if `path` is not in `folder`, which ends with a slash. */
static const char *path_within(const char *path, const char *folder)
{
    return strncmp(path, folder, strlen(folder)) == 0 ? path + strlen(folder) : NULL;
}

/** Looks where SystemDS does, which is not beside the file that asks. */
static bool find_import(const dml_script *script, const dml_import *import, location *out)
{
    const char *path = import->path;
    if (*path == '/')
        return is_at(out, "%s", path);
    if (import->directory ? is_at(out, "%s/%s", import->directory, path) : is_at(out, "%s", path))
        return true;
    if (is_at(out, "scripts/%s", path))
        return true;

    /* Each folder of the search path stands for Apache's scripts/. */
    const char *within = path_within(path, "scripts/");
    for (const char *const *folder = script->folders; folder && *folder; folder++)
        if (is_at(out, "%s/%s", *folder, within ? within : path))
            return true;
    return false;
}

static ferry_status refuse_import(const dml_import *import)
{
    const char *path = import->path;
    if (*path == '/')
        return DML_FAIL(FERRY_ERR_IO, "cannot find %s", path);
    bool may_be_apaches =
        path_within(path, "nn/") || path_within(path, "builtin/") || path_within(path, "scripts/");
    return DML_FAIL(FERRY_ERR_IO, "cannot find %s in %s, in scripts/ or on the search path%s", path,
                    import->directory ? import->directory : "the working directory",
                    may_be_apaches ? "; " DML_FETCH_ADVICE : "");
}

ferry_status dml_module_load_import(dml_program *program, dml_import *import)
{
    if (import->module)
        return FERRY_OK;
    location file;
    dml_place asker = program->failure;
    program->failure = import->place;
    if (!find_import(&program->script, import, &file))
        return refuse_import(import);
    DML_TRY(load_file(program, &file, &import->module));
    program->failure = asker;
    return FERRY_OK;
}

ferry_status dml_module_load_builtin(dml_program *program, const char *name, dml_module **out)
{
    location file;
    *out = NULL;
    for (const char *const *folder = program->script.folders; folder && *folder; folder++)
        if (is_at(&file, "%s/builtin/%s.dml", *folder, name))
            return load_file(program, &file, out);
    return FERRY_OK;
}
