/* Which convolutions go to cuDNN, and what happens when it lets us down. Those that open a
 * stand-in are skipped on NVIDIA's driver. */
#include "cuda/standin/control.h"
#include "matrix/sliding.h"

#include <pthread.h>

enum { PASSES = 3, THREADS = 4 };

static const layer small = {5, 3, {2, {7, 6}, {3, 2}, {1, 1}, {1, 0}, {0}}};
static const layer many = {75, 1, {2, {8, 7}, {3, 3}, {2, 1}, {1, 1}, {0}}};

static const standin_control *standin;

static setting open_cuda(size_t budget, ferry_type type, ferry_library_use libraries)
{
    setting s = {.type = type, .on_device = true};
    ferry_context *context = device_context(budget);
    ferry_engine_options options = {.placement = FERRY_PLACE_DEVICE, .libraries = libraries};
    assert_non_null(context);
    assert_ok(ferry_engine_create(context, &options, &s.engine));
    return s;
}

static setting open_standin(size_t budget)
{
    if (!standin) {
        skip();
        abort(); /* cmocka does not declare that skip() never returns */
    }
    return open_cuda(budget, FERRY_F64, FERRY_LIBRARIES_AUTO);
}

/* Returns how many tasks went to cuDNN. */
static uint64_t close_cuda(setting s)
{
    ferry_op_counts counts = ferry_engine_op_counts(s.engine);
    destroy_with_context(s.engine);
    assert_int_equal(counts.host_ops, 0);
    if (standin) {
        assert_int_equal(standin->counts().dnn_objects, 0);
        standin->reset();
    }
    return counts.library_tasks;
}

/* So that a run on NVIDIA's driver shows whether the other tests reached cuDNN at all. */
static void cudnn_takes_every_pass_in_both_types(void **state)
{
    (void)state;
    for (ferry_type type = FERRY_F32; type <= FERRY_F64; type++) {
        setting s = open_cuda(ROOMY_BUDGET, type, FERRY_LIBRARIES_AUTO);
        check_convolution(&s, small);
        uint64_t tasks = close_cuda(s);
        if (!tasks && !standin) {
            print_message("skipped: cuDNN is not installed, or did not start\n");
            skip();
        }
        assert_int_equal(tasks, PASSES);
    }
}

/* One bit more than TF32 has, in a layer that suits tensor cores. */
static void cudnn_keeps_every_bit_of_a_float(void **state)
{
    (void)state;
    const layer wide = {8, 32, {32, {8, 8}, {3, 3}, {1, 1}, {1, 1}, {0}}};
    setting s = open_cuda(ROOMY_BUDGET, FERRY_F32, FERRY_LIBRARIES_AUTO);
    passes given = passes_operands(&s, wide);
    table fine = table_copy(given.filters);
    for (size_t i = 0; i < fine.rows * fine.cols; i++)
        fine.cells[i] = fine.cells[i] < 0 ? -1 - 0x1p-11 : 1 + 0x1p-11;
    table_free(given.filters);
    given.filters = table_upload(&s, fine);
    check_passes(wide, given);
    passes_free(given);
    close_cuda(s);
}

/* Each call takes one image of an odd number of floats, so most start off any wider boundary. */
static void cudnn_takes_images_wherever_they_start(void **state)
{
    (void)state;
    setting s = open_cuda(TINY_BUDGET, FERRY_F32, FERRY_LIBRARIES_AUTO);
    check_convolution(&s, (layer){9, 1, {1, {17, 19}, {3, 3}, {1, 1}, {1, 1}, {0}}});
    uint64_t tasks = close_cuda(s);
    assert_true(!standin || tasks == PASSES);
}

static void cudnn_is_left_alone_on_request(void **state)
{
    (void)state;
    for (ferry_type type = standin ? FERRY_F64 : FERRY_F32; type <= FERRY_F64; type++) {
        setting s = open_cuda(ROOMY_BUDGET, type, FERRY_LIBRARIES_NEVER);
        for (size_t i = 0; i < (standin ? 2 : LAYER_COUNT); i++) /* whole tiles are slow in one */
            check_convolution(&s, awkward_layers[LAYER_COUNT - 1 - i]);
        assert_true(!standin || standin->counts().dnn_objects == 0);
        assert_int_equal(close_cuda(s), 0);
    }
}

static size_t calls_for(const setting *s, layer of)
{
    size_t before = standin->counts().convolutions;
    check_convolution(s, of);
    return standin->counts().convolutions - before;
}

static void cudnn_gets_a_batch_in_one_call_and_is_asked_once(void **state)
{
    (void)state;
    setting s = open_standin(ROOMY_BUDGET);
    assert_int_equal(calls_for(&s, many), PASSES);
    standin->fail_calls("cudnnGetConvolution", 0, SIZE_MAX, 1);
    assert_int_equal(calls_for(&s, many), PASSES);
    assert_int_equal(settled_stats(ferry_engine_context(s.engine)).launches, 0);
    close_cuda(s);
}

static void cudnn_works_inside_a_tiny_budget(void **state)
{
    (void)state;
    setting s = open_standin(TINY_BUDGET);
    assert_true(calls_for(&s, many) > PASSES);
    assert_in_range(standin->counts().device_bytes, 1, TINY_BUDGET);
    assert_int_equal(close_cuda(s), PASSES);
}

/* The stand-in wants a double for each cell of a map, and a little more. */
static void cudnn_keeps_only_the_pass_that_can_do_without_a_large_workspace(void **state)
{
    (void)state;
    setting s = open_standin(TINY_BUDGET);
    check_convolution(&s, (layer){1, 44, {1, {4, 11}, {1, 1}, {1, 1}, {0, 0}, {0}}});
    assert_int_equal(close_cuda(s), 1);
}

static void cudnn_gives_way_if_it_does_not_start_or_declines(void **state)
{
    (void)state;
    static const char *const calls[] = {
        "cudnnCreate",        "cudnnSetStream",         "cudnnCreateTensor",
        "cudnnCreateFilter",  "cudnnCreateConvolution", "cudnnSetTensor",
        "cudnnSetFilter",     "cudnnSetConvolution2d",  "cudnnSetConvolutionMath",
        "cudnnGetConvolution"};
    for (size_t i = 0; i < COUNT(calls); i++) {
        setting s = open_standin(ROOMY_BUDGET);
        standin->fail_calls(calls[i], 0, SIZE_MAX, 1);
        check_convolution(&s, awkward_layers[0]);
        assert_int_equal(close_cuda(s), 0);
    }
}

static ferry_matrix *forward(layer of, passes given)
{
    ferry_matrix *got = NULL;
    (void)ferry_matrix_convolve(of.geometry, given.images.matrix, given.filters.matrix, &got);
    return got;
}

static void cudnn_failures_spoil_one_convolution_only(void **state)
{
    (void)state;
    static const char *const calls[] = {"cudnnSetStream", "cudnnSetFilter",
                                        "cudnnConvolutionForward"};
    setting s = open_standin(TINY_BUDGET);
    passes given = passes_operands(&s, many);
    check_passes(many, given);
    for (size_t i = 0; i < COUNT(calls); i++) {
        double corner;
        standin->fail_calls(calls[i], 1, 1, 1);
        ferry_matrix *spoilt = forward(many, given);
        assert_fails(ferry_matrix_get(spoilt, many.images - 1, 0, &corner), FERRY_ERR_DEVICE,
                     "cuDNN reported CUDNN_STATUS_");
        ferry_matrix_destroy(spoilt);
        check_passes(many, given);
    }
    passes_free(given);
    close_cuda(s);
}

static void cudnn_outlives_its_engine_until_convolutions_end(void **state)
{
    (void)state;
    setting s = open_standin(TINY_BUDGET);
    size_t calls = calls_for(&s, many) / PASSES, before = standin->counts().convolutions;
    passes given = passes_operands(&s, many);
    ferry_matrix_destroy(forward(many, given));
    passes_free(given);
    close_cuda(s);
    assert_int_equal(standin->counts().convolutions - before, calls);
}

typedef struct {
    passes given;
    ferry_matrix *got;
} worker;

static void *convolve_small(void *argument)
{
    worker *own = argument;
    own->got = forward(small, own->given);
    return NULL;
}

static void check_and_free(worker one)
{
    passes want = passes_by_definition(small, one.given);
    assert_non_null(one.got);
    assert_equal(one.got, table_copy(want.maps));
    passes_free(want);
    passes_free(one.given);
}

static void cudnn_serves_threads_with_one_handle(void **state)
{
    (void)state;
    setting s = open_standin(ROOMY_BUDGET);
    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i].given = passes_operands(&s, small);
        assert_int_equal(pthread_create(&threads[i], NULL, convolve_small, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        check_and_free(workers[i]);
    }
    assert_int_equal(standin->counts().dnn_objects, 1);
    assert_int_equal(close_cuda(s), THREADS);
}

static ferry_status convolve_in_task(const ferry_piece *piece, void *argument)
{
    (void)piece;
    convolve_small(argument);
    return FERRY_OK;
}

static void cudnn_is_not_awaited_from_a_task(void **state)
{
    (void)state;
    setting s = open_standin(ROOMY_BUDGET);
    ferry_queue *host = ferry_context_host_queue(ferry_engine_context(s.engine));
    worker one = {passes_operands(&s, small), NULL};
    assert_ok(ferry_submit(host, convolve_in_task, &one, 1, NULL, 0, NULL));
    assert_ok(ferry_queue_wait(host));
    check_and_free(one);
    check_convolution(&s, small);
    assert_int_equal(close_cuda(s), PASSES);
}

int main(void)
{
    setenv("FERRY_TEST_BACKEND", "cuda", 1);
    standin = standin_find();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cudnn_takes_every_pass_in_both_types),
        cmocka_unit_test(cudnn_keeps_every_bit_of_a_float),
        cmocka_unit_test(cudnn_takes_images_wherever_they_start),
        cmocka_unit_test(cudnn_is_left_alone_on_request),
        cmocka_unit_test(cudnn_gets_a_batch_in_one_call_and_is_asked_once),
        cmocka_unit_test(cudnn_works_inside_a_tiny_budget),
        cmocka_unit_test(cudnn_keeps_only_the_pass_that_can_do_without_a_large_workspace),
        cmocka_unit_test(cudnn_gives_way_if_it_does_not_start_or_declines),
        cmocka_unit_test(cudnn_failures_spoil_one_convolution_only),
        cmocka_unit_test(cudnn_outlives_its_engine_until_convolutions_end),
        cmocka_unit_test(cudnn_serves_threads_with_one_handle),
        cmocka_unit_test(cudnn_is_not_awaited_from_a_task),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
