/* Every kernel of the matrix library, in both shapes and precisions, against the host's answer. */
#include "matrix/routines.h"
#include "oclgrind/budget.h"
#include "support/check.h"
#include "support/random.h"

#include <ferry/sparse.h>

#include <math.h>

enum { MOST_RESULTS = 112, MOST_CELLS = 4096 };

typedef struct {
    ferry_engine *engine;
    ferry_type type;
    ferry_matrix *matrices[MOST_RESULTS]; /* operands and results alike, in the order made */
    size_t count;
} workload;

static ferry_matrix **next(workload *work)
{
    assert_true(work->count < MOST_RESULTS);
    return &work->matrices[work->count++];
}

static ferry_matrix *operand(workload *work, size_t rows, size_t cols)
{
    double doubles[MOST_CELLS];
    float floats[MOST_CELLS];
    uint64_t seed = work->count;
    assert_true(rows * cols <= MOST_CELLS);
    for (size_t i = 0; i < rows * cols; i++)
        doubles[i] = floats[i] = (float)random_below(&seed, 9) / 2 - 2;
    ferry_matrix **out = next(work);
    assert_ok(ferry_matrix_create(work->engine, work->type, rows, cols, out));
    assert_ok(
        ferry_matrix_set_rows(*out, 0, rows, work->type == FERRY_F64 ? (void *)doubles : floats));
    return *out;
}

static void sweep_over(workload *work, size_t rows, size_t cols)
{
    ferry_matrix *a = operand(work, rows, cols);
    assert_ok(ferry_matrix_binary(FERRY_OP_ADD, a, operand(work, 1, cols), next(work)));
    assert_ok(ferry_matrix_unary(FERRY_OP_EXP, a, next(work)));
    assert_ok(ferry_matrix_aggregate(FERRY_AGG_SUM, FERRY_PER_ROW, a, next(work)));
    assert_ok(ferry_matrix_aggregate(FERRY_AGG_MAX, FERRY_PER_COL, a, next(work)));
    assert_ok(ferry_matrix_dot(a, a, next(work)));
    assert_ok(ferry_matrix_cbind(a, operand(work, rows, 1), next(work)));
    assert_ok(ferry_matrix_transpose(a, next(work)));
    assert_ok(ferry_matrix_reverse(a, next(work)));
    assert_ok(ferry_matrix_cumulative(FERRY_AGG_SUM, rows > cols ? FERRY_PER_COL : FERRY_PER_ROW, a,
                                      next(work)));
}

static void multiply(workload *work, size_t rows, size_t depth, size_t cols, ferry_orientation a_is,
                     ferry_orientation b_is)
{
    ferry_matrix *a = a_is == FERRY_AS_IS ? operand(work, rows, depth) : operand(work, depth, rows);
    ferry_matrix *b = b_is == FERRY_AS_IS ? operand(work, depth, cols) : operand(work, cols, depth);
    assert_ok(ferry_matrix_multiply(a, a_is, b, b_is, next(work)));
}

/* A row longer than a tile, an empty one and a short one; transposed, tiles of many rows. */
static void use_sparse(workload *work)
{
    enum { COLS = 1030 };
    ferry_builder *builder;
    assert_ok(ferry_builder_create(work->engine, work->type, &builder));
    for (size_t i = 0; i < COLS + 3; i++)
        assert_ok(ferry_builder_add(builder, 1, &(size_t){i / COLS * 2}, &(size_t){i % COLS},
                                    &(double){(double)(i % 3) + 1}));
    ferry_matrix **a = next(work);
    assert_ok(ferry_builder_finish(builder, 3, COLS, FERRY_FORM_SPARSE, a));
    ferry_builder_destroy(builder);
    assert_ok(
        ferry_matrix_multiply(*a, FERRY_AS_IS, operand(work, COLS, 1), FERRY_AS_IS, next(work)));
    assert_ok(
        ferry_matrix_multiply(*a, FERRY_TRANSPOSED, operand(work, 3, 2), FERRY_AS_IS, next(work)));
    assert_ok(ferry_matrix_aggregate(FERRY_AGG_MIN, FERRY_PER_ROW, *a, next(work)));
    assert_ok(ferry_matrix_binary(FERRY_OP_MULTIPLY, *a, operand(work, 3, 1), next(work)));

    ferry_matrix **small = next(work);
    assert_ok(ferry_matrix_convert(operand(work, 5, 7), FERRY_FORM_SPARSE, small));
    assert_ok(
        ferry_matrix_multiply(*small, FERRY_AS_IS, operand(work, 7, 17), FERRY_AS_IS, next(work)));

    assert_ok(ferry_matrix_sample_multiply(*small, FERRY_AS_IS, operand(work, 5, 6),
                                           operand(work, 7, 6), next(work)));

    ferry_matrix **computed = next(work);
    assert_ok(ferry_matrix_unary(FERRY_OP_ABS, *small, computed));
    assert_ok(ferry_matrix_transpose(*computed, next(work)));
}

/* No size is a multiple of a vector, a team or a tile. */
static workload run(ferry_context *context, ferry_engine_options options, ferry_type type)
{
    workload work = {.type = type};
    assert_ok(ferry_engine_create(context, &options, &work.engine));
    sweep_over(&work, 67, 3);
    sweep_over(&work, 5, 37);
    multiply(&work, 17, 19, 18, FERRY_AS_IS, FERRY_AS_IS);
    multiply(&work, 18, 17, 17, FERRY_TRANSPOSED, FERRY_TRANSPOSED);
    multiply(&work, 19, 37, 3, FERRY_AS_IS, FERRY_TRANSPOSED);
    multiply(&work, 3, 37, 19, FERRY_TRANSPOSED, FERRY_AS_IS);
    multiply(&work, 3, 37, 7, FERRY_TRANSPOSED, FERRY_AS_IS);
    ferry_matrix *x = operand(&work, 21, 19);
    assert_ok(ferry_matrix_gram(x, next(&work)));
    assert_ok(ferry_matrix_gram_multiply(x, operand(&work, 19, 2), next(&work)));
    assert_ok(ferry_matrix_recurrence(operand(&work, 19, 2), next(&work)));
    assert_ok(ferry_matrix_sequence(work.engine, type, 37, 1, 0.5, next(&work)));
    use_sparse(&work);
    return work;
}

static void assert_alike(const ferry_matrix *got, const ferry_matrix *expected)
{
    size_t cols = ferry_matrix_cols(expected);
    for (size_t i = 0; i < ferry_matrix_rows(expected) * cols; i++) {
        double a, b;
        assert_ok(ferry_matrix_get(got, i / cols, i % cols, &a));
        assert_ok(ferry_matrix_get(expected, i / cols, i % cols, &b));
        assert_true(fabs(a - b) <= 1e-6 * fabs(b)); /* only exp() rounds */
    }
}

static void check(ferry_kernel_shape shape, ferry_type type)
{
    ferry_context *context;
    ferry_options options = {.devices = "opencl", .device_memory = OCLGRIND_BUDGET};
    assert_ok(ferry_context_create(&options, &context));
    workload host = run(context, (ferry_engine_options){.placement = FERRY_PLACE_HOST}, type);
    workload device =
        run(context, (ferry_engine_options){.placement = FERRY_PLACE_DEVICE, .kernel_shape = shape},
            type);
    for (size_t i = 0; i < host.count; i++) {
        assert_alike(device.matrices[i], host.matrices[i]);
        ferry_matrix_destroy(device.matrices[i]);
        ferry_matrix_destroy(host.matrices[i]);
    }
    /* A new routine fails here until something above runs it. */
    ferry_stats stats = ferry_context_stats(context);
    assert_int_equal(stats.kernels_compiled + stats.kernels_loaded,
                     ROUTINE_CONVOLVE - (shape == FERRY_KERNELS_GPU)); /* it has no thin product */
    ferry_engine_destroy(device.engine);
    ferry_engine_destroy(host.engine);
    ferry_context_destroy(context);
}

static void the_cpu_shape(void **state)
{
    (void)state;
    check(FERRY_KERNELS_CPU, FERRY_F32);
    check(FERRY_KERNELS_CPU, FERRY_F64);
}

static void the_gpu_shape(void **state)
{
    (void)state;
    check(FERRY_KERNELS_GPU, FERRY_F32);
    check(FERRY_KERNELS_GPU, FERRY_F64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_cpu_shape),
                                       cmocka_unit_test(the_gpu_shape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
