#ifndef DML_MATRICES_SOLVE_H
#define DML_MATRICES_SOLVE_H

#include "dml/values/value.h"

/** ferry_matrix_solve(), but a singular square system gets one of its solutions, if it has any. */
ferry_status dml_solve(const ferry_matrix *a, const ferry_matrix *b, dml_value *out);

#endif
