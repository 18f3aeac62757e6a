#include "matrix/sparse/window.h"

#include "matrix/shared/tiles.h"

enum { LONGEST_STRIDE = 1 << 16 };

size_t window_stride(layout of)
{
    return smaller(layout_host(of).max_item, LONGEST_STRIDE);
}

window window_over(ferry_array *array, ferry_mode mode, size_t reach)
{
    return (window){
        .array = array,
        .mode = mode,
        .reach = reach,
        .element_size = ferry_type_size(ferry_array_type(array)),
    };
}

window window_counting(size_t first_number)
{
    return (window){.element_size = sizeof(double), .first_number = first_number};
}

static ferry_status show_numbers(window *w, size_t first, size_t count)
{
    count = larger(count, TILE_ENTRIES);
    double *numbers = malloc(count * sizeof *numbers);
    if (!numbers)
        return no_memory_for("the numbers of a row's entries");
    for (size_t i = 0; i < count; i++)
        numbers[i] = (double)(w->first_number + first + i);
    w->first = first;
    w->view = (ferry_ptr){.data = numbers, .count = count};
    return FERRY_OK;
}

ferry_status window_move(window *w, size_t first, size_t count)
{
    window_close(w);
    if (w->first_number > 0)
        return show_numbers(w, first, count);
    size_t length = ferry_array_count(w->array);
    /* Starting at a multiple of the reach serves a reader that goes back, too. */
    w->first = w->mode == FERRY_OVERWRITE ? first : first - first % w->reach;
    size_t end = smaller(larger(w->first + w->reach, first + count), length);
    ferry_arg range = ferry_range(w->array, w->mode, w->first, end - w->first);
    return ferry_acquire_host(ferry_partial(range), &w->view);
}
