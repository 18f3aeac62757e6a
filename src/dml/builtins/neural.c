/* The layers of neural networks. Those that slide a window over images are here. */
#include "dml/builtins/neural.h"

#include "dml/values/list.h"

#include <ferry/neural.h>

#include <inttypes.h>

ferry_status dml_require_shape(const dml_call *call, size_t index, size_t rows, size_t cols)
{
    dml_shape wanted = {rows, cols}, given = dml_shape_of(dml_matrix_at(call, index));
    if (dml_shape_equals(given, wanted))
        return FERRY_OK;
    return DML_MISTAKE("%s() needs %s to be %s, but it is %s", call->builtin->name,
                       dml_name_at(call, index), dml_shape_describe(wanted).text,
                       dml_shape_describe(given).text);
}

/* Leaves `out` as it is if the argument was left out. */
static ferry_status sizes_at(const dml_call *call, size_t index, size_t count, size_t *out)
{
    if (!dml_given(call, index))
        return FERRY_OK;
    const dml_list *list = call->arguments[index].list;
    if (list->count != count)
        return DML_MISTAKE("%s needs %zu numbers, but has %zu", dml_name_at(call, index), count,
                           list->count);
    for (size_t i = 0; i < count; i++) {
        const dml_value *entry = &list->entries[i].value;
        if (!dml_is_number(entry))
            return DML_MISTAKE("%s needs numbers, but has %s", dml_name_at(call, index),
                               dml_value_describe(entry).text);
        int64_t size = dml_truncate(dml_number(entry));
        if (size < 0)
            return DML_MISTAKE("%s cannot be negative, but has %" PRId64, dml_name_at(call, index),
                               size);
        out[i] = (size_t)size;
    }
    return FERRY_OK;
}

/* Every signature ends with these. */
enum { INPUT_SHAPE, WINDOW, STRIDE, PADDING, GEOMETRY_PARAMETERS };

/* The window is the last two of `window_count` sizes, all of which go to `out_window`. */
static ferry_status read_geometry(const dml_call *call, size_t batch, size_t window_count,
                                  size_t *out_window, ferry_sliding_window *out)
{
    size_t first = call->builtin->signature->parameter_count - GEOMETRY_PARAMETERS, input[4] = {0};
    DML_TRY(sizes_at(call, first + INPUT_SHAPE, 4, input));
    DML_TRY(sizes_at(call, first + WINDOW, window_count, out_window));
    *out = (ferry_sliding_window){
        .channels = input[1],
        .size = {input[2], input[3]},
        .window = {out_window[window_count - 2], out_window[window_count - 1]},
        .stride = {1, 1}};
    DML_TRY(sizes_at(call, first + STRIDE, 2, out->stride));
    DML_TRY(sizes_at(call, first + PADDING, 2, out->padding));

    dml_shape given = dml_shape_of(dml_matrix_at(call, batch));
    if (given.rows != input[0])
        return DML_MISTAKE("input_shape is for %zu image%s, but %s is %s", input[0],
                           dml_plural(input[0]), dml_name_at(call, batch),
                           dml_shape_describe(given).text);
    return FERRY_OK;
}

enum { FORWARD, FOR_FILTERS, FOR_IMAGES };

static ferry_status convolve(const dml_call *call, dml_value *out)
{
    int pass = call->builtin->variant;
    const ferry_matrix *a = dml_matrix_at(call, 0), *b = dml_matrix_at(call, 1);
    size_t filter_shape[4] = {0};
    ferry_sliding_window geometry;
    DML_TRY(read_geometry(call, pass == FOR_IMAGES, 4, filter_shape, &geometry));
    DML_TRY((pass == FORWARD ? ferry_matrix_convolve
             : pass == FOR_FILTERS
                 ? ferry_matrix_convolve_filter_gradient
                 : ferry_matrix_convolve_image_gradient)(geometry, a, b, dml_new_matrix(out)));

    size_t filters = ferry_matrix_rows(pass == FORWARD ? b : pass == FOR_IMAGES ? a : out->matrix);
    if (filters != filter_shape[0])
        return DML_MISTAKE("filter_shape is for %zu filter%s, but %s and %s are for %zu",
                           filter_shape[0], dml_plural(filter_shape[0]),
                           dml_value_describe(&call->arguments[0]).text,
                           dml_value_describe(&call->arguments[1]).text, filters);
    return FERRY_OK;
}

static ferry_status pool(const dml_call *call, dml_value *out)
{
    ferry_sliding_window geometry;
    DML_TRY(read_geometry(call, 0, 2, (size_t[2]){0}, &geometry));
    return ferry_matrix_pool((ferry_pooling)call->builtin->variant, geometry,
                             dml_matrix_at(call, 0), dml_new_matrix(out));
}

static ferry_status pool_backward(const dml_call *call, dml_value *out)
{
    ferry_sliding_window geometry;
    DML_TRY(read_geometry(call, 0, 2, (size_t[2]){0}, &geometry));
    return ferry_matrix_pool_gradient((ferry_pooling)call->builtin->variant, geometry,
                                      dml_matrix_at(call, 0), dml_matrix_at(call, 1),
                                      dml_new_matrix(out));
}

// clang-format off
#define MATRIX(name) {name, DML_TYPE_MATRIX, DML_REQUIRED}
#define SLIDING(window, ...)                                                            \
    {DML_PARAMETERS(__VA_ARGS__, {"input_shape", DML_TYPE_LIST, DML_REQUIRED},          \
                    {window, DML_TYPE_LIST, DML_REQUIRED},                              \
                    {"stride", DML_TYPE_LIST, DML_OPTIONAL},                            \
                    {"padding", DML_TYPE_LIST, DML_OPTIONAL}), .result_count = 1}
// clang-format on

static const dml_signature takes_filters = SLIDING("filter_shape", MATRIX("X"), MATRIX("W"));
static const dml_signature for_filters = SLIDING("filter_shape", MATRIX("X"), MATRIX("dout"));
static const dml_signature for_images = SLIDING("filter_shape", MATRIX("W"), MATRIX("dout"));
static const dml_signature takes_pool = SLIDING("pool_size", MATRIX("X"));
static const dml_signature for_pooled = SLIDING("pool_size", MATRIX("X"), MATRIX("dout"));

const dml_builtin dml_neural_builtins[] = {
    {"conv2d", &takes_filters, convolve, FORWARD},
    {"conv2d_backward_filter", &for_filters, convolve, FOR_FILTERS},
    {"conv2d_backward_data", &for_images, convolve, FOR_IMAGES},
    {"max_pool", &takes_pool, pool, FERRY_POOL_MAX},
    {"avg_pool", &takes_pool, pool, FERRY_POOL_MEAN},
    {"max_pool_backward", &for_pooled, pool_backward, FERRY_POOL_MAX},
    {"avg_pool_backward", &for_pooled, pool_backward, FERRY_POOL_MEAN},
    {"bias_add", &dml_takes_bias, dml_bias, FERRY_OP_ADD},
    {"bias_multiply", &dml_takes_bias, dml_bias, FERRY_OP_MULTIPLY},
    {"batch_norm2d", &dml_takes_batch_norm, dml_batch_norm, 0},
    {"batch_norm2d_backward", &dml_takes_batch_norm_gradient, dml_batch_norm_backward, 0},
    {"lstm", &dml_takes_lstm, dml_lstm, 0},
    {"lstm_backward", &dml_takes_lstm_gradient, dml_lstm_backward, 0},
    {0},
};
