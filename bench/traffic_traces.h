/* Patterns of use over equal tiles, and the tiles that each moves under Ferry, LRU and the offline
 * optimum. The traffic benchmark prints them, and the traffic test holds Ferry to them. */
#ifndef FERRY_BENCH_TRAFFIC_TRACES_H
#define FERRY_BENCH_TRAFFIC_TRACES_H

#include <ferry/ferry.h>

enum { TRACE_SLOTS = 32 }; /* the budget, in tiles */
enum { TRACE_MOST_TILES = 128, TRACE_MOST_STEPS = 1536, TRACE_OPERANDS = 3 };

typedef enum {
    PATTERN_SCAN, /* 48 tiles, 10 passes */
    PATTERN_HOT_SET_AND_SCAN,
    PATTERN_SHIFTING,
    PATTERN_SKEWED,
    PATTERN_BLOCKED_PRODUCT,
    PATTERNS
} pattern;

extern const char *const pattern_names[PATTERNS];

/* One task. It may name a tile more than once. */
typedef struct {
    size_t tiles[TRACE_OPERANDS];
    bool updates_last;
} trace_step;

typedef struct {
    trace_step steps[TRACE_MOST_STEPS];
    size_t length;
} trace;

/* The seed chooses the sizes of the pattern's sets as well as the order of use. */
void trace_init(trace *t, pattern kind, uint64_t seed);

/* In tiles. */
typedef struct {
    double uploaded, downloaded;
} traffic;

traffic trace_under_lru(const trace *t, size_t slots);
/* The fewest uploads that the tasks allow in their given order. */
traffic trace_under_optimum(const trace *t, size_t slots);

typedef struct {
    const char *devices;
    size_t tile_bytes;
    size_t wait_every; /* in tasks; 0 for only at the end */
    bool accumulates;  /* every task also updates one small array */
    bool is_gated;     /* no task starts until all have been submitted */
    /* In place of ferry_context_create(), unless it is NULL. */
    ferry_status (*create)(const ferry_options *options, ferry_context **out);
} replay;

ferry_status trace_under_ferry(const trace *t, replay how, traffic *out);

/* Steps of a heat stencil between two grids that together are 1.5 times the budget. */
enum { STENCIL_STEPS = 20, STENCIL_TILES = 3 * TRACE_SLOTS / 4 /* in each grid */ };

/* `*out_is_right` says whether it ended as the same loops do on the host. */
ferry_status stencil_under_ferry(replay how, traffic *out, bool *out_is_right);

#endif
