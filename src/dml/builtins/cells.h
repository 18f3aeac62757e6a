/** The cells of a matrix as doubles, row by row, whatever type it holds. */
#ifndef DML_BUILTINS_CELLS_H
#define DML_BUILTINS_CELLS_H

#include "dml/dml.h"
#include "dml/values/value.h"

/** Zeroed room for `count` items, even for none; or NULL, with a message that has the size. */
void *dml_scratch(size_t count, size_t item_size);

/** Points `pointer` at scratch memory for `count` of its items, and is a status. */
#define DML_ALLOCATE(pointer, count) \
    (((pointer) = dml_scratch(count, sizeof *(pointer))) ? FERRY_OK : FERRY_ERR_HOST_MEMORY)

/** Waits for `rows` rows from `first_row`, and copies them out. */
ferry_status dml_rows_get(const ferry_matrix *matrix, size_t first_row, size_t rows,
                          double *out_cells);

ferry_status dml_rows_set(ferry_matrix *matrix, size_t first_row, size_t rows, const double *cells);

/** All the cells, in memory that the caller frees. For builtins that need them all at once. */
ferry_status dml_matrix_to_doubles(const ferry_matrix *matrix, double **out_cells);

ferry_status dml_matrix_from_doubles(const dml_environment *environment, dml_shape shape,
                                     const double *cells, ferry_matrix **out);

#endif
