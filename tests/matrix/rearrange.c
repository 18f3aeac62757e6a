#include "sparse_table.h"

#include <math.h>

#include "support/random.h"

/* Not empty, unless the matrix is. */
static ferry_block random_block(shape size, uint64_t *seed)
{
    ferry_block block = {.row = random_below(seed, size.rows),
                         .col = random_below(seed, size.cols)};
    block.rows = size.rows - block.row - random_below(seed, size.rows - block.row);
    block.cols = size.cols - block.col - random_below(seed, size.cols - block.col);
    return block;
}

static void rearrange_transposes(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        table a = table_noise(s, awkward_shapes[i], 0, 1, i), want = table_zeros(a.cols, a.rows);
        for (size_t row = 0; row < a.rows; row++)
            for (size_t col = 0; col < a.cols; col++)
                *cell(want, col, row) = *cell(a, row, col);
        ferry_matrix *got;
        assert_ok(ferry_matrix_transpose(a.matrix, &got));
        assert_equal(got, want);
        table_free(a);
    }
}

static void check_slice(table a, ferry_block block)
{
    table want = table_zeros(block.rows, block.cols);
    for (size_t row = 0; row < block.rows; row++)
        for (size_t col = 0; col < block.cols; col++)
            *cell(want, row, col) = *cell(a, block.row + row, block.col + col);
    ferry_matrix *got;
    assert_ok(ferry_matrix_slice(a.matrix, block, &got));
    assert_equal(got, want);
}

static void rearrange_slices(void **state)
{
    const setting *s = setting_of(state);
    uint64_t seed = 1;
    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        table a = table_noise(s, awkward_shapes[i], 0, 1, i);
        check_slice(a, random_block(awkward_shapes[i], &seed));
        check_slice(a, (ferry_block){.row = a.rows / 2, .rows = a.rows / 2, .cols = a.cols});
        check_slice(a, (ferry_block){.col = a.cols / 2, .rows = a.rows, .cols = a.cols > 0});
        check_slice(a, (ferry_block){.row = a.rows, .col = a.cols});
        table_free(a);
    }
}

/* The first assignment must copy, to spare the clone. The others work in place. */
static void rearrange_assignments(void **state)
{
    const setting *s = setting_of(state);
    uint64_t seed = 2;
    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        table a = table_noise(s, awkward_shapes[i], 0, 1, i), want = table_copy(a);
        ferry_matrix *changed;
        assert_ok(ferry_matrix_clone(a.matrix, &changed));
        for (int round = 0; round < 3; round++) {
            ferry_block block = random_block(awkward_shapes[i], &seed);
            table b = table_noise(s, (shape){block.rows, block.cols}, 1, 2, seed);
            assert_ok(ferry_matrix_assign(changed, block.row, block.col, b.matrix));
            table_paste(want, block.row, block.col, b);
            table_free(b);
        }
        assert_equal(changed, want);
        assert_equal(a.matrix, table_copy(a));
        free(a.cells);
    }
}

static void rearrange_binds(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 0; i < 2 * SHAPE_COUNT; i++) {
        bool beside = i % 2;
        table a = table_noise(s, awkward_shapes[i / 2], 0, 1, i);
        table b = table_noise(s, beside ? (shape){a.rows, 3} : (shape){1, a.cols}, 1, 2, i);
        size_t row = beside ? 0 : a.rows, col = beside ? a.cols : 0;
        table want = table_zeros(row + b.rows, col + b.cols);
        table_paste(want, 0, 0, a);
        table_paste(want, row, col, b);
        ferry_matrix *got;
        assert_ok((beside ? ferry_matrix_cbind : ferry_matrix_rbind)(a.matrix, b.matrix, &got));
        assert_equal(got, want);
        table_free(b);
        table_free(a);
    }
}

static void rearrange_diagonals(void **state)
{
    static const size_t sizes[] = {0, 1, 2, 131};
    const setting *s = setting_of(state);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        size_t n = sizes[i];
        table square = table_noise(s, (shape){n, n}, 1, 2, i);
        table diagonal = table_zeros(n, 1), spread = table_zeros(n, n);
        for (size_t j = 0; j < n; j++)
            diagonal.cells[j] = *cell(spread, j, j) = *cell(square, j, j);
        ferry_matrix *column, *got;
        assert_ok(ferry_matrix_diag(square.matrix, &column));
        assert_ok(ferry_matrix_diag(column, &got));
        assert_equal(column, diagonal);
        assert_equal(got, spread);
        table_free(square);
    }
}

static void check_reverse(table a)
{
    table want = table_zeros(a.rows, a.cols);
    for (size_t i = 0; i < a.rows * a.cols; i++)
        want.cells[i] = *cell(a, a.rows - 1 - i / a.cols, i % a.cols);
    ferry_matrix *got;
    assert_ok(ferry_matrix_reverse(a.matrix, &got));
    assert_equal(got, want);
    table_free(a);
}

static void rearrange_reverses(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 0; i < SHAPE_COUNT; i++)
        check_reverse(table_halves(s, awkward_shapes[i].rows, awkward_shapes[i].cols, i));
    check_reverse(table_sparse(s, (shape){300, 67}, 1));
    if (!s->on_device) /* enough for several threads */
        check_reverse(table_halves(s, 5001, 67, 2));
}

static void check_triangles(table a)
{
    for (ferry_triangle part = 0; part <= FERRY_TRIANGLE_STRICTLY_UPPER; part++) {
        table want = table_copy(a);
        for (size_t i = 0; i < a.rows * a.cols; i++) {
            size_t row = i / a.cols, col = i % a.cols;
            const bool kept[] = {col <= row, col<row, col >= row, col> row};
            want.cells[i] = kept[part] ? a.cells[i] : 0;
        }
        ferry_matrix *got;
        assert_ok(ferry_matrix_triangle(a.matrix, part, &got));
        assert_equal(got, want);
    }
    table_free(a);
}

static void rearrange_triangles(void **state)
{
    static const shape sizes[] = {{1, 1}, {1, 5}, {5, 1}, {67, 35}, {3, 1100}, {0, 4}};
    const setting *s = setting_of(state);
    for (size_t i = 0; i < COUNT(sizes); i++)
        check_triangles(table_noise(s, sizes[i], 1, 2, i));
    check_triangles(table_sparse(s, (shape){70, 67}, 1));
    check_triangles(table_of(s, 2, 2, (double[]){NAN, INFINITY, NAN, 1}));
}

SUITE(rearrange, cmocka_unit_test(rearrange_reverses), cmocka_unit_test(rearrange_triangles),
      cmocka_unit_test(rearrange_transposes), cmocka_unit_test(rearrange_slices),
      cmocka_unit_test(rearrange_assignments), cmocka_unit_test(rearrange_binds),
      cmocka_unit_test(rearrange_diagonals));
