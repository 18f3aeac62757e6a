/* Products with a sparse factor. Each becomes one that goes by the rows of a CSR matrix. */
#include "matrix/sparse/combine.h"
#include "matrix/sparse/compute.h"
#include "matrix/sparse/convert.h"
#include "matrix/sparse/on_device.h"
#include "matrix/sparse/product.h"
#include "matrix/sparse/trace.h"
#include "matrix/sparse_ops.h"

static ferry_orientation flipped(ferry_orientation is)
{
    return is == FERRY_AS_IS ? FERRY_TRANSPOSED : FERRY_AS_IS;
}

static ferry_status sparse_times_dense(const ferry_matrix *a, ferry_orientation a_is,
                                       const ferry_matrix *b, ferry_orientation b_is,
                                       ferry_matrix **out)
{
    size_t rows = a_is == FERRY_AS_IS ? a->rows : a->cols;
    size_t cols = b_is == FERRY_AS_IS ? b->cols : b->rows;
    TRY(layout_check_dense(layout_sized(matrix_layout(a), rows, cols)));
    csr *left;
    TRY(matrix_oriented_csr(a, a_is, &left));
    ferry_matrix *right;
    TRY((b_is == FERRY_AS_IS ? ferry_matrix_clone : ferry_matrix_transpose)(b, &right));

    dense stored = csr_values(left);
    double flops = (double)stored.count * (FLOPS_PER_ENTRY + 2.0 * (double)cols);
    operation op;
    ferry_status status = operation_begin((demand){{a, right}, &stored, rows, cols, flops}, &op);
    if (status == FERRY_OK)
        status = operation_end(&op, csr_multiply(&op.at, op.out, left, matrix_cells(right)), out);
    ferry_matrix_destroy(right);
    return status;
}

/* Leaves `*out` NULL if the product turns out to be sparse after all. */
static ferry_status try_dense_product(const csr *a, const csr *b, ferry_matrix **out)
{
    layout of = layout_sized(a->layout, a->layout.rows, b->layout.cols);
    ferry_matrix *result;
    TRY(ferry_matrix_create(of.engine, of.type, of.rows, of.cols, &result));
    size_t nonzeros = 0;
    ferry_status status = product_by_panels(a, b, matrix_cells(result));
    if (status == FERRY_OK && layout_suits_sparse(of, 0))
        status = device_count_nonzeros(of, matrix_cells(result), &nonzeros);
    if (status != FERRY_OK || layout_suits_sparse(of, nonzeros)) {
        ferry_matrix_destroy(result);
        return status;
    }
    atomic_fetch_add(&of.engine->device_ops, 1);
    *out = result;
    return FERRY_OK;
}

/* `a` and `b` are the factors as they are multiplied, of which `first` is the one on the left. */
static ferry_status sparse_times_sparse(const ferry_matrix *first, const csr *a, const csr *b,
                                        ferry_matrix **out)
{
    source left = source_of_csr(a), right = source_of_csr(b);
    product_ways ways = {0};
    if (sources_are_traced(left, right))
        TRY(product_find_ways(a, b, &ways));
    *out = NULL;
    if (ways.by_panels)
        TRY(try_dense_product(a, b, out));
    if (*out)
        return FERRY_OK;
    csr *made;
    ferry_status status = ways.by_terms ? product_by_terms(a, b, ways.terms, &made)
                                        : source_multiply(left, right, &made);
    return matrix_from_pattern(first, made, status, out);
}

ferry_status sparse_multiply(const ferry_matrix *a, ferry_orientation a_is, const ferry_matrix *b,
                             ferry_orientation b_is, ferry_matrix **out)
{
    if (!ferry_matrix_is_sparse(b))
        return sparse_times_dense(a, a_is, b, b_is, out);
    if (!ferry_matrix_is_sparse(a)) {
        ferry_matrix *reversed = NULL;
        TRY(sparse_times_dense(b, flipped(b_is), a, flipped(a_is), &reversed));
        ferry_status status = ferry_matrix_transpose(reversed, out);
        ferry_matrix_destroy(reversed);
        return status;
    }
    csr *left, *right;
    TRY(matrix_oriented_csr(a, a_is, &left));
    TRY(matrix_oriented_csr(b, b_is, &right));
    return sparse_times_sparse(a, left, right, out);
}

ferry_status sparse_gram_multiply(const ferry_matrix *x, const ferry_matrix *v, ferry_matrix **out)
{
    ferry_matrix *inner = NULL;
    TRY(sparse_multiply(x, FERRY_AS_IS, v, FERRY_AS_IS, &inner));
    ferry_status status = ferry_matrix_multiply(x, FERRY_TRANSPOSED, inner, FERRY_AS_IS, out);
    ferry_matrix_destroy(inner);
    return status;
}
