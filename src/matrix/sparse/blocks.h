/*
 * Blocks: the runs of tiles that one task takes. They are the same from pass to pass, and so is the
 * device that each is dealt to, so whatever fits stays there.
 */
#ifndef FERRY_MATRIX_SPARSE_BLOCKS_H
#define FERRY_MATRIX_SPARSE_BLOCKS_H

#include "matrix/sparse/csr.h"

enum { MOST_DEVICES = 16 };

typedef struct {
    const csr *of;
    site at; /* with the limits of the smallest device, and the queue of the current block */
    ferry_queue *queues[MOST_DEVICES];
    size_t queue_count;
    size_t most_tiles;
    size_t width; /* of a row of the result, which may lessen a block's rows */
    dense left;   /* to sample: a row of `width` cells for each of the matrix's */

    /* The current block */
    size_t index;
    size_t first_tile, tiles;
    size_t first_row, rows;
    size_t first_entry, entries;
    bool is_continued;  /* its first row was begun by the block before */
    bool is_unfinished; /* its last row goes on in the next */
    bool has_parts;     /* of long rows */
} block_walk;

/* It stands before the first block. */
block_walk blocks_of(const site *at, const csr *a);

/* Returns false after the last. TILE_HEIGHT rows of `width` cells must be within max_whole. */
bool blocks_next(block_walk *block);

static inline dense block_entries(const block_walk *block, ferry_array *values)
{
    return (dense){values, block->first_entry, block->entries, 1, block->entries};
}

/* Does the plan's job on the current block, and joins the parts of long rows. */
ferry_status block_run(const block_walk *block, sparse_plan plan, dense out, dense b);

#endif
