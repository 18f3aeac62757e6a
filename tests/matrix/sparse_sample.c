/* Products that are needed only where a mask is not zero, in every setting. */
#include "sparse_sample.h"

#include "sparse_table.h"

#include <math.h>

static void check_samples(table mask, table a, ferry_orientation a_is, table b,
                          ferry_orientation b_is)
{
    table want = table_product(a, a_is, b, b_is);
    for (size_t i = 0; i < want.rows * want.cols; i++)
        want.cells[i] = mask.cells[i] != 0 ? want.cells[i] : 0;
    ferry_matrix *got;
    assert_ok(ferry_matrix_sample_product(mask.matrix, a.matrix, a_is, b.matrix, b_is, &got));
    assert_int_equal(ferry_matrix_is_sparse(got), ferry_matrix_is_sparse(mask.matrix));
    assert_equal(got, want);
}

/* By rows, and by columns. */
static void check_sample_products(table w, table u, table v)
{
    table weighted = table_product(u, FERRY_AS_IS, v, FERRY_TRANSPOSED);
    for (size_t i = 0; i < w.rows * w.cols; i++)
        weighted.cells[i] *= w.cells[i];
    ferry_matrix *got;
    assert_ok(ferry_matrix_sample_multiply(w.matrix, FERRY_AS_IS, u.matrix, v.matrix, &got));
    assert_equal(got, table_product(weighted, FERRY_AS_IS, v, FERRY_AS_IS));
    assert_ok(ferry_matrix_sample_multiply(w.matrix, FERRY_TRANSPOSED, v.matrix, u.matrix, &got));
    assert_equal(got, table_product(weighted, FERRY_TRANSPOSED, u, FERRY_AS_IS));
    table_free(weighted);
}

static void check_at_rank(const setting *s, table mask, size_t rank)
{
    table u = table_halves(s, mask.rows, rank, 1), v = table_halves(s, mask.cols, rank, 2);
    uint64_t densified = conversions(s, FERRY_SPARSE_TO_DENSE);
    check_samples(mask, u, FERRY_AS_IS, v, FERRY_TRANSPOSED);
    check_sample_products(mask, u, v);
    assert_int_equal(conversions(s, FERRY_SPARSE_TO_DENSE), densified);
    table_free(v);
    table_free(u);
}

/* Under the tiny budget, long factors go in bands, and wide ones in panels. */
void samples_match_the_whole_product(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 0; i < SPARSE_SHAPE_COUNT; i++) {
        table mask = table_sparse(s, sparse_shapes[i], i);
        check_at_rank(s, mask, 0);
        check_at_rank(s, mask, 1);
        check_at_rank(s, mask, mask.rows * mask.cols > 50000 ? 5 : 19);
        if (!s->roomy && mask.cols > 4000)
            check_at_rank(s, mask, 42); /* too large for the cache */
        table_free(mask);
    }
}

void samples_take_any_form_and_orientation(void **state)
{
    const setting *s = setting_of(state);
    table masks[] = {table_sparse(s, (shape){9, 9}, 1), table_halves(s, 9, 9, 2)};
    table a = table_halves(s, 9, 9, 3), b = table_sparse(s, (shape){9, 9}, 4);
    for (size_t i = 0; i < COUNT(masks); i++) {
        for (unsigned turns = 0; turns < 4; turns++)
            check_samples(masks[i], a, turns % 2, b, turns / 2);
        check_sample_products(masks[i], b, a);
        table_free(masks[i]);
    }
    table_free(b);
    table_free(a);
}

void samples_ignore_what_the_mask_hides(void **state)
{
    const setting *s = setting_of(state);
    table entries = table_made_sparse(table_of(s, 2, 3, (double[]){2, 1, 0, 0, 2, 2}));
    table u = table_of(s, 2, 1, (double[]){1, -2});
    table v = table_of(s, 3, 1, (double[]){NAN, INFINITY, 3});
    table mask = table_zeros(2, 3); /* which stores a zero in place of the 1 */
    assert_ok(ferry_matrix_scalar_right(FERRY_OP_GREATER, entries.matrix, 1, &mask.matrix));
    for (size_t i = 0; i < 6; i++)
        mask.cells[i] = entries.cells[i] > 1;
    check_samples(mask, u, FERRY_AS_IS, v, FERRY_TRANSPOSED);

    ferry_matrix *got;
    assert_ok(ferry_matrix_sample_multiply(entries.matrix, FERRY_AS_IS, u.matrix, v.matrix, &got));
    assert_equal(got, table_of(s, 2, 1, (double[]){NAN, -INFINITY}));
    table_free(mask);
    table_free(v);
    table_free(u);
    table_free(entries);
}

void samples_need_sizes_that_agree(void **state)
{
    const setting *s = setting_of(state);
    table mask = table_sparse(s, (shape){4, 3}, 1);
    table u = table_halves(s, 4, 2, 2), v = table_halves(s, 3, 2, 3);
    ferry_matrix *m = mask.matrix, *got;
    const ferry_status refusals[] = {
        ferry_matrix_sample_product(m, u.matrix, FERRY_AS_IS, v.matrix, FERRY_AS_IS, &got),
        ferry_matrix_sample_product(m, v.matrix, FERRY_AS_IS, u.matrix, FERRY_TRANSPOSED, &got),
        ferry_matrix_sample_product(m, u.matrix, FERRY_AS_IS, v.matrix, 2, &got),
        ferry_matrix_sample_product(NULL, u.matrix, FERRY_AS_IS, v.matrix, FERRY_TRANSPOSED, &got),
        ferry_matrix_sample_multiply(m, FERRY_TRANSPOSED, u.matrix, v.matrix, &got),
        ferry_matrix_sample_multiply(m, FERRY_AS_IS, u.matrix, m, &got),
        ferry_matrix_sample_multiply(m, FERRY_AS_IS, u.matrix, v.matrix, NULL),
    };
    for (size_t i = 0; i < COUNT(refusals); i++)
        assert_int_equal(refusals[i], FERRY_ERR_ARGUMENT);
    assert_null(got);
    table_free(v);
    table_free(u);
    table_free(mask);
}
