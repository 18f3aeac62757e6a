#include "tasks/recycling.h"
#include "base/cache.h"

#include <string.h>

#define LARGEST_KEPT (8 * FERRY_KIB)
#ifdef __SANITIZE_ADDRESS__
#define MOST_KEPT ((size_t)0) /* or the use of a finished task would go unnoticed */
#else
#define MOST_KEPT (4 * FERRY_MIB)
#endif

ferry_task *ferry_recycling_take(ferry_recycling *recycling, size_t size)
{
    ferry_task *task = atomic_exchange(&recycling->offered, NULL);
    size_t capacity = task ? task->capacity : 0;
    if (task && capacity >= size) {
        memset(task, 0, size);
    } else {
        free(task);
        task = ferry_alloc(size);
        capacity = size;
    }
    if (task) {
        task->size = size;
        task->capacity = capacity;
    }
    return task;
}

void ferry_recycling_give(ferry_recycling *recycling, ferry_task *task)
{
    if (task->capacity > LARGEST_KEPT || recycling->bytes + task->capacity > MOST_KEPT) {
        free(task);
        return;
    }
    recycling->bytes += task->capacity;
    task->next_reached = recycling->kept;
    recycling->kept = task;
}

void ferry_recycling_offer(ferry_recycling *recycling)
{
    ferry_task *task = recycling->kept;
    if (!task || recycling->offered)
        return;
    recycling->bytes -= task->capacity;
    recycling->kept = task->next_reached;
    if (recycling->kept)
        ferry_prefetch_for_writing(recycling->kept, task->size);
    atomic_store_explicit(&recycling->offered, task, memory_order_release);
}

void ferry_recycling_deinit(ferry_recycling *recycling)
{
    for (ferry_task *task; (task = recycling->kept); free(task))
        recycling->kept = task->next_reached;
    free(recycling->offered);
}
