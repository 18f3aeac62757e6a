#include "matrix/sparse/combine.h"

#include "matrix/host/host.h"
#include "matrix/sparse/writer.h"

#include <math.h>
#include <stdlib.h>

/* Cell by cell */

static void merge_row(writer *w, size_t row, operator_id op, const entries *a, const entries *b)
{
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        size_t in_a = i < a->count ? a->columns[i] : SIZE_MAX;
        size_t in_b = j < b->count ? b->columns[j] : SIZE_MAX;
        double x = in_a <= in_b ? entry_value(a, i++) : 0;
        double y = in_b <= in_a ? entry_value(b, j++) : 0;
        writer_put(w, row, smaller(in_a, in_b),
                   w->type == FERRY_F64 ? host_apply_f64(op, x, y)
                                        : host_apply_f32(op, (float)x, (float)y));
    }
}

ferry_status source_merge(operator_id op, source a, source b, csr **out)
{
    writer w;
    writer_begin(&w, a.layout, source_entries(a) + source_entries(b));
    reader left = reader_in_order(a), right = reader_in_order(b);
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < a.layout.rows && writer_goes_on(&w, status); row++) {
        entries of_a, of_b;
        status = reader_row(&left, row, &of_a);
        if (status == FERRY_OK)
            status = reader_row(&right, row, &of_b);
        if (status == FERRY_OK)
            merge_row(&w, row, op, &of_a, &of_b);
    }
    reader_close(&right);
    reader_close(&left);
    return writer_end(&w, status, out);
}

/* Products, by Gustavson's method: a row of the result is a weighted sum of rows of `b`. */

/* Where at least one column in this many was touched, a scan finds them sooner than a sort. */
enum { SCAN_RATIO = 32 };

typedef struct {
    size_t cols, count;
    double *sums;
    bool *is_touched;
    uint32_t *touched;
} accumulator;

static void accumulate(accumulator *row, double weight, const entries *terms)
{
    for (size_t i = 0; i < terms->count; i++) {
        uint32_t col = terms->columns[i];
        if (!row->is_touched[col])
            row->touched[row->count++] = col;
        row->is_touched[col] = true;
        row->sums[col] += weight * entry_value(terms, i);
    }
}

static int by_column(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void drain(accumulator *row, writer *w, size_t index)
{
    bool scans = row->count * SCAN_RATIO >= row->cols;
    if (!scans)
        qsort(row->touched, row->count, sizeof *row->touched, by_column);
    for (size_t i = 0; i < (scans ? row->cols : row->count); i++) {
        size_t col = scans ? i : row->touched[i];
        writer_put(w, index, col, row->sums[col]);
        row->sums[col] = 0;
        row->is_touched[col] = false;
    }
    row->count = 0;
}

static ferry_status multiply_rows(reader *a, reader *b, accumulator *sum, writer *w)
{
    for (size_t row = 0; row < a->from.layout.rows && w->status == FERRY_OK; row++) {
        entries weights, terms;
        TRY(reader_row(a, row, &weights));
        for (size_t i = 0; i < weights.count; i++) {
            TRY(reader_row(b, weights.columns[i], &terms));
            accumulate(sum, entry_value(&weights, i), &terms);
        }
        drain(sum, w, row);
    }
    return FERRY_OK;
}

ferry_status source_multiply(source a, source b, csr **out)
{
    size_t cols = b.layout.cols;
    accumulator sum = {
        .cols = cols,
        .sums = calloc(cols + 1, sizeof *sum.sums),
        .is_touched = calloc(cols + 1, sizeof *sum.is_touched),
        .touched = calloc(cols + 1, sizeof *sum.touched),
    };
    writer w;
    writer_begin(&w, layout_sized(a.layout, a.layout.rows, cols),
                 smaller(source_entries(a) + source_entries(b), a.layout.rows * cols));
    reader left = reader_in_order(a), right = reader_at_random(b);
    ferry_status status = sum.sums && sum.is_touched && sum.touched
                              ? multiply_rows(&left, &right, &sum, &w)
                              : no_memory_for("a row of a product");
    reader_close(&right);
    reader_close(&left);
    free(sum.touched);
    free(sum.is_touched);
    free(sum.sums);
    return writer_end(&w, status, out);
}

/* Extremes */

/* Counted from 1. */
static size_t index_extreme(const entries *row, size_t cols, double sign)
{
    /* The last zero that is not stored lies before the entries that fill the end of the row. */
    size_t index = cols;
    for (size_t i = row->count; i > 0 && row->columns[i - 1] == index - 1; i--)
        index--;
    double best = index > 0 ? 0 : -INFINITY;
    for (size_t i = 0; i < row->count; i++) {
        double value = sign * entry_value(row, i);
        if (value > best || (value == best && row->columns[i] >= index)) {
            best = value;
            index = row->columns[i] + (size_t)1;
        }
    }
    return larger(index, 1);
}

ferry_status source_index_extremes(source a, bool greatest, ferry_array *out)
{
    reader r = reader_in_order(a);
    window indexes = window_over(out, FERRY_OVERWRITE, window_stride(a.layout));
    ferry_type type = ferry_array_type(out);
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < a.layout.rows && status == FERRY_OK; row++) {
        entries found;
        status = reader_row(&r, row, &found);
        if (status == FERRY_OK)
            status = window_show(&indexes, row, 1);
        if (status == FERRY_OK)
            value_put(window_at(&indexes, row), type, 0,
                      (double)index_extreme(&found, a.layout.cols, greatest ? 1 : -1));
    }
    window_close(&indexes);
    reader_close(&r);
    return status;
}
