#include "matrix/factors.h"

#include "matrix/host/pivots.h"

#include <lapacke.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int least(int a, int b)
{
    return a < b ? a : b;
}

static ferry_status refuse(panel a, const char *reason)
{
    return ferry_error_set(FERRY_ERR_ARGUMENT, "the %d x %d matrix %s", a.rows, a.cols, reason);
}

static ferry_status no_room(panel a)
{
    return ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory to decompose a %d x %d matrix", a.rows,
                           a.cols);
}

/* For the methods that iterate. */
static ferry_status status_of(lapack_int info, panel a)
{
    if (info == LAPACK_WORK_MEMORY_ERROR)
        return no_room(a);
    return info == 0 ? FERRY_OK : refuse(a, "keeps LAPACK from converging");
}

/* How far apart rounding may have left two cells that should be equal, as a share of their size. */
static double rounding_tolerance(const factor_job *job)
{
    return fmin(10.0 * job->a.rows * job->a.rows * job->epsilon, sqrt(job->epsilon));
}

/* A covariance near 0 is as uncertain as its variances are large, so the diagonal counts too. */
static bool is_symmetric(panel a, double tolerance)
{
    for (int j = 0; j < a.cols; j++) {
        double root = sqrt(fabs(*panel_at(a, j, j)));
        for (int i = 0; i < j; i++) {
            double upper = *panel_at(a, i, j), lower = *panel_at(a, j, i);
            double size = fmax(fabs(upper), root * sqrt(fabs(*panel_at(a, i, i))));
            if (fabs(upper - lower) > tolerance * size)
                return false;
        }
    }
    return true;
}

static void copy_upper_triangle(panel to, panel from)
{
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', from.rows, from.cols, from.cells, from.rows,
                        to.cells, to.rows);
}

/* Eigenvalues and singular values. LAPACK's signs vary with its build, so they are fixed here. */

static bool is_largest_negative(const double *cells, size_t count, size_t step)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(cells[i * step]) > fabs(largest) * (1 + 1e-9)) /* The first of a tie wins. */
            largest = cells[i * step];
    return largest < 0;
}

static void negate(double *cells, size_t count, size_t step)
{
    for (size_t i = 0; i < count; i++)
        cells[i * step] = 0 - cells[i * step]; /* which makes no -0 */
}

/* Stable, so that conjugates stay together. The vectors move from `unsorted`. */
static void sort_eigenpairs(double *values, double *imaginary, panel vectors, panel unsorted)
{
    size_t n = (size_t)vectors.rows;
    for (size_t i = 0; i < n; i++) {
        size_t rank = 0;
        for (size_t j = 0; j < n; j++)
            rank += values[j] < values[i] || (values[j] == values[i] && j < i);
        memcpy(vectors.cells + rank * n, unsorted.cells + i * n, n * sizeof(double));
    }
    for (size_t i = 1; i < n; i++) {
        double value = values[i], other_part = imaginary[i];
        size_t j = i;
        for (; j > 0 && values[j - 1] > value; j--) {
            values[j] = values[j - 1];
            imaginary[j] = imaginary[j - 1];
        }
        values[j] = value;
        imaginary[j] = other_part;
    }
}

static ferry_status eigen(const factor_job *job)
{
    panel a = job->a, vectors = job->factors[2];
    double *values = job->factors[0].cells, *imaginary = job->factors[1].cells;
    int n = a.rows;
    size_t bytes = (size_t)n * (size_t)n * sizeof(double);
    lapack_int info;
    if (is_symmetric(a, rounding_tolerance(job))) {
        info = LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', n, a.cells, n, values);
    } else {
        info = LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'V', n, a.cells, n, values, imaginary, NULL, 1,
                             vectors.cells, n);
        memcpy(a.cells, vectors.cells, bytes);
    }
    if (info != 0)
        return status_of(info, a);
    for (int k = 0; k < n; k++)
        if (imaginary[k] == 0 && is_largest_negative(panel_at(a, 0, k), n, 1))
            negate(panel_at(a, 0, k), n, 1);
    sort_eigenpairs(values, imaginary, vectors, a);
    return FERRY_OK;
}

static ferry_status svd(const factor_job *job)
{
    panel a = job->a, u = job->factors[0], vt = job->factors[2];
    lapack_int info = LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'S', a.rows, a.cols, a.cells, a.rows,
                                     job->factors[1].cells, u.cells, u.rows, vt.cells, vt.rows);
    for (int k = 0; info == 0 && k < vt.rows; k++) {
        if (is_largest_negative(panel_at(vt, k, 0), vt.cols, vt.rows)) {
            negate(panel_at(vt, k, 0), vt.cols, vt.rows);
            negate(panel_at(u, 0, k), u.rows, 1);
        }
    }
    return status_of(info, a);
}

/*
 * QR, from the parts of LAPACK's dgeqrf. The whole has other signs than SystemDS where a column
 * starts with 0, or has only zeros below the diagonal.
 */

enum { QR_BAND = 32 };

/* Reflects column `k` onto the diagonal, and those before `end` with it. Returns LAPACK's tau. */
static double reflect(panel a, int k, int end, double *work)
{
    double *column = panel_at(a, k, k), diagonal = *column == 0 ? -0.0 : *column, tau;
    LAPACKE_dlarfg_work(a.rows - k, &diagonal, column + 1, 1, &tau);
    if (tau == 0) {
        tau = diagonal == 0 ? 0 : 2;
        diagonal = -diagonal;
    }
    *column = 1;
    if (k + 1 < end)
        LAPACKE_dlarfx_work(LAPACK_COL_MAJOR, 'L', a.rows - k, end - k - 1, column, tau,
                            panel_at(a, k, k + 1), a.rows, work);
    *column = diagonal;
    return tau;
}

/* Applies the reflections of columns `first` up to `end` to all the later ones at once. */
static void reflect_rest(panel a, int first, int end, const double *taus, double *work)
{
    double triangle[QR_BAND * QR_BAND], *band = panel_at(a, first, first);
    int rows = a.rows - first, cols = a.cols - end, count = end - first;
    LAPACKE_dlarft_work(LAPACK_COL_MAJOR, 'F', 'C', rows, count, band, a.rows, taus, triangle,
                        QR_BAND);
    LAPACKE_dlarfb_work(LAPACK_COL_MAJOR, 'L', 'T', 'F', 'C', rows, cols, count, band, a.rows,
                        triangle, QR_BAND, panel_at(a, first, end), a.rows, work, cols);
}

static ferry_status qr(const factor_job *job)
{
    panel a = job->a, reflectors = job->factors[0], r = job->factors[1];
    int count = least(a.rows, a.cols);
    double *work = calloc((size_t)a.cols * least(count, QR_BAND), sizeof *work);
    if (!work)
        return no_room(a);
    for (int first = 0; first < count; first += QR_BAND) {
        double taus[QR_BAND];
        int end = least(first + QR_BAND, count);
        for (int k = first; k < end; k++) {
            double tau = taus[k - first] = reflect(a, k, end, work);
            *panel_at(reflectors, k, k) = tau;
            for (int row = k + 1; row < a.rows; row++)
                *panel_at(reflectors, row, k) = tau * *panel_at(a, row, k);
        }
        if (end < a.cols)
            reflect_rest(a, first, end, taus, work);
    }
    copy_upper_triangle(r, a);
    free(work);
    return FERRY_OK;
}

/* Triangular factors */

/* Leaves L and U in `a`. False if it is singular. */
static bool eliminate(panel a, lapack_int *out_swaps)
{
    return LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, a.rows, a.cols, a.cells, a.rows, out_swaps) == 0 &&
           !has_cancelled_pivot_f64(a.cells, a.rows, a.cols);
}

static ferry_status lu(const factor_job *job)
{
    panel a = job->a, p = job->factors[0], l = job->factors[1];
    int n = a.rows;
    lapack_int *swaps = calloc(n, sizeof *swaps);
    if (!swaps)
        return no_room(a);
    bool is_regular = eliminate(a, swaps);
    if (is_regular) {
        LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'L', n, n, a.cells, n, l.cells, n);
        copy_upper_triangle(job->factors[2], a);
        for (int k = 0; k < n; k++)
            *panel_at(p, k, k) = *panel_at(l, k, k) = 1;
        LAPACKE_dlaswp_work(LAPACK_COL_MAJOR, n, p.cells, n, 1, n, swaps, 1);
    }
    free(swaps);
    return is_regular ? FERRY_OK : refuse(a, "is singular");
}

static ferry_status determinant(const factor_job *job)
{
    panel a = job->a;
    lapack_int *swaps = calloc(a.rows, sizeof *swaps);
    if (!swaps)
        return no_room(a);
    if (eliminate(a, swaps)) {
        /* The exponent is kept apart, so that only the result can overflow. */
        double fraction = 1;
        int exponent = 0;
        for (int k = 0, more; k < a.rows; k++) {
            fraction =
                frexp((swaps[k] == k + 1 ? fraction : -fraction) * *panel_at(a, k, k), &more);
            exponent += more;
        }
        *job->factors[0].cells = ldexp(fraction, exponent);
    }
    free(swaps);
    return FERRY_OK;
}

static ferry_status cholesky(const factor_job *job)
{
    panel a = job->a, l = job->factors[0];
    if (!is_symmetric(a, fmax(1e-6, rounding_tolerance(job))))
        return refuse(a, "is not symmetric");
    for (int col = 0; col < a.cols; col++) /* The upper triangle counts, as in SystemDS. */
        for (int row = 0; row <= col; row++)
            *panel_at(l, col, row) = *panel_at(a, row, col);
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', l.rows, l.cells, l.rows) != 0)
        return refuse(a, "is not positive definite");
    return FERRY_OK;
}

ferry_status factors_find(factoring method, const factor_job *job)
{
    static ferry_status (*const methods[])(const factor_job *) = {
        [BY_EIGEN] = eigen, [BY_SVD] = svd,           [BY_QR] = qr,
        [BY_LU] = lu,       [BY_CHOLESKY] = cholesky, [BY_DETERMINANT] = determinant,
    };
    return methods[method](job);
}
