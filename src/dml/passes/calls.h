/** Finds what a call means: a function of the script, a builtin, or one of Apache's scripts. */
#ifndef DML_PASSES_CALLS_H
#define DML_PASSES_CALLS_H

#include "dml/passes/program.h"

/**
 * Gives `call`, which stands in `caller`, its callee and its arguments in order. Files are loaded
 * as they are needed, and a function that is new joins the program's chain of those reached.
 */
ferry_status dml_resolve_call(dml_program *program, const dml_function *caller, dml_expr *call,
                              size_t results_wanted);

#endif
