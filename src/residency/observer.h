/* Whoever is told what a context decides and does; see src/trace. Most contexts have none, and pay
 * only the test in FERRY_OBSERVE. All calls are under the context's lock, and none can fail. */
#ifndef FERRY_RESIDENCY_OBSERVER_H
#define FERRY_RESIDENCY_OBSERVER_H

#include "backend/device.h"
#include "base/span.h"
#include "base/thread.h"

struct ferry_array;
struct ferry_queue;
struct ferry_task;
struct ferry_window;

/* Bytes on their way to `to`: from `from`, or zeros if that is NULL. */
typedef struct {
    const struct ferry_window *from, *to;
    size_t from_position, to_position, size;
    bool is_from_host, is_to_host;
    ferry_stamp *start; /* from `stamp` */
} ferry_movement;

/* `since` is a time from ferry_observer_clock(). */
typedef struct ferry_observer ferry_observer;
struct ferry_observer {
    /* The room that it wants in each task, as `note`, and how to fill that in without the lock. */
    size_t note_size;
    void (*task_made)(ferry_observer *self, struct ferry_task *task);

    void (*task_added)(ferry_observer *self, const struct ferry_task *task);
    /* What follows is done for this task; NULL for none. */
    void (*serving)(ferry_observer *self, const struct ferry_task *task);
    void (*piece_planned)(ferry_observer *self, const struct ferry_task *task);
    /* Around a piece's commands. `done` is behind them, and has no device if none was enqueued. */
    void (*piece_issuing)(ferry_observer *self, struct ferry_task *task, ferry_frontier after);
    void (*piece_issued)(ferry_observer *self, struct ferry_task *task, ferry_fence done);
    void (*slice_ran)(ferry_observer *self, const struct ferry_task *task, size_t first,
                      size_t count, double since);
    /* For `queue`, or if that is NULL, for the task numbered `sequence`. */
    void (*waited)(ferry_observer *self, const struct ferry_queue *queue, uint64_t sequence,
                   double since);
    void (*array_gone)(ferry_observer *self, const struct ferry_array *array);

    void (*window_made)(ferry_observer *self, const struct ferry_window *window);
    void (*window_going)(ferry_observer *self, const struct ferry_window *window);
    /* What follows is done to evict a window, on these grounds; NULL when that is over. */
    void (*evicting)(ferry_observer *self, const char *grounds);
    /* Around a movement's command, as for a piece. */
    ferry_stamp *(*stamp)(ferry_device *device, ferry_lane lane, ferry_frontier after);
    void (*moved)(ferry_observer *self, const ferry_movement *movement, ferry_fence done);
    void (*paged)(ferry_observer *self, const struct ferry_window *window, ferry_span span,
                  bool is_to_disk, double since);
};

#define FERRY_OBSERVE(observer, hook, ...)           \
    do {                                             \
        if (__builtin_expect(!!(observer), false))   \
            (observer)->hook(observer, __VA_ARGS__); \
    } while (0)

static inline double ferry_observer_clock(const ferry_observer *observer)
{
    return observer ? ferry_clock() : 0;
}

#endif
