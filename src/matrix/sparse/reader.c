#include "matrix/sparse/reader.h"

size_t source_entries(source a)
{
    if (a.cells || a.memory)
        return a.layout.rows * a.layout.cols;
    return a.lists ? a.lists->count : a.compressed->pattern->count;
}

static reader reader_open(source from, size_t reach)
{
    reader r = {.from = from};
    if (from.cells)
        r.values = window_over(from.cells, FERRY_READ, reach);
    if (from.compressed) {
        r.offsets = window_over(from.compressed->pattern->offsets, FERRY_READ, reach);
        r.columns = window_over(from.compressed->pattern->columns, FERRY_READ, reach);
        r.values = window_over(from.compressed->values, FERRY_READ, reach);
    }
    if (from.first_number > 0)
        r.values = window_counting(from.first_number);
    return r;
}

reader reader_in_order(source from)
{
    return reader_open(from, window_stride(from.layout));
}

reader reader_at_random(source from)
{
    size_t whole = layout_host(from.layout).max_whole / 2;
    bool fits = larger(source_entries(from), from.layout.rows) < whole;
    return reader_open(from, fits ? whole : TILE_ENTRIES);
}

static ferry_status read_cells(reader *r, size_t row, size_t first, size_t end, entries *out)
{
    size_t start = row * r->from.layout.cols + first;
    if (r->from.cells)
        TRY(window_show(&r->values, start, end - first));
    out->count = end - first;
    out->first_col = first;
    out->values = r->from.cells ? window_at(&r->values, start)
                                : (const char *)r->from.memory + start * ferry_type_size(out->type);
    return FERRY_OK;
}

static ferry_status read_compressed(reader *r, size_t row, entries *out)
{
    TRY(window_show(&r->offsets, row, 2));
    const uint64_t *bounds = window_at(&r->offsets, row);
    size_t count = bounds[1] - bounds[0];
    if (count == 0)
        return FERRY_OK;
    TRY(window_show(&r->columns, bounds[0], count));
    TRY(window_show(&r->values, bounds[0], count));
    out->count = count;
    out->columns = window_at(&r->columns, bounds[0]);
    out->values = window_at(&r->values, bounds[0]);
    return FERRY_OK;
}

ferry_status reader_part(reader *r, size_t row, size_t first, size_t end, entries *out)
{
    *out = (entries){.type = r->from.layout.type};
    if (first >= end)
        return FERRY_OK;
    if (r->from.cells || r->from.memory)
        return read_cells(r, row, first, end, out);
    if (r->from.lists) {
        const mcsr_row *list = &r->from.lists->rows[row];
        *out = (entries){list->count, list->columns, 0, list->values, out->type};
    } else {
        TRY(read_compressed(r, row, out));
    }

    if (end < r->from.layout.cols)
        out->count = columns_before(out->columns, out->count, end);
    size_t skipped = first > 0 ? columns_before(out->columns, out->count, first) : 0;
    if (skipped > 0) {
        out->count -= skipped;
        out->columns += skipped;
        out->values = (const char *)out->values + skipped * ferry_type_size(out->type);
    }
    return FERRY_OK;
}

void reader_close(reader *r)
{
    window_close(&r->values);
    window_close(&r->columns);
    window_close(&r->offsets);
}
