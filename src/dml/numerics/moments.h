/** Weighted central moments in one pass, by updates that lose nothing to a large mean. */
#ifndef DML_NUMERICS_MOMENTS_H
#define DML_NUMERICS_MOMENTS_H

enum { DML_HIGHEST_MOMENT = 4 };

/** Zeroed, it has seen nothing. */
typedef struct {
    double weight, mean;
    double powers[DML_HIGHEST_MOMENT + 1]; /**< From 2: the sums of those powers of deviations. */
} dml_moments;

/** Keeps the powers up to `order`. */
static inline void dml_moments_add(dml_moments *m, int order, double value, double weight)
{
    if (weight == 0)
        return;
    if (m->weight == 0) {
        *m = (dml_moments){.weight = weight, .mean = value};
        return;
    }
    double total = m->weight + weight, deviation = value - m->mean;
    double shift = deviation * (weight / total), rest = deviation * (m->weight / total);
    double *sums = m->powers;
    /* What was seen is now `shift` further below the mean, and the value is `rest` above it. */
    double old = m->weight * shift * shift, added = weight * rest * rest;
    if (order >= 4)
        sums[4] += shift * (shift * (old + 6 * sums[2]) - 4 * sums[3]) + added * rest * rest;
    if (order >= 3)
        sums[3] += added * rest - shift * (old + 3 * sums[2]);
    sums[2] += old + added;
    m->mean += shift;
    m->weight = total;
}

/** Divides a sum of products of deviations by n - 1, with 0 for one value or none. */
static inline double dml_unbiased(double sum, double weight)
{
    return weight == 1 || weight == 0 ? 0 : sum / (weight - 1);
}

#endif
