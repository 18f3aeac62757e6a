/** The cells of a matrix as doubles, row by row, whatever type it holds. */
#ifndef DML_MATRICES_CELLS_H
#define DML_MATRICES_CELLS_H

#include "dml/dml.h"
#include "dml/support/scratch.h"
#include "dml/values/value.h"

/** Waits for `rows` rows from `first_row`, and copies them out. */
ferry_status dml_rows_get(const ferry_matrix *matrix, size_t first_row, size_t rows,
                          double *out_cells);

ferry_status dml_rows_set(ferry_matrix *matrix, size_t first_row, size_t rows, const double *cells);

/** All the cells, in memory that the caller frees. For builtins that need them all at once. */
ferry_status dml_matrix_to_doubles(const ferry_matrix *matrix, double **out_cells);

ferry_status dml_matrix_from_doubles(const dml_environment *environment, dml_shape shape,
                                     const double *cells, ferry_matrix **out);

#endif
