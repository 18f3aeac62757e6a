/* Pooling goes by planes, wherever one image ends and the next begins. */
#include "matrix/forms.h"
#include "matrix/neural/geometry.h"
#include "matrix/try.h"

enum { ITEM_CELLS = 1 << 14 };

/* An operand that is not read is NULL. */
static ferry_arg in_rows(const site *at, const ferry_matrix *a, size_t cols, size_t per_item)
{
    return a ? dense_by_rows(dense_wrapped(matrix_cells(a), cols), FERRY_READ, per_item)
             : ferry_whole(at->engine->nothing, FERRY_READ);
}

static ferry_status run(operation *op, pooling_plan plan, const ferry_matrix *images,
                        const ferry_matrix *gradient)
{
    size_t plane = plane_cells(plan.over), map = map_cells(plan.over);
    size_t made = plan.is_gradient ? plane : map;
    size_t touched = made + (images ? plane : 0) + (gradient ? map : 0);
    operation_require_room(op, touched);
    const site *at = &op->at;
    plan.per_item = site_rows_per_item(at, ITEM_CELLS / larger(plane, map), touched);

    size_t planes = smaller(plan.per_item, plan.planes);
    extent size = {parts_of(plan.planes, plan.per_item), 1, planes * made,
                   planes * (touched + map * window_cells(plan.over))};
    return site_run(
        at, ROUTINE_POOL, size,
        FERRY_ARGS(dense_by_rows(dense_wrapped(op->out, made), FERRY_OVERWRITE, plan.per_item),
                   in_rows(at, images, plane, plan.per_item),
                   in_rows(at, gradient, map, plan.per_item), ferry_value(&plan, sizeof plan)));
}

/* `gradient` is NULL going forward. */
static ferry_status pool(ferry_pooling pooling, const ferry_sliding_window *geometry,
                         const ferry_matrix *images, const ferry_matrix *gradient,
                         ferry_matrix **out)
{
    if ((unsigned)pooling > FERRY_POOL_MEAN)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a kind of pooling", pooling);
    size_t rows = images->rows, channels = geometry->channels;
    pooling_plan plan = {.planes = rows * channels,
                         .is_max = pooling == FERRY_POOL_MAX,
                         .is_gradient = gradient != NULL};
    TRY(geometry_check(geometry, &plan.over));
    TRY(geometry_check_rows("images", images, channels, geometry->size));
    if (gradient)
        TRY(geometry_check_gradient(gradient, rows, channels, plan.over));

    size_t cols = gradient ? images->cols : channels * map_cells(plan.over);
    double flops = (double)plan.planes * map_cells(plan.over) * window_cells(plan.over);
    dense_operands given = {.in = {gradient && !plan.is_max ? NULL : images, gradient}};
    TRY(dense_operands_begin(&given));
    const ferry_matrix *planes = given.in[0], *maps = given.in[1];
    operation op;
    ferry_status status = operation_begin(
        (demand){{planes ? planes : maps, planes ? maps : NULL}, NULL, rows, cols, flops}, &op);
    if (status == FERRY_OK)
        status = operation_end(&op, plan.planes ? run(&op, plan, planes, maps) : FERRY_OK, out);
    return dense_operands_end(&given, status);
}

ferry_status ferry_matrix_pool(ferry_pooling pooling, ferry_sliding_window geometry,
                               const ferry_matrix *images, ferry_matrix **out)
{
    TRY(matrix_check(images, images, out));
    return pool(pooling, &geometry, images, NULL, out);
}

ferry_status ferry_matrix_pool_gradient(ferry_pooling pooling, ferry_sliding_window geometry,
                                        const ferry_matrix *images, const ferry_matrix *gradient,
                                        ferry_matrix **out)
{
    TRY(matrix_check(images, gradient, out));
    return pool(pooling, &geometry, images, gradient, out);
}
