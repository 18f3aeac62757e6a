#include "matrix/sparse/writer.h"

#include <stdlib.h>
#include <string.h>

void writer_begin(writer *w, layout of, size_t expected)
{
    *w = (writer){.type = of.type};
    w->status = csr_create(of, expected, &w->made);
    if (w->status != FERRY_OK)
        return;
    size_t stride = window_stride(of);
    w->offsets = window_over(w->made->pattern->offsets, FERRY_OVERWRITE, stride);
    w->columns = window_over(w->made->pattern->columns, FERRY_OVERWRITE, stride);
    w->values = window_over(w->made->values, FERRY_OVERWRITE, stride);
}

/* The first offset is never written: an array starts as zeros. */
static ferry_status end_rows(writer *w, size_t row)
{
    while (w->row < row) {
        TRY(window_show(&w->offsets, ++w->row, 1));
        *(uint64_t *)window_at(&w->offsets, w->row) = w->count;
    }
    return FERRY_OK;
}

static ferry_status resize(writer *w, size_t capacity)
{
    window_close(&w->columns);
    window_close(&w->values);
    TRY(ferry_array_resize(w->columns.array, capacity));
    return ferry_array_resize(w->values.array, capacity);
}

static ferry_status make_room(writer *w)
{
    if (w->count == ferry_array_count(w->columns.array)) {
        size_t capacity = larger(2 * w->count, TILE_ENTRIES);
        TRY(layout_check_sparse(w->made->layout, capacity));
        TRY(resize(w, capacity));
    }
    TRY(window_move(&w->columns, w->count, 1));
    TRY(window_move(&w->values, w->count, 1));
    w->room = w->count + w->columns.view.count;
    return FERRY_OK;
}

void writer_pause(writer *w)
{
    window_close(&w->offsets);
    window_close(&w->columns);
    window_close(&w->values);
    w->room = w->count;
}

void writer_set_size(writer *w, size_t rows, size_t cols)
{
    window_close(&w->offsets);
    if (w->status == FERRY_OK)
        w->status = ferry_array_resize(w->offsets.array, rows + 1);
    if (w->status == FERRY_OK)
        w->made->layout = layout_sized(w->made->layout, rows, cols);
    else
        w->room = w->count;
}

bool writer_advance(writer *w, size_t row)
{
    if (w->status == FERRY_OK)
        w->status = end_rows(w, row);
    if (w->status == FERRY_OK && w->count == w->room)
        w->status = make_room(w);
    if (w->status != FERRY_OK)
        w->room = w->count;
    return w->status == FERRY_OK;
}

void writer_put_all(writer *w, size_t row, const entries *found, size_t from, size_t to)
{
    for (size_t i = 0; i < found->count; i++)
        writer_put(w, row, entry_col(found, i) - from + to, entry_value(found, i));
}

ferry_status writer_end(writer *w, ferry_status status, csr **out)
{
    if (status == FERRY_OK)
        status = w->status;
    if (status == FERRY_OK)
        status = end_rows(w, w->made->layout.rows);
    writer_pause(w);
    if (status == FERRY_OK && !w->keeps_capacity &&
        w->count < ferry_array_count(w->columns.array) / 2)
        status = resize(w, w->count);
    if (status == FERRY_OK) {
        w->made->pattern->count = w->count;
        status = csr_cut_tiles(w->made);
    }
    return csr_publish(w->made, status, out);
}

/* Tiles */

static ferry_status find_tiles(pattern *places, size_t rows, window *offsets)
{
    tile_start *tiles = places->tiles;
    size_t count = 0;
    bool is_open = false; /* whether the last tile may take more rows */
    for (size_t row = 0; row < rows; row++) {
        TRY(window_show(offsets, row, 2));
        const uint64_t *bounds = window_at(offsets, row);
        if (is_open && row - tiles[count - 1].row < TILE_HEIGHT &&
            bounds[1] - tiles[count - 1].entry <= TILE_ENTRIES)
            continue;
        uint64_t entry = bounds[0];
        do
            tiles[count++] = (tile_start){row, entry};
        while ((entry += TILE_ENTRIES) < bounds[1]);
        is_open = bounds[1] - bounds[0] <= TILE_ENTRIES;
    }
    tiles[count] = (tile_start){rows, places->count};
    places->tile_count = count;
    return FERRY_OK;
}

static ferry_status share_tiles(pattern *places, layout of)
{
    size_t count = places->tile_count + 1, stride = window_stride(of);
    TRY(ferry_array_create(of.engine->context, FERRY_STRUCT(tile_start), count,
                           &places->tile_array));
    window copy = window_over(places->tile_array, FERRY_OVERWRITE, stride);
    for (size_t first = 0; first < count; first += stride) {
        TRY(window_move(&copy, first, 1));
        memcpy(copy.view.data, places->tiles + first, copy.view.count * sizeof(tile_start));
    }
    window_close(&copy);
    return FERRY_OK;
}

ferry_status csr_cut_tiles(csr *a)
{
    pattern *places = a->pattern;
    /* A long row adds at most two tiles to those that it fills; other tiles are full in pairs. */
    size_t most = 4 * (places->count / TILE_ENTRIES) + a->layout.rows / TILE_HEIGHT + 4;
    places->tiles = malloc(most * sizeof *places->tiles);
    if (!places->tiles)
        return no_memory_for("the tiles of a sparse matrix");
    window offsets = window_over(places->offsets, FERRY_READ, window_stride(a->layout));
    ferry_status status = find_tiles(places, a->layout.rows, &offsets);
    window_close(&offsets);
    return status == FERRY_OK ? share_tiles(places, a->layout) : status;
}
