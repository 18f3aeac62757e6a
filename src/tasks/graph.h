/* The order between unfinished tasks. */
#ifndef FERRY_TASKS_GRAPH_H
#define FERRY_TASKS_GRAPH_H

#include "tasks/task.h"

/* Puts a task behind its predecessors, or else on its executor's ready list. */
ferry_status ferry_graph_add(ferry_task *task);

/* Takes out a task that has finished, and readies those that waited only for it. */
void ferry_graph_remove(ferry_task *task);

/* Sets an active task aside on `list`, to wait for the user; or makes one active again. */
void ferry_graph_park(ferry_task *task, ferry_task_state state, ferry_link *list);
void ferry_graph_activate(ferry_task *task);

/* Whether a task not yet added would follow one that bears `stamp`. */
bool ferry_graph_follows_stamp(const ferry_task *task, uint64_t stamp);

/* A ferry_next_use, from the accesses of unfinished tasks. */
ferry_use ferry_graph_next_use(const ferry_window *window);

#endif
