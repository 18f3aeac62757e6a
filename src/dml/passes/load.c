#include "dml/passes/load.h"

#include "dml/passes/fuse.h"
#include "dml/passes/liveness.h"
#include "dml/passes/modules.h"
#include "dml/passes/resolve.h"
#include "dml/passes/rewrite.h"

#include <string.h>

static ferry_status load_import(dml_program *program, const dml_module *module, dml_import *import)
{
    DML_TRY(dml_module_load_import(program, import));
    const dml_import *first = dml_names_find(&module->spaces, import->space);
    program->failure = import->place;
    if (first->module && first->module != import->module)
        return DML_MISTAKE("'%s' already stands for %s", import->space, first->path);
    return FERRY_OK;
}

/** The list grows as it is walked, so files may source each other to any depth, or in a ring. */
static ferry_status load_sourced_files(dml_program *program)
{
    for (const dml_module *module = program->modules; module; module = module->next) {
        for (dml_import *import = module->imports; import; import = import->next) {
            ferry_status status = load_import(program, module, import);
            if (status != FERRY_OK && status != FERRY_ERR_HOST_MEMORY && program->script.is_dry_run)
                status = dml_program_list_failure(program, NULL);
            DML_TRY(status);
        }
    }
    return FERRY_OK;
}

ferry_status dml_load(dml_program *program)
{
    DML_TRY(dml_module_load_script(program));
    DML_TRY(load_sourced_files(program));

    /* This chain grows too, by the functions that each one calls. No others are looked at. */
    program->last_reached = &program->modules->main;
    for (dml_function *function = program->last_reached; function;
         function = function->reached.next) {
        DML_TRY(dml_resolve(program, function));
        DML_TRY(dml_rewrite(&program->arena, function));
        DML_TRY(dml_mark_last_uses(&program->arena, function));
    }
    DML_TRY(dml_mark_fusion(&program->modules->main));

    program->failure = (dml_place){0};
    size_t problems = program->listed.count;
    if (problems > 0)
        return DML_FAIL(FERRY_ERR_UNSUPPORTED, "the dry run found %zu problem%s", problems,
                        dml_plural(problems));
    return FERRY_OK;
}
