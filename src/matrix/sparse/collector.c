#include "matrix/sparse/collector.h"

#include <math.h>

/* Each row takes an offset at once, so the writer is not given many more rows than entries. */
enum { SPARE_ROWS = 1 << 20, ROWS_PER_ENTRY = 8 };

void collector_init(collector *c, layout of)
{
    c->extent = layout_sized(of, 0, 0);
    c->expected = c->next_key = c->pending_count = 0;
    c->ordered = (writer){0};
    c->unordered = sorter_for(of);
}

void collector_clear(collector *c)
{
    csr_release(c->ordered.made);
    sorter_clear(&c->unordered);
    collector_init(c, c->extent);
}

static ferry_status end_writing(collector *c, size_t rows, size_t cols, csr **out)
{
    writer_set_size(&c->ordered, rows, cols);
    ferry_status status = writer_end(&c->ordered, FERRY_OK, out);
    c->ordered = (writer){0};
    return status;
}

/* Counts the pending entries in the extent, and returns whether they can go to the writer. */
static bool survey(collector *c, size_t count)
{
    uint64_t next_key = c->next_key, rows = c->extent.rows, cols = c->extent.cols;
    bool suits = c->unordered.count == 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = c->pending[i].key;
        suits &= key >= next_key;
        next_key = key + 1;
        rows = larger(rows, (key >> 32) + 1);
        cols = larger(cols, (uint32_t)key + 1);
    }
    /* A later entry for the same cell must be added to the value as it came. */
    for (size_t i = 0; i < count && c->extent.type == FERRY_F32; i++)
        suits &= (float)c->pending[i].value == c->pending[i].value || isnan(c->pending[i].value);
    c->next_key = next_key;
    c->extent = layout_sized(c->extent, rows, cols);
    return suits && rows < SPARE_ROWS + ROWS_PER_ENTRY * c->ordered.count;
}

static ferry_status write_pending(collector *c, size_t count)
{
    writer *w = &c->ordered;
    if (!w->made) {
        bool is_possible = layout_holds_sparse(c->extent, c->expected);
        writer_begin(w, c->extent, is_possible ? larger(c->expected, count) : count);
        TRY(w->status);
    }
    if (c->extent.rows > w->made->layout.rows)
        writer_set_size(w, smaller(2 * c->extent.rows, FERRY_SPARSE_MAX), 0);
    for (size_t i = 0; i < count; i++)
        writer_put(w, c->pending[i].key >> 32, (uint32_t)c->pending[i].key, c->pending[i].value);
    writer_pause(w);
    return w->status;
}

static ferry_status hand_to_sorter(collector *c, layout written_extent)
{
    csr *written;
    TRY(end_writing(c, written_extent.rows, written_extent.cols, &written));
    ferry_status status = sorter_add_all(&c->unordered, source_of_csr(written), false);
    csr_release(written);
    return status;
}

ferry_status collector_drain(collector *c)
{
    layout before = c->extent;
    size_t count = c->pending_count;
    c->pending_count = 0;
    if (count == 0)
        return FERRY_OK;
    if (survey(c, count))
        return write_pending(c, count);
    if (c->ordered.made)
        TRY(hand_to_sorter(c, before));
    for (const keyed_entry *entry = c->pending; entry < c->pending + count; entry++)
        TRY(sorter_add(&c->unordered, entry->key >> 32, (uint32_t)entry->key, entry->value));
    return FERRY_OK;
}

ferry_status collector_finish(collector *c, size_t rows, size_t cols, csr **out)
{
    ferry_status status = c->ordered.made ? end_writing(c, rows, cols, out)
                                          : sorter_finish(&c->unordered, rows, cols, out);
    collector_clear(c);
    return status;
}
