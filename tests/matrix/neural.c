/* Convolution and pooling. tests/cuda/cudnn.c has what is particular to CUDA. */
#include "sliding.h"

#include "support/random.h"

#include <ferry/sparse.h>

#include <float.h>
#include <math.h>

static const layer small = {3, 2, {2, {4, 5}, {2, 3}, {1, 1}, {0, 1}, {0}}};

static void convolution_follows_its_definition(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 0; i < LAYER_COUNT; i++)
        check_convolution(s, awkward_layers[i]);
}

static void pooling_follows_its_definition(void **state)
{
    const setting *s = setting_of(state);
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        check_pooling(s, FERRY_POOL_MAX, awkward_layers[i]);
        check_pooling(s, FERRY_POOL_MEAN, awkward_layers[i]);
    }
}

/* Returns how many of its five operations ran on the host. */
static uint64_t convolve_and_pool(const setting *s, layer of)
{
    uint64_t before = ferry_engine_op_counts(s->engine).host_ops;
    check_convolution(s, of);
    check_pooling(s, FERRY_POOL_MAX, of);
    return ferry_engine_op_counts(s->engine).host_ops - before;
}

static void convolution_streams_a_batch_larger_than_the_budget(void **state)
{
    const setting *s = setting_of(state);
    layer many = {75, 1, {2, {12, 11}, {3, 3}, {2, 1}, {1, 1}, {0}}};
    assert_int_equal(convolve_and_pool(s, many), s->on_device ? 0 : 5);
}

static void convolution_of_an_image_larger_than_the_budget_is_the_hosts(void **state)
{
    const setting *s = setting_of(state);
    layer large = {2, 1, {1, {83, 90}, {4, 4}, {1, 1}, {1, 0}, {0}}};
    assert_int_equal(convolve_and_pool(s, large), s->on_device && !s->roomy ? 0 : 5);
}

/* Some windows' cells miss a part wholly. */
static void convolution_takes_long_lines_in_parts(void **state)
{
    const setting *s = setting_of(state);
    check_convolution(s, (layer){2, 2, {2, {2, 700}, {1, 170}, {1, 2}, {0, 131}, {0}}});
    check_convolution(s, (layer){1, 1, {1, {1, 318}, {1, 340}, {1, 1}, {0, 300}, {0}}});
}

/* Each overflows a processor's stage, or its list of terms, in a different way. */
static void convolution_goes_by_blocks(void **state)
{
    static const layer large[] = {
        {3, 7, {60, {17, 18}, {3, 3}, {1, 1}, {1, 1}, {0}}},
        {1, 1, {1, {190, 201}, {2, 3}, {1, 2}, {1, 1}, {0}}},
        {1, 2, {1, {40, 37}, {38, 35}, {1, 1}, {0, 1}, {0}}},
        {1, 1, {1, {1, 40000}, {1, 3}, {1, 1}, {0, 1}, {0}}},
        {1, 3, {2, {300, 1}, {5, 1}, {1, 1}, {2, 0}, {0}}},
        {41, 300, {5, {2, 2}, {2, 2}, {1, 1}, {0, 0}, {0}}},
        {2, 1, {1, {3, 2}, {2, 2}, {1 << 29, 1 << 28}, {1 << 29, 1 << 29}, {0}}},
    };
    const setting *s = setting_of(state);
    if (s->roomy || (s->on_device && strcmp(tested_backend(), "opencl") != 0))
        skip();
    for (size_t i = 0; i < COUNT(large); i++)
        check_convolution(s, large[i]);
}

static void convolution_and_pooling_take_any_geometry(void **state)
{
    const setting *s = setting_of(state);
    uint64_t seed = 7;
    for (int trial = 0; trial < 12; trial++) {
        layer of = {1 + random_below(&seed, 5), 1 + random_below(&seed, 9), {0}};
        ferry_sliding_window *g = &of.geometry;
        g->channels = 1 + random_below(&seed, 9);
        for (size_t way = 0; way < 2; way++) {
            g->size[way] = 1 + random_below(&seed, way ? 35 : 9);
            g->padding[way] = random_below(&seed, 3);
            g->stride[way] = 1 + random_below(&seed, 3);
            size_t padded = g->size[way] + 2 * g->padding[way];
            g->window[way] = 1 + random_below(&seed, padded < 5 ? padded : 5);
        }
        convolve_and_pool(s, of);
        check_pooling(s, FERRY_POOL_MEAN, of);
    }
}

/* A GPU's kernel multiplies it by zeros too. */
static void convolution_keeps_an_infinite_weight_to_its_own_cells(void **state)
{
    const setting *s = setting_of(state);
    if (s->on_device)
        skip();
    const ferry_sliding_window valid = {1, {2, 3}, {2, 2}, {1, 1}, {0, 0}, {0}};
    table w = table_of(s, 1, 4, (double[]){INFINITY, 1, 2, 3});
    table dy = table_of(s, 1, 2, (double[]){1, -2});
    ferry_matrix *got;
    assert_ok(ferry_matrix_convolve_image_gradient(valid, w.matrix, dy.matrix, &got));
    assert_equal(got, table_of(s, 1, 6, (double[]){INFINITY, -INFINITY, -2, 2, -1, -6}));
    table_free(dy);
    table_free(w);
}

static void convolution_of_nothing_is_zeros(void **state)
{
    const setting *s = setting_of(state);
    layer empty[] = {small, small, small};
    empty[0].images = empty[1].filters = empty[2].geometry.channels = 0;
    for (size_t i = 0; i < COUNT(empty); i++)
        convolve_and_pool(s, empty[i]);
}

static void make_sparse(table *t)
{
    ferry_matrix *dense = t->matrix;
    assert_ok(ferry_matrix_convert(dense, FERRY_FORM_SPARSE, &t->matrix));
    ferry_matrix_destroy(dense);
}

static void convolution_takes_sparse_operands(void **state)
{
    passes given = passes_operands(setting_of(state), small);
    make_sparse(&given.images);
    make_sparse(&given.filters);
    make_sparse(&given.maps);
    check_passes(small, given);
    passes_free(given);
}

static void pooling_passes_on_nan_but_gives_it_no_gradient(void **state)
{
    const setting *s = setting_of(state);
    const ferry_sliding_window whole = {3, {1, 3}, {1, 3}, {1, 1}, {0, 0}, {0}};
    const double none = -INFINITY, least = s->type == FERRY_F64 ? -DBL_MAX : -FLT_MAX;
    table x = table_of(s, 1, 9, (double[]){NAN, 0, 0, NAN, NAN, NAN, none, none, none});
    table dy = table_of(s, 1, 3, (double[]){2, 3, 4});
    make_sparse(&x);
    make_sparse(&dy);
    ferry_matrix *got;
    assert_ok(ferry_matrix_pool(FERRY_POOL_MAX, whole, x.matrix, &got));
    assert_equal(got, table_of(s, 1, 3, (double[]){NAN, NAN, least}));
    assert_ok(ferry_matrix_pool_gradient(FERRY_POOL_MAX, whole, x.matrix, dy.matrix, &got));
    assert_equal(got, table_of(s, 1, 9, (double[9]){0, 2}));
    table_free(dy);
    table_free(x);
}

static void convolution_repeats_its_bits(void **state)
{
    const setting *s = setting_of(state);
    const ferry_sliding_window same = {2, {9, 9}, {3, 3}, {1, 1}, {1, 1}, {0}};
    table x = table_noise(s, (shape){20, 162}, -1, 1, 1);
    ferry_matrix *first, *second;
    assert_ok(ferry_matrix_convolve_filter_gradient(same, x.matrix, x.matrix, &first));
    assert_ok(ferry_matrix_convolve_filter_gradient(same, x.matrix, x.matrix, &second));
    assert_equal(second, table_download(first));
    table_free(x);
}

#define assert_refused(call, words) assert_fails(call, FERRY_ERR_ARGUMENT, words)

static void convolution_refuses_a_wrong_geometry(void **state)
{
    static const struct {
        ferry_sliding_window geometry;
        const char *words;
    } wrong[] = {
        {{2, {4, 5}, {2, 3}, {1, 1}, {0, 1}, {[6] = 1}}, "not zeroed"},
        {{2, {0, 5}, {2, 3}, {1, 1}, {1, 1}, {0}}, "image's size must be at least 1"},
        {{2, {4, 5}, {2, 0}, {1, 1}, {0, 1}, {0}}, "window's size must be at least 1"},
        {{2, {4, 5}, {2, 3}, {1, 0}, {0, 1}, {0}}, "stride must be at least 1"},
        {{2, {4, 5}, {5, 3}, {1, 1}, {0, 1}, {0}}, "5 x 3 window does not fit in a 4 x 5 image"},
        {{2, {4, 5}, {2, 3}, {1, 1}, {SIZE_MAX / 2 + 1, 1}, {0}}, "less than 2^31"},
        {{2, {4, 5}, {2, 3}, {1, 1}, {1 << 20, 1 << 20}, {0}}, "result would have"},
        {{SIZE_MAX / 2 + 3, {4, 5}, {2, 3}, {1, 1}, {0, 1}, {0}}, "an image would have"},
        {{2, {4, 4}, {2, 3}, {1, 1}, {0, 1}, {0}}, "need 32 columns, not a 3 x 40 matrix"},
    };
    passes given = passes_operands(setting_of(state), small);
    ferry_matrix *x = given.images.matrix, *w = given.filters.matrix, *got;
    for (size_t i = 0; i < COUNT(wrong); i++) {
        assert_refused(ferry_matrix_convolve(wrong[i].geometry, x, w, &got), wrong[i].words);
        assert_refused(ferry_matrix_pool(FERRY_POOL_MAX, wrong[i].geometry, x, &got),
                       wrong[i].words);
        assert_null(got);
    }
    passes_free(given);
}

static void convolution_refuses_wrong_operands(void **state)
{
    const setting *s = setting_of(state);
    passes given = passes_operands(s, small);
    table fewer = table_halves(s, 2, given.maps.cols, 1);
    ferry_matrix *x = given.images.matrix, *w = given.filters.matrix, *got;
    ferry_sliding_window g = small.geometry;
    assert_refused(ferry_matrix_convolve(g, x, x, &got), "filters of 2 x 2 x 3 cells");
    assert_refused(ferry_matrix_convolve_image_gradient(g, w, x, &got), "gradients of 2 x 3 x 5");
    assert_refused(ferry_matrix_convolve_filter_gradient(g, x, x, &got), "gradients of 3 x 3 x 5");
    assert_refused(ferry_matrix_convolve_filter_gradient(g, x, fewer.matrix, &got), "each of 3");
    assert_refused(ferry_matrix_pool_gradient(FERRY_POOL_MEAN, g, x, fewer.matrix, &got),
                   "each of 3");
    assert_refused(ferry_matrix_pool_gradient(FERRY_POOL_MAX, g, x, NULL, &got), "");
    assert_refused(ferry_matrix_pool((ferry_pooling)2, g, x, &got), "2 is not a kind of pooling");
    table_free(fewer);
    passes_free(given);
}

SUITE(neural, cmocka_unit_test(convolution_follows_its_definition),
      cmocka_unit_test(pooling_follows_its_definition),
      cmocka_unit_test(convolution_streams_a_batch_larger_than_the_budget),
      cmocka_unit_test(convolution_of_an_image_larger_than_the_budget_is_the_hosts),
      cmocka_unit_test(convolution_takes_long_lines_in_parts),
      cmocka_unit_test(convolution_goes_by_blocks),
      cmocka_unit_test(convolution_and_pooling_take_any_geometry),
      cmocka_unit_test(convolution_keeps_an_infinite_weight_to_its_own_cells),
      cmocka_unit_test(convolution_of_nothing_is_zeros),
      cmocka_unit_test(convolution_takes_sparse_operands),
      cmocka_unit_test(pooling_passes_on_nan_but_gives_it_no_gradient),
      cmocka_unit_test(convolution_repeats_its_bits),
      cmocka_unit_test(convolution_refuses_a_wrong_geometry),
      cmocka_unit_test(convolution_refuses_wrong_operands));
