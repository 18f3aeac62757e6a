#include "matrix/host/runner.h"

#include <string.h>

enum {
    LINE = 64 / sizeof(real), /* cells in a cache line, and in the widest vector */
    LONGEST_RUN = 32 * LINE,
};

/* Writes whole lines, so up to one more than is asked for. */
INLINED void fill(real *out, real value, size_t count)
{
    for (size_t done = 0; done < count; done += LINE)
        for (size_t i = 0; i < LINE; i++)
            out[done + i] = value;
}

VECTORIZED void TYPED(repeat_cell)(real *out, real value, size_t count)
{
    fill(out, value, count);
}

/* `count` cells of a repeated column, from column `col` of the row that has `*cells`. */
VECTORIZED void TYPED(repeat_column)(real *out, const real *cells, size_t width, size_t col,
                                     size_t count)
{
    for (size_t done = 0, length = width - col; done < count; done += length, length = width)
        fill(out + done, *cells++, smaller(length, count - done));
}

static void repeat_row(real *out, const real *cells, size_t width, size_t count)
{
    for (size_t done = 0; done < count; done += width)
        memcpy(out + done, cells, smaller(width, count - done) * sizeof *out);
}

/* A row that is no longer than a run is laid out, repeated, so that a run may start anywhere. */
static bool lays_out_rows(const runner *self)
{
    return self->width <= self->run;
}

void TYPED(runner_prepare)(runner *self)
{
    static const size_t runs_needed[] = {[SPREAD_CONSTANT] = 1,
                                         [SPREAD_CELL] = 1,
                                         [SPREAD_ROW] = 2,
                                         [SPREAD_COLUMN] = 1,
                                         [SPREAD_FULL] = 0};
    const cell_program *program = self->program;
    uint8_t slots[MAX_STEPS];
    size_t slot_count = program_allot_slots(program, slots), runs = slot_count;
    for (size_t i = 0; i < program->leaf_count; i++)
        runs += runs_needed[program->spreads[i]];
    self->run = smaller(RUNNER_POOL / larger(runs, 1) / LINE * LINE - LINE, LONGEST_RUN);

    self->share = parts_of(self->run / LINE, program->step_count) * LINE;
    self->stream_count = 0;

    size_t stride = self->run + LINE, used = smaller(self->run, self->count);
    for (size_t i = 0; i + 1 < program->step_count; i++)
        self->buffers[MAX_LEAVES + i] = self->pool + slots[i] * stride;
    real *buffer = self->pool + slot_count * stride;
    for (size_t i = 0; i < program->leaf_count; i++) {
        spread how = program->spreads[i];
        self->buffers[i] = buffer;
        if (how == SPREAD_FULL)
            self->streams[self->stream_count++] = self->leaves[i];
        else if (how == SPREAD_CONSTANT || how == SPREAD_CELL)
            TYPED(repeat_cell)(buffer, *self->leaves[i], used);
        else if (how == SPREAD_ROW && lays_out_rows(self))
            repeat_row(buffer, self->leaves[i], self->width, used + self->width);
        buffer += runs_needed[how] * stride;
    }
}

void TYPED(runner_prepare_fused)(runner *self, const ferry_piece *piece, size_t count)
{
    const void *const *value = piece->values + 2;
    const ferry_ptr *view = piece->views + 1;
    self->width = *(const uint64_t *)*value++;
    self->program = *value++;
    self->count = count;
    for (size_t i = 0; i < self->program->leaf_count; i++)
        self->leaves[i] = self->program->spreads[i] == SPREAD_CONSTANT ? *value++ : view++->data;
    TYPED(runner_prepare)(self);
}

/* Points `values` at the leaves' cells from `first`. Returns how many of `count` they have. */
static size_t load_leaves(runner *self, size_t first, size_t count, const real **values)
{
    size_t width = self->width;
    for (size_t i = 0; i < self->program->leaf_count; i++) {
        values[i] = self->buffers[i];
        switch (self->program->spreads[i]) {
        case SPREAD_FULL:
            values[i] = self->leaves[i] + first;
            break;
        case SPREAD_COLUMN:
            TYPED(repeat_column)
            (self->buffers[i], self->leaves[i] + first / width, width, first % width, count);
            break;
        case SPREAD_ROW:
            values[i] = (lays_out_rows(self) ? self->buffers[i] : self->leaves[i]) + first % width;
            count = lays_out_rows(self) ? count : smaller(count, width - first % width);
            break;
        default:
            break;
        }
    }
    return count;
}

/* The steps would otherwise take turns with memory, so each asks for a share of the next run. */
INLINED void fetch_ahead(const runner *self, size_t first, size_t count)
{
    size_t end = smaller(first + count, self->count);
    for (size_t i = 0; i < self->stream_count; i++)
        for (size_t at = first; at < end; at += LINE)
            __builtin_prefetch(self->streams[i] + at);
}

void TYPED(runner_compute)(runner *self, real *out, size_t first, size_t count)
{
    const cell_program *program = self->program;
    const real *values[MAX_VALUES];
    for (size_t done = 0, length; done < count; done += length) {
        length = load_leaves(self, first + done, smaller(self->run, count - done), values);
        for (size_t i = 0; i < program->step_count; i++) {
            cell_step step = program->steps[i];
            fetch_ahead(self, first + done + self->run + i * self->share, self->share);
            real *result = i + 1 < program->step_count ? self->buffers[MAX_LEAVES + i] : out + done;
            TYPED(apply_to_cells)
            (step.op, result, values[step.in[0]], values[step.in[1]], values[step.in[2]], length);
            values[MAX_LEAVES + i] = result;
        }
    }
}
