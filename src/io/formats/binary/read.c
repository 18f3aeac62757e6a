/* Reading SystemDS's binary blocks, which may come in any order and in any of a folder's parts. */
#include "base/try.h"
#include "io/base/message.h"
#include "io/cells/entries.h"
#include "io/formats/binary/sequence.h"
#include "io/formats/codec.h"

#include <stdarg.h>
#include <stdio.h>

enum { VALUES_AT_ONCE = 2048 };

typedef struct {
    const ferry_spec *spec;
    size_t block_rows, block_cols; /* The size of a whole block. */
    ferry_entries entries;
    size_t blocks, nonzeros;
    bool is_out_of_order;

    ferry_sequence sequence;
    ferry_record record; /* Its size counts down as it is read. */
    ferry_block block;   /* Its cells. */
    size_t next_cell;    /* Among them, the least that an entry may be for. */
} binary_reader;

FERRY_PRINTF(2, 3) static ferry_status block_error(const binary_reader *r, const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return ferry_error_set(FERRY_ERR_FORMAT, "%s, block (%zu, %zu): %s",
                           ferry_input_path(r->sequence.input), r->record.row, r->record.col,
                           cause);
}

static ferry_status take(binary_reader *r, size_t size, const unsigned char **out)
{
    if (size > r->record.size) {
        block_error(r, "it claims more than its record holds");
        return FERRY_ERR_FORMAT;
    }
    r->record.size -= size;
    return ferry_input_take(r->sequence.input, size, "a block", out);
}

static ferry_status take_number(binary_reader *r, size_t size, size_t *out)
{
    const unsigned char *bytes;
    FERRY_TRY(take(r, size, &bytes));
    *out = ferry_load(bytes, size, true);
    return FERRY_OK;
}

static ferry_status add_value(binary_reader *r, size_t row, size_t col, const unsigned char *bytes)
{
    uint64_t bits = ferry_load(bytes, FERRY_JAVA_DOUBLE, true);
    if (bits == 0)
        return FERRY_OK;
    r->nonzeros += ferry_double_of(bits) != 0;
    return ferry_entries_add(&r->entries, r->block.row + row, r->block.col + col,
                             ferry_double_of(bits));
}

/* Each entry has its row, unless that is given; its column, unless there is one; and its value. */
static inline ferry_status read_entries(binary_reader *r, size_t count, size_t given_row,
                                        bool has_col)
{
    bool has_row = given_row == FERRY_UNKNOWN;
    size_t size = ((size_t)has_row + has_col) * FERRY_JAVA_INT + FERRY_JAVA_DOUBLE;
    while (count > 0) {
        size_t taken = ferry_min(count, VALUES_AT_ONCE);
        const unsigned char *bytes;
        FERRY_TRY(take(r, taken * size, &bytes));
        for (count -= taken; taken > 0; taken--, bytes += size) {
            const unsigned char *value = bytes + size - FERRY_JAVA_DOUBLE;
            size_t row = has_row ? ferry_load(bytes, FERRY_JAVA_INT, true) : given_row;
            size_t col = has_col ? ferry_load(value - FERRY_JAVA_INT, FERRY_JAVA_INT, true) : 0;
            if (row >= r->block.rows || col >= r->block.cols)
                return block_error(r, "an entry's row %zu and column %zu lie outside it", row + 1,
                                   col + 1);
            r->is_out_of_order |= row * r->block.cols + col < r->next_cell;
            r->next_cell = row * r->block.cols + col + 1;
            FERRY_TRY(add_value(r, row, col, value));
        }
    }
    return FERRY_OK;
}

static ferry_status read_ultra_sparse(binary_reader *r)
{
    size_t count;
    FERRY_TRY(take_number(r, FERRY_JAVA_INT, &count));
    return read_entries(r, count, FERRY_UNKNOWN, r->block.cols > 1);
}

static ferry_status read_sparse(binary_reader *r)
{
    bool is_vast = r->block.rows * r->block.cols > INT32_MAX;
    size_t count;
    FERRY_TRY(take_number(r, is_vast ? FERRY_JAVA_LONG : FERRY_JAVA_INT, &count));
    for (size_t row = 0; row < r->block.rows; row++) {
        FERRY_TRY(take_number(r, FERRY_JAVA_INT, &count));
        FERRY_TRY(read_entries(r, count, row, true));
    }
    return FERRY_OK;
}

/* Cells that follow one another in the matrix too, from the start of a row of the block. */
static ferry_status read_cells(binary_reader *r, size_t row, size_t total)
{
    const ferry_element java_double = {FERRY_REAL, FERRY_JAVA_DOUBLE, .big_endian = true};
    const size_t step = ferry_min(VALUES_AT_ONCE, ferry_target_block(r->entries.target));
    for (size_t first = 0; first < total; first += step) {
        size_t count = ferry_min(step, total - first);
        const unsigned char *bytes;
        FERRY_TRY(take(r, count * FERRY_JAVA_DOUBLE, &bytes));
        double values[VALUES_AT_ONCE];
        ferry_elements_decode(java_double, bytes, count, values);
        r->nonzeros += ferry_count_nonzeros(FERRY_F64, values, count);
        FERRY_TRY(ferry_entries_add_cells(&r->entries, r->block.row + row + first / r->block.cols,
                                          r->block.col + first % r->block.cols, values, count));
    }
    return FERRY_OK;
}

static ferry_status read_dense(binary_reader *r)
{
    if (r->block.cols == r->spec->cols)
        return read_cells(r, 0, r->block.rows * r->block.cols);
    for (size_t row = 0; row < r->block.rows; row++)
        FERRY_TRY(read_cells(r, row, r->block.cols));
    return FERRY_OK;
}

static ferry_status place_block(binary_reader *r)
{
    const ferry_spec *spec = r->spec;
    ferry_block *block = &r->block;
    FERRY_TRY(take_number(r, FERRY_JAVA_INT, &block->rows));
    FERRY_TRY(take_number(r, FERRY_JAVA_INT, &block->cols));
    if (r->record.row - 1 >= ferry_blocks_along(spec->rows, r->block_rows) ||
        r->record.col - 1 >= ferry_blocks_along(spec->cols, r->block_cols))
        return block_error(r,
                           "it lies outside the %zu x %zu matrix that the call or sidecar states",
                           spec->rows, spec->cols);
    block->row = (r->record.row - 1) * r->block_rows;
    block->col = (r->record.col - 1) * r->block_cols;
    size_t rows = ferry_min(r->block_rows, spec->rows - block->row);
    size_t cols = ferry_min(r->block_cols, spec->cols - block->col);
    if (block->rows != rows || block->cols != cols)
        return block_error(r, "it is %zu x %zu, but the call or sidecar makes it %zu x %zu",
                           block->rows, block->cols, rows, cols);
    return FERRY_OK;
}

/* In a file that is in order, each row of blocks is a band. */
static ferry_status follow_bands(binary_reader *r, size_t last_row)
{
    if (r->blocks > 0 && r->block.row == last_row)
        return FERRY_OK;
    return ferry_entries_begin_band(&r->entries, r->block.row,
                                    r->is_out_of_order ? 0 : r->block.rows);
}

static ferry_status read_block(binary_reader *r)
{
    size_t kind, last_row = r->block.row;
    FERRY_TRY(place_block(r));
    FERRY_TRY(follow_bands(r, last_row));
    FERRY_TRY(take_number(r, 1, &kind));
    r->blocks++;
    r->next_cell = 0;
    if (kind == FERRY_BLOCK_ULTRA_SPARSE)
        FERRY_TRY(read_ultra_sparse(r));
    else if (kind == FERRY_BLOCK_SPARSE)
        FERRY_TRY(read_sparse(r));
    else if (kind == FERRY_BLOCK_DENSE)
        FERRY_TRY(read_dense(r));
    else if (kind == FERRY_BLOCK_DEDUPLICATED)
        return ferry_error_set(FERRY_ERR_UNSUPPORTED,
                               "%s has deduplicated blocks, which are not supported",
                               ferry_input_path(r->sequence.input));
    else if (kind != FERRY_BLOCK_EMPTY)
        return block_error(r, "%zu is not a type of block", kind);
    return r->record.size == 0 ? FERRY_OK : block_error(r, "its record goes on after it");
}

static ferry_status read_part(binary_reader *r, ferry_input *input)
{
    FERRY_TRY(ferry_sequence_open(input, &r->sequence));
    for (;;) {
        ferry_record next;
        FERRY_TRY(ferry_sequence_next(&r->sequence, &next));
        if (next.size == 0)
            return FERRY_OK;
        r->is_out_of_order |=
            next.row < r->record.row || (next.row == r->record.row && next.col <= r->record.col);
        r->record = next;
        FERRY_TRY(read_block(r));
    }
}

/* Spark may leave out empty blocks, and then only the count of nonzeros shows that none is lost. */
static ferry_status check_completeness(const binary_reader *r)
{
    const ferry_spec *spec = r->spec;
    size_t blocks = ferry_multiply(ferry_blocks_along(spec->rows, r->block_rows),
                                   ferry_blocks_along(spec->cols, r->block_cols));
    if (r->blocks >= blocks || spec->nonzeros != FERRY_UNKNOWN)
        return ferry_spec_check_count(spec, r->nonzeros, r->nonzeros);
    return ferry_error_set(FERRY_ERR_FORMAT,
                           "%s has %zu of its %zu blocks; if the others are empty, state nnz in "
                           "its sidecar",
                           spec->path, r->blocks, blocks);
}

static ferry_status read_parts(binary_reader *r, ferry_source *source, ferry_matrix **out)
{
    const ferry_spec *spec = r->spec;
    ferry_status status;
    do
        status = read_part(r, source->input);
    while (ferry_source_next(source, &status));
    FERRY_TRY(status);
    FERRY_TRY(check_completeness(r));
    FERRY_TRY(ferry_entries_finish(&r->entries, spec->rows, spec->cols, out));

    bool repeated = false;
    if (r->is_out_of_order)
        FERRY_TRY(ferry_entries_were_repeated(&r->entries, *out, &repeated));
    return repeated ? ferry_error_set(FERRY_ERR_FORMAT,
                                      "%s gives some cell two values; is a block in it twice?",
                                      spec->path)
                    : FERRY_OK;
}

static size_t block_side(size_t stated)
{
    return stated == FERRY_UNKNOWN || stated == 0 ? FERRY_BINARY_BLOCK_SIZE : stated;
}

ferry_status ferry_binary_read(ferry_source *source, const ferry_spec *spec, ferry_target target,
                               ferry_matrix **out)
{
    FERRY_TRY(ferry_spec_require_size(spec, "a SystemDS binary file"));
    binary_reader r = {.spec = spec,
                       .block_rows = block_side(spec->block_rows),
                       .block_cols = block_side(spec->block_cols)};
    size_t expected = ferry_source_credible(source, spec->nonzeros, FERRY_JAVA_DOUBLE);
    ferry_status status =
        ferry_entries_init(target, spec->path, spec->rows, spec->cols, expected, &r.entries);
    if (status == FERRY_OK)
        status = read_parts(&r, source, out);
    ferry_entries_deinit(&r.entries);
    return status;
}
