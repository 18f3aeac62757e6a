#include "matrix/sparse/on_device.h"

#include "matrix/sparse/blocks.h"
#include "matrix/sparse/compute.h"
#include "matrix/sparse/convert.h"
#include "matrix/sparse/trace.h"

/* A float counts exactly up to here. */
enum { EXACT_COUNT = 1 << 24 };

static bool stays_on_device(const csr *a, double cells_at_once)
{
    ferry_queue *host = a->layout.engine->host;
    ferry_presence on_host;
    if (!layout_suits_device(a->layout) || a->pattern->count == 0 ||
        ferry_array_presence(a->values, 0, a->pattern->count, host, &on_host) != FERRY_OK ||
        on_host.stale_bytes == 0)
        return false;
    site at = layout_device(a->layout);
    return cells_at_once <= (double)blocks_of(&at, a).at.max_whole;
}

static bool is_traced(const csr *a)
{
    return sources_are_traced(source_of_csr(a), source_of_csr(a));
}

bool csr_transposes_on_device(const csr *a)
{
    size_t count = a->pattern->count;
    return (!a->pattern->is_turned || is_traced(a)) && count <= FERRY_SPARSE_MAX &&
           stays_on_device(a, (double)count);
}

bool csr_spreads_on_device(const csr *a)
{
    size_t rows = is_traced(a) ? smaller(a->layout.rows, TILE_HEIGHT) : a->layout.rows;
    return stays_on_device(a, (double)rows * (double)a->layout.cols);
}

ferry_status csr_spread_on_device(const csr *a, ferry_array *out)
{
    uint64_t start = conversion_start();
    site at = layout_device(a->layout);
    dense cells = dense_of(out, a->layout.rows, a->layout.cols);
    sparse_plan plan = {
        .job = SPARSE_GATHER,
        .b_row_step = cells.cols,
        .b_col_step = 1,
        .scatters = true,
        .resume = true,
    };
    block_walk block = blocks_of(&at, a);
    if (cells.count > block.at.max_whole)
        block.width = cells.cols;
    while (blocks_next(&block)) {
        plan.b_first = block.first_row * cells.cols;
        if (block.entries > 0)
            TRY(block_run(&block, plan, dense_band(cells, block.first_row, block.rows),
                          block_entries(&block, a->values)));
    }
    conversion_count(FERRY_SPARSE_TO_DENSE, start, (source){.layout = a->layout, .cells = out});
    return FERRY_OK;
}

static ferry_status add_nonzeros(const site *at, dense cells, size_t *total)
{
    dense marks, count = {0};
    TRY(site_scratch(at, 1, cells.count, &marks));
    ferry_status status = site_scratch(at, 1, 1, &count);
    if (status == FERRY_OK)
        status = dense_map(at, marks, (mapping){OP_NOT_EQUAL, {{SPREAD_FULL, cells}}, 0});
    if (status == FERRY_OK)
        status = dense_fold_all(at, count, marks, (folding){.merge = MERGE_ADD});
    ferry_ptr view = {0};
    if (status == FERRY_OK)
        status = ferry_acquire_host(dense_whole(count, FERRY_READ), &view);
    if (status == FERRY_OK)
        *total += (size_t)value_get(view.data, at->type, 0);
    ferry_release(&view);
    scratch_free(count);
    scratch_free(marks);
    return status;
}

ferry_status device_count_nonzeros(layout of, dense cells, size_t *out)
{
    site at = layout_device(of);
    size_t step = smaller(at.max_whole, EXACT_COUNT);
    *out = 0;
    for (size_t first = 0; first < cells.count; first += step)
        TRY(add_nonzeros(&at, dense_run(dense_wrapped(cells, cells.count), 0, first, step), out));
    return FERRY_OK;
}

ferry_status csr_yields_to_zero(const csr *a, operator_id op, bool zero_is_left, bool *out)
{
    site at = layout_device(a->layout);
    mapping trial = {.op = op};
    trial.operands[zero_is_left] = (operand){SPREAD_FULL, csr_values(a)};
    dense results;
    TRY(site_scratch(&at, 1, a->pattern->count, &results));
    size_t nonzeros = 0;
    ferry_status status = dense_map(&at, results, trial);
    if (status == FERRY_OK)
        status = device_count_nonzeros(a->layout, results, &nonzeros);
    *out = nonzeros == 0;
    scratch_free(results);
    return status;
}
