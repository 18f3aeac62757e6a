/**
 * Convolution and pooling of images, with their gradients. What <ferry/matrix.h> says of operations
 * holds here too.
 *
 * A row of a matrix is one image: its channels in turn, each of them row by row. A filter is laid
 * out likewise, and so is a result. Sparse operands are made dense first.
 *
 * A batch may exceed the device's budget. An operation runs on the host if a quarter of that budget
 * cannot hold one image, its result and the filters; or, in pooling, one channel and its result.
 */
#ifndef FERRY_NEURAL_H
#define FERRY_NEURAL_H

#include <ferry/matrix.h>

/**
 * How a window slides over an image. Each pair is down, then across, and in each direction the
 * result has (size + 2 * padding - window) / stride + 1 cells.
 *
 * A size, window or stride is at least 1, and the window fits in the padded image. An image, its
 * result and the filters each have fewer than 2^31 cells.
 */
typedef struct {
    size_t channels;
    size_t size[2], window[2], stride[2], padding[2];
    uint64_t reserved[7];
} ferry_sliding_window;

/* Convolution. Filters are not flipped, and the padding is zeros. */

/** `filters` has a row for each channel of the result. */
FERRY_API ferry_status ferry_matrix_convolve(ferry_sliding_window geometry,
                                             const ferry_matrix *images,
                                             const ferry_matrix *filters, ferry_matrix **out);

/** From the `gradient` of a convolution's result, that of its filters, summed over the images. */
FERRY_API ferry_status ferry_matrix_convolve_filter_gradient(ferry_sliding_window geometry,
                                                             const ferry_matrix *images,
                                                             const ferry_matrix *gradient,
                                                             ferry_matrix **out);

/** From the `gradient` of a convolution's result, that of its images. */
FERRY_API ferry_status ferry_matrix_convolve_image_gradient(ferry_sliding_window geometry,
                                                            const ferry_matrix *filters,
                                                            const ferry_matrix *gradient,
                                                            ferry_matrix **out);

/* Pooling, of each channel by itself */

typedef enum {
    /**
     * Passes over the padding. It is NaN if any cell is, and never below the type's least finite
     * number. The gradient goes to the first of the greatest cells that are above that number.
     */
    FERRY_POOL_MAX,
    FERRY_POOL_MEAN, /**< The padding counts, as zeros. */
} ferry_pooling;

FERRY_API ferry_status ferry_matrix_pool(ferry_pooling pooling, ferry_sliding_window geometry,
                                         const ferry_matrix *images, ferry_matrix **out);

/** From the `gradient` of the result of pooling `images`, their own. */
FERRY_API ferry_status ferry_matrix_pool_gradient(ferry_pooling pooling,
                                                  ferry_sliding_window geometry,
                                                  const ferry_matrix *images,
                                                  const ferry_matrix *gradient, ferry_matrix **out);

#endif
