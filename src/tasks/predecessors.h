/* Which unfinished tasks a new one must follow, and why. */
#ifndef FERRY_TASKS_PREDECESSORS_H
#define FERRY_TASKS_PREDECESSORS_H

#include "tasks/edges.h"

/* For a task that is not yet in the graph. May visit one more than once. */
void ferry_visit_predecessors(const ferry_task *task, ferry_visitor visit, void *state);

#endif
