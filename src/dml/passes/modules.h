/** Finds the files of a program, and parses each of them once. */
#ifndef DML_PASSES_MODULES_H
#define DML_PASSES_MODULES_H

#include "dml/passes/program.h"

/** How a message goes on, once it has said that one of Apache's scripts is missing. */
#define DML_FETCH_ADVICE \
    "run ferry-fetch-scripts to get Apache's scripts, or name their folder with --scripts"

/** Parses the script itself, which becomes the first module. */
ferry_status dml_module_load_script(dml_program *program);

/** Sets `import->module`, unless it is set. */
ferry_status dml_module_load_import(dml_program *program, dml_import *import);

/** The first builtin/`name`.dml on the search path; NULL if there is none. */
ferry_status dml_module_load_builtin(dml_program *program, const char *name, dml_module **out);

#endif
