/* A window slides over an array on the host, so that an array need not fit in the host's budget. */
#ifndef FERRY_MATRIX_SPARSE_WINDOW_H
#define FERRY_MATRIX_SPARSE_WINDOW_H

#include "matrix/sparse/layout.h"

#include <stdlib.h>

typedef struct {
    ferry_array *array; /* borrowed */
    ferry_mode mode;
    size_t reach; /* the elements that it shows at a time, unless more are asked for */
    size_t element_size;
    size_t first;
    ferry_ptr view;
    size_t first_number; /* if it is not 0, there is no array, and the view is on the heap */
} window;

/* The reach for going through an array in order, beside a few others. */
size_t window_stride(layout of);

/* It shows nothing yet. window_close() must follow. */
window window_over(ferry_array *array, ferry_mode mode, size_t reach);

/* It shows the doubles `first_number`, `first_number` + 1, and so on without end. */
window window_counting(size_t first_number);

ferry_status window_move(window *w, size_t first, size_t count);

/* Makes it show `count` elements from `first`, which is at least one. */
static inline ferry_status window_show(window *w, size_t first, size_t count)
{
    bool shown = first >= w->first && first + count <= w->first + w->view.count;
    return shown ? FERRY_OK : window_move(w, first, count);
}

static inline void *window_at(const window *w, size_t index)
{
    return (char *)w->view.data + (index - w->first) * w->element_size;
}

/* It may be shown again afterwards. */
static inline void window_close(window *w)
{
    if (w->first_number > 0) {
        free(w->view.data);
        w->view = (ferry_ptr){0};
    } else {
        ferry_release(&w->view);
    }
}

#endif
