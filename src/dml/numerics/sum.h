/** A sum that carries what rounding drops, so that its error does not grow with its length. */
#ifndef DML_NUMERICS_SUM_H
#define DML_NUMERICS_SUM_H

#include <math.h>

typedef struct {
    double rounded, dropped;
} dml_sum;

static inline void dml_sum_add(dml_sum *sum, double term)
{
    double rounded = sum->rounded + term, kept = rounded - sum->rounded;
    sum->dropped += (sum->rounded - (rounded - kept)) + (term - kept);
    sum->rounded = rounded;
}

static inline double dml_sum_value(dml_sum sum)
{
    return isfinite(sum.rounded) ? sum.rounded + sum.dropped : sum.rounded;
}

#endif
