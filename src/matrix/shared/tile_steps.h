/* What every way of working on a tile needs, on the host and in kernels. */
#ifndef FERRY_MATRIX_TILE_STEPS_H
#define FERRY_MATRIX_TILE_STEPS_H

/* A tile, with its rows and entries counted from its own first. */
typedef struct {
    uint64_t row, entry;             /* in the matrix */
    uint64_t block_row, block_entry; /* in the views */
    uint32_t rows, entries;
    uint64_t later_entries; /* in the views */
    bool is_part;           /* of a long row */
    __global const uint64_t *offsets;
} tile_view;

INLINED tile_view tile_at(sparse_plan plan, __global const tile_start *tiles,
                          __global const uint64_t *offsets, uint64_t index)
{
    tile_view t;
    t.row = tiles[index].row;
    t.entry = tiles[index].entry;
    t.block_row = t.row - tiles[0].row;
    t.block_entry = t.entry - tiles[0].entry;
    t.rows = (uint32_t)larger(tiles[index + 1].row - t.row, 1);
    t.entries = (uint32_t)(tiles[index + 1].entry - t.entry);
    t.later_entries = tiles[plan.tile_count].entry - tiles[index + 1].entry;
    t.offsets = offsets + t.block_row;
    t.is_part = t.offsets[1] - t.offsets[0] > TILE_ENTRIES;
    return t;
}

INLINED uint32_t row_begin(tile_view t, uint32_t row)
{
    return t.is_part ? 0 : (uint32_t)(t.offsets[row] - t.entry);
}

INLINED uint32_t row_end(tile_view t, uint32_t row)
{
    return t.is_part ? t.entries : (uint32_t)(t.offsets[row + 1] - t.entry);
}

INLINED real entry_term(uint64_t term, real a, real b)
{
    real difference = term == TERM_DEVIATION ? a - b : a;
    return term == TERM_CELL ? a : difference * difference;
}

INLINED real entry_merged(uint64_t merge, real x, real y)
{
    if (merge == MERGE_ADD)
        return x + y;
    return merge == MERGE_MIN ? LESSER(x, y) : merge == MERGE_MAX ? GREATER(x, y) : TIMES(x, y);
}

/* A fold starts from the zeros that are not stored. They count with the first part of a row. */
INLINED real fold_start(sparse_plan plan, tile_view t, uint32_t row, real b, real neutral)
{
    uint64_t zeros = plan.cols - (t.offsets[row + 1] - t.offsets[row]);
    if (plan.job != SPARSE_FOLD || zeros == 0 || t.offsets[row] < t.entry)
        return neutral;
    return plan.merge == MERGE_ADD ? (real)zeros * entry_term(plan.term, 0, b) : 0;
}

/* Of a row's entries from `first`, `step` apart. */
INLINED void gather_row(sparse_plan plan, tile_view t, uint32_t row, uint32_t first, uint32_t step,
                        __global real *out, __global const uint32_t *columns,
                        __global const real *b)
{
    uint64_t row_start = (t.row + row) * plan.b_row_step - plan.b_first;
    uint32_t end = row_end(t, row);
    for (uint32_t i = row_begin(t, row) + first; i < end; i += step) {
        uint64_t place = row_start + columns[t.block_entry + i] * plan.b_col_step;
        if (plan.scatters)
            out[place] = b[t.block_entry + i];
        else if (place < plan.b_count)
            out[t.block_entry + i] = b[place];
    }
}

/* A zero that is stored gets no sample, like one that is not. */
INLINED void store_sample(sparse_plan plan, __global real *out, real value, real dot)
{
    real sample = plan.weighs ? value * dot : value != 0 ? dot : 0;
    *out = plan.resume ? *out + sample : sample;
}

/*
 * If tile `index` has a long row's first part in this block, merges the values of its parts, in
 * order, for the columns from `first`, `step` apart.
 */
INLINED void join_parts(sparse_plan plan, __global const tile_start *tiles, tile_view t,
                        uint64_t index, uint32_t first, uint32_t step, __global real *out,
                        __global const real *parts, real neutral)
{
    if (!t.is_part || (index > 0 && tiles[index - 1].row == t.row))
        return;
    bool resume = plan.resume || (index == 0 && plan.continued);
    for (uint64_t col = first; col < plan.width; col += step) {
        __global real *cell = out + t.block_row * plan.width + col;
        real result = resume ? *cell : neutral;
        for (uint64_t i = index; i < plan.tile_count && tiles[i].row == t.row; i++)
            result = entry_merged(plan.merge, result, parts[i * plan.width + col]);
        *cell = result;
    }
}

#endif
