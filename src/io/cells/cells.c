#include "io/cells/cells.h"

#include "base/try.h"
#include "io/base/message.h"

static ferry_status no_memory(void)
{
    return ferry_error_set(FERRY_ERR_HOST_MEMORY, "out of memory");
}

static ferry_array *pop_block(ferry_cells *cells)
{
    cells->blocks.size -= sizeof(ferry_array *);
    return *(ferry_array **)(cells->blocks.bytes + cells->blocks.size);
}

ferry_cells ferry_cells_init(ferry_target target, const char *path)
{
    return (ferry_cells){.target = target, .path = path};
}

void ferry_cells_deinit(ferry_cells *cells)
{
    ferry_release(&cells->view);
    while (cells->blocks.size > 0)
        ferry_array_destroy(pop_block(cells));
    free(cells->blocks.bytes);
    free(cells->buffer);
    ferry_array_destroy(cells->whole);
}

ferry_status ferry_cells_expect(ferry_cells *cells, size_t count)
{
    return ferry_blame_file(ferry_target_array(cells->target, count, &cells->whole), cells->path);
}

/* Row by row */

static ferry_status view_block_of_whole(ferry_cells *cells, size_t first, ferry_ptr *out)
{
    size_t count =
        ferry_min(ferry_target_block(cells->target), ferry_array_count(cells->whole) - first);
    return ferry_acquire_host(ferry_range(cells->whole, FERRY_OVERWRITE, first, count), out);
}

static ferry_status view_new_block(ferry_cells *cells, ferry_ptr *out)
{
    ferry_array **block = ferry_buffer_extend(&cells->blocks, sizeof(ferry_array *));
    if (!block)
        return no_memory();
    *block = NULL;
    FERRY_TRY(ferry_target_array(cells->target, ferry_target_block(cells->target), block));
    return ferry_acquire_host(ferry_partial(ferry_whole(*block, FERRY_OVERWRITE)), out);
}

static ferry_status append_to_rows(ferry_cells *cells, const double *values, size_t count)
{
    while (count > 0) {
        if (cells->block_used == cells->view.count) {
            ferry_release(&cells->view);
            cells->block_used = 0;
            FERRY_TRY(cells->whole ? view_block_of_whole(cells, cells->count, &cells->view)
                                   : view_new_block(cells, &cells->view));
        }
        size_t part = ferry_min(count, cells->view.count - cells->block_used);
        ferry_view_put(&cells->view, cells->block_used, values, part);
        cells->block_used += part;
        cells->count += part;
        values += part;
        count -= part;
    }
    return FERRY_OK;
}

/* Column by column */

ferry_status ferry_cells_expect_columns(ferry_cells *cells, size_t rows, size_t cols)
{
    FERRY_TRY(ferry_cells_expect(cells, rows * cols));
    if (rows <= 1 || cols <= 1)
        return FERRY_OK;
    cells->columns = (ferry_columns){cells->target, cells->whole, 0, rows, cols};
    cells->buffer = malloc(ferry_target_block(cells->target) * sizeof *cells->buffer);
    return cells->buffer ? FERRY_OK : ferry_file_memory_error(cells->path);
}

static ferry_status deal_buffer(ferry_cells *cells)
{
    size_t count = cells->block_used;
    cells->block_used = 0;
    return ferry_columns_deal(&cells->columns, cells->count - count, cells->buffer, count);
}

static ferry_status append_to_columns(ferry_cells *cells, const double *values, size_t count)
{
    const size_t block = ferry_target_block(cells->target);
    for (size_t i = 0; i < count; i++) {
        cells->buffer[cells->block_used++] = values[i];
        cells->count++;
        if (cells->block_used == block)
            FERRY_TRY(deal_buffer(cells));
    }
    return FERRY_OK;
}

static ferry_status settle_columns(ferry_cells *cells)
{
    FERRY_TRY(deal_buffer(cells));
    return ferry_columns_settle(&cells->columns, cells->buffer);
}

ferry_status ferry_cells_append(ferry_cells *cells, const double *values, size_t count)
{
    return ferry_blame_file(cells->buffer ? append_to_columns(cells, values, count)
                                          : append_to_rows(cells, values, count),
                            cells->path);
}

/* Finishing */

static ferry_status copy_block(ferry_cells *cells, ferry_array *block, size_t index)
{
    ferry_ptr from, to;
    FERRY_TRY(view_block_of_whole(cells, index * ferry_target_block(cells->target), &to));
    ferry_status status = ferry_acquire_host(ferry_range(block, FERRY_READ, 0, to.count), &from);
    if (status == FERRY_OK) {
        memcpy(to.data, from.data, to.count * ferry_type_size(to.type));
        ferry_release(&from);
    }
    ferry_release(&to);
    return status;
}

/* Newest first, which is the order in which a heap can give memory back. */
static ferry_status gather_blocks(ferry_cells *cells)
{
    ferry_status status = ferry_target_array(cells->target, cells->count, &cells->whole);
    while (status == FERRY_OK && cells->blocks.size > 0) {
        ferry_array *block = pop_block(cells);
        status = copy_block(cells, block, cells->blocks.size / sizeof(ferry_array *));
        ferry_array_destroy(block);
    }
    return status;
}

ferry_status ferry_cells_finish(ferry_cells *cells, size_t rows, size_t cols, ferry_matrix **out)
{
    ferry_release(&cells->view);
    ferry_status status = cells->whole ? FERRY_OK : gather_blocks(cells);
    if (status == FERRY_OK && cells->buffer)
        status = settle_columns(cells);
    if (status == FERRY_OK)
        status = ferry_target_adopt(cells->target, &cells->whole, rows, cols, out);
    return ferry_blame_file(status, cells->path);
}
