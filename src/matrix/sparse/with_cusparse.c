#include "matrix/sparse/with_cusparse.h"

#include "matrix/move.h"

/* cuSPARSE has been seen to fault on an output that is less aligned. */
enum { OUTPUT_ALIGNMENT = 16 };

static spmm_shape shape_of(const block_walk *block)
{
    return (spmm_shape){block->rows, block->of->layout.cols, block->entries, block->width,
                        block->at.type == FERRY_F64};
}

bool block_suits_cusparse(const block_walk *block)
{
    return block->at.queue == block->at.engine->cusparse.queue && !block->is_continued &&
           !block->is_unfinished && block->entries > 0 &&
           (block->entries | block->rows * block->width) <= INT32_MAX;
}

size_t blocks_workspace(block_walk start)
{
    /* Only the GPU shape's kernel makes the offsets that it needs. Its product with a vector can
     * make NaN of an infinity, and with those offsets takes longer than ours. */
    cusparse *library = &start.at.engine->cusparse;
    if (!start.at.gpu_shape || !library->queue || start.width == 1)
        return 0;
    spmm_shape largest = shape_of(&start);
    for (block_walk block = start; blocks_next(&block);) {
        if (block_suits_cusparse(&block)) {
            largest.rows = larger(largest.rows, block.rows);
            largest.entries = larger(largest.entries, block.entries);
        }
    }
    if (largest.entries == 0 || largest.cols * largest.width > INT32_MAX)
        return 0;
    size_t workspace = cusparse_workspace(library, largest);
    return workspace <= start.at.max_row * ferry_type_size(start.at.type) ? workspace : 0;
}

static ferry_status multiply(const block_walk *block, size_t workspace, dense out, dense b)
{
    /* cuSPARSE wants offsets as narrow as the columns. They fit in as many cells of either type. */
    dense offsets;
    TRY(site_scratch(&block->at, block->rows + 1, 1, &offsets));
    ferry_status status =
        block_run(block, (sparse_plan){.job = SPARSE_NARROW}, offsets, (dense){0});
    spmm_operands operands = {
        .out = dense_whole(out, FERRY_READWRITE),
        .offsets = dense_whole(offsets, FERRY_READ),
        .columns = dense_whole(block_entries(block, block->of->pattern->columns), FERRY_READ),
        .values = dense_whole(block_entries(block, block->of->values), FERRY_READ),
        .b = dense_whole(b, FERRY_READ),
    };
    if (status == FERRY_OK)
        status =
            cusparse_multiply(&block->at.engine->cusparse, shape_of(block), workspace, operands);
    block->at.engine->library_tasks += status == FERRY_OK;
    scratch_free(offsets);
    return status;
}

ferry_status block_multiply_with_cusparse(const block_walk *block, size_t workspace, dense out,
                                          dense b)
{
    if (out.first * ferry_type_size(block->at.type) % OUTPUT_ALIGNMENT == 0)
        return multiply(block, workspace, out, b);
    dense aligned;
    TRY(site_scratch(&block->at, out.rows, out.cols, &aligned));
    ferry_status status = multiply(block, workspace, aligned, b);
    if (status == FERRY_OK)
        status = dense_copy(&block->at, out, aligned);
    scratch_free(aligned);
    return status;
}
