/* Moments and covariance, and the table of all the statistics. Weights count repeats of a value. */
#include "dml/builtins/statistics.h"

#include "dml/matrices/batches.h"
#include "dml/numerics/moments.h"

#include <inttypes.h>

ferry_status dml_check_columns(const dml_call *call, size_t count)
{
    const dml_value *given = call->arguments;
    for (size_t i = 0; i < count; i++) {
        if (!dml_given(call, i))
            continue;
        if (given[i].kind != DML_MATRIX || ferry_matrix_cols(given[i].matrix) != 1)
            return DML_MISTAKE("%s() needs %s to be one column, but got %s", call->builtin->name,
                               dml_name_at(call, i), dml_value_describe(&given[i]).text);
        if (ferry_matrix_rows(given[i].matrix) != ferry_matrix_rows(given->matrix))
            return DML_MISTAKE("%s() needs columns of one length, but got %s and %s",
                               call->builtin->name, dml_value_describe(given).text,
                               dml_value_describe(&given[i]).text);
    }
    return FERRY_OK;
}

ferry_status dml_arrange_weighted(const dml_call *call)
{
    if (!dml_given(call, 2))
        call->arguments[2] = dml_value_take(&call->arguments[1]);
    if (!dml_given(call, 2))
        return DML_MISTAKE("%s() needs a value for '%s'", call->builtin->name,
                           dml_name_at(call, 2));
    return dml_check_columns(call, 2);
}

static ferry_status add_to_moments(void *state, const dml_batch *batch)
{
    dml_moments m = *(dml_moments *)state;
    for (size_t i = 0; i < batch->count; i++)
        dml_moments_add(&m, DML_HIGHEST_MOMENT, batch->cells[0][i], batch->cells[1][i]);
    *(dml_moments *)state = m;
    return FERRY_OK;
}

static ferry_status moment(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_arrange_weighted(call));
    DML_TRY(dml_value_convert(&call->arguments[2], DML_TYPE_INT));
    int64_t order = call->arguments[2].integer;
    if (order < 0 || order == 1 || order > DML_HIGHEST_MOMENT)
        return DML_MISTAKE("%s() needs an order of 2, 3 or 4, or 0 for the mean, not %" PRId64,
                           call->builtin->name, order);
    dml_moments m = {0};
    DML_TRY(dml_read_batches(call->arguments, 2, add_to_moments, &m));
    *out = dml_double(order == 0 ? m.mean : m.powers[order] / m.weight);
    return FERRY_OK;
}

typedef struct {
    dml_moments x, y;
    double products; /* of their deviations */
} pairing;

static ferry_status add_pairs(void *state, const dml_batch *batch)
{
    pairing p = *(pairing *)state;
    for (size_t i = 0; i < batch->count; i++) {
        double x = batch->cells[0][i], y = batch->cells[1][i], weight = batch->cells[2][i];
        double from_old_mean = x - p.x.mean;
        dml_moments_add(&p.x, 2, x, weight);
        dml_moments_add(&p.y, 2, y, weight);
        if (weight != 0)
            p.products += weight * from_old_mean * (y - p.y.mean);
    }
    *(pairing *)state = p;
    return FERRY_OK;
}

static ferry_status covariance(const dml_call *call, dml_value *out)
{
    pairing p = {0};
    DML_TRY(dml_check_columns(call, 3));
    DML_TRY(dml_read_batches(call->arguments, 3, add_pairs, &p));
    *out = dml_double(dml_unbiased(p.products, p.x.weight));
    return FERRY_OK;
}

static const dml_signature takes_data = {
    DML_PARAMETERS({"data", DML_TYPE_MATRIX, DML_REQUIRED}),
    .result_count = 1,
};

static const dml_signature takes_direction = {
    DML_PARAMETERS({"data", DML_TYPE_MATRIX, DML_REQUIRED}, {"dir", DML_TYPE_STRING, DML_OPTIONAL}),
    .result_count = 1,
};

static const dml_signature takes_fraction = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"weights", DML_TYPE_NUMERIC, DML_OPTIONAL},
                   {"p", DML_TYPE_NUMERIC, DML_OPTIONAL}),
    .result_count = 1,
};

static const dml_signature takes_order = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"weights", DML_TYPE_NUMERIC, DML_OPTIONAL},
                   {"order", DML_TYPE_INT, DML_OPTIONAL}),
    .result_count = 1,
};

static const dml_signature takes_pairs = {
    DML_PARAMETERS({"x", DML_TYPE_MATRIX, DML_REQUIRED}, {"y", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"weights", DML_TYPE_MATRIX, DML_OPTIONAL}),
    .result_count = 1,
};

static const dml_signature takes_groups = {
    DML_PARAMETERS(
        {"target", DML_TYPE_MATRIX, DML_REQUIRED}, {"groups", DML_TYPE_MATRIX, DML_REQUIRED},
        {"weights", DML_TYPE_MATRIX, DML_OPTIONAL}, {"fn", DML_TYPE_STRING, DML_REQUIRED},
        {"ngroups", DML_TYPE_INT, DML_OPTIONAL}, {"order", DML_TYPE_INT, DML_OPTIONAL}),
    .result_count = 1,
};

const dml_builtin dml_statistics_builtins[] = {
    {"unique", &takes_direction, dml_unique, FERRY_OVER_ALL},
    {"countDistinct", &takes_direction, dml_count_distinct, FERRY_OVER_ALL},
    {"rowCountDistinct", &takes_data, dml_count_distinct, FERRY_PER_ROW},
    {"colCountDistinct", &takes_data, dml_count_distinct, FERRY_PER_COL},
    {"quantile", &takes_fraction, dml_quantile, 0},
    {"median", &dml_takes_weights, dml_median, 0},
    {"interQuantile", &takes_fraction, dml_inter_quantile, 0},
    {"interQuartileMean", &dml_takes_weights, dml_inter_quartile_mean, 0},
    {"moment", &takes_order, moment, 0},
    {"centralMoment", &takes_order, moment, 0},
    {"cov", &takes_pairs, covariance, 0},
    {"aggregate", &takes_groups, dml_aggregate_groups, 0},
    {"groupedAggregate", &takes_groups, dml_aggregate_groups, 0},
    {0},
};
