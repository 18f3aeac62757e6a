/* The public products: each is turned into a form that goes by rows, and tiled if it must be. */
#include "matrix/fold.h"
#include "matrix/map.h"
#include "matrix/move.h"
#include "matrix/product.h"
#include "matrix/sparse_ops.h"

/* With fewer terms, adding up a vector's lanes for each cell costs more than a general product. */
enum { SHORT_DEPTH = 64 };

static factor flipped(factor a)
{
    return (factor){a.cells, !a.transposed};
}

/* Cells that are either borrowed from an operand or made for the occasion. */
typedef struct {
    dense cells;
    dense scratch; /* to be freed */
} temporary;

static ferry_status temporary_make(const site *at, size_t rows, size_t cols, temporary *out)
{
    ferry_status status = site_scratch(at, rows, cols, &out->scratch);
    out->cells = out->scratch;
    return status;
}

/* Room for the transpose of `a`. A vector is its own. */
static ferry_status temporary_for_transpose(const site *at, dense a, temporary *out)
{
    *out = (temporary){.cells = dense_wrapped(a, a.rows)};
    return dense_is_vector(a) ? FERRY_OK : temporary_make(at, a.cols, a.rows, out);
}

static ferry_status transposed(const site *at, dense a, temporary *out)
{
    ferry_status status = temporary_for_transpose(at, a, out);
    return out->scratch.array ? dense_transpose(at, out->cells, a) : status;
}

/* Tiling, for rows that are too long */

/* A block of a factor, cut short at its edges. Whole rows are borrowed, and parts of rows copied.
 */
static ferry_status factor_block(const site *at, factor a, ferry_block block, temporary *out)
{
    if (a.transposed)
        block = (ferry_block){
            .row = block.col, .col = block.row, .rows = block.cols, .cols = block.rows};
    dense band = dense_band(a.cells, block.row, block.rows);
    size_t cols = smaller(block.cols, band.cols - block.col);
    if (cols == band.cols || band.rows == 1) {
        *out = (temporary){.cells = cols == band.cols ? band : dense_run(band, 0, block.col, cols)};
        return FERRY_OK;
    }
    ferry_status status = temporary_make(at, band.rows, cols, out);
    return status == FERRY_OK ? dense_copy_columns(at, out->cells, 0, band, block.col, cols)
                              : status;
}

/* `out` is the block of the product that starts at (`row`, `col`). */
static ferry_status multiply_block(const site *at, product p, dense out, size_t row, size_t col)
{
    size_t depth = factor_cols(p.a);
    size_t step = p.a.transposed ? depth : at->max_row;
    ferry_status status = FERRY_OK;
    for (size_t term = 0; term < depth && status == FERRY_OK; term += step) {
        temporary a = {0}, b = {0};
        status = factor_block(
            at, p.a, (ferry_block){.row = row, .col = term, .rows = out.rows, .cols = step}, &a);
        if (status == FERRY_OK)
            status = factor_block(
                at, p.b, (ferry_block){.row = term, .col = col, .rows = step, .cols = out.cols},
                &b);
        if (status == FERRY_OK)
            status = product_run(at, (product){.out = out,
                                               .a = {a.cells, p.a.transposed},
                                               .b = {b.cells, p.b.transposed},
                                               .accumulate = p.accumulate || term > 0,
                                               .upper = p.upper});
        scratch_free(b.scratch);
        scratch_free(a.scratch);
    }
    return status;
}

static ferry_status multiply_in_tiles(const site *at, product p)
{
    size_t height = p.a.transposed ? at->max_row : p.out.rows, width = at->max_row;
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < p.out.rows && status == FERRY_OK; row += height) {
        dense band = dense_band(p.out, row, height);
        for (size_t col = 0; col < band.cols && status == FERRY_OK; col += width) {
            temporary part = {.cells = band};
            if (band.cols > width)
                status = temporary_make(at, band.rows, smaller(width, band.cols - col), &part);
            if (status == FERRY_OK)
                status = multiply_block(at, p, part.cells, row, col);
            if (status == FERRY_OK && part.scratch.array)
                status = dense_copy_columns(at, band, col, part.cells, 0, part.cells.cols);
            scratch_free(part.scratch);
        }
    }
    return status;
}

/* Choosing a form */

static ferry_status multiply(const site *at, dense out, factor a, factor b);

/* A column times a row. */
static ferry_status multiply_outer(const site *at, dense out, dense a, dense b)
{
    operand column = operand_covering(dense_wrapped(a, 1), out.rows, out.cols);
    operand row = operand_covering(dense_wrapped(b, out.cols), out.rows, out.cols);
    return dense_map(at, out, (mapping){.op = OP_MULTIPLY, .operands = {column, row}});
}

/* As t(t(b) %*% t(a)). */
static ferry_status multiply_reversed(const site *at, dense out, factor a, factor b)
{
    temporary reversed;
    ferry_status status = temporary_for_transpose(at, out, &reversed);
    if (status == FERRY_OK)
        status = multiply(at, reversed.cells, flipped(b), flipped(a));
    if (status == FERRY_OK && reversed.scratch.array)
        status = dense_transpose(at, out, reversed.cells);
    scratch_free(reversed.scratch);
    return status;
}

/* With the cells of one small factor laid out the other way, as some routine wants them. */
static ferry_status multiply_turning(const site *at, dense out, factor a, factor b, bool turns_b)
{
    factor *small = turns_b ? &b : &a;
    temporary turned;
    ferry_status status = transposed(at, small->cells, &turned);
    *small = (factor){turned.cells, !small->transposed};
    if (status == FERRY_OK)
        status = multiply(at, out, a, b);
    scratch_free(turned.scratch);
    return status;
}

static ferry_status multiply(const site *at, dense out, factor a, factor b)
{
    size_t depth = factor_cols(a), thinner = smaller(out.rows, out.cols);
    if (out.count == 0 || depth == 0)
        return FERRY_OK;
    if (out.count == 1)
        return dense_fold_all(at, out, a.cells,
                              (folding){TERM_PRODUCT, MERGE_ADD, .b = {SPREAD_FULL, b.cells}});
    if (depth == 1)
        return multiply_outer(at, out, a.cells, b.cells);

    if (!a.transposed && out.cols <= out.rows &&
        product_is_thin(at, out.rows, depth, out.cols, false))
        return b.transposed ? multiply_turning(at, out, a, b, true)
                            : multiply_in_tiles(at, (product){.out = out, .a = a, .b = b});

    bool skinny =
        thinner <= SKINNY || (a.transposed && product_is_thin(at, thinner, depth, out.rows, true));
    if (!a.transposed && !b.transposed && skinny && (thinner == 1 || depth >= SHORT_DEPTH))
        return multiply_turning(at, out, a, b, out.cols <= out.rows);
    /* Where the result is skinny, its short side must come from the transposed factor. */
    if ((a.transposed && b.transposed) || (a.transposed && skinny && thinner < out.rows) ||
        (b.transposed && skinny && thinner < out.cols))
        return multiply_reversed(at, out, a, b);
    return multiply_in_tiles(at, (product){.out = out, .a = a, .b = b});
}

ferry_status ferry_matrix_multiply(const ferry_matrix *a, ferry_orientation a_is,
                                   const ferry_matrix *b, ferry_orientation b_is,
                                   ferry_matrix **out)
{
    ferry_status status = matrix_check(a, b, out);
    if (status != FERRY_OK)
        return status;
    if ((unsigned)a_is > FERRY_TRANSPOSED || (unsigned)b_is > FERRY_TRANSPOSED)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "a factor is FERRY_AS_IS or FERRY_TRANSPOSED");
    factor left = {matrix_cells(a), a_is == FERRY_TRANSPOSED};
    factor right = {matrix_cells(b), b_is == FERRY_TRANSPOSED};
    size_t rows = factor_rows(left), depth = factor_cols(left), cols = factor_cols(right);
    if (depth != factor_rows(right))
        return ferry_error_set(
            FERRY_ERR_ARGUMENT,
            "cannot multiply a %zu x %zu matrix by a %zu x %zu matrix: the inner sizes differ",
            rows, depth, factor_rows(right), cols);
    if (ferry_matrix_is_sparse(a) || ferry_matrix_is_sparse(b))
        return sparse_multiply(a, a_is, b, b_is, out);

    operation op;
    double flops = 2.0 * (double)rows * (double)depth * (double)cols;
    status = operation_begin((demand){{a, b}, NULL, rows, cols, flops}, &op);
    if (status != FERRY_OK)
        return status;
    return operation_end(&op, multiply(&op.at, op.out, left, right), out);
}

/* t(x) %*% x */

static ferry_status gram(const site *at, dense out, dense x)
{
    factor a = {x, true}, b = {x, false};
    if (x.count == 0 || x.cols <= SKINNY || x.cols > at->max_row || out.count > at->max_whole)
        return multiply(at, out, a, b);

    dense upper;
    ferry_status status = site_scratch(at, out.rows, out.cols, &upper);
    if (status == FERRY_OK)
        status = product_run(at, (product){.out = upper, .a = a, .b = b, .upper = true});
    if (status == FERRY_OK)
        status = dense_mirror(at, out, upper);
    scratch_free(upper);
    return status;
}

ferry_status ferry_matrix_gram(const ferry_matrix *x, ferry_matrix **out)
{
    ferry_status status = matrix_check(x, x, out);
    if (status != FERRY_OK)
        return status;
    if (ferry_matrix_is_sparse(x))
        return sparse_multiply(x, FERRY_TRANSPOSED, x, FERRY_AS_IS, out);
    operation op;
    double flops = (double)x->rows * (double)x->cols * (double)x->cols;
    status = operation_begin((demand){{x}, NULL, x->cols, x->cols, flops}, &op);
    if (status != FERRY_OK)
        return status;
    return operation_end(&op, gram(&op.at, op.out, matrix_cells(x)), out);
}

/* t(x) %*% (x %*% v), worked out as its transpose, whose rows are as long as those of `x` */

/* Both products for one band of `x` at a time, so that it is still there for the second. */
static ferry_status gram_multiply_in_bands(const site *at, dense out, dense x, dense vt)
{
    size_t step = x.rows;
    if (x.count > at->max_whole && x.cols <= at->max_row)
        step = power_of_two_within(at->max_whole / x.cols);
    bool tiled = x.cols > at->max_row || vt.rows > at->max_row;

    dense scratch;
    ferry_status status = site_scratch(at, tiled ? x.rows : step, vt.rows, &scratch);
    for (size_t first = 0; first < x.rows && status == FERRY_OK; first += scratch.rows) {
        factor band = {dense_band(x, first, scratch.rows), false};
        factor weights = {dense_band(scratch, 0, band.cells.rows), true};
        status = multiply(at, weights.cells, band, (factor){vt, true});
        if (status == FERRY_OK)
            status = multiply_in_tiles(
                at, (product){.out = out, .a = weights, .b = band, .accumulate = first > 0});
    }
    scratch_free(scratch);
    return status;
}

static ferry_status gram_multiply(const site *at, dense out, dense x, dense v)
{
    if (x.count == 0 || v.count == 0)
        return FERRY_OK;
    temporary vt, reversed = {0};
    ferry_status status = transposed(at, v, &vt);
    if (status == FERRY_OK)
        status = temporary_for_transpose(at, out, &reversed);
    if (status == FERRY_OK)
        status = (product_can_fuse(at, x, v.cols) ? product_run_fused : gram_multiply_in_bands)(
            at, reversed.cells, x, vt.cells);
    if (status == FERRY_OK && reversed.scratch.array)
        status = dense_transpose(at, out, reversed.cells);
    scratch_free(reversed.scratch);
    scratch_free(vt.scratch);
    return status;
}

ferry_status ferry_matrix_gram_multiply(const ferry_matrix *x, const ferry_matrix *v,
                                        ferry_matrix **out)
{
    ferry_status status = matrix_check(x, v, out);
    if (status != FERRY_OK)
        return status;
    if (x->cols != v->rows)
        return matrix_mismatch("multiply", x, v, "the inner sizes differ");
    if (ferry_matrix_is_sparse(x) || ferry_matrix_is_sparse(v))
        return sparse_gram_multiply(x, v, out);
    operation op;
    double flops = 4.0 * (double)x->rows * (double)x->cols * (double)v->cols;
    status = operation_begin((demand){{x, v}, NULL, v->rows, v->cols, flops}, &op);
    if (status != FERRY_OK)
        return status;
    return operation_end(&op, gram_multiply(&op.at, op.out, matrix_cells(x), matrix_cells(v)), out);
}
