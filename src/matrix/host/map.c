/* Cell-wise operators. Operands are laid out in short runs, so that each has one plain loop. */
#include "matrix/host/real.h"
#include "matrix/host/vector_math.h"

#include <string.h>
#include <tgmath.h>

enum { RUN = 512 };

#define NUMBER(bits) ((real)(int32_t)(bits))
#define BITS(x) ((uint32_t)saturated(x))

INLINED int32_t saturated(double x)
{
    return x != x ? 0 : x < INT32_MIN ? INT32_MIN : x > INT32_MAX ? INT32_MAX : (int32_t)x;
}

INLINED real apply(operator_id op, real a, real b, real c)
{
#define FORMULA(name, weight, formula) \
    case OP_##name:                    \
        return (formula);
    switch (op) {
        OPERATORS(FORMULA)
    }
    return NAN;
}

real TYPED(host_apply)(operator_id op, real a, real b)
{
    return apply(op, a, b, 0);
}

VECTORIZED void TYPED(apply_to_run)(operator_id op, real *restrict out, const real *a,
                                    const real *b, const real *c, size_t count)
{
#define LOOP(name, weight, formula)                      \
    case OP_##name:                                      \
        for (size_t i = 0; i < count; i++)               \
            out[i] = apply(OP_##name, a[i], b[i], c[i]); \
        break;
    if (TYPED(apply_by_vectors)(op, out, a, b, count))
        return;
    switch (op) {
        OPERATORS(LOOP)
    }
}

INLINED void fill(real *out, real value, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = value;
}

/* Writes out `count` cells, from `first`, of a row or a column that is repeated. */
VECTORIZED void TYPED(repeat)(real *restrict out, const real *cells, spread how, size_t cols,
                              size_t first, size_t count)
{
    for (size_t row = first / cols, col = first % cols; count > 0; row++, col = 0) {
        size_t length = smaller(cols - col, count);
        if (how == SPREAD_ROW)
            memcpy(out, cells + col, length * sizeof *out);
        else
            fill(out, cells[row], length);
        out += length;
        count -= length;
    }
}

ferry_status TYPED(host_map)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const map_plan *plan = piece->values[0];
    const real *constant = piece->values[1];
    real *out = piece->views[0].data;
    size_t cols = plan->over.cols, count = sweep_part_of(&plan->over, piece).count;

    /* If runs hold whole rows, a repeated row is the same in all of them. */
    size_t run = cols <= RUN ? RUN - RUN % cols : RUN;
    _Alignas(64) real buffers[MAX_OPERANDS][RUN];
    for (size_t first = 0; first < count; first += run) {
        size_t length = smaller(run, count - first);
        const real *in[MAX_OPERANDS];
        for (size_t i = 0; i < MAX_OPERANDS; i++) {
            const real *cells = piece->views[i + 1].data;
            spread how = (spread)plan->spreads[i];
            in[i] = how == SPREAD_FULL ? cells + first : buffers[i];
            if (how == SPREAD_COLUMN || (how == SPREAD_ROW && (first == 0 || cols > RUN)))
                TYPED(repeat)(buffers[i], cells, how, cols, first, length);
            else if (first == 0 && how != SPREAD_FULL)
                fill(buffers[i], how == SPREAD_CELL ? *cells : *constant, length);
        }
        TYPED(apply_to_run)((operator_id)plan->op, out + first, in[0], in[1], in[2], length);
    }
    return FERRY_OK;
}

ferry_status TYPED(host_sequence)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const sweep *over = piece->values[0];
    const double *first = piece->values[1], *step = piece->values[2];
    sweep_part part = sweep_part_of(over, piece);
    real *out = piece->views[0].data;
    size_t before = part.first_row * over->cols;
    for (size_t i = 0; i < part.count; i++)
        out[i] = (real)(*first + (double)(before + i) * *step);
    return FERRY_OK;
}
