/* An allocation on a device is an array, a window and a block. When an idle one is freed, the block
 * goes back to the pool, and the other two stay behind as a husk for the next allocation. Making
 * and unmaking them would cost more than the pool does. Husks stay among the context's arrays, and
 * go with them. */
#ifndef FERRY_TASKS_HUSKS_H
#define FERRY_TASKS_HUSKS_H

#include "tasks/context.h"

/* Does all that ferry_queue_free() would, or else nothing, and returns false. */
bool ferry_husk_leave(const ferry_queue *queue, ferry_array *allocation);

/* Makes an allocation in FERRY_SPACE_DEVICE from a husk, which there must be, and free room. */
ferry_status ferry_husk_fill(ferry_executor *executor, size_t size, ferry_window **out);

#endif
