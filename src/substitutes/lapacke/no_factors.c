/* In place of src/matrix/factors.c. */
#include "matrix/factors.h"

ferry_status factors_find(factoring method, const factor_job *job)
{
    (void)method, (void)job;
    return ferry_error_set(FERRY_ERR_UNSUPPORTED,
                           "Ferry was built without LAPACKE, which decompositions need");
}
