/* The part of LAPACKE that solves: column-major, and for gels, tall and not transposed. */
#ifndef FERRY_SUBSTITUTES_LAPACKE_H
#define FERRY_SUBSTITUTES_LAPACKE_H

typedef int lapack_int;

enum { LAPACK_COL_MAJOR = 102, LAPACK_WORK_MEMORY_ERROR = -1010 };

int LAPACKE_sgesv_work(int layout, int order, int systems, float *a, int a_step, int *pivots,
                       float *b, int b_step);
int LAPACKE_dgesv_work(int layout, int order, int systems, double *a, int a_step, int *pivots,
                       double *b, int b_step);

int LAPACKE_sgels_work(int layout, char turn, int rows, int cols, int systems, float *a, int a_step,
                       float *b, int b_step, float *work, int work_size);
int LAPACKE_dgels_work(int layout, char turn, int rows, int cols, int systems, double *a,
                       int a_step, double *b, int b_step, double *work, int work_size);

#endif
