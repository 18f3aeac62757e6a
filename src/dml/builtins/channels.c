/* Layers with one number for each channel: biases, and batch normalisation. */
#include "dml/builtins/neural.h"
#include "dml/matrices/formula.h"

#include <strings.h>

typedef struct {
    size_t count, area; /* of the channels in an image */
    double cells;       /* of one channel, over all the images */
} channels;

/* The images are the first argument, and the one at `column` has a row for each channel. */
static ferry_status find_channels(const dml_call *call, size_t column, channels *out)
{
    dml_shape images = dml_shape_of(dml_matrix_at(call, 0));
    size_t count = ferry_matrix_rows(dml_matrix_at(call, column));
    size_t area = count ? images.cols / count : 0;
    *out = (channels){count, area, (double)images.rows * (double)area};
    DML_TRY(dml_require_shape(call, column, count, 1));
    if (count * area != images.cols)
        return DML_MISTAKE("%s() cannot share the columns of a %s matrix among %zu channels",
                           call->builtin->name, dml_shape_describe(images).text, count);
    return FERRY_OK;
}

/* A row as long as one of `images`, with each channel's cell of `column` all over its plane. */
static dml_term over_planes(dml_formula *f, channels in, dml_term images, dml_term column)
{
    dml_term planes = dml_times(f, column, dml_ones(f, images, 1, in.area));
    return dml_reshaped(f, planes, 1, in.count * in.area);
}

/* Each cell of `images`, with its channel's cell of `column`. */
static dml_term by_channel(dml_formula *f, channels in, dml_term images, ferry_binary_op op,
                           dml_term column)
{
    return dml_cellwise(f, images, op, over_planes(f, in, images, column));
}

static dml_term channel_sums(dml_formula *f, channels in, ferry_aggregate sum, dml_term images)
{
    dml_term planes =
        dml_reshaped(f, dml_aggregated(f, sum, FERRY_PER_COL, images), in.count, in.area);
    return dml_aggregated(f, FERRY_AGG_SUM, FERRY_PER_ROW, planes);
}

static dml_term per_cell(dml_formula *f, channels in, dml_term sums)
{
    return dml_with_number(f, sums, FERRY_OP_DIVIDE, in.cells);
}

static ferry_status hand_over(dml_formula *f, const dml_term *results, size_t count, dml_value *out)
{
    for (size_t i = 0; i < count; i++)
        dml_formula_keep(f, results[i], dml_new_matrix(&out[i]));
    return dml_formula_end(f);
}

const dml_signature dml_takes_bias = {
    DML_PARAMETERS({"X", DML_TYPE_MATRIX, DML_REQUIRED}, {"b", DML_TYPE_MATRIX, DML_REQUIRED}),
    .result_count = 1,
};

/* Releases `*images`, so that the result can take their place if nothing else shares them. */
static ferry_status apply_in_place(dml_value *images, ferry_binary_op op, const ferry_matrix *row,
                                   ferry_matrix **out)
{
    ferry_expression *left = NULL, *right = NULL, *result = NULL;
    ferry_status status = ferry_expression_matrix(images->matrix, &left);
    dml_value_release(images);
    if (status == FERRY_OK)
        status = ferry_expression_matrix(row, &right);
    if (status == FERRY_OK)
        status = ferry_expression_binary(op, left, right, &result);
    ferry_expression_destroy(left);
    ferry_expression_destroy(right);
    return status == FERRY_OK ? ferry_expression_consume(result, out) : status;
}

ferry_status dml_bias(const dml_call *call, dml_value *out)
{
    channels in;
    DML_TRY(find_channels(call, 1, &in));
    dml_formula f = {0};
    ferry_matrix *row = NULL;
    dml_formula_keep(&f, over_planes(&f, in, dml_matrix_at(call, 0), dml_matrix_at(call, 1)), &row);
    ferry_status status = dml_formula_end(&f);
    if (status == FERRY_OK)
        status = apply_in_place(&call->arguments[0], (ferry_binary_op)call->builtin->variant, row,
                                dml_new_matrix(out));
    ferry_matrix_destroy(row);
    return status;
}

static dml_term moving_average(dml_formula *f, dml_term old, dml_term latest, double mu)
{
    return dml_plus(f, dml_with_number(f, old, FERRY_OP_MULTIPLY, mu),
                    dml_with_number(f, latest, FERRY_OP_MULTIPLY, 1 - mu));
}

const dml_signature dml_takes_batch_norm = {
    DML_PARAMETERS(
        {"X", DML_TYPE_MATRIX, DML_REQUIRED}, {"gamma", DML_TYPE_MATRIX, DML_REQUIRED},
        {"beta", DML_TYPE_MATRIX, DML_REQUIRED}, {"ema_mean", DML_TYPE_MATRIX, DML_REQUIRED},
        {"ema_var", DML_TYPE_MATRIX, DML_REQUIRED}, {"mode", DML_TYPE_STRING, DML_REQUIRED},
        {"epsilon", DML_TYPE_DOUBLE, DML_REQUIRED}, {"mu", DML_TYPE_DOUBLE, DML_REQUIRED}),
    .result_count = 5,
};

ferry_status dml_batch_norm(const dml_call *call, dml_value *out)
{
    enum { X, GAMMA, BETA, EMA_MEAN, EMA_VAR, MODE, EPSILON, MU };
    channels in;
    DML_TRY(find_channels(call, GAMMA, &in));
    for (size_t i = BETA; i <= EMA_VAR; i++)
        DML_TRY(dml_require_shape(call, i, in.count, 1));
    const char *mode = dml_string_or(call, MODE, "");
    bool trains = strcasecmp(mode, "train") == 0;
    if (!trains && strcasecmp(mode, "test") != 0)
        return DML_MISTAKE("mode is \"train\" or \"test\", not \"%.40s\"", mode);

    dml_formula *f = &(dml_formula){0};
    dml_term x = dml_matrix_at(call, X);
    dml_term ema_mean = dml_matrix_at(call, EMA_MEAN), ema_var = dml_matrix_at(call, EMA_VAR);
    dml_term mean = trains ? per_cell(f, in, channel_sums(f, in, FERRY_AGG_SUM, x)) : ema_mean;
    dml_term centred = by_channel(f, in, x, FERRY_OP_SUBTRACT, mean), variance = ema_var;
    if (trains) {
        variance = per_cell(f, in, channel_sums(f, in, FERRY_AGG_SUM_SQUARES, centred));
        ema_mean = moving_average(f, ema_mean, mean, call->arguments[MU].real);
        ema_var = moving_average(f, ema_var, variance, call->arguments[MU].real);
    }
    dml_term softened = dml_with_number(f, variance, FERRY_OP_ADD, call->arguments[EPSILON].real);
    dml_term inverse =
        dml_number_with(f, 1, FERRY_OP_DIVIDE, dml_apply(f, FERRY_OP_SQRT, softened));
    dml_term scale = dml_times(f, dml_matrix_at(call, GAMMA), inverse);
    dml_term scaled = by_channel(f, in, centred, FERRY_OP_MULTIPLY, scale);
    dml_term shifted = by_channel(f, in, scaled, FERRY_OP_ADD, dml_matrix_at(call, BETA));
    return hand_over(f, (dml_term[]){shifted, ema_mean, ema_var, mean, inverse}, 5, out);
}

const dml_signature dml_takes_batch_norm_gradient = {
    DML_PARAMETERS({"X", DML_TYPE_MATRIX, DML_REQUIRED}, {"dout", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"gamma", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"epsilon", DML_TYPE_DOUBLE, DML_REQUIRED},
                   {"cache_mean", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"cache_inv_var", DML_TYPE_MATRIX, DML_REQUIRED}),
    .result_count = 3,
};

ferry_status dml_batch_norm_backward(const dml_call *call, dml_value *out)
{
    enum { X, DOUT, GAMMA, EPSILON, MEAN, INVERSE }; /* the inverse already has epsilon in it */
    dml_term x = dml_matrix_at(call, X), dout = dml_matrix_at(call, DOUT);
    channels in;
    DML_TRY(find_channels(call, GAMMA, &in));
    DML_TRY(dml_require_shape(call, DOUT, ferry_matrix_rows(x), ferry_matrix_cols(x)));
    DML_TRY(dml_require_shape(call, MEAN, in.count, 1));
    DML_TRY(dml_require_shape(call, INVERSE, in.count, 1));

    dml_formula *f = &(dml_formula){0};
    dml_term inverse = dml_matrix_at(call, INVERSE);
    dml_term centred = by_channel(f, in, x, FERRY_OP_SUBTRACT, dml_matrix_at(call, MEAN));
    dml_term dbeta = channel_sums(f, in, FERRY_AGG_SUM, dout);
    dml_term dgamma =
        dml_times(f, channel_sums(f, in, FERRY_AGG_SUM, dml_times(f, dout, centred)), inverse);

    /* Normalising undoes whatever would change the mean, or the variance. */
    dml_term slope = dml_times(f, per_cell(f, in, dgamma), inverse);
    dml_term level = by_channel(f, in, dout, FERRY_OP_SUBTRACT, per_cell(f, in, dbeta));
    dml_term rest = dml_cellwise(f, level, FERRY_OP_SUBTRACT,
                                 by_channel(f, in, centred, FERRY_OP_MULTIPLY, slope));
    dml_term scale = dml_times(f, dml_matrix_at(call, GAMMA), inverse);
    dml_term dx = by_channel(f, in, rest, FERRY_OP_MULTIPLY, scale);
    return hand_over(f, (dml_term[]){dx, dgamma, dbeta}, 3, out);
}
