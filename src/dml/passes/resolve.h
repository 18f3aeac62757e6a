/**
 * Replaces the names in a function with what they mean: variables with slots, calls with callees,
 * and $arguments with their values.
 *
 * What has no meaning becomes a refusal, which fails only if it is reached: a library may mention
 * a builtin that Ferry lacks, and a script a $argument that this run does not need. Where it is
 * certain to be reached, it fails at once instead, before any data has been read. A dry run lists
 * them all.
 */
#ifndef DML_PASSES_RESOLVE_H
#define DML_PASSES_RESOLVE_H

#include "dml/passes/program.h"

ferry_status dml_resolve(dml_program *program, dml_function *function);

#endif
