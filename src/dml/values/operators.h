/**
 * Cell-wise operators on any values. The matrix library defines the arithmetic; this adds DML's
 * rules for the types of results, for strings, and for which shapes go together.
 */
#ifndef DML_VALUES_OPERATORS_H
#define DML_VALUES_OPERATORS_H

#include "dml/values/value.h"

/** As a script spells it: "%/%", "min". */
const char *dml_operator_name(ferry_binary_op op);

ferry_status dml_operator_parse(const char *name, ferry_binary_op *out);

/** DML is stricter than the library: but for a column with a row, only the right is repeated. */
bool dml_shapes_conform(dml_shape a, dml_shape b);

ferry_status dml_apply_unary(ferry_unary_op op, const dml_value *a, dml_value *out);

/** May take `*a` for its result, so that a string can grow in place. */
ferry_status dml_apply_binary(ferry_binary_op op, dml_value *a, const dml_value *b, dml_value *out);

/** The same where both are known to be numbers. */
ferry_status dml_apply_to_numbers(ferry_binary_op op, const dml_value *a, const dml_value *b,
                                  dml_value *out);

#endif
