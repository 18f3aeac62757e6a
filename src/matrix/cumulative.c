/* The public running aggregates. */
#include "matrix/forms.h"
#include "matrix/scan.h"

static ferry_status scan(scan_kind kind, ferry_axis axis, const ferry_matrix *a, ferry_matrix **out)
{
    if (ferry_matrix_is_sparse(a)) {
        dense_operands all = {.in = {a}};
        TRY(dense_operands_begin(&all));
        return dense_operands_end(&all, scan(kind, axis, all.in[0], out));
    }
    size_t cols = kind == SCAN_RECURRENCE ? 1 : a->cols;
    operation op;
    TRY(operation_begin((demand){.inputs = {a}, .rows = a->rows, .cols = cols}, &op));
    ferry_status status = (axis == FERRY_PER_ROW ? dense_scan_rows : dense_scan_columns)(
        &op.at, op.out, matrix_cells(a), kind);
    return operation_end(&op, status, out);
}

ferry_status ferry_matrix_cumulative(ferry_aggregate aggregate, ferry_axis axis,
                                     const ferry_matrix *a, ferry_matrix **out)
{
    TRY(matrix_check(a, a, out));
    if (axis != FERRY_PER_ROW && axis != FERRY_PER_COL)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "a running aggregate goes per row or per column");
    switch (aggregate) {
    case FERRY_AGG_SUM:
        return scan(SCAN_SUM, axis, a, out);
    case FERRY_AGG_PRODUCT:
        return scan(SCAN_PRODUCT, axis, a, out);
    case FERRY_AGG_MIN:
        return scan(SCAN_MIN, axis, a, out);
    case FERRY_AGG_MAX:
        return scan(SCAN_MAX, axis, a, out);
    default:
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "a running aggregate is a sum, a product, a minimum or a maximum");
    }
}

ferry_status ferry_matrix_recurrence(const ferry_matrix *a, ferry_matrix **out)
{
    TRY(matrix_check(a, a, out));
    if (a->cols != 2)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "a recurrence needs two columns, not a matrix of %zu x %zu", a->rows,
                               a->cols);
    return scan(SCAN_RECURRENCE, FERRY_PER_COL, a, out);
}
