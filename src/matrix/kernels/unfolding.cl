/*
 * Each pass of a convolution is a product of `a` and an unfolded `b`, which is never stored:
 *
 *     pass              rows       columns                    terms
 *     forward           filters    (image, position)          (channel, window's cell)
 *     image gradient    channels   (image, cell)              (filter, window's cell)
 *     filter gradient   filters    (channel, window's cell)    (image, position)
 *
 * A column and a term each name a plane of `b` and a step down and across it, and the cell that
 * they share is at the sum of the two. Steps back wrap round, to far outside the plane.
 */

/* The columns, or the terms: blocks of `area` indexes, in lines of `width`. */
typedef struct {
    uint count, area, width;
    uint b_step, other_step; /* of a block: in `b`, and in `out` for columns or `a` for terms */
    uint y_step, x_step, y_first, x_first;
} axis;

typedef struct {
    axis cols, terms;
    uint rows, a_step, out_step;
    uint height, width;        /* of a plane of `b` */
    uint y_spacing, x_spacing; /* the steps from one of its cells to the next */
} unfolding;

/* What one column, or one term, adds to an index. */
typedef struct {
    uint b, other, y, x;
} offsets;

INLINED axis axis_of(uint blocks, uint height, uint width, uint b_step, uint other_step)
{
    axis made = {blocks * height * width, height * width, width, b_step, other_step, 1, 1, 0, 0};
    return made;
}

INLINED unfolding unfold_images(convolution_plan plan, uint images)
{
    sliding over = plan.over;
    uint plane = plane_cells(over), window = window_cells(over), map = map_cells(over);
    axis positions = axis_of(images, over.down.positions, over.across.positions,
                             plan.channels * plane, plan.filters * map);
    positions.y_step = over.down.stride;
    positions.x_step = over.across.stride;
    positions.y_first = 0 - over.down.padding;
    positions.x_first = 0 - over.across.padding;
    axis weights = axis_of(plan.channels, over.down.window, over.across.window, plane, window);

    unfolding forward = {positions,        weights, plan.filters,
                         weights.count,    map,     over.down.size,
                         over.across.size, 1,       1};
    unfolding of_filters = {
        weights, positions, plan.filters, map, weights.count, over.down.size, over.across.size,
        1,       1};
    if (plan.pass == PASS_FORWARD)
        return forward;
    return of_filters;
}

INLINED unfolding unfold_maps(convolution_plan plan, uint images)
{
    sliding over = plan.over;
    uint plane = plane_cells(over), window = window_cells(over), map = map_cells(over);
    axis cells = axis_of(images, over.down.size, over.across.size, plan.filters * map,
                         plan.channels * plane);
    cells.y_first = over.down.padding;
    cells.x_first = over.across.padding;
    axis weights =
        axis_of(plan.filters, over.down.window, over.across.window, map, plan.channels * window);
    weights.y_step = weights.x_step = UINT_MAX;

    unfolding made = {cells,
                      weights,
                      plan.channels,
                      window,
                      plane,
                      over.down.positions,
                      over.across.positions,
                      over.down.stride,
                      over.across.stride};
    return made;
}

INLINED unfolding unfold(convolution_plan plan, uint images)
{
    if (plan.pass == PASS_IMAGE_GRADIENT)
        return unfold_maps(plan, images);
    return unfold_images(plan, images);
}

/* An index past the end stands for the last. */
INLINED offsets offsets_at(axis along, uint index)
{
    index = min(index, along.count - 1);
    uint block = index / along.area, within = index % along.area;
    offsets at = {block * along.b_step, block * along.other_step + within,
                  within / along.width * along.y_step + along.y_first,
                  within % along.width * along.x_step + along.x_first};
    return at;
}

INLINED bool is_spaced(unfolding u)
{
    return u.y_spacing > 1 || u.x_spacing > 1;
}

/* 0 in the padding, and between the cells of a plane that `is_spaced`. */
INLINED real unfolded_cell(__global const real *b, unfolding u, bool spaced, uint plane, uint y,
                           uint x)
{
    bool is_cell = true;
    if (spaced) {
        is_cell = y % u.y_spacing == 0 && x % u.x_spacing == 0;
        y /= u.y_spacing;
        x /= u.x_spacing;
    }
    return is_cell && y < u.height && x < u.width ? b[plane + y * u.width + x] : 0;
}
