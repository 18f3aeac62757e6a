/**
 * Finds where each variable's value is needed for the last time. That read hands the value over, so
 * that it can be changed in place, or freed. A value that ends without a read is released after the
 * statement in which it does.
 */
#ifndef DML_PASSES_LIVENESS_H
#define DML_PASSES_LIVENESS_H

#include "dml/syntax/tree.h"

/** Any pass that moves or drops reads must have run. */
ferry_status dml_mark_last_uses(dml_arena *arena, dml_function *function);

#endif
