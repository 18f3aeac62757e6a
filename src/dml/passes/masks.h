/**
 * Finds the products whose cells matter only where some variable, a mask, is not zero, as in
 * W * (U %*% t(V) - X). Whether a mask is a sparse matrix is known only as the product runs.
 */
#ifndef DML_PASSES_MASKS_H
#define DML_PASSES_MASKS_H

#include "dml/support/arena.h"
#include "dml/syntax/tree.h"

/** The other rules have seen all of `expr`, which may be NULL. Fails only if memory runs out. */
ferry_status dml_find_masks(dml_arena *arena, dml_expr *expr);

#endif
