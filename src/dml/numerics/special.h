/** Special functions. All may be called from any thread. */
#ifndef DML_NUMERICS_SPECIAL_H
#define DML_NUMERICS_SPECIAL_H

#define DML_PI 3.14159265358979323846

/** For x > 0. Unlike lgamma(), it writes no global variable. */
double dml_log_gamma(double x);

/** Two probabilities that add up to 1. Each keeps its precision, however small it is. */
typedef struct {
    double lower, upper;
} dml_tails;

/** The regularized incomplete gamma functions P and Q, for a >= 1/2 and x >= 0. */
dml_tails dml_incomplete_gamma(double a, double x);

/** The regularized incomplete beta function, for a, b >= 1/2, at the x whose x / (1 - x) is `odds`.
 */
dml_tails dml_incomplete_beta(double a, double b, double odds);

#endif
