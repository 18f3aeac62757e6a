#include "base/span_set.h"

#include "base/alloc.h"
#include "base/try.h"

#include <string.h>

/* The index of the first run that ends at or after `position`. */
static size_t first_reaching(const ferry_span_set *set, size_t position)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ferry_set_runs(set)[middle].end < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The index of the first run, from `index` on, that begins after `position`. */
static size_t first_beyond(const ferry_span_set *set, size_t index, size_t position)
{
    while (index < set->count && ferry_set_runs(set)[index].begin <= position)
        index++;
    return index;
}

static ferry_status reserve(ferry_span_set *set, size_t count)
{
    if (count <= ferry_max(set->capacity, 1))
        return FERRY_OK;
    bool was_inline = !set->capacity;
    ferry_span *grown =
        ferry_grow(was_inline ? NULL : set->many, &set->capacity, count, sizeof *grown);
    if (!grown)
        return FERRY_ERR_HOST_MEMORY;
    if (was_inline)
        *grown = set->only;
    set->many = grown;
    return FERRY_OK;
}

/* Replaces the runs from `first` up to `last` with `count` others. */
static ferry_status splice(ferry_span_set *set, size_t first, size_t last, const ferry_span *others,
                           size_t count)
{
    size_t tail = set->count - last, total = first + count + tail;
    FERRY_TRY(reserve(set, total));
    ferry_span *runs = (ferry_span *)ferry_set_runs(set);
    memmove(runs + first + count, runs + last, tail * sizeof *runs);
    memcpy(runs + first, others, count * sizeof *runs);
    set->count = total;
    return FERRY_OK;
}

void ferry_set_clear(ferry_span_set *set)
{
    if (set->capacity)
        free(set->many);
    set->count = set->capacity = 0;
}

ferry_status ferry_set_add(ferry_span_set *set, ferry_span span)
{
    if (ferry_set_contains(set, span))
        return FERRY_OK;
    size_t first = first_reaching(set, span.begin), last = first_beyond(set, first, span.end);
    if (first < last)
        span = ferry_span_hull(
            span, ferry_span_hull(ferry_set_runs(set)[first], ferry_set_runs(set)[last - 1]));
    return splice(set, first, last, &span, 1);
}

ferry_status ferry_set_remove(ferry_span_set *set, ferry_span span)
{
    if (ferry_span_is_empty(span))
        return FERRY_OK;
    size_t first = first_reaching(set, span.begin + 1);
    size_t last = first_beyond(set, first, span.end - 1);
    if (first == last)
        return FERRY_OK;

    ferry_span kept[2];
    size_t count = 0;
    if (ferry_set_runs(set)[first].begin < span.begin)
        kept[count++] = (ferry_span){ferry_set_runs(set)[first].begin, span.begin};
    if (ferry_set_runs(set)[last - 1].end > span.end)
        kept[count++] = (ferry_span){span.end, ferry_set_runs(set)[last - 1].end};
    return splice(set, first, last, kept, count);
}

/* Empty, at the end of `within`, if there is no such run or it lies beyond. */
static ferry_span part_of_run(const ferry_span_set *set, size_t index, ferry_span within)
{
    if (index >= set->count || ferry_set_runs(set)[index].begin >= within.end)
        return (ferry_span){within.end, within.end};
    return ferry_span_common(ferry_set_runs(set)[index], within);
}

ferry_span ferry_set_first_run(const ferry_span_set *set, ferry_span within)
{
    return part_of_run(set, first_reaching(set, within.begin + 1), within);
}

ferry_span ferry_set_first_gap(const ferry_span_set *set, ferry_span within)
{
    size_t index = first_reaching(set, within.begin + 1);
    ferry_span run = part_of_run(set, index, within);
    if (run.begin == within.begin) {
        within.begin = run.end;
        run = part_of_run(set, index + 1, within);
    }
    return (ferry_span){within.begin, run.begin};
}

size_t ferry_set_measure(const ferry_span_set *set, ferry_span within)
{
    size_t bytes = 0;
    FERRY_EACH_RUN (run, set, within)
        bytes += ferry_span_size(run);
    return bytes;
}
