#include "matrix/map.h"

static size_t count_spread(const mapping *map, spread kind)
{
    size_t count = 0;
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        count += map->operands[i].spread == kind;
    return count;
}

static ferry_status run_map(const site *at, dense out, const mapping *map)
{
    const operand *in = map->operands;
    size_t row_cells = out.cols * (1 + count_spread(map, SPREAD_FULL));
    map_plan plan = {
        .over = sweep_over(at, out, 1, row_cells),
        .op = map->op,
        .spreads = {in[0].spread, in[1].spread, in[2].spread},
    };
    size_t rows = plan.over.rows_per_item, effort = operator_effort(map->op);
    ferry_mode mode = FERRY_OVERWRITE;
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        mode = in[i].cells.array == out.array && in[i].cells.first == out.first ? FERRY_READWRITE
                                                                                : mode;
    return site_run(
        at, effort > 1 ? ROUTINE_MAP_HEAVY : ROUTINE_MAP_LIGHT, sweep_extent(plan.over, effort),
        FERRY_ARGS(dense_by_rows(out, mode, rows), operand_arg(at, in[0], out.cols, rows),
                   operand_arg(at, in[1], out.cols, rows), operand_arg(at, in[2], out.cols, rows),
                   ferry_value(&plan, sizeof plan), site_real(at, map->constant)));
}

ferry_status dense_map(const site *at, dense out, mapping map)
{
    if (out.count == 0)
        return FERRY_OK;
    bool row_by_row = sweep_goes_row_by_row(at, out);
    if (count_spread(&map, SPREAD_ROW) + count_spread(&map, SPREAD_COLUMN) == 0)
        return run_map(at, row_by_row ? dense_wrapped(out, STRIP) : sweep_joined(out), &map);
    if (!row_by_row)
        return run_map(at, out, &map);

    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < out.rows && status == FERRY_OK; row++) {
        mapping of_row = map;
        for (size_t i = 0; i < MAX_OPERANDS; i++)
            of_row.operands[i] = operand_for_row(map.operands[i], row);
        status = dense_map(at, dense_band(out, row, 1), of_row);
    }
    return status;
}

ferry_status dense_fill(const site *at, dense out, double value)
{
    return dense_map(at, out, (mapping){.op = OP_IDENTITY, .constant = value});
}

ferry_status dense_sequence(const site *at, dense out, double first, double step)
{
    if (out.count == 0)
        return FERRY_OK;
    site host = site_on(at->engine, at->engine->host, at->type);
    if (!ferry_queue_device(at->queue)->has_doubles)
        at = &host;
    out = dense_wrapped(out, smaller(out.count, STRIP));
    sweep over = sweep_over(at, out, 1, out.cols);
    return site_run(at, ROUTINE_SEQUENCE, sweep_extent(over, 1),
                    FERRY_ARGS(dense_by_rows(out, FERRY_OVERWRITE, over.rows_per_item),
                               ferry_value(&over, sizeof over), ferry_f64(first), ferry_f64(step)));
}
