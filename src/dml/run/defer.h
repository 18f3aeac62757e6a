/**
 * Deferred matrices: cell-wise operators that have been checked but not run, so that those which
 * follow can join them in one pass. passes/fuse.h decides where one may appear.
 */
#ifndef DML_RUN_DEFER_H
#define DML_RUN_DEFER_H

#include "dml/builtins/fusible.h"

/**
 * Applies the operation, and releases its operands, so that it may write over them. With
 * `may_defer`, a result that is no aggregate is deferred.
 *
 * If the operands are not matrices and numbers that go together, this leaves `*out` unset and
 * computes those that are deferred: the operation's ordinary form has to run, or to refuse them.
 */
ferry_status dml_apply_fused(dml_fusion fusion, bool may_defer, dml_value *operands,
                             dml_value *out);

#endif
