/*
 * Tiles: the pieces of about equal work into which a CSR matrix is cut, whatever the lengths of its
 * rows. This file is compiled as C and as OpenCL C.
 */
#ifndef FERRY_MATRIX_TILES_H
#define FERRY_MATRIX_TILES_H

/* A tile is whole rows within both limits, or else a part of one row that has more entries. */
enum { TILE_ENTRIES = 1024, TILE_HEIGHT = 256 };

/* A tile ends where the next one starts. The parts of a long row all have its `row`. */
typedef struct {
    uint64_t row, entry;
} tile_start;

typedef enum {
    SPARSE_MULTIPLY, /* by the rows of `b` from `b_first`, of `width` cells each */
    SPARSE_FOLD,     /* each row, zeros included; `b` has a cell for each if the term needs it */
    SPARSE_GATHER,   /* for each entry, the cell of `b` at its place, if that is in view */
    SPARSE_JOIN,     /* the values that a product or a fold left for the parts of long rows */
    SPARSE_NARROW,   /* the offsets, to 32 bits and counted from the first; the GPU shape only */
    SPARSE_SAMPLE,   /* for each entry, the dot product of its rows of `left` and of `b` */
    SPARSE_SAMPLE_MULTIPLY, /* multiplies with each value times its sample; not the GPU shape */
} sparse_job;

/* A task takes a block of tiles. Its views start at the block's first tile, row and entry. */
typedef struct {
    uint64_t job, term, merge;
    uint64_t tile_count;
    uint64_t cols, width;
    uint64_t b_first, b_count;
    uint64_t b_row_step, b_col_step; /* to gather */
    uint64_t scatters;  /* a gather in reverse: from entries in `b` to cells in `out` */
    uint64_t weighs;    /* a sample is multiplied by the entry's value */
    uint64_t resume;    /* merge into what `out` holds */
    uint64_t continued; /* the first row was begun by an earlier block */
} sparse_plan;

#endif
