/** Special functions. All may be called from any thread. */
#ifndef DML_NUMERICS_SPECIAL_H
#define DML_NUMERICS_SPECIAL_H

#define DML_PI 3.14159265358979323846

/** For x > 0. Unlike lgamma(), it writes no global variable. */
double dml_log_gamma(double x);

#endif
