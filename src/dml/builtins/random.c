/* rand() and sample(). Given a seed, they give what SystemDS gives. */
#include "dml/builtins/builtin.h"
#include "dml/matrices/batches.h"
#include "dml/numerics/random_matrix.h"

#include <stdlib.h>
#include <strings.h>

enum { NO_SEED = -1 };

static uint64_t seed_at(const dml_call *call, size_t index)
{
    int64_t seed = dml_int_or(call, index, NO_SEED);
    return seed == NO_SEED ? dml_next_seed(call->environment->seeds) : (uint64_t)seed;
}

/* rand() */

enum { ROWS, COLS, MIN, MAX, SPARSITY, PDF, LAMBDA, SEED };

static ferry_status choose_distribution(const dml_call *call, dml_random_recipe *recipe)
{
    const char *pdf = dml_string_or(call, PDF, "uniform");
    if (strcasecmp(pdf, "uniform") == 0) {
        double min = dml_double_or(call, MIN, 0), max = dml_double_or(call, MAX, 1);
        recipe->pdf = DML_UNIFORM;
        recipe->offset = min;
        recipe->scale = min == max ? 0 : max - min;
    } else if (strcasecmp(pdf, "normal") == 0) {
        recipe->pdf = DML_NORMAL;
    } else if (strcasecmp(pdf, "poisson") == 0) {
        recipe->pdf = DML_POISSON;
        recipe->mean = dml_double_or(call, LAMBDA, 1);
        if (!(recipe->mean > 0 && recipe->mean <= DML_MAX_POISSON_MEAN))
            return DML_MISTAKE("lambda must be above 0 and at most %g, but it is %g",
                               DML_MAX_POISSON_MEAN, recipe->mean);
    } else {
        return DML_MISTAKE("pdf must be \"uniform\", \"normal\" or \"poisson\", not \"%.40s\"",
                           pdf);
    }
    return FERRY_OK;
}

static ferry_status random_matrix(const dml_call *call, dml_value *out)
{
    const dml_environment *in = call->environment;
    dml_random_recipe recipe = {
        .type = in->cell_type, .density = dml_double_or(call, SPARSITY, 1), .scale = 1};
    DML_TRY(dml_size_or(call, ROWS, 1, &recipe.rows));
    DML_TRY(dml_size_or(call, COLS, 1, &recipe.cols));
    DML_TRY(choose_distribution(call, &recipe));
    if (!(recipe.density >= 0 && recipe.density <= 1))
        return DML_MISTAKE("sparsity must be from 0 to 1, but it is %g", recipe.density);

    if (recipe.scale == 0 && recipe.offset == 0)
        recipe.density = 0;
    if (recipe.scale == 0 && recipe.density == 1)
        return ferry_matrix_constant(in->engine, in->cell_type, recipe.rows, recipe.cols,
                                     recipe.offset, dml_new_matrix(out));
    recipe.seed = seed_at(call, SEED);
    return dml_random_matrix(in->engine, &recipe, dml_new_matrix(out));
}

/* sample() */

/** A reservoir (Knuth's algorithm R), then a shuffle. `range` is at most INT32_MAX. */
static void draw_distinct(dml_lcg *lcg, uint32_t range, uint32_t size, double *out_numbers)
{
    for (uint32_t i = 0; i < size; i++)
        out_numbers[i] = i + 1;
    for (uint32_t number = size + 1; size > 0 && number <= range; number++)
        if (dml_lcg_below(lcg, number) < size)
            out_numbers[dml_lcg_below(lcg, size)] = number;
    for (uint32_t i = 0; i + 1 < size; i++) {
        double *other = &out_numbers[i + dml_lcg_below(lcg, size - i)], kept = *other;
        *other = out_numbers[i];
        out_numbers[i] = kept;
    }
}

static ferry_status sample_distinct(const dml_environment *in, dml_lcg lcg, size_t range,
                                    size_t size, ferry_matrix **out)
{
    if (size > range)
        return DML_MISTAKE("sample() cannot draw %zu of %zu numbers without replacement", size,
                           range);
    if (range > INT32_MAX)
        return DML_MISTAKE("without replacement, range can be at most %d, but it is %zu", INT32_MAX,
                           range);
    double *numbers;
    DML_TRY(DML_ALLOCATE(numbers, size));
    draw_distinct(&lcg, (uint32_t)range, (uint32_t)size, numbers);
    ferry_status status = dml_matrix_from_doubles(in, (dml_shape){size, 1}, numbers, out);
    free(numbers);
    return status;
}

typedef struct {
    dml_lcg lcg;
    size_t range;
} urn;

static void draw_from_urn(void *state, size_t first, size_t count, double *out)
{
    (void)first;
    urn *from = state;
    for (size_t i = 0; i < count; i++)
        out[i] = (double)(1 + dml_lcg_long_below(&from->lcg, from->range));
}

static ferry_status sample_with_replacement(const dml_environment *in, dml_lcg lcg, size_t range,
                                            size_t size, ferry_matrix **out)
{
    if (range == 0 && size > 0)
        return DML_MISTAKE("sample() cannot draw from a range of 0");
    return dml_write_batches(in, size, draw_from_urn, &(urn){lcg, range}, out);
}

static ferry_status sample(const dml_call *call, dml_value *out)
{
    enum { RANGE, SIZE, REPLACE, SAMPLE_SEED };
    size_t range, size;
    DML_TRY(dml_size_or(call, RANGE, 0, &range));
    DML_TRY(dml_size_or(call, SIZE, 0, &size));

    /* A number in third and last place is the seed. */
    dml_value *replace = &call->arguments[REPLACE], *seed = &call->arguments[SAMPLE_SEED];
    if (dml_given(call, REPLACE) && replace->kind != DML_BOOLEAN) {
        if (dml_given(call, SAMPLE_SEED))
            return DML_MISTAKE("replace must be TRUE or FALSE, but it is %s",
                               dml_value_describe(replace).text);
        *seed = dml_value_take(replace);
        DML_TRY(dml_value_convert(seed, DML_TYPE_INT));
    }
    dml_lcg lcg = dml_lcg_seeded(seed_at(call, SAMPLE_SEED));
    return (dml_int_or(call, REPLACE, false) ? sample_with_replacement : sample_distinct)(
        call->environment, lcg, range, size, dml_new_matrix(out));
}

static const dml_signature takes_recipe = {
    DML_PARAMETERS({"rows", DML_TYPE_INT, DML_OPTIONAL}, {"cols", DML_TYPE_INT, DML_OPTIONAL},
                   {"min", DML_TYPE_DOUBLE, DML_OPTIONAL}, {"max", DML_TYPE_DOUBLE, DML_OPTIONAL},
                   {"sparsity", DML_TYPE_DOUBLE, DML_OPTIONAL},
                   {"pdf", DML_TYPE_STRING, DML_OPTIONAL},
                   {"lambda", DML_TYPE_DOUBLE, DML_OPTIONAL}, {"seed", DML_TYPE_INT, DML_OPTIONAL}),
    .result_count = 1,
};

static const dml_signature takes_range_and_size = {
    DML_PARAMETERS({"range", DML_TYPE_INT, DML_REQUIRED}, {"size", DML_TYPE_INT, DML_REQUIRED},
                   {"replace", DML_TYPE_NUMERIC, DML_OPTIONAL},
                   {"seed", DML_TYPE_INT, DML_OPTIONAL}),
    .result_count = 1,
};

const dml_builtin dml_random_builtins[] = {
    {"rand", &takes_recipe, random_matrix, 0},
    {"Rand", &takes_recipe, random_matrix, 0},
    {"sample", &takes_range_and_size, sample, 0},
    {0},
};
