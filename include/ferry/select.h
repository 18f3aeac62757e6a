/** Picking rows out of a matrix, which is how to filter, shuffle or sort one. */
#ifndef FERRY_SELECT_H
#define FERRY_SELECT_H

#include <ferry/matrix.h>

/**
 * A matrix of `count` rows, of which the ith is row rows[i] of `a`. Rows may come in any order, and
 * any number of times. Runs on the host and waits. For columns, transpose before and after.
 *
 * The result is dense if `a` is, and otherwise takes the form that its density calls for. Where `a`
 * is too large for the host's budget, rows out of order take 32 bytes each beside that budget.
 */
FERRY_API ferry_status ferry_matrix_take_rows(const ferry_matrix *a, size_t count,
                                              const size_t *rows, ferry_matrix **out);

#endif
