/* The user's threads waiting for tasks, and being refused when the wait could never end. Each wait
 * releases the lock while it sleeps. */
#ifndef FERRY_TASKS_WAIT_H
#define FERRY_TASKS_WAIT_H

#include "tasks/task.h"

/* A submitter is held back at either, until half as many are left. */
enum {
    FERRY_MOST_TASKS = 4096,    /* in the graph */
    FERRY_MOST_COMMANDS = 1024, /* on one lane */
};

ferry_status ferry_wait_for_queue(ferry_queue *queue);
ferry_status ferry_wait_for_event(ferry_event *event);

/* The status of an event whose task and commands have ended. */
ferry_status ferry_event_outcome(const ferry_event *event);

/* Until no task or view touches it, though commands may still be in flight. */
ferry_status ferry_wait_for_array(const ferry_array *array);

/* Adds a view or allocation to the graph, and waits until it is held or over. After an error the
 * view is the caller's to abandon. */
ferry_status ferry_wait_for_view(ferry_task *view);

/* Holds a submitter back while too much is outstanding, unless only views stand in the way. */
void ferry_wait_for_backlog(ferry_executor *executor);

/* Until no task is left and every command has ended. No view may be held. */
void ferry_wait_for_all(ferry_context *context);

/* If every thread whose views starve `task` is waiting for it, refuses one of those waits. */
void ferry_break_starvation(ferry_task *task);

void ferry_wake_waiters(ferry_context *context);

#endif
