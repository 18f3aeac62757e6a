/** Going through a matrix on the host as doubles, with only a batch of its cells in memory. */
#ifndef DML_MATRICES_BATCHES_H
#define DML_MATRICES_BATCHES_H

#include "dml/matrices/cells.h"

enum { DML_BATCH_CELLS = 1 << 14, DML_BATCH_INPUTS = 3 };

/** The same cells of each input. They are numbered row by row. */
typedef struct {
    size_t first, count;
    const double *cells[DML_BATCH_INPUTS];
} dml_batch;

/**
 * Shows `visit` all the cells of `count` inputs side by side. At least one is a matrix, and all the
 * matrices have one number of cells. A number stands for every cell, and an unset value for ones.
 */
ferry_status dml_read_batches(const dml_value *inputs, size_t count,
                              ferry_status (*visit)(void *state, const dml_batch *batch),
                              void *state);

/** Makes a column of `rows` cells, which `fill` supplies in order. */
ferry_status dml_write_batches(const dml_environment *environment, size_t rows,
                               void (*fill)(void *state, size_t first, size_t count, double *out),
                               void *state, ferry_matrix **out);

typedef struct {
    ferry_status (*cell)(void *state, size_t row, size_t col, double value);
    /** Optional. Follows the cells of each row, even if it had none. */
    ferry_status (*row_end)(void *state, size_t row);
} dml_visitor;

/** Visits the cells row by row: all those of a dense matrix, and the nonzeros of a sparse one. */
ferry_status dml_walk_rows(const ferry_matrix *matrix, dml_visitor visitor, void *state);

/** Walks the rows of the transpose. */
ferry_status dml_walk_cols(const ferry_matrix *matrix, dml_visitor visitor, void *state);

#endif
