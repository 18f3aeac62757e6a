/* One value for each strip of each row. */

typedef struct {
    pack a, b;
} operands;

/* For `count` cells of `row`, from `col`. */
INLINED operands load_operands(source a, __global const real *b, fold_plan plan, term_id term,
                               ulong row, ulong col, ulong count)
{
    ulong cols = plan.over.cols, b_spread = term == TERM_PRODUCT ? SPREAD_FULL : plan.b_spread;
    operands loaded;
    loaded.a = load_source(a, cols, row, col, count);
    loaded.b = load_operand(b, b_spread, 0, cols, row, col, count);
    return loaded;
}

INLINED pack terms_of(operands loaded, fold_plan plan, term_id term, ulong row, ulong col)
{
    ulong cols_before = plan.continued ? row * plan.over.cols : 0;
    return term_of(term, loaded.a, loaded.b, (real)(cols_before + col + 1) + LANE_NUMBERS);
}

/* What this work-item's lanes make of the tile's part of `row`. */
INLINED pack fold_lanes(source a, __global const real *b, fold_plan plan, term_id term,
                        merge_id merge, real neutral, walk w, ulong row)
{
    ulong col = w.first_col, end = end_col(plan.over, row);
    pack result = neutral;
    while (col + (AHEAD - 1) * w.width + LANES <= end) {
        operands loaded[AHEAD];
        for (uint i = 0; i < AHEAD; i++)
            loaded[i] = load_operands(a, b, plan, term, row, col + i * w.width, LANES);
        for (uint i = 0; i < AHEAD; i++, col += w.width)
            result = merged(merge, result, terms_of(loaded[i], plan, term, row, col));
    }
    for (; col < end; col += w.width) {
        operands loaded = load_operands(a, b, plan, term, row, col, end - col);
        pack terms = terms_of(loaded, plan, term, row, col);
        result = merged(merge, result, LANE_NUMBERS < (real)(end - col) ? terms : (pack)neutral);
    }
    return result;
}

INLINED pack fold_row(source a, __global const real *b, fold_plan plan, real neutral, walk w,
                      ulong row)
{
#define PAIRING(term_name, merge_name)                                     \
    if (plan.term == TERM_##term_name && plan.merge == MERGE_##merge_name) \
        return fold_lanes(a, b, plan, TERM_##term_name, MERGE_##merge_name, neutral, w, row);
    FOLDS(PAIRING)
    return NAN;
}

INLINED void sweep_source(__global real *out, source a, __global const real *b, fold_plan plan,
                          real neutral, __local real *scratch)
{
    walk w = walk_begin(plan.over);
    ulong strips = parts_of(plan.over.cols, STRIP);

    /* Teams that have run out of rows go on, because swapping takes the whole group. */
    for (ulong top = w.first_row; top < w.end_row; top += w.teams) {
        ulong row = top + w.team;
        pack result = row < w.end_row ? fold_row(a, b, plan, neutral, w, row) : (pack)neutral;
        for (uint bit = LANES / 2; bit > 0; bit /= 2)
            result = merged(plan.merge, result, swap_lanes(result, bit));
        for (uint bit = w.width / LANES / 2; bit > 0; bit /= 2)
            result = merged(plan.merge, result, (pack)swap_members(result.s0, bit, scratch));
        if (row < w.end_row && w.first_col % STRIP == 0)
            store_pack(out + row * strips + get_group_id(0), 1, result);
    }
}

#ifndef FUSED
__kernel void fold_rows(__global real *out, __global const real *a, __global const real *b,
                        fold_plan plan, real neutral)
{
    __local real scratch[GROUP];
    sweep_source(out, a, b, plan, neutral, scratch);
}
#endif
