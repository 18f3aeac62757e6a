/** X[a:b, c:d] and L[a:b], on either side of an assignment. A list is indexed as one column. */
#ifndef DML_VALUES_INDEXING_H
#define DML_VALUES_INDEXING_H

#include "dml/values/value.h"

/**
 * The places of the bounds in a list of them. Each is an int counted from 1, or unset: without a
 * first bound the whole dimension is meant, and without a last one only the first. The rows
 * of a list may also be given by name.
 */
enum { DML_FIRST_ROW, DML_LAST_ROW, DML_FIRST_COL, DML_LAST_COL, DML_BOUND_COUNT };

/** The cells of `subject` that `bounds` select, if it is a matrix or a list and has them. */
ferry_status dml_index_locate(const dml_value *subject, const dml_value *bounds, ferry_block *out);

ferry_status dml_index_read(const dml_value *subject, const dml_value *bounds, dml_value *out);

/** Changes `*subject` in place, after copying it if it is shared. */
ferry_status dml_index_write(ferry_engine *engine, dml_value *subject, const dml_value *bounds,
                             const dml_value *cells);

#endif
