/* Tests of sparse_sample.c, which belong to a suite of sparse_compute.c. */
#ifndef FERRY_TESTS_MATRIX_SPARSE_SAMPLE_H
#define FERRY_TESTS_MATRIX_SPARSE_SAMPLE_H

void samples_match_the_whole_product(void **state);
void samples_take_any_form_and_orientation(void **state);
void samples_ignore_what_the_mask_hides(void **state);
void samples_need_sizes_that_agree(void **state);

#endif
