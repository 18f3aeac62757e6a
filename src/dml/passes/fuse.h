/**
 * Marks the operations that can join a fused pass, and the results that may be deferred for one:
 * those that only such operations read, in the same expression, in the next few statements, or
 * across a call. Whether they are matrices at all is found as the script runs.
 */
#ifndef DML_PASSES_FUSE_H
#define DML_PASSES_FUSE_H

#include "dml/syntax/tree.h"

/** For `script` and all that it reaches, in which last uses must have been marked. */
ferry_status dml_mark_fusion(dml_function *script);

#endif
