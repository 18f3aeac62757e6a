/* The course of one piece of a task, and the end of the task after its last. */
#ifndef FERRY_TASKS_PIECE_H
#define FERRY_TASKS_PIECE_H

#include "tasks/task.h"

typedef enum {
    FERRY_PIECE_MOVED,     /* it has started or stalled, or the task has failed and may be gone */
    FERRY_PIECE_NO_ROOM,   /* within what `room` allows */
    FERRY_PIECE_MUST_WAIT, /* for `*out_wait` */
} ferry_piece_outcome;

/* Tries to start a ready task's next piece. */
ferry_piece_outcome ferry_piece_start(ferry_task *task, ferry_room room, ferry_fence *out_wait);

/* Takes a ready task aside until `fence` has passed. */
void ferry_task_stall(ferry_task *task, ferry_fence fence);

/* The user's code is done with a piece: a C task has returned, or a view has been released. For a
 * view under inspection on a device it sleeps, and releases the lock meanwhile. */
void ferry_piece_end(ferry_task *task);

/* Ends a task with this thread's message. The task may be gone. */
void ferry_task_fail(ferry_task *task, ferry_status status);

/* The call that made the task is about to return. The task may be gone. */
void ferry_task_abandon(ferry_task *task);

#endif
