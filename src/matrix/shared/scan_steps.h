/* One round of a scan, for the host and for kernels. */
#ifndef FERRY_MATRIX_SCAN_STEPS_H
#define FERRY_MATRIX_SCAN_STEPS_H

/* Neighbouring columns that one thread takes together, to run along rows. */
enum { ABREAST = GROUP == 1 ? 64 : 1 };

typedef struct {
    __global real *out;
    __global const real *in, *carries;
} scan_views;

/* Where a chain's cells lie. */
typedef struct {
    uint64_t index, first, step, length;
} chain;

INLINED chain chain_at(scan_plan plan, uint64_t row, uint64_t col)
{
    uint64_t cols = plan.chains.cols, before = (plan.along_rows ? col : row) * CHAIN;
    chain c;
    c.index = row * cols + col;
    c.first = plan.along_rows ? row * plan.length + before : before * cols + col;
    c.step = plan.along_rows ? 1 : cols;
    c.length = smaller(plan.length - before, CHAIN);
    return c;
}

/* A chain's product may overflow where the running product, being 0 already, would not. */
INLINED real scan_times(real x, real y)
{
    return x != x || y != y ? x + y : TIMES(x, y);
}

INLINED real scan_start(scan_kind kind)
{
    return kind == SCAN_MIN   ? INFINITY
           : kind == SCAN_MAX ? -INFINITY
                              : (real)(kind == SCAN_PRODUCT);
}

INLINED real scan_step(scan_kind kind, real x, __global const real *in, uint64_t cell)
{
    if (kind == SCAN_RECURRENCE)
        return in[2 * cell] + scan_times(in[2 * cell + 1], x);
    real y = in[cell];
    if (kind == SCAN_SUM)
        return x + y;
    return kind == SCAN_MIN ? LESSER(x, y) : kind == SCAN_MAX ? GREATER(x, y) : scan_times(x, y);
}

/* What the value before a chain of a recurrence is multiplied by, on its way through. */
INLINED real chain_weight(chain c, __global const real *in)
{
    real weight = 1;
    for (uint64_t i = 0; i < c.length; i++)
        weight = scan_times(weight, in[2 * (c.first + i) + 1]);
    return weight;
}

/* `c`, and the chains to its right that make up `count`. */
INLINED void scan_abreast(scan_kind kind, scan_plan plan, scan_views v, chain c, uint64_t count)
{
    real running[ABREAST];
    for (uint64_t lane = 0; lane < count; lane++)
        running[lane] = plan.carried ? v.carries[c.index + lane] : scan_start(kind);
    for (uint64_t i = 0, cell = c.first; i < c.length; i++, cell += c.step) {
        for (uint64_t lane = 0; lane < count; lane++) {
            real before = running[lane];
            running[lane] = scan_step(kind, before, v.in, cell + lane);
            if (plan.job != SCAN_TOTALS)
                v.out[cell + lane] = plan.job == SCAN_INCLUSIVE ? running[lane] : before;
        }
    }
    if (plan.job != SCAN_TOTALS)
        return;
    for (uint64_t lane = 0; lane < count; lane++)
        v.out[(c.index + lane) * (kind == SCAN_RECURRENCE ? 2 : 1)] = running[lane];
    if (kind == SCAN_RECURRENCE)
        v.out[2 * c.index + 1] = chain_weight(c, v.in);
}

INLINED void scan_chains_of(scan_kind kind, scan_plan plan, scan_views v, uint64_t first,
                            uint64_t end)
{
    uint64_t cols = plan.chains.cols, row = first / cols, col = first % cols;
    while (first < end) {
        uint64_t count = plan.along_rows ? 1 : smaller(smaller(cols - col, end - first), ABREAST);
        if (ABREAST == 1 || kind == SCAN_RECURRENCE || count == 1) /* kept in a register */
            scan_abreast(kind, plan, v, chain_at(plan, row, col), 1);
        else
            scan_abreast(kind, plan, v, chain_at(plan, row, col), count);
        first += count;
        row += col + count == cols;
        col = col + count == cols ? 0 : col + count;
    }
}

/* The chains from `first` up to `end`, counted row by row. Each kind gets loops of its own. */
INLINED void scan_chains(scan_plan plan, scan_views v, uint64_t first, uint64_t end)
{
    if (plan.kind == SCAN_SUM)
        scan_chains_of(SCAN_SUM, plan, v, first, end);
    else if (plan.kind == SCAN_PRODUCT)
        scan_chains_of(SCAN_PRODUCT, plan, v, first, end);
    else if (plan.kind == SCAN_MIN)
        scan_chains_of(SCAN_MIN, plan, v, first, end);
    else if (plan.kind == SCAN_MAX)
        scan_chains_of(SCAN_MAX, plan, v, first, end);
    else
        scan_chains_of(SCAN_RECURRENCE, plan, v, first, end);
}

#endif
