/*
 * Collecting the entries of a matrix whose size is not yet known. While they come in order they go
 * straight into CSR. The first that does not hands them all to a sorter.
 */
#ifndef FERRY_MATRIX_SPARSE_COLLECTOR_H
#define FERRY_MATRIX_SPARSE_COLLECTOR_H

#include "matrix/sparse/sorter.h"
#include "matrix/sparse/writer.h"

enum { MOST_PENDING = 2048 };

typedef struct {
    layout extent;   /* the least that holds every entry */
    size_t expected; /* entries */

    writer ordered; /* it has begun if it has `made`, and holds no views between calls */
    uint64_t next_key;
    sorter unordered;

    size_t pending_count;
    keyed_entry pending[MOST_PENDING];
} collector;

void collector_init(collector *c, layout of);

/* Leaves it as it was after collector_init(). */
void collector_clear(collector *c);

/* Passes on the entries that are pending, which the extent does not count until then. */
ferry_status collector_drain(collector *c);

/* Both indexes are below FERRY_SPARSE_MAX. */
static inline ferry_status collector_add(collector *c, size_t row, size_t col, double value)
{
    if (c->pending_count == MOST_PENDING)
        TRY(collector_drain(c));
    c->pending[c->pending_count++] = (keyed_entry){entry_key(row, col), value};
    return FERRY_OK;
}

/* Once it is drained, sums each cell's entries into a matrix that holds the extent, and clears it.
 */
ferry_status collector_finish(collector *c, size_t rows, size_t cols, csr **out);

#endif
