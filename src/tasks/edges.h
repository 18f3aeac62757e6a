/* Finding a task's predecessors, each once, and joining it to them. */
#ifndef FERRY_TASKS_EDGES_H
#define FERRY_TASKS_EDGES_H

#include "tasks/task.h"

/* Starting another spoils it. */
typedef struct {
    uint64_t stamp;
    ferry_task *first; /* linked through `next_reached` */
    size_t count;
} ferry_gathering;

static inline ferry_gathering ferry_gathering_start(ferry_context *context)
{
    return (ferry_gathering){.stamp = ++context->stamp};
}

typedef void (*ferry_visitor)(ferry_task *predecessor, ferry_bond bond, void *state);

/* A ferry_visitor, for a gathering. Of a predecessor's bonds, the strongest counts. */
void ferry_gather(ferry_task *predecessor, ferry_bond bond, void *gathering);

/* Changes nothing if it fails. */
ferry_status ferry_edges_init(ferry_task *task, const ferry_gathering *predecessors);
void ferry_edges_deinit(ferry_task *task);

#endif
