/* The traces and the stencil, run on a device. */
#include "traffic_traces.h"

#include <stdlib.h>
#include <string.h>

#define TRY(call)                    \
    do {                             \
        ferry_status tried = (call); \
        if (tried != FERRY_OK)       \
            return tried;            \
    } while (0)

static const char source[] =
    "__kernel void touch(__global char *a, __global char *b, __global char *c,\n"
    "                    __global char *sum) {}\n"
    "__kernel void heat(__global const uint *old, __global uint *next, uint width, uint height) {\n"
    "    size_t x = get_global_id(0), y = get_global_id(1), i = y * width + x;\n"
    "    bool is_edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;\n"
    "    next[i] = is_edge ? old[i]\n"
    "                      : (old[i - width] + old[i - 1] + old[i + 1] + old[i + width]) / 4;\n"
    "}\n";

typedef struct {
    replay how;
    ferry_context *context;
    ferry_queue *queue;
    ferry_kernel *kernel;
} stage;

static ferry_status open_stage(stage *s, const char *kernel)
{
    ferry_options options = {.devices = s->how.devices,
                             .device_memory = TRACE_SLOTS * s->how.tile_bytes};
    TRY((s->how.create ? s->how.create : ferry_context_create)(&options, &s->context));
    s->queue = ferry_context_queue(s->context, 0);
    return ferry_kernel_create(s->context, source, kernel, &s->kernel);
}

static ferry_status pace(const stage *s, size_t submitted)
{
    return s->how.wait_every && submitted % s->how.wait_every == 0 ? ferry_queue_wait(s->queue)
                                                                   : FERRY_OK;
}

static ferry_status measure(const stage *s, traffic *out)
{
    TRY(ferry_queue_wait(s->queue));
    ferry_stats stats = ferry_context_stats(s->context);
    *out = (traffic){(double)stats.bytes_to_device / (double)s->how.tile_bytes,
                     (double)stats.bytes_to_host / (double)s->how.tile_bytes};
    return FERRY_OK;
}

/* Traces */

/* It counts as written, so it has to be uploaded, though the host never touches its pages. */
static ferry_status make_tile(const stage *s, ferry_array **out)
{
    ferry_ptr view;
    TRY(ferry_array_create(s->context, FERRY_U8, s->how.tile_bytes, out));
    TRY(ferry_acquire_host(ferry_whole(*out, FERRY_READWRITE), &view));
    ferry_release(&view);
    return FERRY_OK;
}

/* An event that comes only once `*out_latch` is released. */
static ferry_status close_gate(const stage *s, ferry_ptr *out_latch, ferry_event **out)
{
    ferry_array *array;
    TRY(ferry_array_create(s->context, FERRY_U8, 1, &array));
    ferry_arg latch = ferry_whole(array, FERRY_OVERWRITE);
    TRY(ferry_acquire_host(latch, out_latch));
    return ferry_fill_range(ferry_context_host_queue(s->context), latch, "", 1, out);
}

static ferry_status play(stage *s, const trace *t, traffic *out)
{
    ferry_array *tiles[TRACE_MOST_TILES] = {NULL}, *sum;
    ferry_ptr latch = {0};
    ferry_event *gate = NULL;
    TRY(open_stage(s, "touch"));
    TRY(ferry_array_create(s->context, FERRY_U8, s->how.accumulates ? sizeof(double) : 0, &sum));
    for (size_t i = 0; i < TRACE_MOST_TILES; i++)
        TRY(make_tile(s, &tiles[i]));
    if (s->how.is_gated)
        TRY(close_gate(s, &latch, &gate));

    for (size_t i = 0; i < t->length; i++) {
        const size_t *named = t->steps[i].tiles;
        ferry_mode last = t->steps[i].updates_last ? FERRY_READWRITE : FERRY_READ;
        TRY(ferry_launch(s->queue, s->kernel, (ferry_grid){.global = {1}},
                         FERRY_ARGS(ferry_whole(tiles[named[0]], FERRY_READ),
                                    ferry_whole(tiles[named[1]], FERRY_READ),
                                    ferry_whole(tiles[named[2]], last),
                                    ferry_whole(sum, FERRY_READWRITE), ferry_after(gate)),
                         NULL));
        TRY(pace(s, i + 1));
    }
    ferry_release(&latch);
    return measure(s, out);
}

ferry_status trace_under_ferry(const trace *t, replay how, traffic *out)
{
    stage s = {.how = how};
    ferry_status status = play(&s, t, out);
    ferry_context_destroy(s.context);
    return status;
}

/* The stencil */

enum { WIDTH = 256 };

static void heat_on_host(const uint32_t *old, uint32_t *restrict next, size_t height)
{
    for (size_t row = WIDTH; row < (height - 1) * WIDTH; row += WIDTH)
        for (size_t i = row + 1; i < row + WIDTH - 1; i++)
            next[i] = (old[i - WIDTH] + old[i - 1] + old[i + 1] + old[i + WIDTH]) / 4;
}

/* `expected` has room for both grids. */
static ferry_status diffuse(stage *s, uint32_t *expected, size_t cells, traffic *out,
                            bool *out_is_right)
{
    ferry_array *grids[2];
    ferry_ptr view, latch = {0};
    ferry_event *gate = NULL;
    size_t height = cells / WIDTH;
    TRY(open_stage(s, "heat"));
    for (size_t i = 0; i < 2; i++)
        TRY(ferry_array_create(s->context, FERRY_U32, cells, &grids[i]));
    for (size_t i = 0; i < cells; i++)
        expected[i] = expected[cells + i] = (uint32_t)(i * 2654435761U) >> 2;
    TRY(ferry_acquire_host(ferry_whole(grids[0], FERRY_OVERWRITE), &view));
    memcpy(view.data, expected, cells * sizeof *expected);
    ferry_release(&view);
    if (s->how.is_gated)
        TRY(close_gate(s, &latch, &gate));

    for (size_t step = 0; step < STENCIL_STEPS; step++) {
        size_t from = step % 2, to = 1 - from;
        TRY(ferry_launch(s->queue, s->kernel, (ferry_grid){.global = {WIDTH, height}},
                         FERRY_ARGS(ferry_rows(grids[from], FERRY_READ, WIDTH, 1),
                                    ferry_rows(grids[to], FERRY_OVERWRITE, WIDTH, 0),
                                    ferry_u32(WIDTH), ferry_u32((uint32_t)height),
                                    ferry_after(gate)),
                         NULL));
        TRY(pace(s, step + 1));
    }
    ferry_release(&latch);
    TRY(ferry_acquire_host(ferry_whole(grids[STENCIL_STEPS % 2], FERRY_READ), &view));
    for (size_t step = 0; step < STENCIL_STEPS; step++)
        heat_on_host(expected + step % 2 * cells, expected + (1 - step % 2) * cells, height);
    *out_is_right =
        memcmp(view.data, expected + STENCIL_STEPS % 2 * cells, cells * sizeof *expected) == 0;
    ferry_release(&view);
    return measure(s, out);
}

ferry_status stencil_under_ferry(replay how, traffic *out, bool *out_is_right)
{
    size_t cells = STENCIL_TILES * how.tile_bytes / sizeof(uint32_t);
    uint32_t *expected = malloc(2 * cells * sizeof *expected);
    if (!expected)
        return ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory for the grids");
    stage s = {.how = how};
    ferry_status status = diffuse(&s, expected, cells, out, out_is_right);
    ferry_context_destroy(s.context);
    free(expected);
    return status;
}
