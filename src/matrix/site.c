#include "matrix/site.h"

#include "matrix/try.h"

#include <assert.h>
#include <string.h>

enum {
    /* The effort that repays waking a thread. */
    THREAD_EFFORT = 1 << 16,
    /* Keeps a row's length within the int that BLAS takes. */
    LONGEST_ROW = 1 << 30,
};

site site_on(ferry_engine *engine, ferry_queue *queue, ferry_type type)
{
    const ferry_device_info *device = ferry_queue_device(queue);
    bool on_device = queue != engine->host;
    size_t whole = device->budget / 4;
    if (on_device)
        whole = smaller(whole, device->max_allocation);
    whole = larger(whole / ferry_type_size(type), STRIP);
    return (site){
        .engine = engine,
        .queue = queue,
        .type = type,
        .on_device = on_device,
        .gpu_shape = on_device && engine->gpu_shape,
        .max_whole = whole,
        .max_row = smaller(larger(whole / 4, STRIP), LONGEST_ROW),
        .max_item = whole / 16, /* the runtime's pieces are four times this */
    };
}

ferry_status site_submit(const site *at, ferry_task_function function, extent size,
                         const ferry_arg *args, size_t arg_count)
{
    assert(arg_count <= MAX_TASK_ARGS);
    ferry_arg all[MAX_TASK_ARGS + 1];
    memcpy(all, args, arg_count * sizeof *args);
    size_t items_per_thread = parts_of(THREAD_EFFORT, larger(size.effort, 1));
    bool brief = size.effort < THREAD_EFFORT && size.items < 2 * items_per_thread;
    all[arg_count] = brief ? ferry_inline() : ferry_parallel(items_per_thread);
    return ferry_submit(at->queue, function, NULL, size.items, all, arg_count + 1, NULL);
}

ferry_status site_launch(const site *at, ferry_kernel *kernel, tile part, extent size,
                         const ferry_arg *args, size_t arg_count)
{
    size_t tiles = (part.rows ? parts_of(size.rows, part.rows) : 1) *
                   (part.cols ? parts_of(size.cols, part.cols) : 1);
    size_t group = at->gpu_shape ? GPU_GROUP : 1;
    ferry_grid grid = {.global = {tiles * group, size.items}, .local = {group, 1}};
    return ferry_launch(at->queue, kernel, grid, args, arg_count, NULL);
}

ferry_status site_run(const site *at, routine_id id, extent size, const ferry_arg *args,
                      size_t arg_count)
{
    assert(size.items > 0);
    if (!at->on_device)
        return site_submit(at, routine_on_host(id, at->type), size, args, arg_count);
    ferry_kernel *kernel;
    TRY(engine_kernel(at->engine, id, at->type, &kernel));
    return site_launch(at, kernel, routine_tile(id, at->gpu_shape), size, args, arg_count);
}

ferry_arg site_real(const site *at, double value)
{
    return at->type == FERRY_F64 ? ferry_f64(value) : ferry_f32((float)value);
}

ferry_status site_scratch(const site *at, size_t rows, size_t cols, dense *out)
{
    *out = dense_of(NULL, rows, cols);
    return ferry_array_create(at->engine->context, at->type, out->count, &out->array);
}

void scratch_free(dense scratch)
{
    ferry_array_destroy(scratch.array);
}

size_t site_rows_per_item(const site *at, size_t wanted, size_t row_cells)
{
    return power_of_two_within(smaller(wanted, at->max_item / larger(row_cells, 1)));
}

size_t power_of_two_within(size_t n)
{
    size_t power = 1;
    while (power <= n / 2)
        power *= 2;
    return power;
}
