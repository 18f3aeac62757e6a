#include "dml/numerics/special.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

/** From here on, Stirling's series reaches full precision. */
enum { STIRLING_START = 15 };

static double stirling(double x)
{
    return (x - 0.5) * log(x) - x + log(2 * DML_PI) / 2;
}

/** What stirling(x) lacks of log(gamma(x)). */
static double stirling_error(double x)
{
    if (x < STIRLING_START)
        return log(tgamma(x + 1)) - log(x) - stirling(x);
    static const double series[] = {1. / 12,    -1. / 360, 1. / 1260,
                                    -1. / 1680, 1. / 1188, -691. / 360360};
    double sum = 0;
    for (int i = sizeof series / sizeof *series - 1; i >= 0; i--)
        sum = sum / (x * x) + series[i];
    return sum / x;
}

double dml_log_gamma(double x)
{
    return stirling(x) + stirling_error(x);
}

/**
 * x^a e^-x / gamma(a). Taking Stirling's formula out of the logarithms leaves only small terms,
 * where the plain sum would lose a digit for each digit of `a`.
 */
static double gamma_kernel(double a, double x)
{
    double excess = (x - a) / a;
    double log_ratio = fabs(excess) < 0.5 ? log1p(excess) : log(x / a);
    return sqrt(a / (2 * DML_PI)) * exp(a * (log_ratio - excess) - stirling_error(a));
}

/** b0 + a1 / (b1 + a2 / (b2 + ...)), evaluated from the front by Lentz's method. */
typedef struct {
    double value, numerators, denominators; /**< The last two are ratios of successive ones. */
} fraction;

static fraction fraction_from(double b0)
{
    return (fraction){b0, b0, 0};
}

/** Whether the term still made a difference. */
static bool fraction_extend(fraction *f, double a, double b)
{
    f->numerators = b + a / f->numerators;
    f->denominators = 1 / (b + a * f->denominators);
    double change = f->numerators * f->denominators;
    f->value *= change;
    return fabs(change - 1) > 2 * DBL_EPSILON;
}

dml_tails dml_incomplete_gamma(double a, double x)
{
    if (x > 1e300) /* Its reciprocal would lack the digits to end the fraction. */
        return (dml_tails){1, 0};
    if (x < a + 1) {
        double term = 1 / a, sum = term;
        for (int n = 1; term > sum * DBL_EPSILON / 4; n++) {
            term *= x / (a + n);
            sum += term;
        }
        double lower = gamma_kernel(a, x) * sum;
        return (dml_tails){lower, 1 - lower};
    }
    fraction f = fraction_from(x - a + 1); /* Legendre's */
    for (int n = 1; fraction_extend(&f, n * (a - n), x - a + 1 + 2 * n);)
        n++;
    double upper = gamma_kernel(a, x) / f.value;
    return (dml_tails){1 - upper, upper};
}

/** By the fraction of DiDonato and Morris (1992). `y` is 1 - x, and x is not far above the mean. */
static double lower_beta(double a, double b, double x, double y)
{
    double gap = a * y - b * x + 1;
    fraction f = fraction_from(a * gap / (a + 1));
    for (int step = 1, goes_on = true; goes_on; step++) {
        double n = step, before = a + 2 * n - 1, shared = n * (b - n) * x / before;
        goes_on = fraction_extend(&f, shared * (a + n - 1) * (a + b + n - 1) * x / before,
                                  n + shared + (a + n) * (gap + n * (1 + y)) / (before + 2));
    }
    double sum = a + b;
    return gamma_kernel(a, sum * x) / gamma_kernel(sum, sum) * gamma_kernel(b, sum * y) / f.value;
}

dml_tails dml_incomplete_beta(double a, double b, double odds)
{
    if (isinf(odds))
        return (dml_tails){1, 0};
    double x = odds / (1 + odds), y = 1 / (1 + odds);
    if (odds < (a + 1) / (b + 1)) {
        double lower = lower_beta(a, b, x, y);
        return (dml_tails){lower, 1 - lower};
    }
    double upper = lower_beta(b, a, y, x);
    return (dml_tails){1 - upper, upper};
}
