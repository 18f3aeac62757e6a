/* Square systems by LU, and tall ones by QR. */
#include "matrix/host/pivots.h"
#include "matrix/host/real.h"

#include <lapacke.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define GESV WITH_PRECISION(LAPACKE, gesv_work)
#define GELS WITH_PRECISION(LAPACKE, gels_work)
#define EPSILON (DOUBLES ? DBL_EPSILON : FLT_EPSILON)

bool TYPED(has_cancelled_pivot)(const real *factors, size_t rows, size_t cols)
{
    for (size_t col = 0; col < cols; col++) {
        const real *column = factors + col * rows;
        double subtracted = 0;
        for (size_t row = 0; row < col; row++) {
            double multiplier = rows == cols ? factors[row * rows + col] : 1;
            subtracted = fmax(subtracted, fabs(multiplier * column[row]));
        }
        if (fabs((double)column[col]) <= 4 * EPSILON * subtracted)
            return true;
    }
    return false;
}

/* These return LAPACK's `info`. The _work forms let NaN through, as other operations do. */

static lapack_int solve_square(int order, int systems, real *a, real *b)
{
    lapack_int *pivots = malloc((size_t)order * sizeof *pivots);
    if (!pivots)
        return LAPACK_WORK_MEMORY_ERROR;
    lapack_int info = GESV(LAPACK_COL_MAJOR, order, systems, a, order, pivots, b, order);
    free(pivots);
    return info;
}

static lapack_int solve_tall(int rows, int cols, int systems, real *a, real *b)
{
    real size = 0;
    GELS(LAPACK_COL_MAJOR, 'N', rows, cols, systems, a, rows, b, rows, &size, -1);
    real *work = size < (real)INT32_MAX ? malloc((size_t)size * sizeof *work) : NULL;
    if (!work)
        return LAPACK_WORK_MEMORY_ERROR;
    lapack_int info =
        GELS(LAPACK_COL_MAJOR, 'N', rows, cols, systems, a, rows, b, rows, work, (lapack_int)size);
    free(work);
    return info;
}

ferry_status TYPED(host_solve)(int equations, int unknowns, int systems, void *a, void *b)
{
    lapack_int info = equations == unknowns ? solve_square(unknowns, systems, a, b)
                                            : solve_tall(equations, unknowns, systems, a, b);
    if (info == LAPACK_WORK_MEMORY_ERROR)
        return ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory to solve a %d x %d system",
                               equations, unknowns);
    if (info != 0 || TYPED(has_cancelled_pivot)(a, equations, unknowns))
        return ferry_error_set(FERRY_ERR_ARGUMENT, "cannot solve: the %d x %d matrix is singular",
                               equations, unknowns);
    return FERRY_OK;
}
