/* SystemDS's binary blocks, spelled out byte by byte. tests/cli can check them against SystemDS. */
#include "io/files.h"
#include "support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define INT(last) "\0\0\0" last
#define DOUBLE(first_two) first_two "\0\0\0\0\0\0"
#define ONE DOUBLE("\x3f\xf0")
#define TWO DOUBLE("\x40\x00")
#define ZERO DOUBLE("\0\0")
#define MARKER "0123456789abcdef"
#define CLASSES(value) "SEQ\6\x0fx.MatrixIndexes\x0dx." value
#define HEADER CLASSES("MatrixBlock") "\0\0" INT("\0") MARKER
#define BLOCK(length, row, col, rows, cols) \
    INT(length) INT("\x10") INT("\0") INT(row) INT("\0") INT(col) INT(rows) INT(cols)

/* The blocks of a 3 x 3 matrix, if they are 2 x 2. */
#define SPARSE \
    BLOCK("\x31", "\1", "\1", "\2", "\2") "\2" INT("\1") INT("\0") INT("\1") INT("\1") ONE
#define ULTRA_SPARSE BLOCK("\x29", "\1", "\2", "\2", "\1") "\1" INT("\1") INT("\0") TWO
#define DENSE BLOCK("\x29", "\2", "\1", "\1", "\2") "\3" TWO ZERO
#define EMPTY BLOCK("\x19", "\2", "\2", "\1", "\1") "\0"

static const double table[] = {0, 0, 2, 0, 1, 0, 2, 0, 0};

static void put_sidecar(int nonzeros)
{
    char text[128];
    snprintf(text, sizeof text,
             "{\"rows\": 3, \"cols\": 3, \"rows_in_block\": 2, \"cols_in_block\": 2, \"nnz\": %d}",
             nonzeros);
    put_text("x.mtd", text);
}

static void blocks_of_each_kind_come_in_any_order(void **state)
{
    (void)state;
    put_sidecar(-1);
    put_bytes("x", BYTES(HEADER DENSE EMPTY "\xff\xff\xff\xff" MARKER ULTRA_SPARSE SPARSE));
    assert_reads_as("x", NO_OPTIONS, 3, 3, table);

    put_bytes("x", BYTES(HEADER SPARSE ULTRA_SPARSE DENSE));
    assert_fails(try_read("x", NO_OPTIONS), FERRY_ERR_FORMAT, "x has 3 of its 4 blocks");
    put_sidecar(3);
    assert_reads_as("x", NO_OPTIONS, 3, 3, table);
}

static void every_truncation_is_an_error(void **state)
{
    (void)state;
    static const char file[] = HEADER EMPTY SPARSE ULTRA_SPARSE DENSE;
    put_sidecar(3);
    for (size_t size = strlen("SEQ\6"); size < sizeof file - 1; size++)
        assert_fails((put_bytes("x", file, size), try_read("x", NO_OPTIONS)), FERRY_ERR_FORMAT,
                     "truncated");
}

static void bad_files_give_block_and_cause(void **state)
{
    (void)state;
    static const bad_file files[] = {
        {BYTES(HEADER BLOCK("\x19", "\3", "\1", "\1", "\2") "\0"), "x, block (3, 1): it lies out"},
        {BYTES(HEADER BLOCK("\x19", "\1", "\1", "\3", "\3") "\0"), "it is 3 x 3, but the call"},
        {BYTES(HEADER BLOCK("\x19", "\1", "\1", "\2", "\2") "\7"), "7 is not a type of block"},
        {BYTES(HEADER BLOCK("\x19", "\1", "\1", "\2", "\2") "\3" EMPTY), "more than its record"},
        {BYTES(HEADER BLOCK("\x1a", "\1", "\1", "\2", "\2") "\0\0"), "its record goes on"},
        {BYTES(HEADER BLOCK("\x29", "\1", "\2", "\2", "\1") "\1" INT("\1") INT("\2") TWO),
         "row 3 and column 1 lie outside it"},
        {BYTES(HEADER "\xff\xff\xff\xff" ZERO ZERO), "x is damaged between its blocks"},
        {BYTES(HEADER SPARSE DENSE DENSE), "is a block in it twice?"},
    };
    put_sidecar(3);
    assert_all_refused(files, COUNT_OF(files), NO_OPTIONS);
    put_bytes("x", BYTES(CLASSES("TensorBlock")));
    assert_fails(try_read("x", NO_OPTIONS), FERRY_ERR_UNSUPPORTED, "\"TensorBlock\"");
    put_bytes("x", BYTES(CLASSES("MatrixBlock") "\1\0"));
    assert_fails(try_read("x", NO_OPTIONS), FERRY_ERR_UNSUPPORTED, "compressed blocks");
    put_bytes("y", BYTES(HEADER));
    assert_fails(try_read("y", NO_OPTIONS), FERRY_ERR_FORMAT, "state rows and cols");
}

static void a_written_block_is_as_systemds_writes_it(void **state)
{
    (void)state;
    static const char block[] = BLOCK("\x29", "\1", "\1", "\1", "\2") "\3" ONE TWO;
    assert_ok(write_and_destroy(matrix_of(FERRY_F64, 1, 2, CELLS(1, 2)), "x",
                                OPTIONS(.format = FERRY_FORMAT_BINARY)));
    size_t size;
    const char *bytes = get_bytes("x", &size);
    assert_int_equal(size, 126 + sizeof block - 1);
    assert_memory_equal(bytes + 126, block, sizeof block - 1);
    assert_non_null(strstr(get_bytes("x.mtd", NULL), "\"rows_in_block\": 1000"));
}

static void a_long_dense_block_is_read_exactly_and_only_once(void **state)
{
    (void)state;
    enum { ROWS = 700, COLS = 7, CELL_COUNT = ROWS * COLS, HEADER_SIZE = 126 };
    static double cells[CELL_COUNT];
    const double odd_ones[] = {0.0, -0.0, NAN, -INFINITY, 5e-324};
    for (size_t i = 0; i < CELL_COUNT; i++)
        cells[i] = i % 11 < COUNT_OF(odd_ones) ? odd_ones[i % 11] : (double)i;
    assert_ok(write_and_destroy(matrix_of(FERRY_F64, ROWS, COLS, cells), "x",
                                OPTIONS(.format = FERRY_FORMAT_BINARY)));
    assert_reads_as("x", NO_OPTIONS, ROWS, COLS, cells);

    size_t size;
    const char *bytes = get_bytes("x", &size);
    FILE *file = fopen("x", "ab");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes + HEADER_SIZE, size - HEADER_SIZE, 1, file), 1);
    assert_int_equal(fclose(file), 0);
    put_text("x.mtd", "{\"rows\": 700, \"cols\": 7, \"format\": \"binary\"}");
    assert_fails(try_read("x", NO_OPTIONS), FERRY_ERR_FORMAT, "is a block in it twice?");
}

/* Its blocks are of every kind, and a band of them is empty. */
static void a_sparse_matrix_of_many_blocks_is_read_exactly(void **state)
{
    (void)state;
    enum { ROWS = 3001, COLS = 1003, CELL_COUNT = ROWS * COLS };
    double *cells = calloc(CELL_COUNT, sizeof *cells);
    assert_non_null(cells);
    uint64_t seed = 1;
    for (size_t i = 0; i < CELL_COUNT; i++) {
        size_t band = i / COLS / 1000, one_in = i % COLS >= 1000 ? 1 : band == 0 ? 100 : 5000;
        if (band != 1 && random_below(&seed, one_in) == 0)
            cells[i] = (double)i;
    }
    assert_ok(write_and_destroy(matrix_of(FERRY_F64, ROWS, COLS, cells), "x",
                                OPTIONS(.format = FERRY_FORMAT_BINARY)));
    assert_reads_as("x", NO_OPTIONS, ROWS, COLS, cells);
    free(cells);
}

static void sparse_blocks_come_in_any_order_but_only_once(void **state)
{
    (void)state;
    enum { SIDE = 40 };
    put_text("x.mtd", "{\"rows\": 40, \"cols\": 40, \"rows_in_block\": 2, \"cols_in_block\": 2, "
                      "\"nnz\": 3}");
#define AT(row, col) BLOCK("\x2d", row, col, "\2", "\2") "\1" INT("\1") INT("\1") INT("\0") TWO
    static const double cells[SIDE * SIDE] = {[SIDE] = 2, [SIDE + 4] = 2, [3 * SIDE] = 2};
    put_bytes("x", BYTES(HEADER AT("\1", "\3") AT("\2", "\1") AT("\1", "\1")));
    assert_reads_as("x", NO_OPTIONS, SIDE, SIDE, cells);
    put_bytes("x", BYTES(HEADER AT("\1", "\3") AT("\1", "\3") AT("\2", "\1")));
    assert_fails(try_read("x", NO_OPTIONS), FERRY_ERR_FORMAT, "is a block in it twice?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        file_test(blocks_of_each_kind_come_in_any_order),
        file_test(every_truncation_is_an_error),
        file_test(bad_files_give_block_and_cause),
        file_test(a_written_block_is_as_systemds_writes_it),
        file_test(a_long_dense_block_is_read_exactly_and_only_once),
        file_test(a_sparse_matrix_of_many_blocks_is_read_exactly),
        file_test(sparse_blocks_come_in_any_order_but_only_once),
    };
    return cmocka_run_group_tests(tests, start_engine, stop_engine);
}
