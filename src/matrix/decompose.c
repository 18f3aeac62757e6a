/* Decompositions: checks, and the way from a matrix to LAPACK's layout and back. */
#include "matrix/factors.h"
#include "matrix/matrix.h"
#include "matrix/try.h"

#include <ferry/decompose.h>

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* LAPACK counts its workspace in an int, and the SVD's is four times the square of this. */
enum { MAX_ORDER = 23000 };

/* The length of a result's side. */
typedef enum { NONE, ONE, ROWS, COLS, SHORTER } side;

typedef struct {
    bool needs_square;
    struct {
        side rows, cols;
        bool is_transposed; /* in the factor_job */
    } results[MAX_FACTORS];
} outline;

static const outline outlines[] = {
    [BY_EIGEN] = {true, {{ROWS, ONE, false}, {ROWS, ONE, false}, {ROWS, ROWS, false}}},
    [BY_SVD] = {false, {{ROWS, SHORTER, false}, {SHORTER, ONE, false}, {COLS, SHORTER, true}}},
    [BY_QR] = {false, {{ROWS, COLS, false}, {ROWS, COLS, false}}},
    [BY_LU] = {true, {{ROWS, ROWS, false}, {ROWS, ROWS, false}, {ROWS, ROWS, false}}},
    [BY_CHOLESKY] = {true, {{ROWS, ROWS, false}}},
    [BY_DETERMINANT] = {true, {{ONE, ONE, false}}},
};

static size_t length_of(side which, const ferry_matrix *a)
{
    const size_t lengths[] = {
        [ONE] = 1, [ROWS] = a->rows, [COLS] = a->cols, [SHORTER] = smaller(a->rows, a->cols)};
    return lengths[which];
}

static ferry_status refuse(const ferry_matrix *a, const char *reason)
{
    ferry_error_set(FERRY_ERR_ARGUMENT, "the %zu x %zu matrix %s", a->rows, a->cols, reason);
    return FERRY_ERR_ARGUMENT;
}

/* Panels */

static ferry_status panel_init(panel *p, size_t rows, size_t cols)
{
    *p = (panel){(int)rows, (int)cols, calloc(rows * cols + 1, sizeof(double))};
    if (p->cells)
        return FERRY_OK;
    ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory for the %zu x %zu cells of a decomposition",
                    rows, cols);
    return FERRY_ERR_HOST_MEMORY;
}

static bool panel_is_finite(panel p)
{
    for (size_t i = 0; i < (size_t)p.rows * (size_t)p.cols; i++)
        if (!isfinite(p.cells[i]))
            return false;
    return true;
}

/* Rows pass between a matrix and a panel a strip at a time. */
static size_t strip_rows(const ferry_matrix *a)
{
    return smaller(a->rows, parts_of(1 << 15, a->cols));
}

static ferry_status load(panel to, const ferry_matrix *a)
{
    panel strip;
    size_t step = strip_rows(a);
    TRY(panel_init(&strip, step, a->cols));
    const float *floats = (void *)strip.cells;
    ferry_status status = FERRY_OK;
    for (size_t first = 0; status == FERRY_OK && first < a->rows; first += step) {
        size_t rows = smaller(step, a->rows - first);
        status = ferry_matrix_get_rows(a, first, rows, strip.cells);
        for (size_t col = 0; col < a->cols; col++)
            for (size_t row = 0, i = col; row < rows; row++, i += a->cols)
                to.cells[col * a->rows + first + row] =
                    a->type == FERRY_F64 ? strip.cells[i] : floats[i];
    }
    free(strip.cells);
    return status;
}

static ferry_status store(ferry_matrix *to, panel from, bool is_transposed)
{
    panel strip;
    size_t step = strip_rows(to);
    TRY(panel_init(&strip, step, to->cols));
    float *floats = (void *)strip.cells;
    size_t down = is_transposed ? to->cols : 1, across = is_transposed ? 1 : to->rows;
    ferry_status status = FERRY_OK;
    for (size_t first = 0; status == FERRY_OK && first < to->rows; first += step) {
        size_t rows = smaller(step, to->rows - first);
        for (size_t i = 0; i < rows * to->cols; i++) {
            double cell = from.cells[(first + i / to->cols) * down + i % to->cols * across];
            if (to->type == FERRY_F64)
                strip.cells[i] = cell;
            else
                floats[i] = (float)cell;
        }
        status = ferry_matrix_set_rows(to, first, rows, strip.cells);
    }
    free(strip.cells);
    return status;
}

/* Jobs */

static bool is_empty(const ferry_matrix *a)
{
    return a->rows == 0 || a->cols == 0;
}

/* Whatever it returns, job_deinit() must follow. */
static ferry_status job_init(factor_job *job, factoring method, const ferry_matrix *a)
{
    *job = (factor_job){0};
    TRY(matrix_check(a, a, &(ferry_matrix *){NULL}));
    const outline *plan = &outlines[method];
    if (plan->needs_square && a->rows != a->cols)
        return refuse(a, "is not square");
    if (a->rows > INT_MAX || a->cols > INT_MAX || smaller(a->rows, a->cols) > MAX_ORDER)
        return refuse(a, "is too large for LAPACK");

    atomic_fetch_add(&a->engine->host_ops, 1);
    job->epsilon = a->type == FERRY_F64 ? DBL_EPSILON : FLT_EPSILON;
    for (size_t i = 0; i < MAX_FACTORS; i++) {
        size_t rows = length_of(plan->results[i].rows, a),
               cols = length_of(plan->results[i].cols, a);
        TRY(plan->results[i].is_transposed ? panel_init(&job->factors[i], cols, rows)
                                           : panel_init(&job->factors[i], rows, cols));
    }
    TRY(panel_init(&job->a, a->rows, a->cols));
    return is_empty(a) ? FERRY_OK : load(job->a, a);
}

static void job_deinit(factor_job *job)
{
    free(job->a.cells);
    for (size_t i = 0; i < MAX_FACTORS; i++)
        free(job->factors[i].cells);
}

static ferry_status make_results(const factor_job *job, factoring method, const ferry_matrix *a,
                                 ferry_matrix **const *outs, size_t count)
{
    const outline *plan = &outlines[method];
    for (size_t i = 0; i < count; i++) {
        TRY(ferry_matrix_create(a->engine, a->type, length_of(plan->results[i].rows, a),
                                length_of(plan->results[i].cols, a), outs[i]));
        if (!is_empty(a))
            TRY(store(*outs[i], job->factors[i], plan->results[i].is_transposed));
    }
    return FERRY_OK;
}

static ferry_status decompose(factoring method, const ferry_matrix *a, ferry_matrix **const *outs,
                              size_t count)
{
    bool lacks_output = false;
    for (size_t i = 0; i < count; i++)
        if (outs[i])
            *outs[i] = NULL;
        else
            lacks_output = true;
    if (lacks_output)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "an output is NULL");

    factor_job job;
    ferry_status status = job_init(&job, method, a);
    if (status == FERRY_OK && !panel_is_finite(job.a))
        status = refuse(a, "has a cell that is NaN or infinite");
    if (status == FERRY_OK && !is_empty(a))
        status = factors_find(method, &job);
    if (status == FERRY_OK)
        status = make_results(&job, method, a, outs, count);
    job_deinit(&job);
    for (size_t i = 0; status != FERRY_OK && i < count; i++) {
        ferry_matrix_destroy(*outs[i]);
        *outs[i] = NULL;
    }
    return status;
}

ferry_status ferry_matrix_eigen(const ferry_matrix *a, ferry_matrix **out_values,
                                ferry_matrix **out_imaginary, ferry_matrix **out_vectors)
{
    ferry_matrix *unwanted = NULL;
    ferry_matrix **outs[] = {out_values, out_imaginary ? out_imaginary : &unwanted, out_vectors};
    ferry_status status = decompose(BY_EIGEN, a, outs, 3);
    ferry_matrix_destroy(unwanted);
    return status;
}

ferry_status ferry_matrix_svd(const ferry_matrix *a, ferry_matrix **out_u,
                              ferry_matrix **out_values, ferry_matrix **out_v)
{
    return decompose(BY_SVD, a, (ferry_matrix * *[]){out_u, out_values, out_v}, 3);
}

ferry_status ferry_matrix_qr(const ferry_matrix *a, ferry_matrix **out_reflectors,
                             ferry_matrix **out_r)
{
    return decompose(BY_QR, a, (ferry_matrix * *[]){out_reflectors, out_r}, 2);
}

ferry_status ferry_matrix_lu(const ferry_matrix *a, ferry_matrix **out_p, ferry_matrix **out_l,
                             ferry_matrix **out_u)
{
    return decompose(BY_LU, a, (ferry_matrix * *[]){out_p, out_l, out_u}, 3);
}

ferry_status ferry_matrix_cholesky(const ferry_matrix *a, ferry_matrix **out_l)
{
    return decompose(BY_CHOLESKY, a, &out_l, 1);
}

ferry_status ferry_matrix_determinant(const ferry_matrix *a, double *out_value)
{
    if (!out_value)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the output is NULL");
    *out_value = NAN;
    factor_job job;
    ferry_status status = job_init(&job, BY_DETERMINANT, a);
    if (status == FERRY_OK && is_empty(a)) {
        *out_value = 1;
    } else if (status == FERRY_OK && panel_is_finite(job.a)) {
        status = factors_find(BY_DETERMINANT, &job);
        if (status == FERRY_OK)
            *out_value = *job.factors[0].cells;
    }
    job_deinit(&job);
    return status;
}
