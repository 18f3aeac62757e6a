/** A script with the files that it needs: what the passes work on. */
#ifndef DML_PASSES_PROGRAM_H
#define DML_PASSES_PROGRAM_H

#include "dml/dml.h"
#include "dml/syntax/tree.h"

struct dml_program {
    dml_script script;
    dml_arena arena;
    dml_module *modules; /**< The script itself comes first. */
    dml_names modules_by_path;
    dml_function *last_reached; /**< The end of the chain that starts at the script's `main`. */

    FILE *errors;      /**< While it is being loaded. */
    dml_place failure; /**< What to blame when a pass fails. */
    dml_names listed;  /**< The failures that a dry run has explained. */
};

/**
 * For a dry run: explains the failure that has just been raised, unless it has done so before.
 * `within` is the function at fault, or NULL. Fails only if memory runs out.
 */
ferry_status dml_program_list_failure(dml_program *program, const dml_function *within);

#endif
