/** Expressions as -explain shows them: as DML, with each nested operator in brackets. */
#ifndef DML_PASSES_SPELL_H
#define DML_PASSES_SPELL_H

#include "dml/syntax/tree.h"

/** `expr` is resolved, and belongs to a function of `module`. */
void dml_expr_print(const dml_expr *expr, const dml_module *module, FILE *stream);

/** Its name, after that of its file unless that is `module`: affine::forward. */
void dml_function_print_name(const dml_function *function, const dml_module *module, FILE *stream);

#endif
