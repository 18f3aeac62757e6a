/* The public products that are needed only where a mask is not zero. */
#include "matrix/forms.h"
#include "matrix/sparse/compute.h"
#include "matrix/sparse/sample.h"

static size_t rows_of(const ferry_matrix *a, ferry_orientation is)
{
    return is == FERRY_AS_IS ? a->rows : a->cols;
}

static size_t cols_of(const ferry_matrix *a, ferry_orientation is)
{
    return is == FERRY_AS_IS ? a->cols : a->rows;
}

/* A matrix as it is to be used. */
typedef struct {
    const ferry_matrix *matrix;
    ferry_orientation is;
} oriented;

static ferry_status check_operands(oriented mask, oriented a, oriented b, ferry_matrix **out)
{
    TRY(matrix_check(a.matrix, b.matrix, out));
    TRY(matrix_check(mask.matrix, a.matrix, out));
    if ((unsigned)(mask.is | a.is | b.is) > FERRY_TRANSPOSED)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "an operand is FERRY_AS_IS or FERRY_TRANSPOSED");
    size_t rows = rows_of(mask.matrix, mask.is), cols = cols_of(mask.matrix, mask.is);
    size_t a_rows = rows_of(a.matrix, a.is), a_cols = cols_of(a.matrix, a.is);
    size_t b_rows = rows_of(b.matrix, b.is), b_cols = cols_of(b.matrix, b.is);
    if (a_rows == rows && a_cols == b_rows && b_cols == cols)
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_ARGUMENT,
                           "cannot sample the product of a %zu x %zu matrix and a %zu x %zu matrix "
                           "with a %zu x %zu mask: the sizes differ",
                           a_rows, a_cols, b_rows, b_cols, rows, cols);
}

/* `a` in dense form, and transposed if `turns`. */
static ferry_status dense_factor(const ferry_matrix *a, bool turns, ferry_matrix **out)
{
    ferry_matrix *cells;
    TRY(ferry_matrix_convert(a, FERRY_FORM_DENSE, &cells));
    ferry_status status = (turns ? ferry_matrix_transpose : ferry_matrix_clone)(cells, out);
    ferry_matrix_destroy(cells);
    return status;
}

static double flops_of(const csr *mask, size_t flops_per_sample)
{
    return (double)mask->pattern->count * (FLOPS_PER_ENTRY + (double)flops_per_sample);
}

/* The samples themselves */

static ferry_status sample_sparse(const ferry_matrix *mask, const ferry_matrix *u,
                                  const ferry_matrix *v, ferry_matrix **out)
{
    csr *places, *made;
    TRY(matrix_csr(mask, &places));
    TRY(csr_create_like(places, &made));
    site at = matrix_place((demand){.inputs = {mask, u, v},
                                    .rows = 1,
                                    .cols = places->pattern->count,
                                    .flops = flops_of(places, 2 * u->cols)});
    ferry_status status = csr_sample(&at, made, places, matrix_cells(u), matrix_cells(v));
    return matrix_from_csr(made, status, FERRY_FORM_SPARSE, out);
}

static ferry_status sample_dense(const ferry_matrix *mask, const ferry_matrix *u,
                                 const ferry_matrix *v, ferry_matrix **out)
{
    ferry_matrix *product = NULL, *zero = NULL;
    ferry_status status = ferry_matrix_multiply(u, FERRY_AS_IS, v, FERRY_TRANSPOSED, &product);
    if (status == FERRY_OK)
        status = ferry_matrix_create(mask->engine, mask->type, 1, 1, &zero);
    if (status == FERRY_OK)
        status = ferry_matrix_select(mask, product, zero, out);
    ferry_matrix_destroy(zero);
    ferry_matrix_destroy(product);
    return status;
}

ferry_status ferry_matrix_sample_product(const ferry_matrix *mask, const ferry_matrix *a,
                                         ferry_orientation a_is, const ferry_matrix *b,
                                         ferry_orientation b_is, ferry_matrix **out)
{
    TRY(check_operands((oriented){mask, FERRY_AS_IS}, (oriented){a, a_is}, (oriented){b, b_is},
                       out));
    ferry_matrix *u = NULL, *v = NULL;
    ferry_status status = dense_factor(a, a_is == FERRY_TRANSPOSED, &u);
    if (status == FERRY_OK)
        status = dense_factor(b, b_is == FERRY_AS_IS, &v);
    if (status == FERRY_OK)
        status = (ferry_matrix_is_sparse(mask) ? sample_sparse : sample_dense)(mask, u, v, out);
    ferry_matrix_destroy(v);
    ferry_matrix_destroy(u);
    return status;
}

/* Their product with the second factor */

static ferry_status multiply_sparse(oriented w, const ferry_matrix *u, const ferry_matrix *v,
                                    ferry_matrix **out)
{
    csr *weights;
    TRY(matrix_oriented_csr(w.matrix, w.is, &weights));
    dense stored = csr_values(weights);
    operation op;
    TRY(operation_begin(
        (demand){{w.matrix, u, v}, &stored, u->rows, u->cols, flops_of(weights, 4 * u->cols)},
        &op));
    return operation_end(
        &op, csr_sample_multiply(&op.at, op.out, weights, matrix_cells(u), matrix_cells(v)), out);
}

static ferry_status multiply_dense(oriented w, const ferry_matrix *u, const ferry_matrix *v,
                                   ferry_matrix **out)
{
    bool as_is = w.is == FERRY_AS_IS;
    ferry_matrix *product = NULL, *weighted = NULL;
    ferry_status status = ferry_matrix_multiply(as_is ? u : v, FERRY_AS_IS, as_is ? v : u,
                                                FERRY_TRANSPOSED, &product);
    if (status == FERRY_OK)
        status = ferry_matrix_binary(FERRY_OP_MULTIPLY, w.matrix, product, &weighted);
    ferry_matrix_destroy(product);
    if (status == FERRY_OK)
        status = ferry_matrix_multiply(weighted, w.is, v, FERRY_AS_IS, out);
    ferry_matrix_destroy(weighted);
    return status;
}

ferry_status ferry_matrix_sample_multiply(const ferry_matrix *w, ferry_orientation w_is,
                                          const ferry_matrix *u, const ferry_matrix *v,
                                          ferry_matrix **out)
{
    oriented weights = {w, w_is};
    TRY(check_operands(weights, (oriented){u, FERRY_AS_IS}, (oriented){v, FERRY_TRANSPOSED}, out));
    dense_operands factors = {.in = {u, v}};
    TRY(dense_operands_begin(&factors));
    return dense_operands_end(&factors,
                              (ferry_matrix_is_sparse(w) ? multiply_sparse : multiply_dense)(
                                  weights, factors.in[0], factors.in[1], out));
}
