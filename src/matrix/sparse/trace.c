#include "matrix/sparse/trace.h"

#include "matrix/sparse/blocks.h"

static ferry_array *values_of(source a)
{
    return a.compressed ? a.compressed->values : a.cells;
}

bool sources_are_traced(source a, source b)
{
    return a.layout.engine->placement == FERRY_PLACE_DEVICE && layout_suits_device(a.layout) &&
           values_of(a) && values_of(b) &&
           larger(source_entries(a), source_entries(b)) <= FERRY_SPARSE_MAX;
}

source source_numbered(source a, size_t after)
{
    a.layout.type = FERRY_F64;
    a.first_number = after + 1; /* a writer would leave out a zero */
    return a;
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

ferry_status trace_indexes(const csr *numbers, ferry_array **out)
{
    ferry_engine *engine = numbers->layout.engine;
    size_t count = numbers->pattern->count;
    *out = NULL;
    TRY(ferry_array_create(engine->context, FERRY_U32, count, out));
    if (count == 0)
        return FERRY_OK;
    ferry_status status =
        ferry_submit(engine->host, narrow_to_indexes, NULL, count,
                     FERRY_ARGS(dense_by_rows(dense_of(*out, count, 1), FERRY_OVERWRITE, 1),
                                dense_by_rows(dense_of(numbers->values, count, 1), FERRY_READ, 1)),
                     NULL);
    if (status != FERRY_OK) {
        ferry_array_destroy(*out);
        *out = NULL;
    }
    return status;
}

pattern pattern_indexing(const pattern *places, ferry_array *indexes)
{
    return (pattern){
        .count = places->count,
        .offsets = places->offsets,
        .columns = indexes,
        .tile_count = places->tile_count,
        .tiles = places->tiles,
        .tile_array = places->tile_array,
    };
}

typedef struct {
    size_t first, end;
} index_range;

/* The least range that has all of the block's indexes that are `within` another. */
static ferry_status find_range(const block_walk *block, index_range within, index_range *out)
{
    *out = (index_range){within.end, within.first};
    window w =
        window_over(block->of->pattern->columns, FERRY_READ, window_stride(block->of->layout));
    for (size_t i = block->first_entry; i < block->first_entry + block->entries; i++) {
        TRY(window_show(&w, i, 1));
        size_t index = *(const uint32_t *)window_at(&w, i);
        if (index >= within.first && index < within.end)
            *out = (index_range){smaller(out->first, index), larger(out->end, index + 1)};
    }
    window_close(&w);
    return FERRY_OK;
}

/* A block reads only the values near its own, so those beyond the budget stream past once. */
static ferry_status gather_block(const block_walk *block, source origin)
{
    size_t base = origin.first_number - 1, count = source_entries(origin);
    index_range needed;
    TRY(find_range(block, (index_range){base, base + count}, &needed));
    dense values = dense_of(values_of(origin), 1, count);
    sparse_plan plan = {.job = SPARSE_GATHER, .b_col_step = 1, .resume = true};
    for (plan.b_first = needed.first; plan.b_first < needed.end; plan.b_first += plan.b_count) {
        plan.b_count = smaller(needed.end - plan.b_first, block->at.max_whole);
        TRY(block_run(block, plan, block_entries(block, block->of->values),
                      dense_run(values, 0, plan.b_first - base, plan.b_count)));
    }
    return FERRY_OK;
}

static ferry_status gather_all(const csr *out, const csr *numbers, const source *origins,
                               size_t count)
{
    ferry_array *indexes;
    TRY(trace_indexes(numbers, &indexes));
    pattern by_index = pattern_indexing(out->pattern, indexes);
    csr view = {.layout = out->layout, .pattern = &by_index, .values = out->values};
    site at = layout_device(out->layout);
    ferry_status status = FERRY_OK;
    for (block_walk block = blocks_of(&at, &view); status == FERRY_OK && blocks_next(&block);)
        for (size_t i = 0; i < count && status == FERRY_OK; i++)
            status = gather_block(&block, origins[i]);
    ferry_array_destroy(indexes);
    return status;
}

ferry_status trace_back(csr *numbers, ferry_status status, const source *origins, size_t count,
                        csr **out)
{
    csr *made = NULL;
    if (status == FERRY_OK)
        status = csr_create_on_device(numbers, ferry_array_type(values_of(origins[0])), &made);
    if (status == FERRY_OK)
        status = gather_all(made, numbers, origins, count);
    csr_release(numbers);
    return csr_publish(made, status, out);
}
