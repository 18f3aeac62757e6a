/* The plans of convolution and pooling. Like plans.h, this is compiled as C and as OpenCL C. */
#ifndef FERRY_MATRIX_WINDOWS_H
#define FERRY_MATRIX_WINDOWS_H

/* How a window slides in one direction. Even the padded size is below 2^31. */
typedef struct {
    uint32_t size, window, stride, padding;
    uint32_t positions;
} slide;

/* A plane is one channel of an image, and a map is one channel of a result. */
typedef struct {
    slide down, across;
} sliding;

static inline uint32_t plane_cells(sliding over)
{
    return over.down.size * over.across.size;
}

static inline uint32_t window_cells(sliding over)
{
    return over.down.window * over.across.window;
}

static inline uint32_t map_cells(sliding over)
{
    return over.down.positions * over.across.positions;
}

/* It is empty unless `first` is less than `end`. */
typedef struct {
    uint32_t first, end;
} stretch;

/* What a convolution makes, and from which `a` and `b`. */
typedef enum {
    PASS_FORWARD,         /* maps, from filters and images */
    PASS_IMAGE_GRADIENT,  /* images, from filters and maps */
    PASS_FILTER_GRADIENT, /* filters, from maps and images: each item writes its own */
} convolution_pass;

/* An item is a few images, and has fewer than 2^31 cells of each array. */
typedef struct {
    uint64_t pass;
    uint64_t images, per_item;
    uint32_t channels, filters;
    sliding over;
} convolution_plan;

/* The cells of one image, of its maps, and of all the filters. */
typedef struct {
    uint64_t image, maps, filters;
} convolution_cells;

static inline convolution_cells convolution_cells_of(convolution_plan plan)
{
    convolution_cells cells;
    cells.image = (uint64_t)plan.channels * plane_cells(plan.over);
    cells.maps = (uint64_t)plan.filters * map_cells(plan.over);
    cells.filters = (uint64_t)plan.filters * plan.channels * window_cells(plan.over);
    return cells;
}

/* One item of a convolution: its size, and the index of its first cell in each array. */
typedef struct {
    uint64_t images;
    uint64_t out, a, b;
} convolution_item;

/* For arrays that start at item `origin`. */
static inline convolution_item convolution_locate(convolution_plan plan, uint64_t origin,
                                                  uint64_t index)
{
    convolution_cells cells = convolution_cells_of(plan);
    uint64_t images = index * plan.per_item * cells.image;
    uint64_t maps = index * plan.per_item * cells.maps;
    convolution_item item;
    item.images = smaller(plan.per_item, plan.images - (origin + index) * plan.per_item);
    item.out = plan.pass == PASS_FORWARD          ? maps
               : plan.pass == PASS_IMAGE_GRADIENT ? images
                                                  : index * cells.filters;
    item.a = plan.pass == PASS_FILTER_GRADIENT ? maps : 0;
    item.b = plan.pass == PASS_IMAGE_GRADIENT ? maps : images;
    return item;
}

/* An item is a few planes. */
typedef struct {
    uint64_t planes, per_item;
    uint32_t is_max, is_gradient;
    sliding over;
} pooling_plan;

#endif
