/** Matches the arguments of a call to the parameters of what it calls. */
#ifndef DML_PASSES_BIND_H
#define DML_PASSES_BIND_H

#include "dml/syntax/tree.h"

/**
 * Gives `call` an operand for each parameter, in their order. Named arguments go where they say,
 * and the others fill the remaining parameters from the left. `*blame` may be moved to an argument.
 */
ferry_status dml_bind_arguments(dml_arena *arena, const dml_signature *signature, dml_expr *call,
                                dml_place *blame);

/**
 * The same for list(), where the names of arguments are data. As in SystemDS, they count only if
 * every entry has one.
 */
ferry_status dml_bind_entries(dml_arena *arena, dml_expr *call, dml_place *blame);

#endif
