#include "matrix/sparse/reshape.h"

#include "matrix/sparse/convert.h"
#include "matrix/sparse/trace.h"
#include "matrix/sparse/writer.h"

/* What to read for `a`: its numbers, if the device is to move the values. */
static source maybe_numbered(source a)
{
    return sources_are_traced(a, a) ? source_numbered(a, 0) : a;
}

static ferry_status finish(writer *w, ferry_status status, const source *origins, size_t count,
                           csr **out)
{
    status = writer_end(w, status, out);
    return origins[0].first_number > 0 ? trace_back(*out, status, origins, count, out) : status;
}

ferry_status source_slice(source a, ferry_block block, csr **out)
{
    a = maybe_numbered(a);
    layout of = layout_sized(a.layout, block.rows, block.cols);
    double share = layout_cells(of) / (layout_cells(a.layout) + 1);
    writer w;
    writer_begin(&w, of, (size_t)(share * (double)source_entries(a)) + 1);
    reader r = reader_in_order(a);
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < block.rows && writer_goes_on(&w, status); row++) {
        entries found;
        status = reader_part(&r, block.row + row, block.col, block.col + block.cols, &found);
        writer_put_all(&w, row, &found, block.col, 0);
    }
    reader_close(&r);
    return finish(&w, status, &a, 1, out);
}

ferry_status source_bind(source a, source b, size_t row, size_t col, csr **out)
{
    *out = NULL;
    size_t in_a = source_entries(a), in_b = source_entries(b), rows = row + b.layout.rows;
    if (sources_are_traced(a, b)) {
        a = source_numbered(a, 0);
        b = source_numbered(b, in_a);
    } else {
        TRY(source_count_nonzeros(a, &in_a));
        TRY(source_count_nonzeros(b, &in_b));
    }
    writer w;
    writer_begin(&w, layout_sized(a.layout, rows, col + b.layout.cols), in_a + in_b);
    reader first = reader_in_order(a), second = reader_in_order(b);
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < rows && writer_goes_on(&w, status); i++) {
        entries found;
        if (i < a.layout.rows) {
            status = reader_row(&first, i, &found);
            writer_put_all(&w, i, &found, 0, 0);
        }
        if (i >= row && status == FERRY_OK) {
            status = reader_row(&second, i - row, &found);
            writer_put_all(&w, i, &found, 0, col);
        }
    }
    reader_close(&second);
    reader_close(&first);
    return finish(&w, status, (source[]){a, b}, 2, out);
}

ferry_status source_reshape(source a, size_t rows, size_t cols, csr **out)
{
    a = maybe_numbered(a);
    writer w;
    writer_begin(&w, layout_sized(a.layout, rows, cols), source_entries(a));
    reader r = reader_in_order(a);
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < a.layout.rows && writer_goes_on(&w, status); row++) {
        entries found;
        status = reader_row(&r, row, &found);
        for (size_t i = 0, start = row * a.layout.cols; i < found.count; i++) {
            size_t place = start + entry_col(&found, i);
            writer_put(&w, place / cols, place % cols, entry_value(&found, i));
        }
    }
    reader_close(&r);
    return finish(&w, status, &a, 1, out);
}

ferry_status source_diag(source a, csr **out)
{
    a = maybe_numbered(a);
    size_t rows = a.layout.rows;
    bool spreads = a.layout.cols == 1;
    writer w;
    writer_begin(&w, layout_sized(a.layout, rows, spreads ? rows : 1), rows);
    reader r = reader_in_order(a);
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < rows && writer_goes_on(&w, status); row++) {
        size_t col = spreads ? 0 : row;
        entries found;
        status = reader_part(&r, row, col, col + 1, &found);
        writer_put_all(&w, row, &found, col, row - col);
    }
    reader_close(&r);
    return finish(&w, status, &a, 1, out);
}

ferry_status source_reverse(source a, csr **out)
{
    a = maybe_numbered(a);
    size_t rows = a.layout.rows;
    writer w;
    writer_begin(&w, a.layout, source_entries(a));
    reader r = reader_at_random(a);
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < rows && writer_goes_on(&w, status); row++) {
        entries found;
        status = reader_row(&r, rows - 1 - row, &found);
        writer_put_all(&w, row, &found, 0, 0);
    }
    reader_close(&r);
    return finish(&w, status, &a, 1, out);
}

ferry_status source_triangle(source a, ferry_triangle triangle, csr **out)
{
    a = maybe_numbered(a);
    bool is_lower = triangle == FERRY_TRIANGLE_LOWER || triangle == FERRY_TRIANGLE_STRICTLY_LOWER;
    bool diagonal_is_left =
        triangle == FERRY_TRIANGLE_LOWER || triangle == FERRY_TRIANGLE_STRICTLY_UPPER;
    writer w;
    writer_begin(&w, a.layout, source_entries(a));
    reader r = reader_in_order(a);
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < a.layout.rows && writer_goes_on(&w, status); row++) {
        size_t cols = a.layout.cols, cut = smaller(row + diagonal_is_left, cols);
        entries found;
        status = reader_part(&r, row, is_lower ? 0 : cut, is_lower ? cut : cols, &found);
        writer_put_all(&w, row, &found, 0, 0);
    }
    reader_close(&r);
    return finish(&w, status, &a, 1, out);
}

static ferry_status assign_rows(mcsr *a, size_t row, size_t col, reader *b)
{
    layout of = b->from.layout;
    entries found;
    for (size_t i = 0; i < of.rows; i++) {
        TRY(reader_row(b, i, &found));
        TRY(mcsr_reserve(a, row + i, col, col + of.cols, &found));
    }
    for (size_t i = 0; i < of.rows; i++) {
        TRY(reader_row(b, i, &found));
        mcsr_replace(a, row + i, col, col + of.cols, &found);
    }
    return FERRY_OK;
}

ferry_status source_assign(mcsr *a, size_t row, size_t col, source b)
{
    reader r = reader_in_order(b);
    ferry_status status = assign_rows(a, row, col, &r);
    reader_close(&r);
    return status;
}
