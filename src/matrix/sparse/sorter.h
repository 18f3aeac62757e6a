/*
 * Putting entries in order: they are sorted a batch at a time into runs, and the runs are merged.
 * Runs lie in small arrays, so they can spill, and are freed as the merge passes them.
 */
#ifndef FERRY_MATRIX_SPARSE_SORTER_H
#define FERRY_MATRIX_SPARSE_SORTER_H

#include "matrix/sparse/reader.h"

typedef struct {
    uint64_t key; /* the row, then the column */
    double value;
} keyed_entry;

static inline uint64_t entry_key(size_t row, size_t col)
{
    return (uint64_t)row << 32 | col;
}

typedef struct chunk chunk;

typedef struct {
    layout like; /* for its engine and type */
    size_t count;

    keyed_entry *batch;
    size_t batched, batch_capacity;

    chunk *first, *last; /* in the order they were made */
    uint64_t last_key;
    size_t runs;
} sorter;

static inline sorter sorter_for(layout of)
{
    return (sorter){.like = of};
}

ferry_status sorter_make_room(sorter *s);

/* Both indexes are below FERRY_SPARSE_MAX. */
static inline ferry_status sorter_add(sorter *s, size_t row, size_t col, double value)
{
    if (s->batched == s->batch_capacity)
        TRY(sorter_make_room(s));
    s->batch[s->batched++] = (keyed_entry){entry_key(row, col), value};
    s->count++;
    return FERRY_OK;
}

/* Adds the entries of `a`, which is sparse, or else those of its transpose. */
ferry_status sorter_add_all(sorter *s, source a, bool transposes);

/* Sums the entries of each cell into a matrix that holds them all. Clears the sorter. */
ferry_status sorter_finish(sorter *s, size_t rows, size_t cols, csr **out);

void sorter_clear(sorter *s);

#endif
