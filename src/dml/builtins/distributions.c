/* Cumulative distribution functions of scalars, and their inverses. */
#include "dml/builtins/builtin.h"
#include "dml/numerics/special.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* The distributions, in standard form and for x >= 0 */

typedef enum { NORMAL, EXPONENTIAL, CHI_SQUARED, STUDENT, FISHER, NAMED_BY_ARGUMENT } family;

typedef struct {
    family family;
    double location, scale;
    double df, df2;
} distribution;

static bool is_symmetric(const distribution *d)
{
    return d->family == NORMAL || d->family == STUDENT;
}

static double student_upper_tail(double df, double x)
{
    const double far = 1e100; /* Beyond it lies a power law, and squares would overflow. */
    if (x > far)
        return student_upper_tail(df, far) * pow(far / x, df);
    return dml_incomplete_beta(0.5, df / 2, x * x / df).upper / 2;
}

static dml_tails tails_at(const distribution *d, double x)
{
    if (d->family == EXPONENTIAL)
        return (dml_tails){-expm1(-x), exp(-x)};
    if (d->family == CHI_SQUARED)
        return dml_incomplete_gamma(d->df / 2, x / 2);
    if (d->family == FISHER)
        return dml_incomplete_beta(d->df / 2, d->df2 / 2, x * (d->df / d->df2));
    double upper = d->family == NORMAL ? erfc(x / sqrt(2)) / 2 : student_upper_tail(d->df, x);
    return (dml_tails){1 - upper, upper};
}

static dml_tails swapped(dml_tails tails)
{
    return (dml_tails){tails.upper, tails.lower};
}

static dml_tails cumulative(const distribution *d, double x)
{
    if (isnan(x))
        return (dml_tails){x, x};
    if (x > 0)
        return tails_at(d, x);
    return is_symmetric(d) ? swapped(tails_at(d, -x)) : (dml_tails){0, 1};
}

/** Doubles that are not negative are in the order of their bits, so 63 halvings find the answer. */
static double quantile(const distribution *d, dml_tails wanted)
{
    if (is_symmetric(d) && wanted.lower < wanted.upper)
        return -quantile(d, swapped(wanted));
    if (wanted.upper == 0)
        return INFINITY;
    union {
        double real;
        uint64_t bits;
    } low = {0}, high = {INFINITY}, middle;
    while (low.bits < high.bits) {
        middle.bits = low.bits + (high.bits - low.bits) / 2;
        dml_tails got = tails_at(d, middle.real);
        if (wanted.lower < wanted.upper ? got.lower >= wanted.lower : got.upper <= wanted.upper)
            high = middle;
        else
            low.bits = middle.bits + 1;
    }
    return low.real;
}

/* Arguments. They are found by name, as each builtin has them in other places. */

static const dml_value *argument(const dml_call *call, const char *name)
{
    for (size_t i = 0; i < call->argument_count; i++)
        if (dml_given(call, i) && strcmp(dml_name_at(call, i), name) == 0)
            return &call->arguments[i];
    return NULL;
}

static double number_or(const dml_call *call, const char *name, double fallback)
{
    const dml_value *value = argument(call, name);
    return value ? dml_number(value) : fallback;
}

static ferry_status read_positive(const dml_call *call, const char *name, double *out)
{
    *out = number_or(call, name, 1);
    return *out <= 0 ? DML_MISTAKE("%s must be positive, but it is %g", name, *out) : FERRY_OK;
}

static ferry_status read_degrees(const dml_call *call, const char *name, double *out)
{
    const dml_value *degrees = argument(call, name);
    if (!degrees)
        return DML_MISTAKE("%s() needs a value for '%s'", call->builtin->name, name);
    if (degrees->integer < 1 || degrees->integer > INT32_MAX)
        return DML_MISTAKE("%s must be from 1 to %d, but it is %" PRId64, name, INT32_MAX,
                           degrees->integer);
    *out = dml_number(degrees);
    return FERRY_OK;
}

static ferry_status find_family(const char *name, family *out)
{
    static const char *const names[] = {[NORMAL] = "normal",
                                        [EXPONENTIAL] = "exp",
                                        [CHI_SQUARED] = "chisq",
                                        [STUDENT] = "t",
                                        [FISHER] = "f"};
    for (*out = NORMAL; *out < NAMED_BY_ARGUMENT; ++*out)
        if (strcasecmp(name, names[*out]) == 0)
            return FERRY_OK;
    return DML_MISTAKE("dist must be \"normal\", \"exp\", \"chisq\", \"t\" or \"f\", not \"%.40s\"",
                       name);
}

static ferry_status read_distribution(const dml_call *call, distribution *out)
{
    *out = (distribution){.family = (family)call->builtin->variant, .scale = 1};
    if (out->family == NAMED_BY_ARGUMENT)
        DML_TRY(find_family(call->arguments[1].string->chars, &out->family));
    switch (out->family) {
    case NORMAL:
        out->location = number_or(call, "mean", 0);
        return read_positive(call, "sd", &out->scale);
    case EXPONENTIAL:
        DML_TRY(read_positive(call, "rate", &out->scale));
        out->scale = 1 / out->scale;
        return FERRY_OK;
    case FISHER:
        DML_TRY(read_degrees(call, "df1", &out->df));
        return read_degrees(call, "df2", &out->df2);
    default:
        return read_degrees(call, "df", &out->df);
    }
}

/* The builtins */

static dml_tails chosen_first(const dml_call *call, dml_tails tails)
{
    return number_or(call, "lower.tail", true) != 0 ? tails : swapped(tails);
}

static ferry_status cdf(const dml_call *call, dml_value *out)
{
    distribution d;
    DML_TRY(read_distribution(call, &d));
    double x = (call->arguments[0].real - d.location) / d.scale;
    *out = dml_double(chosen_first(call, cumulative(&d, x)).lower);
    return FERRY_OK;
}

static ferry_status icdf(const dml_call *call, dml_value *out)
{
    distribution d;
    DML_TRY(read_distribution(call, &d));
    double p = call->arguments[0].real;
    if (p < 0 || p > 1)
        return DML_MISTAKE("%s() needs a probability from 0 to 1, but got %g", call->builtin->name,
                           p);
    double x = isnan(p) ? p : quantile(&d, chosen_first(call, (dml_tails){p, 1 - p}));
    *out = dml_double(d.location + d.scale * x);
    return FERRY_OK;
}

#define TAKES_TARGET_AND(...)                                                  \
    {                                                                          \
        DML_PARAMETERS({"target", DML_TYPE_DOUBLE, DML_REQUIRED}, __VA_ARGS__, \
                       {"lower.tail", DML_TYPE_BOOLEAN, DML_OPTIONAL}),        \
            .result_count = 1                                                  \
    }

/* Degrees of freedom are ints because SystemDS drops their fractions. */
static const dml_signature takes_any_distribution =
    TAKES_TARGET_AND({"dist", DML_TYPE_STRING, DML_REQUIRED},
                     {"mean", DML_TYPE_DOUBLE, DML_OPTIONAL}, {"sd", DML_TYPE_DOUBLE, DML_OPTIONAL},
                     {"rate", DML_TYPE_DOUBLE, DML_OPTIONAL}, {"df", DML_TYPE_INT, DML_OPTIONAL},
                     {"df1", DML_TYPE_INT, DML_OPTIONAL}, {"df2", DML_TYPE_INT, DML_OPTIONAL});
static const dml_signature takes_mean_and_sd = TAKES_TARGET_AND(
    {"mean", DML_TYPE_DOUBLE, DML_OPTIONAL}, {"sd", DML_TYPE_DOUBLE, DML_OPTIONAL});
static const dml_signature takes_rate = TAKES_TARGET_AND({"rate", DML_TYPE_DOUBLE, DML_OPTIONAL});
static const dml_signature takes_df = TAKES_TARGET_AND({"df", DML_TYPE_INT, DML_REQUIRED});
static const dml_signature takes_two_dfs =
    TAKES_TARGET_AND({"df1", DML_TYPE_INT, DML_REQUIRED}, {"df2", DML_TYPE_INT, DML_REQUIRED});

const dml_builtin dml_distribution_builtins[] = {
    {"cdf", &takes_any_distribution, cdf, NAMED_BY_ARGUMENT},
    {"icdf", &takes_any_distribution, icdf, NAMED_BY_ARGUMENT},
    {"invcdf", &takes_any_distribution, icdf, NAMED_BY_ARGUMENT},
    {"pnorm", &takes_mean_and_sd, cdf, NORMAL},
    {"qnorm", &takes_mean_and_sd, icdf, NORMAL},
    {"pexp", &takes_rate, cdf, EXPONENTIAL},
    {"qexp", &takes_rate, icdf, EXPONENTIAL},
    {"pchisq", &takes_df, cdf, CHI_SQUARED},
    {"qchisq", &takes_df, icdf, CHI_SQUARED},
    {"pt", &takes_df, cdf, STUDENT},
    {"qt", &takes_df, icdf, STUDENT},
    {"pf", &takes_two_dfs, cdf, FISHER},
    {"qf", &takes_two_dfs, icdf, FISHER},
    {0},
};
