/*
 * Statistics of rank. A weight repeats its value, so it is a whole number, and the quantile p of n
 * values is the one of rank ceil(p * n).
 */
#include "dml/builtins/statistics.h"
#include "dml/matrices/batches.h"
#include "dml/numerics/sorting.h"
#include "dml/numerics/sum.h"

#include <stdlib.h>

enum { VALUES, WEIGHTS, FRACTION };

/* Ranks pass through doubles. */
#define MOST_WEIGHT (UINT64_C(1) << 53)

typedef struct {
    const dml_call *call;
    dml_keyed *items; /* The weight of the zeros, then each other value with its own. */
    size_t count;
    uint64_t total;
} sample;

static ferry_status add_batch(void *state, const dml_batch *batch)
{
    sample *s = state;
    for (size_t i = 0; i < batch->count; i++) {
        double value = batch->cells[VALUES][i], weight = batch->cells[WEIGHTS][i];
        if (!(weight >= 0 && weight <= (double)(MOST_WEIGHT - s->total)) ||
            weight != (double)(int64_t)weight)
            return DML_MISTAKE("%s() needs weights that are whole, not negative, and at most 2^53 "
                               "in all, but row %zu has %g",
                               s->call->builtin->name, batch->first + i + 1, weight);
        if (value == 0)
            s->items[0].load += (uint64_t)weight;
        else
            s->items[s->count++] = (dml_keyed){dml_key_of(value), (uint64_t)weight};
        s->total += (uint64_t)weight;
    }
    return FERRY_OK;
}

static ferry_status with_sample(const dml_call *call,
                                ferry_status (*compute)(sample *s, dml_value *out), dml_value *out)
{
    sample s = {.call = call, .count = 1};
    DML_TRY(DML_ALLOCATE(s.items, ferry_matrix_rows(dml_matrix_at(call, VALUES)) + 1));
    s.items[0].key = dml_key_of(0);
    ferry_status status = dml_read_batches(call->arguments, 2, add_batch, &s);
    if (status == FERRY_OK)
        status = compute(&s, out);
    free(s.items);
    return status;
}

/** 0 if `p` is 0 or less. */
static ferry_status rank_of(const sample *s, double p, uint64_t *out)
{
    if (!(p <= 1))
        return DML_MISTAKE("%s() needs a fraction of at most 1, but got %g", s->call->builtin->name,
                           p);
    *out = p > 0 ? (uint64_t)ceil(p * (double)s->total) : 0;
    return FERRY_OK;
}

/* A few ranks are selected. */

static uint64_t select_key(sample *s, uint64_t rank)
{
    return s->total == 0 ? dml_key_of(0) : dml_select(s->items, s->count, rank ? rank : 1);
}

/**
 * Of an even number of values, SystemDS averages any one quantile with the next value, but only
 * while its rank is below the number of nonzero cells, which is all that it sorts.
 */
static ferry_status pick_one(sample *s, double p, dml_value *out)
{
    uint64_t rank;
    DML_TRY(rank_of(s, p, &rank));
    double value = dml_key_value(select_key(s, rank));
    if (s->total % 2 == 0 && rank > 0 && rank < s->total && rank < s->count - 1) {
        double next = dml_key_value(select_key(s, rank + 1));
        value = value == next ? value : (value + next) / 2;
    }
    *out = dml_double(value);
    return FERRY_OK;
}

static ferry_status pick_given(sample *s, dml_value *out)
{
    return pick_one(s, dml_number(&s->call->arguments[FRACTION]), out);
}

static ferry_status pick_middle(sample *s, dml_value *out)
{
    return pick_one(s, 0.5, out);
}

/** The mean of the middle half of the weight, so the values at its ends count in part. */
static ferry_status average_middle_half(sample *s, dml_value *out)
{
    double total = (double)s->total, below = 0, above = 0;
    uint64_t low = select_key(s, s->total / 4 + 1), high = select_key(s, s->total - s->total / 4);
    dml_sum sum = {0};
    for (const dml_keyed *item = s->items; item < s->items + s->count; item++) {
        if (item->key <= low)
            below += (double)item->load;
        else if (item->key >= high)
            above += (double)item->load;
        else
            dml_sum_add(&sum, dml_key_value(item->key) * (double)item->load);
    }
    if (low == high) {
        *out = dml_double(s->total == 0 ? NAN : dml_key_value(low));
        return FERRY_OK;
    }
    dml_sum_add(&sum, dml_key_value(low) * (below - total / 4));
    dml_sum_add(&sum, dml_key_value(high) * (above - total / 4));
    *out = dml_double(dml_sum_value(sum) / (total / 2));
    return FERRY_OK;
}

/* Many ranks are looked up, after sorting. */

/** Each load becomes the last rank that its value has. */
static ferry_status sort_sample(sample *s)
{
    DML_TRY(dml_sort(s->items, s->count));
    for (size_t i = 1; i < s->count; i++)
        s->items[i].load += s->items[i - 1].load;
    return FERRY_OK;
}

static const dml_keyed *find_rank(const sample *s, uint64_t rank)
{
    size_t low = 0, high = s->count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (s->items[middle].load < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return &s->items[low];
}

/** As a float, 0.1 is a little more, which would be one rank too far. */
static double as_written(const sample *s, double fraction)
{
    if (s->call->environment->cell_type == FERRY_F64)
        return fraction;
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", fraction);
    return strtod(digits, NULL);
}

static ferry_status replace_with_quantiles(const sample *s, double *fractions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t rank;
        DML_TRY(rank_of(s, as_written(s, fractions[i]), &rank));
        fractions[i] = s->total == 0 ? 0 : dml_key_value(find_rank(s, rank ? rank : 1)->key);
    }
    return FERRY_OK;
}

static ferry_status pick_many(sample *s, dml_value *out)
{
    const dml_value *fractions = &s->call->arguments[FRACTION];
    dml_shape shape = dml_shape_of(fractions->matrix);
    if (shape.cols != 1)
        return DML_MISTAKE("quantile() needs p to be a number or one column, but got %s",
                           dml_value_describe(fractions).text);
    double *cells;
    DML_TRY(sort_sample(s));
    DML_TRY(dml_matrix_to_doubles(fractions->matrix, &cells));
    ferry_status status = replace_with_quantiles(s, cells, shape.rows);
    if (status == FERRY_OK)
        status = dml_matrix_from_doubles(s->call->environment, shape, cells, dml_new_matrix(out));
    free(cells);
    return status;
}

typedef struct {
    const sample *sorted;
    uint64_t first_rank;
} stretch;

static void fill_stretch(void *state, size_t first, size_t count, double *out)
{
    const stretch *range = state;
    uint64_t rank = range->first_rank + first;
    const dml_keyed *item = find_rank(range->sorted, rank);
    for (size_t i = 0; i < count; i++) {
        while (item->load < rank + i)
            item++;
        out[i] = dml_key_value(item->key);
    }
}

/** The values after the quantile p, up to the quantile 1 - p. */
static ferry_status pick_between(sample *s, dml_value *out)
{
    double p = s->call->arguments[FRACTION].real;
    if (!(p >= 0 && p <= 0.5))
        return DML_MISTAKE("interQuantile() needs a fraction from 0 to 0.5, but got %g", p);
    uint64_t low, high;
    DML_TRY(rank_of(s, p, &low));
    DML_TRY(rank_of(s, 1 - p, &high));
    DML_TRY(sort_sample(s));
    return dml_write_batches(s->call->environment, high - low, fill_stretch, &(stretch){s, low + 1},
                             dml_new_matrix(out));
}

ferry_status dml_quantile(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_arrange_weighted(call));
    bool has_many = call->arguments[FRACTION].kind == DML_MATRIX;
    return with_sample(call, has_many ? pick_many : pick_given, out);
}

ferry_status dml_median(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_check_columns(call, 2));
    return with_sample(call, pick_middle, out);
}

ferry_status dml_inter_quantile(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_arrange_weighted(call));
    DML_TRY(dml_value_convert(&call->arguments[FRACTION], DML_TYPE_DOUBLE));
    return with_sample(call, pick_between, out);
}

ferry_status dml_inter_quartile_mean(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_check_columns(call, 2));
    return with_sample(call, average_middle_half, out);
}
