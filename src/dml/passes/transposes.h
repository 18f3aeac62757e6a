/** Rules that spare a transpose which is only an operand. */
#ifndef DML_PASSES_TRANSPOSES_H
#define DML_PASSES_TRANSPOSES_H

#include "dml/syntax/tree.h"

/** Has `expr` do without the t() around its operands, which are not yet rewritten. */
void dml_absorb_transposes(dml_expr *expr);

#endif
