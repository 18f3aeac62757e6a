/* One round of a fold. */
#include "matrix/host/runner.h"

typedef real pack; /* the compiler does the vectorizing */
#include "matrix/shared/fold_steps.h"

enum {
    LANES = 32,      /* independent running values: they hide the latency of the widest additions */
    FEW_LANES = 8,   /* for a short row */
    SHORT_ROW = 256, /* and below */
    ABREAST = 4,
};

typedef struct {
    const fold_plan *plan;
    sweep_part part;
    real *out;
    const real *a, *b;
    real neutral;
    runner *fused; /* if there is no `a`: it computes the cells, a strip at a time, into `strip` */
    real *strip;
} fold_task;

INLINED const real *cells_of(const fold_task *task, size_t first, size_t count)
{
    if (!task->fused)
        return task->a + first;
    TYPED(runner_compute)(task->fused, task->strip, first, count);
    return task->strip;
}

/* The cells of `b` are `b_step` apart, which is 0 or 1. */
INLINED real fold_strip(term_id term, merge_id merge, const real *a, const real *b, size_t b_step,
                        size_t first_col, int count, real neutral)
{
    real before = (real)first_col, result = neutral;
    int i = 0;
    if (count >= LANES) {
        real lanes[LANES];
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = neutral;
        for (; i <= count - LANES; i += LANES)
            for (int lane = 0; lane < LANES; lane++)
                lanes[lane] = merged(merge, lanes[lane],
                                     term_of(term, a[i + lane], b[(i + lane) * b_step],
                                             before + (real)(i + lane + 1)));
        for (int half = LANES / 2; half > 0; half /= 2)
            for (int lane = 0; lane < half; lane++)
                lanes[lane] = merged(merge, lanes[lane], lanes[lane + half]);
        result = lanes[0];
    }
    for (; i < count; i++)
        result = merged(merge, result, term_of(term, a[i], b[i * b_step], before + (real)(i + 1)));
    return result;
}

/* Merges the cells from `first` into the lanes; of a last line, only into those from `first_lane`.
 */
INLINED void fold_line(term_id term, merge_id merge, real lanes[FEW_LANES], const real *a,
                       const real *b, size_t first, bool is_last, real first_lane, real neutral)
{
    static const real numbers[FEW_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
#pragma GCC unroll 1 /* so that it becomes one vector, not eight statements */
    for (size_t lane = 0; lane < FEW_LANES; lane++) {
        real next = term_of(term, a[first + lane], b[term == TERM_PRODUCT ? first + lane : 0],
                            (real)(int)(first + 1) + numbers[lane]);
        bool counts = !is_last | (numbers[lane] >= first_lane);
        lanes[lane] = merged(merge, lanes[lane], counts ? next : neutral);
    }
}

/* The last line of a row overlaps the one before, whose cells count only once. */
INLINED void fold_into_lanes(term_id term, merge_id merge, real *restrict out, const real *a,
                             const real *b, size_t count, real neutral)
{
    real lanes[FEW_LANES];
    for (size_t lane = 0; lane < FEW_LANES; lane++)
        lanes[lane] = neutral;
    for (size_t first = 0; first + FEW_LANES < count; first += FEW_LANES)
        fold_line(term, merge, lanes, a, b, first, false, 0, neutral);
    fold_line(term, merge, lanes, a, b, count - FEW_LANES, true, (real)(int)(-count % FEW_LANES),
              neutral);
    for (size_t lane = 0; lane < FEW_LANES; lane++)
        out[lane] = lanes[lane];
}

INLINED void merge_pairs(merge_id merge, real *restrict out, const real *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = merged(merge, pairs[2 * i], pairs[2 * i + 1]);
}

/* Merging the lanes of one row would idle most of a vector, so those of many are merged at once. */
INLINED void fold_short_rows(term_id term, merge_id merge, real *out, const real *a, const real *b,
                             size_t b_row_step, size_t rows, size_t cols, real neutral)
{
    real eighths[STRIP], quarters[STRIP / 2], halves[STRIP / 4];
    for (size_t row = 0; row < rows; row++)
        fold_into_lanes(term, merge, eighths + row * FEW_LANES, a + row * cols,
                        b + row * b_row_step, cols, neutral);
    merge_pairs(merge, quarters, eighths, 4 * rows);
    merge_pairs(merge, halves, quarters, 2 * rows);
    merge_pairs(merge, out, halves, rows);
}

/* A block is as many whole rows as make a strip, or else one strip of a row. */
INLINED void fold_rows(term_id term, merge_id merge, const fold_task *task)
{
    const fold_plan *plan = task->plan;
    size_t cols = plan->over.cols, b_step = term == TERM_PRODUCT;
    size_t b_row_step = b_step ? cols : plan->b_spread == SPREAD_COLUMN;
    size_t height = larger(STRIP / cols, 1);
    bool are_short = cols >= FEW_LANES && cols <= SHORT_ROW && !plan->continued;
    real *out = task->out;
    for (size_t top = 0; top < task->part.rows; top += height) {
        size_t length = smaller(height * cols, task->part.count - top * cols);
        size_t first_col = plan->continued ? (task->part.first_row + top) * cols : 0;
        for (size_t col = 0; col < length; col += STRIP) {
            size_t count = smaller(STRIP, length - col), row = are_short ? count / cols : 0;
            const real *a = cells_of(task, top * cols + col, count);
            const real *b = task->fused ? a : task->b + top * b_row_step + col * b_step;
            fold_short_rows(term, merge, out, a, b, b_row_step, row, cols, task->neutral);
            for (; row * cols < count; row++)
                out[row] = fold_strip(term, merge, a + row * cols, b + row * b_row_step, b_step,
                                      first_col + col, (int)smaller(cols, count - row * cols),
                                      task->neutral);
            out += row;
        }
    }
}

INLINED void fold_abreast(term_id term, merge_id merge, real *restrict out, const real *a,
                          const real *b, size_t rows, size_t cols)
{
    for (size_t col = 0; col < cols; col++) {
        real result = out[col];
        for (size_t row = 0; row < rows; row++)
            result = merged(merge, result, term_of(term, a[row * cols + col], b[col], 0));
        out[col] = result;
    }
}

/* Rows go a few at a time, so that short ones do not each wait for the store of the one before. */
INLINED void fold_down(term_id term, merge_id merge, real *out, const real *a, const real *b,
                       size_t rows, size_t cols)
{
    size_t row = 0;
    for (; row + ABREAST <= rows; row += ABREAST)
        fold_abreast(term, merge, out, a + row * cols, b, ABREAST, cols);
    for (; row < rows; row++)
        fold_abreast(term, merge, out, a + row * cols, b, 1, cols);
}

INLINED size_t depth_of(const fold_task *task)
{
    return smaller(task->part.rows * STACK, task->plan->depth - task->part.first_row * STACK);
}

INLINED void fold_columns(term_id term, merge_id merge, const fold_task *task)
{
    size_t cols = task->plan->over.cols, depth = depth_of(task), height = larger(STRIP / cols, 1);
    for (size_t top = 0; top < depth; top += STACK) {
        real *out = task->out + top / STACK * cols;
        if (!task->plan->resume)
            for (size_t col = 0; col < cols; col++)
                out[col] = task->neutral;
        for (size_t row = top, end = smaller(top + STACK, depth); row < end; row += height) {
            for (size_t col = 0; col < cols; col += STRIP) {
                size_t rows = smaller(height, end - row), width = smaller(STRIP, cols - col);
                const real *a = cells_of(task, row * cols + col, rows * width);
                fold_down(term, merge, out + col, a, task->fused ? a : task->b + col, rows, width);
            }
        }
    }
}

VECTORIZED bool TYPED(fold)(const fold_task *task, bool along_rows)
{
#define PAIRING(term_name, merge_name)                                                     \
    if (task->plan->term == TERM_##term_name && task->plan->merge == MERGE_##merge_name) { \
        if (along_rows)                                                                    \
            fold_rows(TERM_##term_name, MERGE_##merge_name, task);                         \
        else                                                                               \
            fold_columns(TERM_##term_name, MERGE_##merge_name, task);                      \
        return true;                                                                       \
    }
    FOLDS(PAIRING)
    return false;
}

static fold_task task_of(const ferry_piece *piece)
{
    const fold_plan *plan = piece->values[0];
    return (fold_task){.plan = plan,
                       .part = sweep_part_of(&plan->over, piece),
                       .out = piece->views[0].data,
                       .neutral = *(const real *)piece->values[1]};
}

static ferry_status run_task(const fold_task *task, bool along_rows)
{
    if (!TYPED(fold)(task, along_rows))
        return ferry_error_set(FERRY_ERR_UNSUPPORTED, "the host has no loop for this fold");
    return FERRY_OK;
}

static ferry_status fold_stored(const ferry_piece *piece, bool along_rows)
{
    fold_task task = task_of(piece);
    task.a = piece->views[1].data;
    /* A term without `b` ignores what it is given, which need only be readable. */
    task.b = piece->views[task.plan->b_spread == SPREAD_CONSTANT ? 1 : 2].data;
    return run_task(&task, along_rows);
}

static ferry_status fold_fused(const ferry_piece *piece, bool along_rows)
{
    fold_task task = task_of(piece);
    runner cells;
    _Alignas(64) real strip[STRIP];
    size_t count = along_rows ? task.part.count : depth_of(&task) * task.plan->over.cols;
    TYPED(runner_prepare_fused)(&cells, piece, count);
    task.fused = &cells;
    task.strip = strip;
    return run_task(&task, along_rows);
}

ferry_status TYPED(host_fold_rows)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    return fold_stored(piece, true);
}

ferry_status TYPED(host_fold_columns)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    return fold_stored(piece, false);
}

ferry_status TYPED(host_fused_rows)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    return fold_fused(piece, true);
}

ferry_status TYPED(host_fused_columns)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    return fold_fused(piece, false);
}
