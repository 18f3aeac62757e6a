/* Guesses when a window will next be used, from when it was used before.
 *
 * LRU is the worst policy on a repeated scan. Expecting the last interval again is nearly the best
 * there, but clings to a working set that has moved on. So both are simulated, each on an imaginary
 * device of the same size, and the real one follows LRU unless that has missed clearly more of
 * late. */
#ifndef FERRY_RESIDENCY_HISTORY_H
#define FERRY_RESIDENCY_HISTORY_H

#include "base/list.h"
#include "base/span_tree.h"

/* A search for a victim weighs this many windows. Taking them from both ends of the order of use
 * finds what either policy wants, at a cost that does not grow. */
enum { FERRY_VICTIM_SAMPLE = 64 };

typedef enum { FERRY_POLICY_INTERVAL, FERRY_POLICY_LRU, FERRY_POLICIES } ferry_policy;

typedef struct {
    ferry_link resident; /* in order of use */
    size_t bytes;
} ferry_simulation;

typedef struct {
    size_t capacity;
    uint64_t clock;       /* counts the pieces run on the device */
    uint64_t scan_period; /* the latest first interval that was too long for LRU */
    ferry_policy followed;
    double lead;    /* how many more bytes LRU has missed than intervals, fading with time */
    size_t novelty; /* bytes used for the first time, less those used again */
    ferry_simulation simulations[FERRY_POLICIES];
    ferry_link ghosts; /* pasts whose windows have gone, oldest first */
    size_t ghost_count;
} ferry_history;

/* The past of one window. It outlives the window, so as to be there when that comes back. */
typedef struct {
    ferry_span_node node;
    ferry_span_tree *tree; /* its array's pasts */
    ferry_history *history;
    uint64_t last_use, last_task;
    uint64_t interval; /* 0 until a second task has used it */
    bool was_written;  /* by its last use */
    ferry_link simulated[FERRY_POLICIES];
    ferry_link ghost_link;
} ferry_past;

void ferry_history_init(ferry_history *history, size_t capacity);

/* The past that a window over `span` left in `tree`, or else a new one; NULL without memory. */
ferry_past *ferry_past_open(ferry_history *history, ferry_span_tree *tree, ferry_span span);
/* Its window has gone. */
void ferry_past_close(ferry_past *past);
/* Its array has gone. The past must be closed. */
void ferry_past_destroy(ferry_past *past);

/* Records a use at the present tick of the clock. */
void ferry_past_touch(ferry_past *past, uint64_t task, bool writes);

/* How far off its next use seems: the greater, the better a victim. */
uint64_t ferry_past_distance(const ferry_past *past);

#endif
