/**
 * Decompositions, by LAPACK. They wait for `a`, which may be sparse, and work on the host in
 * doubles, on a dense copy that lies outside any budget. Results are dense, and of the type of `a`.
 * After a failure, every matrix output is NULL.
 *
 * It is FERRY_ERR_ARGUMENT if a cell is NaN or infinite, or both dimensions exceed 23,000.
 * A bare build has no LAPACKE, and returns FERRY_ERR_UNSUPPORTED.
 */
#ifndef FERRY_DECOMPOSE_H
#define FERRY_DECOMPOSE_H

#include <ferry/matrix.h>

/**
 * The eigenvalues of a square matrix, as a column in ascending order, and an eigenvector for each
 * in the columns of `*out_vectors`. A vector has length 1, and its largest cell is positive. If `a`
 * is symmetric up to rounding, the values are real and the vectors orthogonal.
 *
 * Otherwise `*out_values` has the real parts and `*out_imaginary` the rest. Conjugates are
 * neighbours, the positive one first, and their two columns hold the real and the imaginary part of
 * its vector. `out_imaginary` may be NULL.
 */
FERRY_API ferry_status ferry_matrix_eigen(const ferry_matrix *a, ferry_matrix **out_values,
                                          ferry_matrix **out_imaginary, ferry_matrix **out_vectors);

/**
 * a = u %*% diag(values) %*% t(v). The values are a descending column, as long as the shorter side
 * of `a`. The columns of u and v are orthonormal, and in v the largest cell of each is positive.
 */
FERRY_API ferry_status ferry_matrix_svd(const ferry_matrix *a, ferry_matrix **out_u,
                                        ferry_matrix **out_values, ferry_matrix **out_v);

/**
 * a = Q %*% r, by Householder's method. Both results have the shape of `a`, and r is upper
 * triangular. Q is the product, from left to right, of I - h %*% t(h) / h[k] for each column h of
 * `*out_reflectors` that is not all zeros, where k is the number of that column.
 */
FERRY_API ferry_status ferry_matrix_qr(const ferry_matrix *a, ferry_matrix **out_reflectors,
                                       ferry_matrix **out_r);

/**
 * p %*% a = l %*% u for a square matrix, where p permutes the rows and l has ones on its diagonal.
 * A singular `a` is FERRY_ERR_ARGUMENT.
 */
FERRY_API ferry_status ferry_matrix_lu(const ferry_matrix *a, ferry_matrix **out_p,
                                       ferry_matrix **out_l, ferry_matrix **out_u);

/**
 * The lower triangular l for which a = l %*% t(l). It is FERRY_ERR_ARGUMENT unless `a` is positive
 * definite, and symmetric to six digits or up to rounding.
 */
FERRY_API ferry_status ferry_matrix_cholesky(const ferry_matrix *a, ferry_matrix **out_l);

/** Of a square matrix. It is 0 if `a` is singular, and NaN, not an error, if a cell is not finite.
 */
FERRY_API ferry_status ferry_matrix_determinant(const ferry_matrix *a, double *out_value);

#endif
