/**
 * Marks the operations that can join a fused pass, and the results that may be deferred for one:
 * those that only such operations read, in the same expression or in the next few statements.
 * Whether they are matrices at all is found as the script runs.
 */
#ifndef DML_PASSES_FUSE_H
#define DML_PASSES_FUSE_H

#include "dml/syntax/tree.h"

/** Last uses must have been marked. */
void dml_mark_fusion(dml_function *function);

#endif
