#include "dml/numerics/special.h"

#include <math.h>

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
