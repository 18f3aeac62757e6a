/*
 * Builds a matrix from entries in any order, summing those for one cell. If it is known to be dense
 * they go straight to their cells, and otherwise to a ferry_builder.
 */
#ifndef FERRY_IO_ENTRIES_H
#define FERRY_IO_ENTRIES_H

#include "io/base/elements.h"
#include "io/cells/band.h"
#include "io/cells/target.h"

#include <ferry/sparse.h>

typedef struct ferry_entry_batch ferry_entry_batch;

typedef struct {
    ferry_target target;
    const char *path;
    ferry_entry_batch *batch;
    ferry_builder *builder; /* Beside an array, it takes entries that are too far apart to view. */
    ferry_array *array;
    size_t cols, expected;
    ferry_band band;
    size_t band_limit; /* The entries that it may hold. */

    size_t nonzeros;           /* Entries that are not zero in the matrix's type. */
    size_t next_row, next_col; /* The cell after the last entry. */
    bool is_out_of_order;
} ferry_entries;

/* How many of the values are not zero as cells of this type. Testing bits is the fastest way. */
static inline size_t ferry_count_nonzeros(ferry_type type, const double *values, size_t count)
{
    size_t nonzeros = 0;
    if (type == FERRY_F64)
        for (size_t i = 0; i < count; i++)
            nonzeros += ferry_bits_of(values[i]) << 1 != 0;
    else
        for (size_t i = 0; i < count; i++)
            nonzeros += (float)values[i] != 0;
    return nonzeros;
}

/* About `count` entries will come. Any size may be FERRY_UNKNOWN. Deinit `*out` even on failure. */
ferry_status ferry_entries_init(ferry_target target, const char *path, size_t rows, size_t cols,
                                size_t count, ferry_entries *out);

void ferry_entries_deinit(ferry_entries *entries);

/*
 * A hint that the next entries are all of those in `rows` rows from `first_row`, and that within
 * each row they come from left to right. `rows` may be 0, to take it back.
 */
ferry_status ferry_entries_begin_band(ferry_entries *entries, size_t first_row, size_t rows);

/* The indexes count from 0, and lie inside the matrix. */
ferry_status ferry_entries_add(ferry_entries *entries, size_t row, size_t col, double value);

/*
 * An entry for each of `count` cells, at most ferry_target_block(), that follow one another row by
 * row. The matrix's size was given.
 */
ferry_status ferry_entries_add_cells(ferry_entries *entries, size_t row, size_t col,
                                     const double *values, size_t count);

ferry_status ferry_entries_finish(ferry_entries *entries, size_t rows, size_t cols,
                                  ferry_matrix **out);

/* Whether any cell of the finished matrix `a` had two entries that were not zero. */
ferry_status ferry_entries_were_repeated(const ferry_entries *entries, const ferry_matrix *a,
                                         bool *out);

#endif
