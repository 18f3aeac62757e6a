/* The arithmetic of <ferry/decompose.h>, on plain memory. */
#ifndef FERRY_MATRIX_FACTORS_H
#define FERRY_MATRIX_FACTORS_H

#include <ferry/status.h>

#include <stddef.h>

/* Doubles, column by column, as LAPACK wants them. */
typedef struct {
    int rows, cols;
    double *cells;
} panel;

static inline double *panel_at(panel p, int row, int col)
{
    return p.cells + (size_t)col * (size_t)p.rows + row;
}

typedef enum { BY_EIGEN, BY_SVD, BY_QR, BY_LU, BY_CHOLESKY, BY_DETERMINANT } factoring;

enum { MAX_FACTORS = 3 };

typedef struct {
    panel a;        /* finite and not empty; it is overwritten */
    double epsilon; /* of the type that it came from */
    /* Zeros in the shapes of the public call's results, but the SVD's v is transposed. */
    panel factors[MAX_FACTORS];
} factor_job;

ferry_status factors_find(factoring method, const factor_job *job);

#endif
