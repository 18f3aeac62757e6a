/* The memory of finished tasks, kept for the next ones. One thread makes tasks and another ends
 * them, which is malloc()'s worst case. */
#ifndef FERRY_TASKS_RECYCLING_H
#define FERRY_TASKS_RECYCLING_H

#include "tasks/task.h"

/* A zeroed task of at least `size` bytes, which free() will also take. Needs no lock. */
ferry_task *ferry_recycling_take(ferry_recycling *recycling, size_t size);

void ferry_recycling_give(ferry_recycling *recycling, ferry_task *task);

/* Puts one within reach of the next ferry_recycling_take(). */
void ferry_recycling_offer(ferry_recycling *recycling);

void ferry_recycling_deinit(ferry_recycling *recycling);

#endif
