/* The three passes of a convolution. The filters stay put, and images and maps stream past. */
#include "matrix/fold.h"
#include "matrix/forms.h"
#include "matrix/neural/geometry.h"
#include "matrix/try.h"

enum {
    /* Positions in an item: enough to fill its tiles, and to dwarf its partial gradient. */
    ITEM_POSITIONS = 1024,
    HOST_ITEM_POSITIONS = 512, /* there, only items run side by side */
    /* Partial gradients are added up whenever they reach both of these. */
    PARTIAL_CELLS = 1 << 22,
    PARTIAL_ITEMS = 16,
    /* The multiply-adds that take as long as reading a cell. */
    TERMS_PER_EFFORT = 4,
};

/* See convolution_pass for what each of these is. */
typedef struct {
    dense out, a, b;
} operands;

/* A power of two, or all of them. */
static size_t images_per_item(const site *at, convolution_plan plan)
{
    convolution_cells cells = convolution_cells_of(plan);
    bool wants_many = !at->on_device && plan.pass != PASS_FILTER_GRADIENT;
    size_t positions = wants_many ? HOST_ITEM_POSITIONS : ITEM_POSITIONS;
    size_t each = cells.image + cells.maps;
    size_t wanted = smaller(positions / map_cells(plan.over), INT32_MAX / each);
    return smaller(site_rows_per_item(at, wanted, each), plan.images);
}

/* Of the product that a kernel makes of one item. */
static extent extent_of(convolution_plan plan)
{
    size_t positions = plan.per_item * map_cells(plan.over);
    size_t weights = (size_t)plan.channels * window_cells(plan.over);
    extent size = {parts_of(plan.images, plan.per_item), plan.filters, positions,
                   positions * weights * parts_of(plan.filters, TERMS_PER_EFFORT)};
    if (plan.pass == PASS_FILTER_GRADIENT) {
        size.cols = weights;
    } else if (plan.pass == PASS_IMAGE_GRADIENT) {
        size.rows = plan.channels;
        size.cols = plan.per_item * plane_cells(plan.over);
    }
    return size;
}

static ferry_arg arg_for_a(convolution_plan plan, dense a)
{
    return plan.pass == PASS_FILTER_GRADIENT ? dense_by_rows(a, FERRY_READ, plan.per_item)
                                             : dense_whole(a, FERRY_READ);
}

static ferry_status run(const site *at, convolution_plan plan, operands with)
{
    size_t rows_made = plan.pass == PASS_FILTER_GRADIENT ? 1 : plan.per_item;
    plan.images = with.b.rows;
    return site_run(at, ROUTINE_CONVOLVE, extent_of(plan),
                    FERRY_ARGS(dense_by_rows(with.out, FERRY_OVERWRITE, rows_made),
                               arg_for_a(plan, with.a),
                               dense_by_rows(with.b, FERRY_READ, plan.per_item),
                               ferry_value(&plan, sizeof plan)));
}

/* Each item leaves a partial gradient, and these are added in an order that the shapes decide. */
static ferry_status sum_over_images(const site *at, convolution_plan plan, operands with)
{
    dense sum = dense_wrapped(with.out, with.out.count), scratch;
    size_t items = parts_of(plan.images, plan.per_item);
    if (items == 1)
        return run(at, plan, (operands){sum, with.a, with.b});

    size_t at_once = larger(power_of_two_within(PARTIAL_CELLS / sum.count), PARTIAL_ITEMS);
    size_t step = at_once * plan.per_item;
    ferry_status status = site_scratch(at, smaller(at_once, items), sum.count, &scratch);
    for (size_t first = 0; first < plan.images && status == FERRY_OK; first += step) {
        dense images = dense_band(with.b, first, step);
        dense partials = dense_band(scratch, 0, parts_of(images.rows, plan.per_item));
        status = run(at, plan, (operands){partials, dense_band(with.a, first, step), images});
        if (status == FERRY_OK)
            status = dense_fold_columns(
                at, sum, partials, (folding){.term = TERM_CELL, .merge = MERGE_ADD}, first > 0);
    }
    scratch_free(scratch);
    return status;
}

/* cuDNN is only as fast as its calls are large. It gets all the images at once if they fit, and
 * otherwise as many as the runtime would put in a piece. */
static size_t images_per_cudnn_call(const site *at, convolution_plan plan)
{
    convolution_cells cells = convolution_cells_of(plan);
    size_t fitting = smaller(at->max_whole, INT32_MAX) / (cells.image + cells.maps);
    return plan.images <= fitting ? plan.images : power_of_two_within(fitting / 4);
}

static ferry_status run_with_cudnn(const site *at, const cudnn_problem *problem,
                                   cudnn_method method, operands with)
{
    convolution_plan plan = problem->plan;
    at->engine->library_tasks++;
    return cudnn_convolve(
        &at->engine->cudnn, problem, method,
        plan.pass == PASS_FILTER_GRADIENT ? dense_whole(with.out, FERRY_OVERWRITE)
                                          : dense_by_rows(with.out, FERRY_OVERWRITE, plan.per_item),
        arg_for_a(plan, with.a), dense_by_rows(with.b, FERRY_READ, plan.per_item));
}

static ferry_status convolve_dense(operation *op, convolution_plan plan, dense a, dense b)
{
    convolution_cells cells = convolution_cells_of(plan);
    if (!plan.images || !cells.filters)
        return FERRY_OK;
    operation_require_room(op, cells.image + cells.maps + cells.filters);
    const site *at = &op->at;
    operands with = {op->out, a, b};

    if (at->on_device) {
        cudnn_problem problem = {plan, at->type, at->max_whole * ferry_type_size(at->type)};
        problem.plan.per_item = images_per_cudnn_call(at, plan);
        cudnn_method method = cudnn_choose(&at->engine->cudnn, &problem);
        if (method.exists)
            return run_with_cudnn(at, &problem, method, with);
    }
    plan.per_item = images_per_item(at, plan);
    return (plan.pass == PASS_FILTER_GRADIENT ? sum_over_images : run)(at, plan, with);
}

static ferry_status convolve(convolution_plan plan, const ferry_matrix *a, const ferry_matrix *b,
                             ferry_matrix **out)
{
    convolution_cells cells = convolution_cells_of(plan);
    demand need = {
        .rows = plan.images,
        .cols = plan.pass == PASS_FORWARD ? cells.maps : cells.image,
        .flops = 2.0 * (double)plan.images * map_cells(plan.over) * (double)cells.filters,
    };
    if (plan.pass == PASS_FILTER_GRADIENT) {
        need.rows = plan.filters;
        need.cols = (size_t)plan.channels * window_cells(plan.over);
    }

    dense_operands given = {.in = {a, b}};
    TRY(dense_operands_begin(&given));
    need.inputs[0] = a = given.in[0];
    need.inputs[1] = b = given.in[1];
    operation op;
    ferry_status status = operation_begin(need, &op);
    if (status == FERRY_OK)
        status =
            operation_end(&op, convolve_dense(&op, plan, matrix_cells(a), matrix_cells(b)), out);
    return dense_operands_end(&given, status);
}

/* Completes a plan whose geometry has been checked. */
static ferry_status plan_filters(convolution_plan *plan, size_t channels, size_t filters)
{
    sliding over = plan->over;
    TRY(geometry_check_cells("an image's result", filters, over.down.positions,
                             over.across.positions));
    plan->channels = (uint32_t)channels;
    plan->filters = (uint32_t)filters;
    return geometry_check_cells("the filters", filters * channels, over.down.window,
                                over.across.window);
}

static ferry_status plan_with(const ferry_sliding_window *geometry, const ferry_matrix *filters,
                              convolution_plan *plan)
{
    TRY(geometry_check(geometry, &plan->over));
    TRY(geometry_check_rows("filters", filters, geometry->channels, geometry->window));
    return plan_filters(plan, geometry->channels, filters->rows);
}

ferry_status ferry_matrix_convolve(ferry_sliding_window geometry, const ferry_matrix *images,
                                   const ferry_matrix *filters, ferry_matrix **out)
{
    TRY(matrix_check(images, filters, out));
    convolution_plan plan = {PASS_FORWARD, .images = images->rows};
    TRY(plan_with(&geometry, filters, &plan));
    TRY(geometry_check_rows("images", images, geometry.channels, geometry.size));
    return convolve(plan, filters, images, out);
}

ferry_status ferry_matrix_convolve_image_gradient(ferry_sliding_window geometry,
                                                  const ferry_matrix *filters,
                                                  const ferry_matrix *gradient, ferry_matrix **out)
{
    TRY(matrix_check(filters, gradient, out));
    convolution_plan plan = {PASS_IMAGE_GRADIENT, .images = gradient->rows};
    TRY(plan_with(&geometry, filters, &plan));
    TRY(geometry_check_gradient(gradient, plan.images, plan.filters, plan.over));
    return convolve(plan, filters, gradient, out);
}

ferry_status ferry_matrix_convolve_filter_gradient(ferry_sliding_window geometry,
                                                   const ferry_matrix *images,
                                                   const ferry_matrix *gradient, ferry_matrix **out)
{
    TRY(matrix_check(images, gradient, out));
    convolution_plan plan = {PASS_FILTER_GRADIENT, .images = images->rows};
    TRY(geometry_check(&geometry, &plan.over));
    TRY(geometry_check_rows("images", images, geometry.channels, geometry.size));
    TRY(plan_filters(&plan, geometry.channels, parts_of(gradient->cols, map_cells(plan.over))));
    TRY(geometry_check_gradient(gradient, plan.images, plan.filters, plan.over));
    return convolve(plan, gradient, images, out);
}
