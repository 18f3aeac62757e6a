/*
 * Convolution through BLAS. A line is one row of positions in one image. For a batch of lines at a
 * time, or for part of a long one, each window becomes a column of `patches`, and each filter's map
 * a row of `maps`.
 */
#include "matrix/blas_threads.h"
#include "matrix/host/real.h"
#include "matrix/shared/windows.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

#define GEMM WITH_PRECISION(cblas, gemm)

/* Patches should stay in the second-level cache, but BLAS repacks the filters for each batch. */
enum { BATCH_CELLS = 1 << 16, LEAST_BATCH_COLS = 192 };

typedef struct {
    const convolution_plan *plan;
    size_t depth; /* the cells of one filter */
    size_t first_line, lines, cols;
    size_t start, end; /* positions along a line: all of them, unless there is one line */
    real *patches, *maps;
} batch;

typedef enum { INTO_BATCH, OUT_OF_BATCH } direction;

/* The positions at which cell `offset` of the window is not in the padding. */
static stretch positions_inside(slide along, uint32_t offset)
{
    uint64_t before = larger(along.padding, offset) - offset;
    uint64_t through = larger(along.padding + along.size, offset) - offset;
    return (stretch){(uint32_t)parts_of(before, along.stride),
                     (uint32_t)smaller(parts_of(through, along.stride), along.positions)};
}

INLINED void move_run(direction way, real *restrict run, real *restrict cells, size_t step,
                      size_t count)
{
    if (way == INTO_BATCH)
        for (size_t i = 0; i < count; i++)
            run[i] = cells[i * step];
    else
        for (size_t i = 0; i < count; i++)
            cells[i * step] += run[i];
}

/* One row of patches: the cell at (`y`, `x`) of each window. `plane` is in the first image. */
INLINED void move_patch_row(direction way, const batch *work, real *row, real *plane, uint32_t y,
                            uint32_t x)
{
    slide down = work->plan->over.down, across = work->plan->over.across;
    stretch lines = positions_inside(down, y), cols = positions_inside(across, x);
    size_t image_cells = convolution_cells_of(*work->plan).image;
    size_t image = work->first_line / down.positions, p = work->first_line % down.positions;
    if (way == INTO_BATCH)
        memset(row, 0, work->cols * sizeof *row);
    size_t first = larger(cols.first, work->start), end = smaller(cols.end, work->end);
    if (first >= end)
        return;

    size_t left = first * across.stride + x - across.padding, count = end - first;
    size_t skipped = first - work->start;
    for (size_t line = 0; line < work->lines; line++, row += across.positions) {
        if (p >= lines.first && p < lines.end) {
            size_t top = p * down.stride + y - down.padding;
            real *cells = plane + image * image_cells + top * across.size + left;
            if (across.stride == 1)
                move_run(way, row + skipped, cells, 1, count);
            else
                move_run(way, row + skipped, cells, across.stride, count);
        }
        if (++p == down.positions) {
            p = 0;
            image++;
        }
    }
}

/* Out of the batch, patches are added to the images. */
VECTORIZED void TYPED(move_patches)(direction way, const batch *work, real *images)
{
    sliding over = work->plan->over;
    real *row = work->patches;
    for (size_t channel = 0; channel < work->plan->channels; channel++)
        for (uint32_t y = 0; y < over.down.window; y++)
            for (uint32_t x = 0; x < over.across.window; x++, row += work->cols)
                move_patch_row(way, work, row, images + channel * plane_cells(over), y, x);
}

static void move_maps(direction way, const batch *work, real *maps)
{
    size_t area = map_cells(work->plan->over), filters = work->plan->filters;
    size_t first = work->first_line * work->plan->over.across.positions + work->start;
    for (size_t col = 0, count; col < work->cols; col += count) {
        size_t image = (first + col) / area, position = (first + col) % area;
        count = smaller(area - position, work->cols - col);
        for (size_t filter = 0; filter < filters; filter++) {
            real *inside = work->maps + filter * work->cols + col;
            real *outside = maps + (image * filters + filter) * area + position;
            memcpy(way == INTO_BATCH ? inside : outside, way == INTO_BATCH ? outside : inside,
                   count * sizeof *maps);
        }
    }
}

static void convolve_batch(const batch *work, real *out, real *a, real *b)
{
    int filters = (int)work->plan->filters, depth = (int)work->depth, cols = (int)work->cols;
    if (work->plan->pass == PASS_FORWARD) {
        TYPED(move_patches)(INTO_BATCH, work, b);
        GEMM(CblasRowMajor, CblasNoTrans, CblasNoTrans, filters, cols, depth, 1, a, depth,
             work->patches, cols, 0, work->maps, cols);
        move_maps(OUT_OF_BATCH, work, out);
    } else if (work->plan->pass == PASS_IMAGE_GRADIENT) {
        move_maps(INTO_BATCH, work, b);
        GEMM(CblasRowMajor, CblasTrans, CblasNoTrans, depth, cols, filters, 1, a, depth, work->maps,
             cols, 0, work->patches, cols);
        TYPED(move_patches)(OUT_OF_BATCH, work, out);
    } else {
        move_maps(INTO_BATCH, work, a);
        TYPED(move_patches)(INTO_BATCH, work, b);
        GEMM(CblasRowMajor, CblasNoTrans, CblasTrans, filters, depth, cols, 1, work->maps, cols,
             work->patches, cols, TRUTH(work->first_line > 0 || work->start > 0), out, depth);
    }
}

static void convolve_item(batch work, size_t most_lines, size_t most_width, const ferry_ptr *views,
                          convolution_item item)
{
    const convolution_plan *plan = work.plan;
    real *out = (real *)views[0].data + item.out;
    real *a = (real *)views[1].data + item.a, *b = (real *)views[2].data + item.b;
    if (plan->pass == PASS_IMAGE_GRADIENT)
        memset(out, 0, item.images * convolution_cells_of(*plan).image * sizeof *out);

    size_t lines = item.images * plan->over.down.positions, width = plan->over.across.positions;
    size_t step = parts_of(lines, parts_of(lines, most_lines));
    for (work.first_line = 0; work.first_line < lines; work.first_line += step) {
        work.lines = smaller(step, lines - work.first_line);
        for (work.start = 0; work.start < width; work.start = work.end) {
            work.end = smaller(work.start + most_width, width);
            work.cols = work.lines * (work.end - work.start);
            convolve_batch(&work, out, a, b);
        }
    }
}

ferry_status TYPED(host_convolve)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const convolution_plan *plan = piece->values[0];
    batch work = {plan, .depth = (size_t)plan->channels * window_cells(plan->over)};
    size_t rows = work.depth + plan->filters, line = plan->over.across.positions;
    size_t wanted = larger(BATCH_CELLS / rows, LEAST_BATCH_COLS);
    size_t lines = smaller(parts_of(wanted, line), plan->per_item * plan->over.down.positions);
    size_t width = parts_of(line, larger(line / wanted, 1));
    work.patches = reallocarray(NULL, rows * lines * width, sizeof(real));
    if (!work.patches)
        return ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory to unfold %zu x %zu cells", rows,
                               lines * width);
    work.maps = work.patches + work.depth * lines * width;

    blas_enter();
    for (size_t i = 0; i < piece->count; i++)
        convolve_item(work, lines, width, piece->views, convolution_locate(*plan, piece->first, i));
    blas_leave();
    free(work.patches);
    return FERRY_OK;
}
