/* What convolution and pooling both do before they start. */
#ifndef FERRY_MATRIX_NEURAL_GEOMETRY_H
#define FERRY_MATRIX_NEURAL_GEOMETRY_H

#include "matrix/matrix.h"
#include "matrix/shared/windows.h"

#include <ferry/neural.h>

/* Checks the geometry, which includes that `channels` planes have fewer than 2^31 cells. */
ferry_status geometry_check(const ferry_sliding_window *geometry, sliding *out);

/* Checks that `count` blocks of `height` x `width` cells are fewer than 2^31. */
ferry_status geometry_check_cells(const char *what, size_t count, size_t height, size_t width);

/* Checks that each row of `a` is `count` blocks of `size[0]` x `size[1]` cells. */
ferry_status geometry_check_rows(const char *what, const ferry_matrix *a, size_t count,
                                 const size_t size[2]);

/* Checks that `gradient` has `count` maps for each of `images` images. */
ferry_status geometry_check_gradient(const ferry_matrix *gradient, size_t images, size_t count,
                                     sliding over);

/* Sends an operation to the host after all, unless the device has room for `cells` at once. */
void operation_require_room(operation *op, size_t cells);

#endif
