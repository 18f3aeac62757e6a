#include "matrix/fusion.h"

#include "matrix/fold.h"
#include "matrix/generate.h"
#include "matrix/host/host.h"
#include "matrix/map.h"
#include "matrix/try.h"

static dense shape_of(const fusion *chain)
{
    return dense_of(NULL, chain->rows, chain->cols);
}

static size_t count_leaves(const cell_program *program, spread kind)
{
    size_t count = 0;
    for (size_t i = 0; i < program->leaf_count; i++)
        count += program->spreads[i] == kind;
    return count;
}

/* Step by step */

typedef struct {
    const fusion *chain;
    uint8_t slots[MAX_STEPS];
    dense scratch[MAX_STEPS];
} stepwise;

/* A map has one constant, so a step with two that differ puts the second in a `spare` cell. */
static ferry_status map_of_step(const site *at, const stepwise *run, cell_step step, dense *spare,
                                mapping *out)
{
    const fusion *chain = run->chain;
    size_t constant = MAX_LEAVES;
    *out = (mapping){.op = step.op};
    for (size_t i = 0; i < step.count; i++) {
        size_t value = step.in[i];
        if (value >= MAX_LEAVES) {
            out->operands[i] = (operand){SPREAD_FULL, run->scratch[run->slots[value - MAX_LEAVES]]};
        } else if (chain->program.spreads[value] != SPREAD_CONSTANT) {
            out->operands[i] = (operand){chain->program.spreads[value], chain->cells[value]};
        } else if (constant == MAX_LEAVES || constant == value) {
            constant = value;
            out->constant = chain->constants[value];
        } else {
            TRY(site_scratch(at, 1, 1, spare));
            TRY(dense_fill(at, *spare, chain->constants[value]));
            out->operands[i] = (operand){SPREAD_CELL, *spare};
        }
    }
    return FERRY_OK;
}

static ferry_status map_step_by_step(const site *at, dense out, const fusion *chain)
{
    const cell_program *program = &chain->program;
    stepwise run = {.chain = chain};
    size_t slot_count = program_allot_slots(program, run.slots);
    ferry_status status = FERRY_OK;
    for (size_t slot = 0; slot < slot_count && status == FERRY_OK; slot++)
        status = site_scratch(at, out.rows, out.cols, &run.scratch[slot]);

    for (size_t step = 0; step < program->step_count && status == FERRY_OK; step++) {
        dense spare = {0};
        mapping map;
        status = map_of_step(at, &run, program->steps[step], &spare, &map);
        bool is_last = step + 1 == program->step_count;
        if (status == FERRY_OK)
            status = dense_map(at, is_last ? out : run.scratch[run.slots[step]], map);
        scratch_free(spare);
    }
    for (size_t slot = 0; slot < slot_count; slot++)
        scratch_free(run.scratch[slot]);
    return status;
}

/* In one pass */

size_t fused_streams(const fused_pass *pass)
{
    const cell_program *program = &pass->chain->program;
    return larger(count_leaves(program, SPREAD_FULL), 1);
}

/* `item` is the least that one item can take of the chain's cells. */
static ferry_status prepare(const site *at, dense item, merge_id merge, fused_pass *pass,
                            bool *out_is_ready)
{
    const cell_program *program = &pass->chain->program;
    size_t arrays = 1 + program->leaf_count - count_leaves(program, SPREAD_CONSTANT);
    *out_is_ready = item.cols <= at->max_row && item.count <= 2 * at->max_whole / arrays;
    if (!*out_is_ready || !at->on_device)
        return FERRY_OK;

    kernel_order order = {*program, pass->routine, merge, at->type == FERRY_F64};
    size_t passes_spared = program->step_count - (pass->routine == ROUTINE_MAP_LIGHT);
    double spared = (double)passes_spared * (double)shape_of(pass->chain).count;
    TRY(generated_kernel(at->engine, &order, spared, &pass->kernel));
    *out_is_ready = pass->kernel != NULL;
    return FERRY_OK;
}

static ferry_arg leaf_arg(const site *at, const fusion *chain, size_t leaf, size_t cols,
                          size_t rows_per_item)
{
    operand a = {chain->program.spreads[leaf], chain->cells[leaf]};
    if (a.spread == SPREAD_CONSTANT)
        return site_real(at, chain->constants[leaf]);
    size_t joined = a.spread == SPREAD_COLUMN ? cols / chain->cols : 1;
    return operand_arg(at, a, cols, rows_per_item * joined);
}

static ferry_task_function host_function(routine_id routine, bool doubles)
{
    switch (routine) {
    case ROUTINE_FOLD_ROWS:
        return doubles ? host_fused_rows_f64 : host_fused_rows_f32;
    case ROUTINE_FOLD_COLUMNS:
        return doubles ? host_fused_columns_f64 : host_fused_columns_f32;
    default:
        return doubles ? host_fused_map_f64 : host_fused_map_f32;
    }
}

ferry_status fused_run(const site *at, const fused_pass *pass, ferry_arg out, fold_plan plan,
                       extent size, size_t cols, size_t rows_per_item)
{
    const fusion *chain = pass->chain;
    ferry_arg args[MAX_TASK_ARGS] = {out, ferry_value(&plan, sizeof plan),
                                     site_real(at, merge_neutral(plan.merge)),
                                     ferry_u64(chain->cols)};
    size_t count = 4;
    if (!at->on_device)
        args[count++] = ferry_value(&chain->program, sizeof chain->program);
    for (size_t leaf = 0; leaf < chain->program.leaf_count; leaf++)
        args[count++] = leaf_arg(at, chain, leaf, cols, rows_per_item);

    if (at->on_device)
        return site_launch(at, pass->kernel, routine_tile(pass->routine, at->gpu_shape), size, args,
                           count);
    size.effort *= program_effort(&chain->program);
    return site_submit(at, host_function(pass->routine, at->type == FERRY_F64), size, args, count);
}

ferry_status fusion_map(const site *at, dense out, const fusion *chain)
{
    const cell_program *program = &chain->program;
    bool has_rows = count_leaves(program, SPREAD_ROW) + count_leaves(program, SPREAD_COLUMN) > 0;
    dense joined = sweep_joined(has_rows ? out : dense_wrapped(out, 1));
    fused_pass pass = {chain, ROUTINE_MAP_LIGHT, NULL};
    bool is_ready = false;
    if (program->step_count > 1 && !sweep_goes_row_by_row(at, joined))
        TRY(prepare(at, dense_band(joined, 0, 1), MERGE_ADD, &pass, &is_ready));
    if (!is_ready)
        return map_step_by_step(at, out, chain);

    ferry_mode mode = FERRY_OVERWRITE;
    for (size_t leaf = 0; leaf < program->leaf_count; leaf++)
        mode = chain->cells[leaf].array == out.array ? FERRY_READWRITE : mode;
    sweep over = sweep_over(at, joined, 1, joined.cols * (1 + fused_streams(&pass)));
    return fused_run(at, &pass, dense_by_rows(joined, mode, over.rows_per_item),
                     (fold_plan){.over = over}, sweep_extent(over, 1), joined.cols,
                     over.rows_per_item);
}

ferry_status fusion_fold(const site *at, dense out, const fusion *chain, ferry_axis axis,
                         merge_id merge)
{
    dense cells = shape_of(chain);
    dense swept = axis == FERRY_OVER_ALL ? sweep_joined(cells) : cells;
    bool goes_down = axis == FERRY_PER_COL;
    fused_pass pass = {chain, goes_down ? ROUTINE_FOLD_COLUMNS : ROUTINE_FOLD_ROWS, NULL};
    bool is_ready = false;
    if (!sweep_goes_row_by_row(at, swept))
        TRY(prepare(at, dense_band(swept, 0, goes_down ? STACK : 1), merge, &pass, &is_ready));
    if (is_ready)
        return dense_fold(at, out, cells, axis, (folding){.merge = merge, .fused = &pass});

    ferry_status status = site_scratch(at, cells.rows, cells.cols, &cells);
    if (status == FERRY_OK)
        status = fusion_map(at, cells, chain);
    if (status == FERRY_OK)
        status = dense_fold(at, out, cells, axis, (folding){.merge = merge});
    scratch_free(cells);
    return status;
}
