#include "sliding.h"

#include <float.h>

const layer awkward_layers[LAYER_COUNT] = {
    {1, 1, {1, {1, 1}, {1, 1}, {1, 1}, {0, 0}, {0}}},
    {5, 3, {2, {7, 6}, {3, 2}, {1, 1}, {1, 0}, {0}}},
    {37, 2, {3, {8, 9}, {2, 3}, {2, 3}, {0, 2}, {0}}},
    {3, 9, {1, {5, 11}, {1, 2}, {3, 4}, {2, 3}, {0}}},
    {2, 1, {2, {4, 5}, {6, 5}, {1, 2}, {1, 0}, {0}}},
    {70, 2, {1, {1, 19}, {1, 4}, {1, 1}, {0, 1}, {0}}},
    {2, 131, {15, {4, 3}, {3, 3}, {1, 1}, {1, 1}, {0}}},
    {3, 2, {67, {3, 3}, {2, 2}, {2, 1}, {1, 0}, {0}}},
};

static size_t positions(const ferry_sliding_window *g, size_t way)
{
    return (g->size[way] + 2 * g->padding[way] - g->window[way]) / g->stride[way] + 1;
}

typedef struct {
    size_t plane, window, map;
} areas;

static areas areas_of(const ferry_sliding_window *g)
{
    return (areas){g->size[0] * g->size[1], g->window[0] * g->window[1],
                   positions(g, 0) * positions(g, 1)};
}

/* Which cell of a plane is under a cell of the window. SIZE_MAX in the padding. */
static size_t under(const ferry_sliding_window *g, size_t position, size_t offset)
{
    size_t y = position / positions(g, 1) * g->stride[0] + offset / g->window[1] - g->padding[0];
    size_t x = position % positions(g, 1) * g->stride[1] + offset % g->window[1] - g->padding[1];
    return y < g->size[0] && x < g->size[1] ? y * g->size[1] + x : SIZE_MAX;
}

/* Convolution */

passes passes_operands(const setting *s, layer of)
{
    areas area = areas_of(&of.geometry);
    return (passes){table_halves(s, of.images, of.geometry.channels * area.plane, 1),
                    table_halves(s, of.filters, of.geometry.channels * area.window, 2),
                    table_halves(s, of.images, of.filters * area.map, 3)};
}

/* Each product of the convolution has a share in both gradients. */
static void add_products(passes sums, passes given, size_t pixel, size_t weight, size_t filter,
                         size_t output)
{
    double w = *cell(given.filters, filter, weight);
    for (size_t image = 0; image < given.images.rows; image++) {
        double x = *cell(given.images, image, pixel), gradient = *cell(given.maps, image, output);
        *cell(sums.maps, image, output) += x * w;
        *cell(sums.images, image, pixel) += gradient * w;
        *cell(sums.filters, filter, weight) += gradient * x;
    }
}

passes passes_by_definition(layer of, passes given)
{
    areas area = areas_of(&of.geometry);
    passes sums = {table_zeros(of.images, given.images.cols),
                   table_zeros(of.filters, given.filters.cols),
                   table_zeros(of.images, given.maps.cols)};
    for (size_t position = 0; position < area.map; position++) {
        for (size_t weight = 0; weight < given.filters.cols; weight++) {
            size_t at = under(&of.geometry, position, weight % area.window);
            for (size_t filter = 0; at != SIZE_MAX && filter < of.filters; filter++)
                add_products(sums, given, weight / area.window * area.plane + at, weight, filter,
                             filter * area.map + position);
        }
    }
    return sums;
}

void passes_free(passes all)
{
    table_free(all.maps);
    table_free(all.filters);
    table_free(all.images);
}

void check_passes(layer of, passes given)
{
    ferry_matrix *x = given.images.matrix, *w = given.filters.matrix, *dy = given.maps.matrix;
    ferry_matrix *y, *dx, *dw;
    assert_ok(ferry_matrix_convolve(of.geometry, x, w, &y));
    assert_ok(ferry_matrix_convolve_image_gradient(of.geometry, w, dy, &dx));
    assert_ok(ferry_matrix_convolve_filter_gradient(of.geometry, x, dy, &dw));
    passes want = passes_by_definition(of, given);
    assert_equal(y, want.maps);
    assert_equal(dx, want.images);
    assert_equal(dw, want.filters);
}

void check_convolution(const setting *s, layer of)
{
    passes given = passes_operands(s, of);
    check_passes(of, given);
    passes_free(given);
}

/* Pooling */

typedef struct {
    const double *plane;
    double gradient;
    double *pooled, *plane_gradient;
} one_window;

static void pool_by_definition(ferry_pooling pooling, const ferry_sliding_window *g,
                               size_t position, one_window w)
{
    size_t cells = areas_of(g).window, winner = SIZE_MAX;
    for (size_t offset = 0; offset < cells; offset++) {
        size_t at = under(g, position, offset);
        if (at != SIZE_MAX && pooling == FERRY_POOL_MEAN) {
            *w.pooled += w.plane[at] / (double)cells;
            w.plane_gradient[at] += w.gradient / (double)cells;
        } else if (at != SIZE_MAX && w.plane[at] > *w.pooled) {
            *w.pooled = w.plane[at];
            winner = at;
        }
    }
    if (winner != SIZE_MAX)
        w.plane_gradient[winner] += w.gradient;
}

/* Halves have many ties. */
void check_pooling(const setting *s, ferry_pooling pooling, layer of)
{
    areas area = areas_of(&of.geometry);
    size_t channels = of.geometry.channels;
    table x = table_halves(s, of.images, channels * area.plane, 4);
    table dy = table_halves(s, of.images, channels * area.map, 5);
    table y = table_zeros(dy.rows, dy.cols), dx = table_zeros(x.rows, x.cols);
    for (size_t i = 0; i < y.rows * y.cols; i++) {
        size_t plane = i / area.map * area.plane;
        if (pooling == FERRY_POOL_MAX)
            y.cells[i] = s->type == FERRY_F64 ? -DBL_MAX : -FLT_MAX;
        pool_by_definition(
            pooling, &of.geometry, i % area.map,
            (one_window){x.cells + plane, dy.cells[i], &y.cells[i], dx.cells + plane});
    }

    ferry_matrix *pooled, *gradient;
    double tolerance = pooling == FERRY_POOL_MAX ? 0 : 8 * epsilon(s);
    assert_ok(ferry_matrix_pool(pooling, of.geometry, x.matrix, &pooled));
    assert_ok(ferry_matrix_pool_gradient(pooling, of.geometry, x.matrix, dy.matrix, &gradient));
    assert_near(pooled, y, tolerance);
    assert_near(gradient, dx, tolerance);
    table_free(dy);
    table_free(x);
}
