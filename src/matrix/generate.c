#include "matrix/generate.h"

#include "matrix/kernel_text.h"

#include "kernel_sources.h"

#include <stdlib.h>
#include <string.h>

/* Further programs run step by step. */
enum { MAX_GENERATED = 1024 };

struct generated {
    struct generated *next;
    kernel_order order;
    double spared;
    ferry_kernel *kernel;
};

/* Writing the source */

static const char *type_of_leaf(const cell_program *program, size_t leaf)
{
    return program->spreads[leaf] == SPREAD_CONSTANT ? "real " : "__global const real *";
}

/* In place of those in sweep.cl: `source`, and load_source(). */
static void write_source_type(FILE *stream, const cell_program *program)
{
#define FORMULA(name, weight, formula) #formula,
    static const char *const formulas[] = {OPERATORS(FORMULA)};
    static const char *const loads[] = {
        [SPREAD_CONSTANT] = "LOAD_CONSTANT", [SPREAD_CELL] = "LOAD_CELL", [SPREAD_ROW] = "LOAD_ROW",
        [SPREAD_COLUMN] = "LOAD_COLUMN",     [SPREAD_FULL] = "LOAD_FULL",
    };
    fputs("typedef struct {\n    uint width;\n", stream);
    for (size_t leaf = 0; leaf < program->leaf_count; leaf++)
        fprintf(stream, "    %sleaf%zu;\n", type_of_leaf(program, leaf), leaf);
    fputs("} source;\n\n"
          "INLINED pack load_source(source from, ulong cols, ulong row, ulong col, ulong count)\n"
          "{\n    pack a, b, c;\n",
          stream);
    for (size_t leaf = 0; leaf < program->leaf_count; leaf++)
        fprintf(stream, "    pack v%zu = %s(from.leaf%zu);\n", leaf, loads[program->spreads[leaf]],
                leaf);
    for (size_t i = 0; i < program->step_count; i++) {
        cell_step step = program->steps[i];
        fprintf(stream, "    a = v%d;\n    b = v%d;\n    c = v%d;\n    pack v%zu = %s;\n",
                step.in[0], step.in[1], step.in[2], MAX_LEAVES + i, formulas[step.op]);
    }
    fprintf(stream, "    return v%d;\n}\n\n", MAX_LEAVES + program->step_count - 1);
}

static const char *name_of(const kernel_order *order)
{
    return order->routine == ROUTINE_FOLD_ROWS      ? "fused_rows"
           : order->routine == ROUTINE_FOLD_COLUMNS ? "fused_columns"
                                                    : "fused_map";
}

/* Its parameters are the arguments of fused_run(). */
static void write_kernel(FILE *stream, const kernel_order *order)
{
    const cell_program *program = &order->program;
    fprintf(stream,
            "__kernel void %s(__global real *out, fold_plan plan, real neutral, ulong width",
            name_of(order));
    for (size_t leaf = 0; leaf < program->leaf_count; leaf++)
        fprintf(stream, ",\n    %sleaf%zu", type_of_leaf(program, leaf), leaf);
    fputs(")\n{\n    __local real scratch[GROUP];\n    source from;\n    from.width = width;\n",
          stream);
    for (size_t leaf = 0; leaf < program->leaf_count; leaf++)
        fprintf(stream, "    from.leaf%zu = leaf%zu;\n", leaf, leaf);
    fprintf(stream,
            "    plan.term = TERM_CELL;\n    plan.merge = %d;\n"
            "    plan.b_spread = SPREAD_CONSTANT;\n"
            "    sweep_source(out, from, 0, plan, neutral, scratch);\n}\n",
            order->merge);
}

static void write_program(FILE *stream, const void *user)
{
    const kernel_order *order = user;
    if (program_effort(&order->program) > order->program.step_count)
        fputs(by_lanes_cl, stream);
    fprintf(stream, "%s%s", fused_cl, sweep_cl);
    write_source_type(stream, &order->program);
    if (order->routine == ROUTINE_MAP_LIGHT)
        fputs(fused_map_cl, stream);
    else
        fprintf(stream, "%s%s", fold_steps_h,
                order->routine == ROUTINE_FOLD_ROWS ? fold_rows_cl : fold_columns_cl);
    write_kernel(stream, order);
}

ferry_status generated_kernel_build(const kernel_order *order, bool gpu_shape,
                                    ferry_context *context, ferry_kernel **out)
{
    kernel_text text = {name_of(order), routine_tile(order->routine, gpu_shape), write_program,
                        order};
    return kernel_build(&text, order->doubles ? FERRY_F64 : FERRY_F32, gpu_shape, context, out);
}

/* Keeping kernels */

/* NULL if the order is new, and there is no room for it. */
static struct generated *entry_for(ferry_engine *engine, const kernel_order *order)
{
    size_t count = 0;
    for (struct generated *entry = engine->generated; entry; entry = entry->next, count++)
        if (memcmp(&entry->order, order, sizeof *order) == 0)
            return entry;
    struct generated *entry = count < MAX_GENERATED ? malloc(sizeof *entry) : NULL;
    if (entry) {
        *entry = (struct generated){.next = engine->generated, .order = *order};
        engine->generated = entry;
    }
    return entry;
}

ferry_status generated_kernel(ferry_engine *engine, const kernel_order *order, double spared,
                              ferry_kernel **out)
{
    ferry_status status = FERRY_OK;
    pthread_mutex_lock(&engine->building);
    struct generated *entry = entry_for(engine, order);
    if (entry && !entry->kernel) {
        entry->spared += spared;
        if (entry->spared >= engine->cells_per_build)
            status =
                generated_kernel_build(order, engine->gpu_shape, engine->context, &entry->kernel);
    }
    *out = entry ? entry->kernel : NULL;
    pthread_mutex_unlock(&engine->building);
    return status;
}

void generated_kernels_destroy(ferry_engine *engine)
{
    while (engine->generated) {
        struct generated *entry = engine->generated;
        engine->generated = entry->next;
        ferry_kernel_destroy(entry->kernel);
        free(entry);
    }
}
