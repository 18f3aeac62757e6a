/** What the resolver and other topics need of the builtins for lists. */
#ifndef DML_BUILTINS_LISTS_H
#define DML_BUILTINS_LISTS_H

#include "dml/builtins/builtin.h"
#include "dml/values/list.h"

/** list(a = x, b = y), called as ("a", x, "b", y). */
extern const dml_builtin dml_named_list;

/** append() where the first argument is a list. */
ferry_status dml_append_to_list(const dml_call *call, dml_value *out);

#endif
