/* Cell-wise operators. A runner lays out their operands, so that each has one plain loop. */
#include "matrix/host/runner.h"
#include "matrix/host/vector_math.h"

#include <tgmath.h>

/* A result may replace its own operand, which a check for overlap would take for a dependence. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define CELLS_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define CELLS_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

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

VECTORIZED void TYPED(apply_to_run)(operator_id op, real *out, const real *a, const real *b,
                                    const real *c, size_t count)
{
#define LOOP(name, weight, formula)                      \
    case OP_##name:                                      \
        CELLS_ARE_INDEPENDENT                            \
        for (size_t i = 0; i < count; i++)               \
            out[i] = apply(OP_##name, a[i], b[i], c[i]); \
        break;
    switch (op) {
        OPERATORS(LOOP)
    }
}

void TYPED(apply_to_cells)(operator_id op, real *out, const real *a, const real *b, const real *c,
                           size_t count)
{
    if (!TYPED(apply_by_vectors)(op, out, a, b, count))
        TYPED(apply_to_run)(op, out, a, b, c, count);
}

ferry_status TYPED(host_map)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const map_plan *plan = piece->values[0];
    cell_program program = {MAX_OPERANDS, 1, .steps = {{plan->op, MAX_OPERANDS, {0, 1, 2}}}};
    runner cells;
    cells.program = &program;
    cells.width = plan->over.cols;
    cells.count = sweep_part_of(&plan->over, piece).count;
    for (size_t i = 0; i < MAX_OPERANDS; i++) {
        program.spreads[i] = plan->spreads[i];
        bool is_constant = plan->spreads[i] == SPREAD_CONSTANT;
        cells.leaves[i] = is_constant ? piece->values[1] : piece->views[i + 1].data;
    }
    TYPED(runner_prepare)(&cells);
    TYPED(runner_compute)(&cells, piece->views[0].data, 0, cells.count);
    return FERRY_OK;
}

ferry_status TYPED(host_fused_map)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const fold_plan *plan = piece->values[0];
    runner cells;
    TYPED(runner_prepare_fused)(&cells, piece, sweep_part_of(&plan->over, piece).count);
    TYPED(runner_compute)(&cells, piece->views[0].data, 0, cells.count);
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
