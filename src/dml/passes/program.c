#include "dml/passes/program.h"

#include <string.h>

/* Of a longer chain of calls, only the innermost are printed. */
enum { CALLS_SHOWN = 8 };

/** A file that does not parse is read anew for each use, so places are compared by their names. */
static ferry_status remember_failure(dml_program *program, bool *out_is_new)
{
    dml_place place = program->failure;
    dml_text *key = NULL;
    DML_TRY(dml_text_printf(&key, "%s:%td:%s", place.source->name, place.at - place.source->text,
                            ferry_error_message()));
    *out_is_new = !dml_names_find(&program->listed, key->chars);
    char *kept = *out_is_new ? dml_arena_copy(&program->arena, key->chars, key->length) : NULL;
    dml_text_release(key);
    if (!*out_is_new)
        return FERRY_OK;
    return kept ? dml_names_add(&program->listed, &program->arena, kept, kept)
                : DML_OUT_OF_MEMORY();
}

ferry_status dml_program_list_failure(dml_program *program, const dml_function *within)
{
    bool is_new;
    DML_TRY(remember_failure(program, &is_new));
    if (!is_new)
        return FERRY_OK;

    dml_place_print_error(program->failure, program->errors);
    for (size_t shown = 0; within && within->reached.caller && shown < CALLS_SHOWN; shown++) {
        dml_place_print_call(within->reached.name, within->reached.place, program->errors);
        within = within->reached.caller;
    }
    return FERRY_OK;
}
