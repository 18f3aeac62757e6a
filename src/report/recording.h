/* What a trace says of each context. Times are in seconds. Arrays, tasks, queues and devices keep
 * the trace's numbers, all of which have been checked. */
#ifndef FERRY_REPORT_RECORDING_H
#define FERRY_REPORT_RECORDING_H

#include "backend/catalog.h"
#include "base/alloc.h"
#include "base/span_tree.h"

#include <ferry/arg.h>

#include <stdio.h>

/* Zeroed, a list is empty. Its owner frees `items`. */
#define REPORT_LIST(type)        \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }
#define REPORT_APPEND(list, ...)                                  \
    report_append(&(list).items, &(list).count, &(list).capacity, \
                  (__typeof__(*(list).items)[]){__VA_ARGS__}, sizeof *(list).items)
#define REPORT_EACH(item, list)                            \
    for (__typeof__(*(list).items) *(item) = (list).items; \
         (item) && (item) < (list).items + (list).count; (item)++)
ferry_status report_append(void *items, size_t *count, size_t *capacity, const void *item,
                           size_t size);

typedef struct {
    char spec[32], model[128];
    size_t budget, max_allocation, alignment; /* the host's budget may be 0 */
} report_device;

typedef struct {
    enum { REPORT_ARRAY, REPORT_WRAPPED, REPORT_SCRATCH, REPORT_ALLOCATION, REPORT_PLAIN } kind;
    size_t size; /* the most that it ever was */
    bool is_freed;
    char *name, *origin; /* either may be NULL */
    size_t group;        /* see traffic.h */
} report_array;

typedef struct {
    size_t array;
    ferry_mode mode;
    ferry_span span;
    size_t stride, halo; /* with a stride of 0 it is not by rows */
    bool is_on_host, is_only_assigned;
} report_access;

typedef struct {
    enum { REPORT_WORK, REPORT_VIEW, REPORT_EVICT, REPORT_DISCARD, REPORT_RESIZE } kind;
    char *title; /* its name, and where it came from */
    unsigned device;
    size_t queue;
    bool is_barrier, is_awaited;
    size_t first, count, granule;
    size_t first_access, access_count; /* those to arrays and scratch, where they are not empty */
} report_task;

/* One thing that the program did. */
typedef struct {
    enum {
        REPORT_SUBMIT,
        REPORT_WAIT_FOR_TASK,
        REPORT_WAIT_FOR_QUEUE,
        REPORT_ALLOCATE,
        REPORT_FREE,
        REPORT_PIN,
        REPORT_UNPIN,
    } kind;
    size_t subject; /* a task, a queue or an array */
    unsigned device;
    ferry_span span;
} report_step;

/* One thing that befell some bytes of an array. */
typedef struct {
    enum { REPORT_UPLOAD, REPORT_DOWNLOAD, REPORT_PLACED, REPORT_EVICTED, REPORT_DROPPED } kind;
    bool is_for_room;   /* an eviction that nobody asked for, or a download for any eviction */
    bool is_explicit;   /* a copy that the program submitted */
    double time;        /* when it was decided */
    size_t array, task; /* the task may be 0 */
    ferry_span span;
} report_move;

typedef enum {
    REPORT_HOST,
    REPORT_UPLOADS,
    REPORT_KERNELS,
    REPORT_DOWNLOADS,
    REPORT_LANES
} report_lane;

typedef struct {
    double start, stop;
} report_interval;

typedef REPORT_LIST(report_interval) report_intervals;

typedef struct {
    uint64_t number;
    double start, stop;
    report_device devices[1 + FERRY_MAX_DEVICES]; /* the host's first */
    unsigned device_count;                        /* with the host */
    REPORT_LIST(report_array) arrays;             /* number 1 is at index 0, as for tasks */
    REPORT_LIST(report_task) tasks;
    REPORT_LIST(report_access) accesses;
    size_t queue_count;
    REPORT_LIST(report_step) steps;
    REPORT_LIST(report_move) moves;
    report_intervals busy[REPORT_LANES]; /* over all devices and threads */
    size_t spilled, unspilled;
} report_recording;

typedef struct {
    REPORT_LIST(report_recording) contexts;
    ferry_span_tree places; /* where each number is in `contexts`, while they are being read */
    bool is_cut_short;
} report_trace;

/* Whatever the outcome, report_trace_deinit() follows. `trace` starts zeroed. */
ferry_status report_trace_read(FILE *file, report_trace *trace);
void report_trace_deinit(report_trace *trace);

/* The recording with this number, which starts at `time` if it is new. */
ferry_status report_trace_find(report_trace *trace, uint64_t number, double time,
                               report_recording **out);

/* Once all is read: puts moves in order of time, and makes each lane's intervals disjoint. */
void report_recording_settle(report_recording *recording);

static inline report_array *report_array_at(const report_recording *recording, size_t number)
{
    return &recording->arrays.items[number - 1];
}

static inline report_task *report_task_at(const report_recording *recording, size_t number)
{
    return &recording->tasks.items[number - 1];
}

static inline const report_access *report_access_at(const report_recording *recording,
                                                    const report_task *task, size_t index)
{
    return &recording->accesses.items[task->first_access + index];
}

#endif
