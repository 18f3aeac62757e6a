#include "matrix/sparse/on_device.h"

#include "matrix/sparse/blocks.h"
#include "matrix/sparse/compute.h"
#include "matrix/sparse/convert.h"

static site device_of(const csr *a)
{
    return site_on(a->layout.engine, a->layout.engine->device, a->layout.type);
}

static bool stays_on_device(const csr *a, double cells_at_once)
{
    ferry_engine *engine = a->layout.engine;
    ferry_presence on_host;
    if (!engine->device || a->pattern->count == 0 ||
        ferry_array_presence(a->values, 0, a->pattern->count, engine->host, &on_host) != FERRY_OK ||
        on_host.stale_bytes == 0)
        return false;
    site at = device_of(a);
    return (a->layout.type == FERRY_F32 || ferry_queue_device(at.queue)->has_doubles) &&
           cells_at_once <= (double)blocks_of(&at, a).at.max_whole;
}

bool csr_transposes_on_device(const csr *a)
{
    size_t count = a->pattern->count;
    return !a->pattern->is_turned && count <= FERRY_SPARSE_MAX && stays_on_device(a, (double)count);
}

bool csr_spreads_on_device(const csr *a)
{
    return stays_on_device(a, layout_cells(a->layout));
}

static ferry_status narrow_to_indexes(const ferry_piece *piece, void *unused)
{
    (void)unused;
    uint32_t *indexes = piece->views[0].data;
    const double *numbers = piece->views[1].data;
    for (size_t i = 0; i < piece->count; i++)
        indexes[i] = (uint32_t)numbers[i] - 1;
    return FERRY_OK;
}

/* The values of `a` are numbers from 1. */
static ferry_status renumber_as_indexes(csr *a)
{
    size_t count = a->pattern->count;
    ferry_array *numbers = a->values, *indexes;
    TRY(ferry_array_create(a->layout.engine->context, FERRY_U32, count, &indexes));
    a->values = indexes;
    ferry_status status =
        ferry_submit(a->layout.engine->host, narrow_to_indexes, NULL, count,
                     FERRY_ARGS(dense_by_rows(dense_of(indexes, count, 1), FERRY_OVERWRITE, 1),
                                dense_by_rows(dense_of(numbers, count, 1), FERRY_READ, 1)),
                     NULL);
    ferry_array_destroy(numbers);
    return status;
}

/* Numbers the entries, from 1 since zeros may be dropped, and sees where a transpose takes them. */
static ferry_status turn_pattern(const csr *a, csr **out)
{
    csr in_doubles = {.layout = a->layout, .pattern = a->pattern}, *numbered, *made = NULL;
    in_doubles.layout.type = FERRY_F64;
    TRY(csr_create_like(&in_doubles, &numbered));
    site host = layout_host(numbered->layout);
    ferry_status status = dense_sequence(&host, csr_values(numbered), 1, 1);
    if (status == FERRY_OK)
        status = csr_transpose_on_host(numbered, &made);
    csr_release(numbered);
    if (status != FERRY_OK)
        return status;
    made->layout.type = a->layout.type;
    made->pattern->is_turned = true;
    return csr_publish(made, renumber_as_indexes(made), out);
}

/* With the indexes for columns, the values are one row to gather from. */
static ferry_status reorder(const csr *out, const csr *a, ferry_array *indexes)
{
    const pattern *places = out->pattern;
    pattern by_index = {
        .count = places->count,
        .offsets = places->offsets,
        .columns = indexes,
        .tile_count = places->tile_count,
        .tiles = places->tiles,
        .tile_array = places->tile_array,
    };
    csr view = {
        .layout = layout_sized(out->layout, out->layout.rows, places->count),
        .pattern = &by_index,
        .values = out->values,
    };
    site at = device_of(a);
    return csr_gather(&at, &view, (operand){SPREAD_ROW, csr_values(a)});
}

ferry_status csr_transpose_on_device(const csr *a, csr **out)
{
    csr *turned = a->pattern->turned, *made;
    if (!turned) {
        TRY(turn_pattern(a, &turned));
        turned = csr_cache(&a->pattern->turned, turned);
    }
    TRY(csr_create_like(turned, &made));
    return csr_publish(made, reorder(made, a, turned->values), out);
}

ferry_status csr_spread_on_device(const csr *a, ferry_array *out)
{
    uint64_t start = conversion_start();
    site at = device_of(a);
    dense cells = dense_of(out, a->layout.rows, a->layout.cols);
    sparse_plan plan = {
        .job = SPARSE_GATHER,
        .b_row_step = cells.cols,
        .b_col_step = 1,
        .scatters = true,
        .resume = true,
    };
    for (block_walk block = blocks_of(&at, a); blocks_next(&block);) {
        plan.b_first = block.first_row * cells.cols;
        if (block.entries > 0)
            TRY(block_run(&block, plan, dense_band(cells, block.first_row, block.rows),
                          block_entries(&block, a->values)));
    }
    conversion_count(FERRY_SPARSE_TO_DENSE, start, (source){.layout = a->layout, .cells = out});
    return FERRY_OK;
}
