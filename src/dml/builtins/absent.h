/**
 * The builtins of SystemDS 3.4 that are in none of Ferry's tables. They are known by name, so that
 * a script that uses one is not told that it has made a typing error.
 */
#ifndef DML_BUILTINS_ABSENT_H
#define DML_BUILTINS_ABSENT_H

#include "dml/support/names.h"

#include <stdbool.h>

/** Fails, with the reason, if `name` is a native builtin of SystemDS that Ferry does without. */
ferry_status dml_builtin_check_supported(const char *name);

/** The name of the file that would define the builtin. It differs for only one. */
const char *dml_builtin_script_name(const char *name);

/** Whether Apache writes this builtin in DML. */
bool dml_builtin_is_script(const char *name);

void dml_builtin_offer_scripts(dml_suggestion *suggestion);

#endif
