/*
 * Any job on a block of a CSR matrix. Each work-group takes a tile. It loads the entries side by
 * side, whatever rows they are in, and then a team adds up each row from local memory.
 */

/* From this width on, neighbours take neighbouring columns of a product instead. */
enum { WIDE = 16 };

/* Work-items to a row: as many as there are, up to `most`. */
INLINED uint team_size(tile_view t, uint most)
{
    uint team = most;
    while (team * t.rows > GROUP)
        team /= 2;
    return team;
}

INLINED real product_term(sparse_plan plan, uint column, real value, __global const real *b,
                          ulong col)
{
    ulong b_row = column - plan.b_first;
    return b_row < plan.b_count ? value * b[b_row * plan.width + col] : 0;
}

INLINED void multiply_wide(sparse_plan plan, tile_view t, bool resume, __global real *out,
                           __global const uint *columns, __global const real *values,
                           __global const real *b)
{
    for (ulong cell = get_local_id(0); cell < t.rows * plan.width; cell += GROUP) {
        uint row = cell / plan.width, end = row_end(t, row);
        ulong col = cell % plan.width;
        real sum = resume ? out[cell] : 0;
        for (uint i = row_begin(t, row); i < end; i++)
            sum += product_term(plan, columns[i], values[i], b, col);
        out[cell] = sum;
    }
}

/* Of a row's entries from `first`, `step` apart. */
INLINED void sample_row(sparse_plan plan, tile_view t, uint row, uint first, uint step,
                        __global real *out, __global const uint *columns,
                        __global const real *values, __global const real *left,
                        __global const real *b)
{
    left += (t.block_row + row) * plan.width;
    ulong end = t.block_entry + row_end(t, row);
    for (ulong i = t.block_entry + row_begin(t, row) + first; i < end; i += step) {
        ulong b_row = columns[i] - plan.b_first;
        if (b_row >= plan.b_count)
            continue;
        real sum = 0;
        for (ulong col = 0; col < plan.width; col++)
            sum += left[col] * b[b_row * plan.width + col];
        store_sample(plan, out + i, values[i], sum);
    }
}

/* A member's share of its row of the staged entries. */
INLINED real fold_share(sparse_plan plan, tile_view t, uint team, __local const real *staged,
                        __global const real *b, real neutral)
{
    uint row = get_local_id(0) / team, member = get_local_id(0) % team;
    if (row >= t.rows)
        return neutral;
    real of_row = plan.term == TERM_DEVIATION ? b[t.block_row + row] : 0;
    real result = member == 0 ? fold_start(plan, t, row, of_row, neutral) : neutral;
    uint end = row_end(t, row);
    for (uint i = row_begin(t, row) + member; i < end; i += team)
        result = entry_merged(plan.merge, result, entry_term(plan.term, staged[i], of_row));
    return result;
}

/* Each row's end is written by the tile in which it starts. */
INLINED void narrow_offsets(tile_view t, ulong index, __global uint *out, ulong first_entry)
{
    uint row = get_local_id(0);
    if (index == 0 && row == 0)
        out[0] = 0;
    if (row < t.rows && t.offsets[0] == t.entry)
        out[t.block_row + row + 1] = (uint)(t.offsets[row + 1] - first_entry);
}

__kernel void sparse_rows(__global real *out, __global real *parts,
                          __global const tile_start *tiles, __global const ulong *offsets,
                          __global const uint *columns, __global const real *values,
                          __global const real *left, __global const real *b, sparse_plan plan,
                          real neutral)
{
    __local real staged[TILE_ENTRIES], shares[GROUP];
    ulong index = get_group_id(0);
    uint id = get_local_id(0);
    tile_view t = tile_at(plan, tiles, offsets, index);
    __global real *to = t.is_part ? parts + index * plan.width : out + t.block_row * plan.width;
    bool resume = plan.resume && !t.is_part;

    ulong staged_cols = 0;
    if (plan.job == SPARSE_JOIN) {
        join_parts(plan, tiles, t, index, id, GROUP, out, parts, neutral);
    } else if (plan.job == SPARSE_NARROW) {
        narrow_offsets(t, index, (__global uint *)out, tiles[0].entry);
    } else if (plan.job == SPARSE_GATHER) {
        uint all = team_size(t, GROUP);
        if (id / all < t.rows)
            gather_row(plan, t, id / all, id % all, all, out, columns, b);
    } else if (plan.job == SPARSE_SAMPLE) {
        uint all = team_size(t, GROUP);
        if (id / all < t.rows)
            sample_row(plan, t, id / all, id % all, all, out, columns, values, left, b);
    } else if (plan.width >= WIDE) {
        multiply_wide(plan, t, resume, to, columns + t.block_entry, values + t.block_entry, b);
    } else {
        staged_cols = plan.width;
    }

    uint team = team_size(t, MAX_TEAM);
    for (ulong col = 0; col < staged_cols; col++) {
        for (uint i = id; i < t.entries; i += GROUP) {
            real value = values[t.block_entry + i];
            staged[i] = plan.job == SPARSE_FOLD
                            ? value
                            : product_term(plan, columns[t.block_entry + i], value, b, col);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        shares[id] = fold_share(plan, t, team, staged, b, neutral);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < t.rows) {
            real result = resume ? to[id * plan.width + col] : neutral;
            for (uint member = 0; member < team; member++)
                result = entry_merged(plan.merge, result, shares[id * team + member]);
            to[id * plan.width + col] = result;
        }
    }
}
