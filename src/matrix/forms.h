/* Between a matrix and the forms that it may be held in. */
#ifndef FERRY_MATRIX_FORMS_H
#define FERRY_MATRIX_FORMS_H

#include "matrix/matrix.h"

/* Its entries, in whichever form is at hand. */
source matrix_source(const ferry_matrix *a);

/* The CSR form of a sparse matrix, which keeps and owns it. */
ferry_status matrix_csr(const ferry_matrix *a, csr **out);

/* The same, or its transpose. */
ferry_status matrix_oriented_csr(const ferry_matrix *a, ferry_orientation is, csr **out);

/* Makes `*out` of `made`, in the given form, unless `status` has failed. Releases `made`. */
ferry_status matrix_from_csr(csr *made, ferry_status status, ferry_form form, ferry_matrix **out);

/*
 * The same for a result whose pattern the host made from `a`. Density decides its form. The
 * operation is counted where the values were made.
 */
ferry_status matrix_from_pattern(const ferry_matrix *a, csr *made, ferry_status status,
                                 ferry_matrix **out);

/* Operands in dense form. Those that were not are converted, until dense_operands_end(). */
typedef struct {
    const ferry_matrix *in[MAX_OPERANDS];
    ferry_matrix *converted[MAX_OPERANDS];
} dense_operands;

/* Any of `in` may be NULL. After a failure there is nothing to end. */
ferry_status dense_operands_begin(dense_operands *operands);

/* Returns `status`. */
ferry_status dense_operands_end(dense_operands *operands, ferry_status status);

/* Changes the form of `a` itself. */
ferry_status matrix_reform(ferry_matrix *a, ferry_form form);

/* Gives `a` the form that its density calls for, if there is memory for that. */
void matrix_settle(ferry_matrix *a);

/* Readies a sparse matrix for change: it gets MCSR of its own, and forgets its other forms. */
ferry_status matrix_own_lists(ferry_matrix *a);

/* Changes the cells of a sparse matrix from (`row`, `col`), after which it may be dense. */
ferry_status matrix_assign_entries(ferry_matrix *a, size_t row, size_t col, source b);

#endif
