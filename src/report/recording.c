#include "report/recording.h"

#include "base/try.h"

#include <math.h>
#include <string.h>

ferry_status report_append(void *items, size_t *count, size_t *capacity, const void *item,
                           size_t size)
{
    char *bytes;
    memcpy(&bytes, items, sizeof bytes);
    bytes = ferry_grow(bytes, capacity, *count + 1, size);
    if (!bytes)
        return FERRY_ERR_HOST_MEMORY;
    memcpy(items, &bytes, sizeof bytes);
    memcpy(bytes + size * (*count)++, item, size);
    return FERRY_OK;
}

typedef struct {
    ferry_span_node node;
    size_t index;
} place;

ferry_status report_trace_find(report_trace *trace, uint64_t number, double time,
                               report_recording **out)
{
    ferry_span key = {number, number + 1};
    place *found = ferry_tree_first(&trace->places, key);
    if (!found) {
        FERRY_TRY(REPORT_APPEND(trace->contexts, {.number = number, .start = time, .stop = time}));
        found = ferry_alloc(sizeof *found);
        if (!found)
            return FERRY_ERR_HOST_MEMORY;
        *found = (place){.node.span = key, .index = trace->contexts.count - 1};
        ferry_tree_insert(&trace->places, &found->node);
    }
    *out = &trace->contexts.items[found->index];
    return FERRY_OK;
}

static int by_time(const void *a, const void *b)
{
    const report_move *x = a, *y = b;
    return (x->time > y->time) - (x->time < y->time);
}

static int by_start(const void *a, const void *b)
{
    const report_interval *x = a, *y = b;
    return (x->start > y->start) - (x->start < y->start);
}

static void merge(report_intervals *intervals)
{
    if (!intervals->count)
        return;
    qsort(intervals->items, intervals->count, sizeof *intervals->items, by_start);
    report_interval *last = intervals->items;
    REPORT_EACH (next, *intervals) {
        if (next->start <= last->stop)
            last->stop = fmax(last->stop, next->stop);
        else
            *++last = *next;
    }
    intervals->count = (size_t)(last - intervals->items) + 1;
}

void report_recording_settle(report_recording *recording)
{
    if (recording->moves.count)
        qsort(recording->moves.items, recording->moves.count, sizeof(report_move), by_time);
    for (report_lane lane = 0; lane < REPORT_LANES; lane++)
        merge(&recording->busy[lane]);
}

void report_trace_deinit(report_trace *trace)
{
    REPORT_EACH (recording, trace->contexts) {
        REPORT_EACH (array, recording->arrays) {
            free(array->name);
            free(array->origin);
        }
        REPORT_EACH (task, recording->tasks)
            free(task->title);
        for (report_lane lane = 0; lane < REPORT_LANES; lane++)
            free(recording->busy[lane].items);
        free(recording->arrays.items);
        free(recording->tasks.items);
        free(recording->accesses.items);
        free(recording->steps.items);
        free(recording->moves.items);
    }
    free(trace->contexts.items);
    ferry_span all = {0, SIZE_MAX};
    FERRY_TREE_EACH (one, &trace->places, place, all) {
        ferry_tree_remove(&trace->places, &one->node);
        free(one);
    }
}
