#include "dml/numerics/variates.h"

#include "dml/numerics/special.h"

#include <math.h>

/** The Box-Muller transform: returns the first normal of a pair, and keeps the second. */
static double first_normal(dml_variates *stream, double for_radius, double for_angle)
{
    double radius = sqrt(-2 * log(for_radius)), angle = 2 * DML_PI * for_angle;
    stream->spare = radius * sin(angle);
    stream->has_spare = true;
    return radius * cos(angle);
}

static double second_normal(dml_variates *stream)
{
    stream->has_spare = false;
    return stream->spare;
}

static double lcg_normal(dml_variates *stream)
{
    if (stream->has_spare)
        return second_normal(stream);
    double for_radius = dml_lcg_uniform(&stream->lcg);
    return first_normal(stream, for_radius, dml_lcg_uniform(&stream->lcg));
}

static double well_normal(dml_variates *stream)
{
    if (stream->has_spare)
        return second_normal(stream);
    double for_angle = dml_well_uniform(&stream->well);
    return first_normal(stream, dml_well_uniform(&stream->well), for_angle);
}

/** Algorithm SA of Ahrens and Dieter (1972), for a mean of 1. */
static double exponential(dml_well *well)
{
    const double ln2 = log(2);
    double whole = 0, u = dml_well_uniform(well);
    for (; u > 0 && u < 0.5; u *= 2)
        whole += ln2;
    u += u - 1;
    if (u <= ln2)
        return whole + u;

    double least = dml_well_uniform(well), term = ln2, series = ln2;
    for (int k = 2; u > series && k <= 16; k++) {
        least = fmin(least, dml_well_uniform(well));
        term *= ln2 / k;
        series += term;
    }
    return whole + least * ln2;
}

/* Poisson counts */

/** Knuth's: how many uniforms can be multiplied before their product falls below exp(-mean). */
static double small_poisson(dml_well *well, double mean)
{
    double count = 0, product = 1, limit = exp(-mean);
    while (count < 1000 * mean && (product *= dml_well_uniform(well)) >= limit)
        count++;
    return count;
}

/** Whether `level` lies under the logarithm of P(mean + offset) / P(mean). Bounds settle most. */
static bool is_under_poisson(double mean, double offset, double level)
{
    double t = offset * (offset + 1) / (2 * mean);
    double upper = t * ((2 * offset + 1) / (6 * mean) - 1);
    double lower = upper - t * t / (3 * (mean + fmin(offset + 1, 0)));
    if ((offset >= 0 && level < -t) || level < lower)
        return true;
    return level <= upper &&
           level < offset * log(mean) - dml_log_gamma(mean + offset + 1) + dml_log_gamma(mean + 1);
}

/** Devroye's (1981), for a whole mean: rejection from a normal body and an exponential tail. */
static double large_poisson(dml_variates *stream, double mean)
{
    double edge = sqrt(mean * log(32 * mean / DML_PI + 1)), spread = 2 * mean + edge;
    double lift = 1 / (8 * mean);
    double body = sqrt(DML_PI * spread) * exp(lift);
    double tail = spread / edge * exp(-edge * (1 + edge) / spread);
    for (;;) {
        double part = dml_well_uniform(&stream->well) * (body + tail + 1), x, level;
        if (part > body + tail)
            return mean;
        if (part <= body) {
            double normal = well_normal(stream);
            x = normal * sqrt(spread / 2) - 0.5;
            if (x > edge || x < -mean)
                continue;
            level = -exponential(&stream->well) - normal * normal / 2 + lift;
        } else {
            x = edge + spread / edge * exponential(&stream->well);
            level = -exponential(&stream->well) - edge * (x + 1) / spread;
        }
        double offset = x < 0 ? floor(x) : ceil(x);
        if (is_under_poisson(mean, offset, level))
            return mean + offset;
    }
}

static double poisson(dml_variates *stream)
{
    if (stream->mean < 40)
        return small_poisson(&stream->well, stream->mean);
    double whole = floor(stream->mean);
    double for_fraction = small_poisson(&stream->well, stream->mean - whole);
    return for_fraction + large_poisson(stream, whole);
}

/* Streams */

void dml_variates_init(dml_variates *stream, dml_pdf pdf, double mean, uint64_t seed)
{
    *stream = (dml_variates){.pdf = pdf, .mean = mean, .lcg = dml_lcg_seeded(seed)};
    if (pdf == DML_POISSON)
        stream->well = dml_well_seeded(seed);
}

double dml_variates_next(dml_variates *stream)
{
    if (stream->pdf == DML_UNIFORM)
        return dml_lcg_uniform(&stream->lcg);
    return stream->pdf == DML_NORMAL ? lcg_normal(stream) : poisson(stream);
}

void dml_variates_fill(dml_variates *stream, size_t count, double *out_values)
{
    if (stream->pdf == DML_UNIFORM) /* A loop of its own keeps the state in a register. */
        for (size_t i = 0; i < count; i++)
            out_values[i] = dml_lcg_uniform(&stream->lcg);
    else
        for (size_t i = 0; i < count; i++)
            out_values[i] = dml_variates_next(stream);
}

void dml_variates_skip(dml_variates *stream, size_t count)
{
    if (count > 0 && stream->pdf == DML_NORMAL && stream->has_spare) {
        second_normal(stream);
        count--;
    }
    size_t jumped = stream->pdf == DML_POISSON ? 0 : count - count % 2;
    dml_lcg_skip(&stream->lcg, jumped);
    for (size_t i = jumped; i < count; i++)
        dml_variates_next(stream);
}
