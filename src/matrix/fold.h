/*
 * Folding many cells into one. A fold goes in rounds, each of which leaves one value for a strip of
 * a row or a stack of rows. That keeps sums accurate, and their order depends on the shape alone.
 * The cells to fold may not be empty.
 */
#ifndef FERRY_MATRIX_FOLD_H
#define FERRY_MATRIX_FOLD_H

#include "matrix/fusion.h"

typedef struct {
    term_id term;
    merge_id merge;
    operand b;               /* if the term has one */
    const fused_pass *fused; /* if it computes the cells, of which `a` then gives only the shape */
} folding;

/* `b` is one cell, or as large as `a`. */
ferry_status dense_fold_all(const site *at, dense out, dense a, folding fold);

/* `b` has a cell for each row. */
ferry_status dense_fold_rows(const site *at, dense out, dense a, folding fold);

/* `b` has a cell for each column. To `resume` is to merge the result into what `out` holds. */
ferry_status dense_fold_columns(const site *at, dense out, dense a, folding fold, bool resume);

/* Whichever of those goes along `axis`. */
ferry_status dense_fold(const site *at, dense out, dense a, ferry_axis axis, folding fold);

/* The value that a merge starts from. */
double merge_neutral(merge_id merge);

#endif
