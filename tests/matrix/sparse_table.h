/* Tables that are mostly zeros, whose matrices are sparse. */
#ifndef FERRY_TESTS_MATRIX_SPARSE_TABLE_H
#define FERRY_TESTS_MATRIX_SPARSE_TABLE_H

#include "table.h"

#include <ferry/sparse.h>

/*
 * Seeded halves, in rows of very unequal length: many are empty, and a few nearly or wholly full,
 * so that wide shapes have rows longer than a tile, and than the tiny budget.
 */
table table_sparse(const setting *s, shape size, uint64_t seed);

/* Replaces the table's matrix with a sparse one. */
table table_made_sparse(table t);

/* Tiny, tall, with several tiles, with long rows, and empty. */
enum { SPARSE_SHAPE_COUNT = 7 };
extern const shape sparse_shapes[SPARSE_SHAPE_COUNT];

/* As assert_equal(), and that its density decided its form. */
void assert_settled(ferry_matrix *got, table want);

uint64_t conversions(const setting *s, ferry_conversion kind);

#endif
