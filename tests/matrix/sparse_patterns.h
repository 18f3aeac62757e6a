/* Tests of the work that makes a new pattern. They are part of the suites of sparse_compute.c. */
#ifndef FERRY_TESTS_MATRIX_SPARSE_PATTERNS_H
#define FERRY_TESTS_MATRIX_SPARSE_PATTERNS_H

void sparse_transposes_slices_and_reshapes(void **state);
void sparse_zeros_do_not_decide_the_form(void **state);
void sparse_binds_with_either_form(void **state);
void sparse_patterns_merge(void **state);
void sparse_times_sparse(void **state);
void sparse_products_skip_missing_zeros(void **state);
void sparse_gram_is_symmetric(void **state);
void sparse_extremes_are_found_in_place(void **state);

#endif
