#include "matrix/sparse/blocks.h"

#include "matrix/fold.h"

enum {
    /* A block takes a sixteenth of the budget, or an eighth if that leaves it under SMALL_BLOCK. */
    SMALL_BLOCK = 16,
    /* The tiles that repay waking a thread, or another device. */
    FEW_TILES = 64,
    BLOCKS_PER_THREAD = 8,
};

static bool can_help(const site *at, ferry_queue *queue)
{
    const ferry_device_info *device = ferry_queue_device(queue);
    size_t group = at->gpu_shape ? GPU_GROUP : 1;
    return device->kind != FERRY_DEVICE_HOST && (device->has_doubles || at->type == FERRY_F32) &&
           device->max_group_size >= group && device->max_group_shape[0] >= group;
}

static void enlist_devices(block_walk *block)
{
    site *at = &block->at;
    ferry_context *context = at->engine->context;
    for (unsigned i = 0; i < smaller(ferry_context_device_count(context), MOST_DEVICES); i++) {
        ferry_queue *queue = ferry_context_queue(context, i);
        if (queue == at->engine->device || !can_help(at, queue))
            continue;
        block->queues[block->queue_count++] = queue;
        site other = site_on(at->engine, queue, at->type);
        if (other.max_whole < at->max_whole)
            *at = other;
    }
}

block_walk blocks_of(const site *at, const csr *a)
{
    block_walk block = {.of = a, .at = *at, .queues = {at->queue}, .queue_count = 1, .width = 1};
    size_t tiles = a->pattern->tile_count, cell = ferry_type_size(at->type);
    if (at->on_device && tiles > FEW_TILES)
        enlist_devices(&block);

    size_t tile_bytes =
        TILE_ENTRIES * (sizeof(uint32_t) + cell) + TILE_HEIGHT * (sizeof(uint64_t) + cell);
    size_t in_quarter = block.at.max_whole / (tile_bytes / cell);
    size_t fitting = larger(larger(in_quarter / 4, smaller(in_quarter / 2, SMALL_BLOCK)), 1);
    size_t shares = at->on_device
                        ? block.queue_count
                        : ferry_queue_device(at->queue)->compute_units * BLOCKS_PER_THREAD;
    block.most_tiles = smaller(fitting, larger(parts_of(tiles, shares), FEW_TILES));
    return block;
}

static bool continues_row(const pattern *places, size_t index)
{
    return index > 0 && places->tiles[index].row == places->tiles[index - 1].row;
}

static size_t find_end(const block_walk *block)
{
    const pattern *places = block->of->pattern;
    size_t first = block->first_tile, most_rows = block->at.max_whole / block->width;
    size_t limit = smaller(first + smaller(block->most_tiles, most_rows), places->tile_count);
    size_t end = first + 1;
    while (end < limit && places->tiles[end + 1].row - places->tiles[first].row < most_rows)
        end++;

    /* Blocks that share a row must take turns, so only a row longer than a block is cut. */
    size_t between_rows = end;
    while (between_rows > first && continues_row(places, between_rows))
        between_rows--;
    return between_rows > first ? between_rows : end;
}

bool blocks_next(block_walk *block)
{
    const pattern *places = block->of->pattern;
    block->index += block->tiles > 0;
    block->first_tile += block->tiles;
    size_t first = block->first_tile;
    if (first == places->tile_count)
        return false;
    size_t end = find_end(block);

    block->at.queue = block->queues[block->index % block->queue_count];
    block->tiles = end - first;
    block->first_row = places->tiles[first].row;
    block->is_unfinished = continues_row(places, end);
    block->rows = places->tiles[end].row + block->is_unfinished - block->first_row;
    block->first_entry = places->tiles[first].entry;
    block->entries = places->tiles[end].entry - block->first_entry;
    block->is_continued = continues_row(places, first);
    block->has_parts = false;
    for (size_t i = first; i <= end; i++)
        block->has_parts |= continues_row(places, i);
    return true;
}

static bool samples(sparse_plan plan)
{
    return plan.job == SPARSE_SAMPLE || plan.job == SPARSE_SAMPLE_MULTIPLY;
}

static ferry_status submit(const block_walk *block, sparse_plan plan, ferry_arg out,
                           ferry_arg parts, dense b)
{
    const site *at = &block->at;
    const pattern *places = block->of->pattern;
    /* What a job does not read is passed as an empty range, so that it is not moved. */
    bool multiplies = plan.job == SPARSE_MULTIPLY || samples(plan);
    size_t columns = multiplies || plan.job == SPARSE_GATHER ? block->entries : 0;
    size_t values = multiplies || plan.job == SPARSE_FOLD ? block->entries : 0;
    dense none = {.array = block->of->values};
    dense left = samples(plan) ? dense_band(block->left, block->first_row, block->rows) : none;
    const ferry_arg args[] = {
        out,
        parts,
        ferry_range(places->tile_array, FERRY_READ, block->first_tile, block->tiles + 1),
        ferry_range(places->offsets, FERRY_READ, block->first_row, block->rows + 1),
        ferry_range(places->columns, FERRY_READ, block->first_entry, columns),
        ferry_range(block->of->values, FERRY_READ, block->first_entry, values),
        dense_whole(left, FERRY_READ),
        dense_whole(b.array ? b : none, FERRY_READ),
        ferry_value(&plan, sizeof plan),
        site_real(at, merge_neutral((merge_id)plan.merge)),
        ferry_inline(),
    };
    size_t count = sizeof args / sizeof *args - 1;
    if (at->on_device)
        return site_run(at, ROUTINE_SPARSE_ROWS, (extent){1, 1, block->tiles, 0}, args, count);
    bool is_brief = places->tile_count * plan.width <= FEW_TILES;
    return ferry_submit(at->queue, routine_on_host(ROUTINE_SPARSE_ROWS, at->type), NULL, 1, args,
                        count + is_brief, NULL);
}

ferry_status block_run(const block_walk *block, sparse_plan plan, dense out, dense b)
{
    plan.tile_count = block->tiles;
    plan.cols = block->of->layout.cols;
    plan.width = block->width;
    plan.continued = block->is_continued;
    bool makes_rows = plan.job == SPARSE_MULTIPLY || plan.job == SPARSE_SAMPLE_MULTIPLY ||
                      plan.job == SPARSE_FOLD;
    bool joins = block->has_parts && makes_rows;
    bool keeps = plan.resume || (joins && block->is_continued);
    /* A row goes to `parts` or to `out`, and an entry is passed over if `b` is out of view. */
    ferry_arg result = dense_whole(out, keeps ? FERRY_READWRITE : FERRY_OVERWRITE);
    if (joins || plan.job == SPARSE_GATHER || plan.job == SPARSE_SAMPLE)
        result = ferry_partial(result);

    dense parts;
    TRY(site_scratch(&block->at, joins ? block->tiles : 0, block->width, &parts));
    ferry_status status =
        submit(block, plan, result, ferry_partial(dense_whole(parts, FERRY_OVERWRITE)), b);
    plan.job = SPARSE_JOIN;
    if (status == FERRY_OK && joins)
        status = submit(block, plan, dense_whole(out, FERRY_READWRITE),
                        dense_whole(parts, FERRY_READWRITE), (dense){0});
    scratch_free(parts);
    return status;
}
