/* One thread's loops over a whole tile: the host's, and those of the CPU shape. */
#ifndef FERRY_MATRIX_TILE_LOOPS_H
#define FERRY_MATRIX_TILE_LOOPS_H

enum {
    NEAR_COLUMNS = 64,
    /* In entries: for the cells that they pick, and for themselves. */
    CELLS_AHEAD = 48,
    ENTRIES_AHEAD = 192,
};

/* In a banded matrix each row ends near the last one, and the processor sees what is coming. */
INLINED bool is_scattered(sparse_plan plan, tile_view t, __global const uint32_t *columns)
{
    if (plan.cols <= CACHED_CELLS || t.entries == 0 || t.later_entries < ENTRIES_AHEAD)
        return false;
    if (t.rows < 2 || row_end(t, 0) == 0 || row_end(t, 1) == row_end(t, 0))
        return true;
    return columns[row_end(t, 1) - 1] - columns[row_end(t, 0) - 1] > NEAR_COLUMNS;
}

/* The loop that iterative solvers spend their time in. Two sums hide the latency of adding. */
INLINED void multiply_by_vector(tile_view t, bool fetches, __global real *out,
                                __global const uint32_t *columns, __global const real *values,
                                __global const real *b)
{
    uint64_t i = 0;
    for (uint32_t row = 0; row < t.rows; row++) {
        uint64_t end = row_end(t, row);
        real even = 0, odd = 0;
        for (; i + 1 < end; i += 2) {
            if (fetches) {
                FETCH_EARLY(b + columns[i + CELLS_AHEAD]);
                FETCH_EARLY(b + columns[i + CELLS_AHEAD + 1]);
                FETCH_EARLY(values + i + ENTRIES_AHEAD);
                FETCH_EARLY(columns + i + ENTRIES_AHEAD);
            }
            even += values[i] * b[columns[i]];
            odd += values[i + 1] * b[columns[i + 1]];
        }
        if (i < end) {
            if (fetches)
                FETCH_EARLY(b + columns[i + CELLS_AHEAD]);
            even += values[i] * b[columns[i]];
            i++;
        }
        out[row] = even + odd;
    }
}

INLINED void fold_tile(sparse_plan plan, tile_view t, __global real *out,
                       __global const real *values, __global const real *b, real neutral)
{
    for (uint32_t row = 0; row < t.rows; row++) {
        real of_row = plan.term == TERM_DEVIATION ? b[t.block_row + row] : 0;
        real result = fold_start(plan, t, row, of_row, neutral);
        for (uint32_t i = row_begin(t, row), end = row_end(t, row); i < end; i++)
            result = entry_merged(plan.merge, result, entry_term(plan.term, values[i], of_row));
        out[row] = result;
    }
}

/* Any job but joining. The value of a part of a long row goes to `part`. */
INLINED void work_on_tile(sparse_plan plan, tile_view t, __global real *out, __global real *part,
                          __global const uint32_t *columns, __global const real *values,
                          __global const real *left, __global const real *b, real neutral)
{
    if (plan.job == SPARSE_GATHER) {
        for (uint32_t row = 0; row < t.rows; row++)
            gather_row(plan, t, row, 0, 1, out, columns, b);
        return;
    }
    columns += t.block_entry;
    values += t.block_entry;
    uint64_t first_cell = t.block_row * plan.width;
    if (plan.job == SPARSE_SAMPLE) {
        work_on_rows(SPARSE_SAMPLE, plan, t, out + t.block_entry, columns, values,
                     left + first_cell, b);
        return;
    }
    __global real *to = t.is_part ? part : out + first_cell;
    if (plan.job == SPARSE_FOLD)
        fold_tile(plan, t, to, values, b, neutral);
    else if (plan.job == SPARSE_SAMPLE_MULTIPLY)
        work_on_rows(SPARSE_SAMPLE_MULTIPLY, plan, t, to, columns, values, left + first_cell, b);
    else if (plan.width > 1 || plan.b_count < plan.cols)
        work_on_rows(SPARSE_MULTIPLY, plan, t, to, columns, values, left, b);
    else if (is_scattered(plan, t, columns))
        multiply_by_vector(t, true, to, columns, values, b);
    else
        multiply_by_vector(t, false, to, columns, values, b);
}

#endif
