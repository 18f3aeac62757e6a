/* The host's side of the routines. Each file in this folder is compiled once for each type. */
#ifndef FERRY_MATRIX_HOST_H
#define FERRY_MATRIX_HOST_H

#include "matrix/shared/operators.h"

#include <ferry/task.h>

typedef ferry_status host_task(const ferry_piece *piece, void *unused);

host_task host_map_f32, host_map_f64;
host_task host_sequence_f32, host_sequence_f64;
host_task host_fold_rows_f32, host_fold_rows_f64;
host_task host_fold_columns_f32, host_fold_columns_f64;
host_task host_fused_map_f32, host_fused_map_f64;
host_task host_fused_rows_f32, host_fused_rows_f64;
host_task host_fused_columns_f32, host_fused_columns_f64;
host_task host_scan_f32, host_scan_f64;
host_task host_copy_f32, host_copy_f64;
host_task host_transpose_f32, host_transpose_f64;
host_task host_product_f32, host_product_f64;
host_task host_thin_product_f32, host_thin_product_f64;
host_task host_row_dots_f32, host_row_dots_f64;
host_task host_weighted_rows_f32, host_weighted_rows_f64;
host_task host_gram_multiply_f32, host_gram_multiply_f64;
host_task host_sparse_rows_f32, host_sparse_rows_f64;
host_task host_convolve_f32, host_convolve_f64;
host_task host_pool_f32, host_pool_f64;

/* What an operator makes of one cell. */
float host_apply_f32(operator_id op, float a, float b);
double host_apply_f64(operator_id op, double a, double b);

/* `a` and `b` are stored by columns, and both are overwritten: `b` with the solutions. */
typedef ferry_status host_solver(int equations, int unknowns, int systems, void *a, void *b);

host_solver host_solve_f32, host_solve_f64;

#endif
