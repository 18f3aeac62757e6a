#include "matrix/neural/geometry.h"

#include "matrix/reserved.h"
#include "matrix/try.h"

static ferry_status check_slide(const ferry_sliding_window *geometry, size_t way, slide *out)
{
    size_t size = geometry->size[way], span = geometry->window[way];
    size_t stride = geometry->stride[way], padding = geometry->padding[way];
    if (!size || !span || !stride)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%s must be at least 1 in each direction",
                               !size   ? "an image's size"
                               : !span ? "a window's size"
                                       : "the stride");
    if ((size | stride | padding) > INT32_MAX || size + 2 * padding > INT32_MAX)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "the stride, and a padded image's sides, must be less than 2^31");
    if (span > size + 2 * padding)
        return ferry_error_set(
            FERRY_ERR_ARGUMENT,
            "a %zu x %zu window does not fit in a %zu x %zu image with a padding of %zu and %zu",
            geometry->window[0], geometry->window[1], geometry->size[0], geometry->size[1],
            geometry->padding[0], geometry->padding[1]);
    *out = (slide){(uint32_t)size, (uint32_t)span, (uint32_t)stride, (uint32_t)padding,
                   (uint32_t)((size + 2 * padding - span) / stride + 1)};
    return FERRY_OK;
}

ferry_status geometry_check_cells(const char *what, size_t count, size_t height, size_t width)
{
    if (larger(count, 1) <= INT32_MAX / height / width)
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_ARGUMENT,
                           "%s would have %zu x %zu x %zu cells, but must have fewer than 2^31",
                           what, count, height, width);
}

ferry_status geometry_check(const ferry_sliding_window *geometry, sliding *out)
{
    if (!IS_ZEROED(geometry->reserved))
        return refuse_unzeroed("ferry_sliding_window");
    TRY(check_slide(geometry, 0, &out->down));
    TRY(check_slide(geometry, 1, &out->across));
    TRY(geometry_check_cells("a window", 1, geometry->window[0], geometry->window[1]));
    TRY(geometry_check_cells("an image's result", 1, out->down.positions, out->across.positions));
    return geometry_check_cells("an image", geometry->channels, geometry->size[0],
                                geometry->size[1]);
}

ferry_status geometry_check_rows(const char *what, const ferry_matrix *a, size_t count,
                                 const size_t size[2])
{
    if (a->cols == count * size[0] * size[1])
        return FERRY_OK;
    return ferry_error_set(
        FERRY_ERR_ARGUMENT, "%s of %zu x %zu x %zu cells need %zu columns, not a %zu x %zu matrix",
        what, count, size[0], size[1], count * size[0] * size[1], a->rows, a->cols);
}

ferry_status geometry_check_gradient(const ferry_matrix *gradient, size_t images, size_t count,
                                     sliding over)
{
    size_t size[] = {over.down.positions, over.across.positions};
    TRY(geometry_check_cells("an image's result", count, size[0], size[1]));
    TRY(geometry_check_rows("gradients", gradient, count, size));
    if (gradient->rows == images)
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_ARGUMENT,
                           "the gradient needs a row for each of %zu images, but is %zu x %zu",
                           images, gradient->rows, gradient->cols);
}

void operation_require_room(operation *op, size_t cells)
{
    ferry_engine *engine = op->at.engine;
    if (!op->at.on_device || cells <= op->at.max_whole)
        return;
    op->at = site_on(engine, engine->host, op->at.type);
    engine->device_ops--;
    engine->host_ops++;
}
