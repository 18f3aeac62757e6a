/* Whoever looks over what the user's code does with each piece; see src/check. Most contexts have
 * none. All calls are under the context's lock, and none releases it. */
#ifndef FERRY_TASKS_INSPECTOR_H
#define FERRY_TASKS_INSPECTOR_H

#include "backend/device.h"

struct ferry_task;

typedef struct ferry_inspection ferry_inspection;

/* The first two may enqueue commands, and then move `*done` past them. */
typedef struct {
    /* The piece's data is current from `after` on. It may set the task's `inspection`. */
    void (*open)(struct ferry_task *task, ferry_frontier after, ferry_fence *done);
    /* The piece's work is all enqueued, and its windows are still pinned. If the inspection remains
     * after this, it is judged once `*done` has passed. */
    void (*close)(struct ferry_task *task, ferry_fence *done);
    /* Each ends an inspection. The first may set the task's failure; the second is for a piece that
     * did not start after all. */
    void (*judge)(struct ferry_task *task);
    void (*cancel)(struct ferry_task *task);
} ferry_inspector;

#endif
