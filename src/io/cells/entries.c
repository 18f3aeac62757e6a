#include "io/cells/entries.h"

#include "base/size.h"
#include "base/try.h"
#include "io/base/message.h"
#include "io/cells/walk.h"
#include "io/stream/input.h"

#include <math.h>
#include <stdlib.h>

enum {
    BATCH = 8 * 1024,
    DENSE_FROM_ONE_IN = 4,
    ALWAYS_DENSE_CELLS = 256,
    VIEWS_PER_BUDGET = 8,
    TALLEST_BAND = 1 << 16,
    BLOCKS_PER_BAND = 4,
    MOST_CELLS_PER_ENTRY = 64, /* in a view that may have to come from disk */
};

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define LONGEST_SIDE 5000 /* A short file can rightly describe a matrix that fills any memory. */
#else
#define LONGEST_SIDE FERRY_SPARSE_MAX
#endif

struct ferry_entry_batch {
    size_t count;
    size_t rows[BATCH], cols[BATCH];
    double values[BATCH];
};

static bool is_dense(size_t rows, size_t cols, size_t count)
{
    size_t cells = ferry_multiply(rows, cols);
    if (rows == FERRY_UNKNOWN || cols == FERRY_UNKNOWN || cells == SIZE_MAX)
        return false;
    return cells <= ALWAYS_DENSE_CELLS ||
           (count != FERRY_UNKNOWN && count >= cells / DENSE_FROM_ONE_IN);
}

static ferry_status check_sparse_size(const char *path, size_t rows, size_t cols)
{
    if (rows <= LONGEST_SIDE && cols <= LONGEST_SIDE)
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_HOST_MEMORY, "%s: %zu x %zu is too large for a matrix", path,
                           rows, cols);
}

ferry_status ferry_entries_init(ferry_target target, const char *path, size_t rows, size_t cols,
                                size_t count, ferry_entries *out)
{
    *out = (ferry_entries){.target = target, .path = path, .cols = cols, .expected = count};
    out->band_limit = BLOCKS_PER_BAND * ferry_target_block(target);
    out->batch = malloc(sizeof *out->batch);
    if (!out->batch)
        return ferry_file_memory_error(path);
    out->batch->count = 0;
    if (is_dense(rows, cols, count))
        return ferry_blame_file(ferry_target_array(target, rows * cols, &out->array), path);
    return rows == FERRY_UNKNOWN || cols == FERRY_UNKNOWN ? FERRY_OK
                                                          : check_sparse_size(path, rows, cols);
}

void ferry_entries_deinit(ferry_entries *entries)
{
    ferry_band_deinit(&entries->band);
    ferry_builder_destroy(entries->builder);
    ferry_array_destroy(entries->array);
    free(entries->batch);
}

static ferry_status start_builder(ferry_entries *entries)
{
    if (entries->builder)
        return FERRY_OK;
    FERRY_TRY(
        ferry_builder_create(entries->target.engine, entries->target.type, &entries->builder));
    if (!entries->array && entries->expected != FERRY_UNKNOWN)
        ferry_builder_expect(entries->builder, entries->expected);
    return FERRY_OK;
}

static ferry_status give_to_builder(ferry_entries *entries, size_t first, size_t count)
{
    const ferry_entry_batch *batch = entries->batch;
    FERRY_TRY(start_builder(entries));
    return ferry_builder_add(entries->builder, count, batch->rows + first, batch->cols + first,
                             batch->values + first);
}

/* Storing entries in their cells */

/* Entries of the batch, and the cells from the least of theirs to the greatest. */
typedef struct {
    size_t first, count;
    size_t least, greatest;
} run;

static size_t cell_of(const ferry_entries *entries, size_t index)
{
    return entries->batch->rows[index] * entries->cols + entries->batch->cols[index];
}

static run longest_run(const ferry_entries *entries, size_t first, size_t most_cells)
{
    run r = {first, 1, cell_of(entries, first), cell_of(entries, first)};
    for (; first + r.count < entries->batch->count; r.count++) {
        size_t cell = cell_of(entries, first + r.count);
        if (ferry_max(r.greatest, cell) - ferry_min(r.least, cell) >= most_cells)
            break;
        r.least = ferry_min(r.least, cell);
        r.greatest = ferry_max(r.greatest, cell);
    }
    return r;
}

static inline void add_to_cell(const ferry_ptr *view, size_t at, double value)
{
    double *doubles = view->data;
    float *floats = view->data;
    /* 0 + -0 would be 0. */
    if (view->type == FERRY_F64)
        doubles[at] = doubles[at] == 0 ? value : doubles[at] + value;
    else
        floats[at] = (float)(floats[at] == 0 ? value : floats[at] + value);
}

static ferry_status store_run(const ferry_entries *entries, run r)
{
    ferry_ptr view;
    FERRY_TRY(ferry_acquire_host(
        ferry_range(entries->array, FERRY_READWRITE, r.least, r.greatest - r.least + 1), &view));
    for (size_t i = r.first; i < r.first + r.count; i++)
        add_to_cell(&view, cell_of(entries, i) - r.least, entries->batch->values[i]);
    ferry_release(&view);
    return FERRY_OK;
}

/* In an array that may be on disk, scattered entries wait until a builder has put them in order. */
static ferry_status store_batch(ferry_entries *entries, bool may_defer)
{
    const size_t most_cells = ferry_target_budget(entries->target) / VIEWS_PER_BUDGET;
    may_defer = may_defer && ferry_array_count(entries->array) > most_cells;
    for (size_t first = 0; first < entries->batch->count;) {
        run r = longest_run(entries, first, most_cells);
        bool is_scattered = r.greatest - r.least >= r.count * MOST_CELLS_PER_ENTRY ||
                            (r.count < MOST_CELLS_PER_ENTRY && r.count < entries->batch->count);
        FERRY_TRY(may_defer && is_scattered ? give_to_builder(entries, first, r.count)
                                            : store_run(entries, r));
        first += r.count;
    }
    entries->batch->count = 0;
    return FERRY_OK;
}

/* True if that has filled the batch. */
static bool push(ferry_entry_batch *batch, size_t row, size_t col, double value)
{
    batch->rows[batch->count] = row;
    batch->cols[batch->count] = col;
    batch->values[batch->count] = value;
    return ++batch->count == BATCH;
}

static ferry_status store_deferred_entry(void *user, size_t row, size_t col, double value)
{
    ferry_entries *entries = user;
    return push(entries->batch, row, col, value) ? store_batch(entries, false) : FERRY_OK;
}

static ferry_status store_deferred(ferry_entries *entries, size_t rows)
{
    FERRY_TRY(
        ferry_walk_builder(entries->builder, rows, entries->cols, store_deferred_entry, entries));
    return store_batch(entries, false);
}

/* Either way */

static ferry_status flush(ferry_entries *entries)
{
    if (entries->array)
        return store_batch(entries, true);
    FERRY_TRY(give_to_builder(entries, 0, entries->batch->count));
    entries->batch->count = 0;
    return ferry_band_flush(&entries->band, entries->builder);
}

ferry_status ferry_entries_begin_band(ferry_entries *entries, size_t first_row, size_t rows)
{
    if (entries->array)
        return FERRY_OK;
    FERRY_TRY(ferry_blame_file(flush(entries), entries->path));
    entries->band.first_row = first_row;
    entries->band.rows = rows <= TALLEST_BAND ? rows : 0;
    return FERRY_OK;
}

static void note_order(ferry_entries *entries, size_t row, size_t col)
{
    entries->is_out_of_order |=
        row < entries->next_row || (row == entries->next_row && col < entries->next_col);
    entries->next_row = row;
    entries->next_col = col + 1;
}

ferry_status ferry_entries_add(ferry_entries *entries, size_t row, size_t col, double value)
{
    entries->nonzeros += ferry_count_nonzeros(entries->target.type, &value, 1);
    note_order(entries, row, col);
    bool is_full;
    if (!ferry_band_has_row(&entries->band, row))
        is_full = push(entries->batch, row, col, value);
    else if (ferry_band_add(&entries->band, row, col, value))
        is_full = ferry_band_count(&entries->band) == entries->band_limit;
    else
        return ferry_file_memory_error(entries->path);
    return is_full ? ferry_blame_file(flush(entries), entries->path) : FERRY_OK;
}

static ferry_status store_cells(ferry_entries *entries, size_t first, const double *values,
                                size_t count)
{
    size_t last = first + count - 1;
    note_order(entries, first / entries->cols, first % entries->cols);
    note_order(entries, last / entries->cols, last % entries->cols);
    ferry_ptr view;
    FERRY_TRY(
        ferry_acquire_host(ferry_range(entries->array, FERRY_READWRITE, first, count), &view));
    if (entries->is_out_of_order)
        for (size_t i = 0; i < count; i++)
            add_to_cell(&view, i, values[i]);
    else
        ferry_view_put(&view, 0, values, count);
    ferry_release(&view);
    entries->nonzeros += ferry_count_nonzeros(entries->target.type, values, count);
    return FERRY_OK;
}

ferry_status ferry_entries_add_cells(ferry_entries *entries, size_t row, size_t col,
                                     const double *values, size_t count)
{
    if (entries->array && count >= MOST_CELLS_PER_ENTRY)
        return ferry_blame_file(store_cells(entries, row * entries->cols + col, values, count),
                                entries->path);
    for (size_t i = 0; i < count; i++, col++) {
        if (col == entries->cols) {
            row++;
            col = 0;
        }
        if (values[i] != 0 || signbit(values[i]))
            FERRY_TRY(ferry_entries_add(entries, row, col, values[i]));
    }
    return FERRY_OK;
}

static ferry_status finish(ferry_entries *entries, size_t rows, size_t cols, ferry_matrix **out)
{
    FERRY_TRY(flush(entries));
    ferry_band_deinit(&entries->band);
    if (!entries->array)
        return ferry_builder_finish(entries->builder, rows, cols, FERRY_FORM_AUTO, out);
    if (entries->builder)
        FERRY_TRY(store_deferred(entries, rows));
    return ferry_target_adopt(entries->target, &entries->array, rows, cols, out);
}

ferry_status ferry_entries_finish(ferry_entries *entries, size_t rows, size_t cols,
                                  ferry_matrix **out)
{
    if (!entries->array)
        FERRY_TRY(check_sparse_size(entries->path, rows, cols));
    return ferry_blame_file(finish(entries, rows, cols, out), entries->path);
}

ferry_status ferry_entries_were_repeated(const ferry_entries *entries, const ferry_matrix *a,
                                         bool *out)
{
    size_t nonzeros = entries->nonzeros;
    ferry_status status =
        entries->is_out_of_order ? ferry_matrix_count_nonzeros(a, &nonzeros) : FERRY_OK;
    *out = status == FERRY_OK && nonzeros < entries->nonzeros;
    return status;
}
