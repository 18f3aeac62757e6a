#include "sparse_patterns.h"

#include "sparse_table.h"

#include "support/random.h"

#include <math.h>

/* The same table, whose values the setting's place has computed. So a device alone has them. */
static table computed(table t)
{
    ferry_matrix *given = t.matrix;
    assert_ok(ferry_matrix_scalar_right(FERRY_OP_MULTIPLY, given, 1, &t.matrix));
    ferry_matrix_destroy(given);
    return t;
}

static table operand(const setting *s, size_t rows, size_t cols, uint64_t seed)
{
    table t = table_sparse(s, (shape){rows, cols}, seed);
    return rows * cols > 0 ? computed(t) : t; /* computing would make an empty one dense */
}

typedef struct {
    const setting *s;
    uint64_t host_ops, fetched;
} watch;

static watch watch_begin(const setting *s)
{
    return (watch){s, ferry_engine_op_counts(s->engine).host_ops,
                   settled_stats(ferry_engine_context(s->engine)).bytes_to_host};
}

/* On a device, the work ran there; and if there was room, only a few counts came back. */
static void assert_stayed(watch before, ferry_matrix *got, table want)
{
    watch after = watch_begin(before.s);
    if (before.s->on_device)
        assert_int_equal(after.host_ops, before.host_ops);
    if (!before.s->roomy)
        assert_in_range(after.fetched - before.fetched, 0, 3 * sizeof(double));
    assert_settled(got, want);
}

static void check_slice(const setting *s, table a, ferry_block block)
{
    table want = table_zeros(block.rows, block.cols);
    for (size_t i = 0; i < want.rows * want.cols; i++)
        want.cells[i] = *cell(a, block.row + i / want.cols, block.col + i % want.cols);
    ferry_matrix *got;
    watch before = watch_begin(s);
    assert_ok(ferry_matrix_slice(a.matrix, block, &got));
    assert_stayed(before, got, want);
}

void sparse_transposes_slices_and_reshapes(void **state)
{
    const setting *s = setting_of(state);
    for (uint64_t i = 0, seed = 1; i < SPARSE_SHAPE_COUNT; i++) {
        table a = operand(s, sparse_shapes[i].rows, sparse_shapes[i].cols, i);
        table turned = table_zeros(a.cols, a.rows), reshaped = table_zeros(a.cols, a.rows);
        for (size_t j = 0; j < a.rows * a.cols; j++)
            reshaped.cells[j] = *cell(turned, j % a.cols, j / a.cols) = a.cells[j];
        ferry_matrix *got;
        watch before = watch_begin(s);
        assert_ok(ferry_matrix_reshape(a.matrix, a.cols, a.rows, &got));
        assert_stayed(before, got, reshaped);
        for (int round = 0; round < 8; round++) {
            ferry_block block = {.row = random_below(&seed, a.rows),
                                 .col = random_below(&seed, a.cols)};
            block.rows = random_below(&seed, a.rows - block.row + 1);
            block.cols = random_below(&seed, a.cols - block.col + 1);
            check_slice(s, a, block);
        }
        assert_ok(ferry_matrix_transpose(a.matrix, &got));
        assert_settled(got, turned);
        table_free(a);
    }
}

/* Every cell is stored. One in five is not zero, and then one in four. */
void sparse_zeros_do_not_decide_the_form(void **state)
{
    const setting *s = setting_of(state);
    for (size_t period = 5; period >= 4; period--) {
        table a = table_zeros(300, 8);
        for (size_t i = 0; i < a.rows * a.cols; i++)
            a.cells[i] = i % period == 0 ? 2 : 1;
        a = table_made_sparse(table_upload(s, a));
        ferry_matrix *given = a.matrix;
        assert_ok(ferry_matrix_scalar_right(FERRY_OP_GREATER, given, 1, &a.matrix));
        ferry_matrix_destroy(given);
        for (size_t i = 0; i < a.rows * a.cols; i++)
            a.cells[i]--;
        check_slice(s, a, (ferry_block){.rows = a.rows, .cols = a.cols});
        table_free(a);
    }
}

static void check_bind(const setting *s, table a, table b, bool beside)
{
    table want = table_zeros(beside ? a.rows : a.rows + b.rows, beside ? a.cols + b.cols : a.cols);
    table_paste(want, 0, 0, a);
    table_paste(want, beside ? 0 : a.rows, beside ? a.cols : 0, b);
    ferry_matrix *got;
    watch before = watch_begin(s);
    assert_ok((beside ? ferry_matrix_cbind : ferry_matrix_rbind)(a.matrix, b.matrix, &got));
    assert_stayed(before, got, want);
}

void sparse_binds_with_either_form(void **state)
{
    const setting *s = setting_of(state);
    table a = operand(s, 120, 67, 1), b = operand(s, 120, 67, 2);
    table column = computed(table_halves(s, 120, 1, 3)), row = computed(table_halves(s, 1, 67, 4));
    table full = table_halves(s, 120, 67, 5), lists = table_sparse(s, (shape){120, 67}, 6);
    table zeros = table_made_sparse(table_upload(s, table_zeros(120, 67)));
    assert_ok(ferry_matrix_set(lists.matrix, 1, 2, *cell(lists, 1, 2) = 3));
    for (int beside = 0; beside < 2; beside++) {
        check_bind(s, a, b, beside);
        check_bind(s, a, beside ? column : row, beside);
        check_bind(s, beside ? column : row, a, beside);
        check_bind(s, full, a, beside);
        check_bind(s, a, lists, beside);
        check_bind(s, zeros, b, beside);
    }
    table all[] = {a, b, column, row, full, lists, zeros};
    for (size_t i = 0; i < COUNT(all); i++)
        table_free(all[i]);
}

/* Returns how many values the result stores. */
static size_t check_merge(const setting *s, ferry_binary_op op, table a, table b)
{
    table want = table_zeros(a.rows, a.cols);
    for (size_t i = 0; i < a.rows * a.cols; i++)
        want.cells[i] = ferry_binary_apply(op, a.cells[i], b.cells[i]);
    ferry_matrix *got;
    watch before = watch_begin(s);
    assert_ok(ferry_matrix_binary(op, a.matrix, b.matrix, &got));
    size_t stored = ferry_matrix_stored_count(got);
    if (op == FERRY_OP_EQUAL) /* it is dense */
        assert_equal(got, want);
    else
        assert_stayed(before, got, want);
    return stored;
}

void sparse_patterns_merge(void **state)
{
    const setting *s = setting_of(state);
    table a = operand(s, 11, 4500, 1), b = operand(s, 11, 4500, 2);
    double dot = 0;
    size_t in_both = 0;
    for (size_t i = 0; i < a.rows * a.cols; i++) {
        dot += a.cells[i] * b.cells[i];
        in_both += a.cells[i] * b.cells[i] != 0;
    }
    assert_int_equal(check_merge(s, FERRY_OP_MULTIPLY, a, b), in_both);
    check_merge(s, FERRY_OP_SUBTRACT, a, b);
    check_merge(s, FERRY_OP_LESS, a, b);
    check_merge(s, FERRY_OP_EQUAL, a, b);
    ferry_matrix *got;
    assert_ok(ferry_matrix_dot(a.matrix, b.matrix, &got));
    assert_equal(got, table_of(s, 1, 1, &dot));
    table_free(b);
    table_free(a);

    a = computed(table_made_sparse(table_of(s, 2, 2, (double[]){INFINITY, 0, 2, 0})));
    b = computed(table_made_sparse(table_of(s, 2, 2, (double[]){0, 3, 4, 0})));
    check_merge(s, FERRY_OP_MULTIPLY, a, b);
    check_merge(s, FERRY_OP_MULTIPLY, b, a);
    table_free(b);
    table_free(a);
}

static void check_product(const setting *s, table a, ferry_orientation a_is, table b,
                          ferry_orientation b_is)
{
    ferry_matrix *got;
    watch before = watch_begin(s);
    assert_ok(ferry_matrix_multiply(a.matrix, a_is, b.matrix, b_is, &got));
    assert_stayed(before, got, table_product(a, a_is, b, b_is));
}

/* Each row has `count` entries side by side, and some rows have the same columns. */
static table grouped(const setting *s, shape size, size_t count)
{
    table t = table_zeros(size.rows, size.cols);
    for (size_t i = 0; i < t.rows * count; i++)
        *cell(t, i / count, i % t.cols) = (double)(i % 7) - 2.5;
    return computed(table_made_sparse(table_upload(s, t)));
}

void sparse_times_sparse(void **state)
{
    const setting *s = setting_of(state);
    table a = operand(s, 70, 70, 1), b = operand(s, 70, 70, 2), empty = operand(s, 70, 0, 3);
    for (unsigned how = 0; how < 4; how++)
        check_product(s, a, how % 2, b, how / 2);
    check_product(s, empty, FERRY_AS_IS, empty, FERRY_TRANSPOSED);
    check_product(s, a, FERRY_AS_IS, empty, FERRY_AS_IS);

    /* The first has few terms; the second has enough for a dense result, but in the same cells. */
    table few = grouped(s, (shape){600, 400}, 4), many = grouped(s, (shape){300, 40}, 4);
    check_product(s, few, FERRY_TRANSPOSED, few, FERRY_AS_IS);
    check_product(s, many, FERRY_TRANSPOSED, many, FERRY_AS_IS);

    /* Its values exceed the tiny budget, which leaves the product to the host. */
    table wide = operand(s, 36, 3000, 4), weights = operand(s, 3, 36, 5);
    ferry_matrix *got;
    assert_ok(ferry_matrix_multiply(weights.matrix, FERRY_AS_IS, wide.matrix, FERRY_AS_IS, &got));
    assert_settled(got, table_product(weights, FERRY_AS_IS, wide, FERRY_AS_IS));
    table all[] = {a, b, empty, few, many, wide, weights};
    for (size_t i = 0; i < COUNT(all); i++)
        table_free(all[i]);
}

void sparse_products_skip_missing_zeros(void **state)
{
    const setting *s = setting_of(state);
    table a = computed(table_made_sparse(table_of(s, 2, 2, (double[]){INFINITY, 1, 0, 2})));
    table b = computed(table_made_sparse(table_of(s, 2, 2, (double[]){3, 0, 4, 5})));
    ferry_matrix *got;
    assert_ok(ferry_matrix_multiply(a.matrix, FERRY_AS_IS, b.matrix, FERRY_AS_IS, &got));
    assert_settled(got, table_of(s, 2, 2, (double[]){INFINITY, 5, 8, 10}));
    assert_ok(ferry_matrix_multiply(b.matrix, FERRY_AS_IS, a.matrix, FERRY_AS_IS, &got));
    assert_settled(got, table_of(s, 2, 2, (double[]){INFINITY, 3, INFINITY, 14}));
    for (size_t width = 1; width <= 2; width++) {
        table ones = table_of(s, 2, width, (double[]){1, 1, 1, 1});
        assert_ok(ferry_matrix_multiply(a.matrix, FERRY_AS_IS, ones.matrix, FERRY_AS_IS, &got));
        assert_settled(got, table_product(a, FERRY_AS_IS, ones, FERRY_AS_IS));
        table_free(ones);
    }
    table_free(b);
    table_free(a);
}

/* Its columns are longer than a tile, and their sums are rounded. */
void sparse_gram_is_symmetric(void **state)
{
    const setting *s = setting_of(state);
    table x = table_zeros(2100, 5);
    for (uint64_t i = 0, seed = 1; i < x.rows * x.cols; i++)
        x.cells[i] = random_below(&seed, 6) <= i % x.cols ? 1 / sqrt((double)i + 1) : 0;
    x = computed(table_made_sparse(table_upload(s, x)));
    ferry_matrix *got, *turned;
    assert_ok(ferry_matrix_gram(x.matrix, &got));
    assert_ok(ferry_matrix_transpose(got, &turned));
    assert_near(turned, table_product(x, FERRY_TRANSPOSED, x, FERRY_AS_IS), 64 * epsilon(s));
    table found = table_download(got);
    for (size_t i = 0; i < found.rows * found.cols; i++)
        assert_true(found.cells[i] == *cell(found, i % found.cols, i / found.cols));
    table_free(found);
    table_free(x);
}

void sparse_extremes_are_found_in_place(void **state)
{
    const setting *s = setting_of(state);
    const double cells[] = {-1, 0, -2, 0, 3, 3, NAN, 0, NAN, -INFINITY, -INFINITY, NAN, 0, 0, 0};
    table a = computed(table_made_sparse(table_of(s, 5, 3, cells)));
    const double wanted[][5] = {{3, 1, 2, 2, 3}, {2, 3, 2, 2, 3}};
    for (int greatest = 0; greatest < 2; greatest++) {
        table want = table_of(s, 5, 1, wanted[greatest]);
        ferry_matrix *got;
        watch before = watch_begin(s);
        assert_ok(ferry_matrix_aggregate(greatest ? FERRY_AGG_INDEX_MAX : FERRY_AGG_INDEX_MIN,
                                         FERRY_PER_ROW, a.matrix, &got));
        assert_stayed(before, got, want);
    }
    table_free(a);
}
