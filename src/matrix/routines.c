#include "matrix/routines.h"

#include "matrix/host/host.h"
#include "matrix/kernel_text.h"
#include "matrix/plans.h"

#include "kernel_sources.h"

enum { MAX_SOURCES = 5 };

typedef struct {
    tile tile;
    const char *sources[MAX_SOURCES];
} kernel_recipe;

typedef struct {
    const char *kernel;
    ferry_task_function host_f32, host_f64;
    kernel_recipe cpu;
    kernel_recipe gpu; /* left out if shape_gpu.cl makes all the difference */
} routine;

#define NAMED(name) #name, host_##name##_f32, host_##name##_f64

/* Two kernels hold all the operators, because a build costs far more than a branch. */
static const char light[] = "#define WEIGHT LIGHT\n", heavy[] = "#define WEIGHT HEAVY\n";

static const routine routines[ROUTINE_COUNT] = {
    [ROUTINE_MAP_LIGHT] = {NAMED(map), .cpu = {{0, STRIP}, {light, sweep_cl, map_cl}}},
    [ROUTINE_MAP_HEAVY] = {NAMED(map), .cpu = {{0, STRIP}, {heavy, by_lanes_cl, sweep_cl, map_cl}}},
    [ROUTINE_FOLD_ROWS] = {NAMED(fold_rows),
                           .cpu = {{0, STRIP}, {sweep_cl, fold_steps_h, fold_rows_cl}}},
    [ROUTINE_FOLD_COLUMNS] = {NAMED(fold_columns),
                              .cpu = {{0, STRIP}, {sweep_cl, fold_steps_h, fold_columns_cl}},
                              .gpu = {{0, 4 * MAX_TEAM},
                                      {sweep_cl, fold_steps_h, fold_columns_cl}}},
    [ROUTINE_SCAN] = {NAMED(scan), .cpu = {{0, STRIP}, {scan_steps_h, scan_cl}},
                      .gpu = {{0, GPU_GROUP}, {scan_steps_h, scan_cl}}},
    [ROUTINE_SEQUENCE] = {NAMED(sequence), .cpu = {{0, 0}, {sequence_cl}}},
    [ROUTINE_COPY] = {NAMED(copy), .cpu = {{0, STRIP}, {sweep_cl, copy_cl}}},
    [ROUTINE_TRANSPOSE] = {NAMED(transpose), .cpu = {{0, TRANSPOSE_TILE}, {transpose_cl}}},
    [ROUTINE_PRODUCT] = {NAMED(product), .cpu = {{128, 256}, {product_cpu_cl}},
                         .gpu = {{64, 64}, {product_gpu_cl}}},
    [ROUTINE_THIN_PRODUCT] = {NAMED(thin_product),
                              .cpu = {{0, 0}, {wide_cpu_cl, thin_loops_h, thin_product_cl}}},
    [ROUTINE_ROW_DOTS] = {NAMED(row_dots), .cpu = {{0, 0}, {skinny_cpu_cl, row_dots_cl}},
                          .gpu = {{0, 0}, {skinny_gpu_cl, row_dots_cl}}},
    [ROUTINE_WEIGHTED_ROWS] = {NAMED(weighted_rows),
                               .cpu = {{0, 4096}, {skinny_cpu_cl, weighted_rows_cl}},
                               .gpu = {{0, GPU_GROUP}, {skinny_gpu_cl, weighted_rows_cl}}},
    [ROUTINE_GRAM_MULTIPLY] = {NAMED(gram_multiply),
                               .cpu = {{0, 0}, {skinny_cpu_cl, gram_multiply_cl}},
                               .gpu = {{0, 0}, {skinny_gpu_cl, gram_multiply_cl}}},
    [ROUTINE_SPARSE_ROWS] = {NAMED(sparse_rows),
                             .cpu = {{0, 1},
                                     {tiles_h, tile_steps_h, row_loops_h, tile_loops_h,
                                      sparse_cpu_cl}},
                             .gpu = {{0, 1}, {tiles_h, tile_steps_h, sparse_gpu_cl}}},
    [ROUTINE_CONVOLVE] = {NAMED(convolve),
                          .cpu = {{0, 512},
                                  {windows_h, wide_cpu_cl, correlation_h, correlation_loops_h,
                                   convolve_cpu_cl}},
                          .gpu = {{64, 64}, {windows_h, unfolding_cl, convolve_gpu_cl}}},
    [ROUTINE_POOL] = {NAMED(pool),
                      .cpu = {{0, 0}, {windows_h, pool_steps_h, pool_loops_h, pool_cpu_cl}},
                      .gpu = {{0, 4 * GPU_GROUP}, {windows_h, pool_steps_h, pool_gpu_cl}}},
};

static const kernel_recipe *recipe_of(routine_id id, bool gpu_shape)
{
    return gpu_shape && routines[id].gpu.sources[0] ? &routines[id].gpu : &routines[id].cpu;
}

ferry_task_function routine_on_host(routine_id id, ferry_type type)
{
    return type == FERRY_F64 ? routines[id].host_f64 : routines[id].host_f32;
}

tile routine_tile(routine_id id, bool gpu_shape)
{
    return recipe_of(id, gpu_shape)->tile;
}

static void write_recipe(FILE *stream, const void *user)
{
    const kernel_recipe *recipe = user;
    for (size_t i = 0; i < MAX_SOURCES && recipe->sources[i]; i++)
        fputs(recipe->sources[i], stream);
}

ferry_status routine_build(routine_id id, ferry_type type, bool gpu_shape, ferry_context *context,
                           ferry_kernel **out)
{
    const kernel_recipe *recipe = recipe_of(id, gpu_shape);
    kernel_text text = {routines[id].kernel, recipe->tile, write_recipe, recipe};
    return kernel_build(&text, type, gpu_shape, context, out);
}
