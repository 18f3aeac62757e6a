/* The public operations that only move cells, or leave them out. */
#include "matrix/forms.h"
#include "matrix/map.h"
#include "matrix/move.h"
#include "matrix/sparse/convert.h"
#include "matrix/sparse/on_device.h"
#include "matrix/sparse/reshape.h"
#include "matrix/sparse/trace.h"

static ferry_status transpose_sparse(const ferry_matrix *a, ferry_matrix **out)
{
    csr *compressed;
    TRY(matrix_csr(a, &compressed));
    bool on_device = csr_transposes_on_device(compressed);
    TRY(csr_transposed(compressed, &compressed));
    atomic_fetch_add(on_device ? &a->engine->device_ops : &a->engine->host_ops, 1);
    return matrix_from_csr(csr_retain(compressed), FERRY_OK, FERRY_FORM_AUTO, out);
}

ferry_status ferry_matrix_transpose(const ferry_matrix *a, ferry_matrix **out)
{
    ferry_status status = matrix_check(a, a, out);
    if (status != FERRY_OK)
        return status;
    if (ferry_matrix_is_sparse(a))
        return transpose_sparse(a, out);
    if (dense_is_vector(matrix_cells(a)))
        return ferry_matrix_reshape(a, a->cols, a->rows, out);

    operation op;
    status = operation_begin((demand){.inputs = {a}, .rows = a->cols, .cols = a->rows}, &op);
    if (status != FERRY_OK)
        return status;
    return operation_end(&op, dense_transpose(&op.at, op.out, matrix_cells(a)), out);
}

/* The cells that a task must take in order to reach the block, and the block's column in them. */
static dense cells_around(const ferry_matrix *a, ferry_block block, size_t *out_col)
{
    *out_col = block.rows == 1 ? 0 : block.col;
    return block.rows == 1 ? dense_run(matrix_cells(a), block.row, block.col, block.cols)
                           : dense_band(matrix_cells(a), block.row, block.rows);
}

ferry_status ferry_matrix_slice(const ferry_matrix *a, ferry_block block, ferry_matrix **out)
{
    ferry_status status = matrix_check(a, a, out);
    if (status == FERRY_OK)
        status = matrix_check_block(a, block);
    if (status != FERRY_OK)
        return status;
    if (ferry_matrix_is_sparse(a)) {
        csr *made;
        status = source_slice(matrix_source(a), block, &made);
        return matrix_from_pattern(a, made, status, out);
    }

    size_t col;
    dense around = cells_around(a, block, &col);
    operation op;
    status = operation_begin((demand){{a}, &around, block.rows, block.cols, 0}, &op);
    if (status != FERRY_OK)
        return status;
    return operation_end(&op, dense_copy_columns(&op.at, op.out, 0, around, col, block.cols), out);
}

ferry_status ferry_matrix_assign(ferry_matrix *a, size_t row, size_t col, const ferry_matrix *b)
{
    ferry_matrix *no_result;
    ferry_status status = matrix_check(a, b, &no_result);
    if (status != FERRY_OK)
        return status;
    ferry_block block = {.row = row, .col = col, .rows = b->rows, .cols = b->cols};
    status = matrix_check_block(a, block);
    if (status != FERRY_OK || a == b)
        return status;
    if (ferry_matrix_is_sparse(a)) {
        atomic_fetch_add(&a->engine->host_ops, 1);
        return matrix_assign_entries(a, row, col, matrix_source(b));
    }
    if (ferry_matrix_is_sparse(b)) {
        dense_operands part = {.in = {b}};
        TRY(dense_operands_begin(&part));
        return dense_operands_end(&part, ferry_matrix_assign(a, row, col, part.in[0]));
    }

    dense touched = a->storage->owners > 1 ? matrix_cells(a) : cells_around(a, block, &col);
    site at = matrix_place((demand){{a, b}, &touched, b->rows, b->cols, 0});
    status = matrix_unshare(&at, a);
    if (status != FERRY_OK)
        return status;
    dense target = cells_around(a, block, &col);
    return dense_copy_columns(&at, target, col, matrix_cells(b), 0, b->cols);
}

static ferry_status bind(const ferry_matrix *a, const ferry_matrix *b, size_t row, size_t col,
                         ferry_matrix **out);

/* Lists are the host's, so binding them as they are would bring back the other's values. */
static ferry_status ready_for_tracing(source *form, const ferry_matrix *a, source other)
{
    if (!form->lists || !sources_are_traced(other, other))
        return FERRY_OK;
    csr *compressed;
    TRY(matrix_csr(a, &compressed));
    *form = source_of_csr(compressed);
    return FERRY_OK;
}

/* A dense operand that is much of the result makes it dense, without a look at its cells. */
static ferry_status bind_with_sparse(const ferry_matrix *a, const ferry_matrix *b, size_t row,
                                     size_t col, ferry_matrix **out)
{
    source first = matrix_source(a), second = matrix_source(b);
    layout result = layout_sized(first.layout, row + b->rows, col + b->cols);
    if (layout_suits_sparse(result, source_entries(first) + source_entries(second))) {
        csr *made;
        TRY(ready_for_tracing(&first, a, second));
        TRY(ready_for_tracing(&second, b, first));
        ferry_status status = source_bind(first, second, row, col, &made);
        return matrix_from_pattern(a, made, status, out);
    }
    dense_operands both = {.in = {a, b}};
    TRY(dense_operands_begin(&both));
    return dense_operands_end(&both, bind(both.in[0], both.in[1], row, col, out));
}

/* Puts `a` at the top left of a new matrix, and `b` at (`row`, `col`). */
static ferry_status bind(const ferry_matrix *a, const ferry_matrix *b, size_t row, size_t col,
                         ferry_matrix **out)
{
    if (b->rows > SIZE_MAX - row || b->cols > SIZE_MAX - col)
        return matrix_mismatch("bind", a, b, "the result is too large");
    if (ferry_matrix_is_sparse(a) || ferry_matrix_is_sparse(b))
        return bind_with_sparse(a, b, row, col, out);
    operation op;
    ferry_status status = operation_begin(
        (demand){.inputs = {a, b}, .rows = row + b->rows, .cols = col + b->cols}, &op);
    if (status != FERRY_OK)
        return status;
    status =
        dense_copy_columns(&op.at, dense_band(op.out, 0, a->rows), 0, matrix_cells(a), 0, a->cols);
    if (status == FERRY_OK)
        status = dense_copy_columns(&op.at, dense_band(op.out, row, b->rows), col, matrix_cells(b),
                                    0, b->cols);
    return operation_end(&op, status, out);
}

ferry_status ferry_matrix_cbind(const ferry_matrix *a, const ferry_matrix *b, ferry_matrix **out)
{
    ferry_status status = matrix_check(a, b, out);
    if (status != FERRY_OK)
        return status;
    if (a->rows != b->rows)
        return matrix_mismatch("cbind", a, b, "their numbers of rows differ");
    return bind(a, b, 0, a->cols, out);
}

ferry_status ferry_matrix_rbind(const ferry_matrix *a, const ferry_matrix *b, ferry_matrix **out)
{
    ferry_status status = matrix_check(a, b, out);
    if (status != FERRY_OK)
        return status;
    if (a->cols != b->cols)
        return matrix_mismatch("rbind", a, b, "their numbers of columns differ");
    return bind(a, b, a->rows, 0, out);
}

/* In rows one cell longer, a square's diagonal is the first column. */
static dense skewed(dense square)
{
    return dense_wrapped(square, square.cols + 1);
}

ferry_status ferry_matrix_diag(const ferry_matrix *a, ferry_matrix **out)
{
    ferry_status status = matrix_check(a, a, out);
    if (status != FERRY_OK)
        return status;
    bool spreads = a->cols == 1;
    if (!spreads && a->rows != a->cols)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "diag needs a column or a square matrix, not one of %zu x %zu",
                               a->rows, a->cols);
    if (ferry_matrix_is_sparse(a) ||
        (spreads &&
         layout_suits_sparse(layout_sized(matrix_layout(a), a->rows, a->rows), a->rows))) {
        csr *made;
        status = source_diag(matrix_source(a), &made);
        return matrix_from_pattern(a, made, status, out);
    }

    operation op;
    status = operation_begin(
        (demand){.inputs = {a}, .rows = a->rows, .cols = spreads ? a->rows : 1}, &op);
    if (status != FERRY_OK)
        return status;
    dense to = spreads ? skewed(op.out) : op.out;
    dense from = spreads ? matrix_cells(a) : skewed(matrix_cells(a));
    return operation_end(&op, dense_copy_columns(&op.at, to, 0, from, 0, 1), out);
}

ferry_status ferry_matrix_reverse(const ferry_matrix *a, ferry_matrix **out)
{
    TRY(matrix_check(a, a, out));
    if (ferry_matrix_is_sparse(a)) {
        csr *made;
        ferry_status status = source_reverse(matrix_source(a), &made);
        return matrix_from_pattern(a, made, status, out);
    }
    operation op;
    TRY(operation_begin((demand){.inputs = {a}, .rows = a->rows, .cols = a->cols}, &op));
    return operation_end(&op, dense_reverse(&op.at, op.out, matrix_cells(a)), out);
}

/* Keeps the cells for which `test` holds between the numbers of their row and their column. */
static ferry_status keep_where(const site *at, dense out, dense a, operator_id test)
{
    dense numbers = {0}, mask = {0};
    ferry_status status = site_scratch(at, 1, larger(a.rows, a.cols), &numbers);
    if (status == FERRY_OK)
        status = site_scratch(at, a.rows, a.cols, &mask);
    if (status == FERRY_OK)
        status = dense_sequence(at, numbers, 0, 1);
    operand rows = operand_covering(dense_of(numbers.array, a.rows, 1), a.rows, a.cols);
    operand cols = operand_covering(dense_of(numbers.array, 1, a.cols), a.rows, a.cols);
    if (status == FERRY_OK)
        status = dense_map(at, mask, (mapping){test, {rows, cols}, 0});
    if (status == FERRY_OK)
        status =
            dense_map(at, out, (mapping){OP_SELECT, {{SPREAD_FULL, mask}, {SPREAD_FULL, a}}, 0});
    scratch_free(mask);
    scratch_free(numbers);
    return status;
}

ferry_status ferry_matrix_triangle(const ferry_matrix *a, ferry_triangle triangle,
                                   ferry_matrix **out)
{
    static const operator_id tests[] = {
        [FERRY_TRIANGLE_LOWER] = OP_GREATER_EQUAL,
        [FERRY_TRIANGLE_STRICTLY_LOWER] = OP_GREATER,
        [FERRY_TRIANGLE_UPPER] = OP_LESS_EQUAL,
        [FERRY_TRIANGLE_STRICTLY_UPPER] = OP_LESS,
    };
    TRY(matrix_check(a, a, out));
    if ((unsigned)triangle > FERRY_TRIANGLE_STRICTLY_UPPER)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a triangle", triangle);
    if (a->rows == 0 || a->cols == 0)
        return ferry_matrix_clone(a, out);
    if (ferry_matrix_is_sparse(a)) {
        csr *made;
        ferry_status status = source_triangle(matrix_source(a), triangle, &made);
        return matrix_from_pattern(a, made, status, out);
    }
    operation op;
    TRY(operation_begin((demand){.inputs = {a}, .rows = a->rows, .cols = a->cols}, &op));
    return operation_end(&op, keep_where(&op.at, op.out, matrix_cells(a), tests[triangle]), out);
}
