/* A context and the objects that it owns. One lock guards them all, and everything in this folder
 * runs under it unless it says otherwise. Nothing holds it while it sleeps or runs the user's code.
 */
#ifndef FERRY_TASKS_CONTEXT_H
#define FERRY_TASKS_CONTEXT_H

#include "base/bell.h"
#include "base/process.h"
#include "kernel/signature.h"
#include "residency/memory.h"
#include "tasks/inspector.h"

#include <ferry/task.h>

typedef struct ferry_task ferry_task;

/* A thread that sleeps on one lane for as long as some task waits for it. */
typedef struct {
    ferry_context *context;
    ferry_fence wanted;
    bool is_alerted, is_running;
    pthread_t thread;
    pthread_cond_t alert;
} ferry_watcher;

/* The threads that run C tasks. They start as they are needed. */
typedef struct {
    ferry_link runnable; /* tasks with a slice that no thread has taken */
    pthread_t *threads;
    unsigned count, limit;
    unsigned searching; /* awake, and about to look at `runnable` */
    ferry_bell bell;    /* for those of them that found nothing there */
    unsigned sleeping, wakeups;
    pthread_cond_t wake;
} ferry_workers;

enum { FERRY_MOST_HUSKS = 64 };

/* Where tasks run: the host, or one device. All of its queues share it. */
typedef struct {
    ferry_context *context;
    ferry_device device; /* on the host, only its description */
    ferry_memory memory;
    ferry_watcher watchers[FERRY_LANES];
    ferry_queue *queue; /* the context's own */

    ferry_link tasks;            /* unfinished */
    ferry_link ready;            /* behind no other task */
    ferry_link stalled;          /* ready, but for a fence that only the host can wait for */
    ferry_fence stalled_on;      /* on a device: what the first ready task waits for */
    size_t running;              /* pieces of C tasks */
    unsigned fruitless_searches; /* in a row, for a ready task whose data is resident */

    /* What allocations leave for tasks; see shortage.h. */
    ferry_link dying;    /* allocations that have been freed, and wait for tasks */
    size_t promised;     /* to allocations under way */
    size_t largest_need; /* of any unfinished task, or more */

    ferry_array *husks[FERRY_MOST_HUSKS]; /* see husks.h */
    size_t husk_count;
} ferry_executor;

/* Views that the graph has not been told of; see unlisted.h. */
enum { FERRY_MOST_UNLISTED = 8 };
typedef struct {
    ferry_task *views[FERRY_MOST_UNLISTED]; /* each held, kept for reuse, or NULL */
    size_t used;                            /* none beyond these is held */
} ferry_unlisted;

/* See recycling.h. */
typedef struct {
    ferry_task *_Atomic offered;
    ferry_task *kept; /* linked through `next_reached`, latest first */
    size_t bytes;     /* of those */
} ferry_recycling;

/* A horizon is a point on every lane of every device: a frontier for each executor. */
typedef ferry_frontier *ferry_horizon;

struct ferry_queue {
    ferry_executor *executor;
    ferry_link link;
    size_t references; /* the user's, and one for each task */
    bool is_in_order;
    uint64_t number; /* an observer's, or 0 */

    ferry_link tasks;       /* unfinished, in order; views are not among them */
    ferry_horizon tail;     /* behind the commands of every finished task */
    ferry_failure *failure; /* the first that no wait has reported */
    ferry_link frees;       /* allocations that wait for some of `tasks`, in order */

    /* What every new task follows: the latest barrier, and the commands of finished ones. */
    ferry_task *barrier;
    ferry_horizon floor;
};

/* See accesses.h. */
typedef struct {
    ferry_span_tree loose, bundles;
} ferry_access_set;

static inline bool ferry_access_set_is_empty(const ferry_access_set *set)
{
    return !set->loose.root && !set->bundles.root;
}

/* Allocations are arrays too, with anchored stores of bytes, and so is all plain memory. */
struct ferry_array {
    ferry_context *context;
    ferry_link link;
    size_t references; /* the user's, and one for each access */
    ferry_type type;
    size_t count, element_size;
    ferry_store store;
    char name[32];
    uint64_t number; /* an observer's, or 0 */

    /* Accesses by unfinished tasks. One that a later write covers leaves the sets early, since
     * whoever conflicts with it conflicts with that write. */
    ferry_access_set reads, writes;
    ferry_link accesses; /* in order */

    bool is_wrapping; /* until the user destroys it */
    bool writes_back;
    bool is_read_only; /* its host window is, until it has moved to memory of its own */

    /* While a freed allocation waits for a queue's tasks, up to the one numbered `freed_at` */
    ferry_queue *freeing_queue;
    ferry_link freeing_link;
    uint64_t freed_at;
};

struct ferry_kernel {
    ferry_context *context;
    ferry_link link;
    size_t references;    /* the user's, and one for each launch */
    unsigned library_key; /* not 0 in the library's own kernels, which come first in the list */
    ferry_signature signature;
    ferry_built builds[]; /* one for each of the context's executors */
};

/* When a task ran: by a device's stamps, or else in seconds on the host's clock. */
typedef struct {
    bool has_started, has_stopped;
    ferry_stamp *start, *stop;
    double host_start, host_stop;
} ferry_stopwatch;

struct ferry_event {
    ferry_context *context;
    ferry_link link;
    uint64_t sequence; /* of its task */
    ferry_task *task;  /* until it finishes; then the others tell the rest */
    ferry_failure *failure;
    ferry_stopwatch stopwatch;
    ferry_frontier done[]; /* a horizon */
};

/* What is read without the lock comes first, cache lines away from what every task changes. */
struct ferry_context {
    unsigned generation;       /* of the process that created it */
    ferry_link link;           /* among those that an exit must quieten */
    ferry_executor *executors; /* the host's first */
    unsigned executor_count;
    ferry_executor *devices[FERRY_MAX_DEVICES]; /* as the user numbers them */
    unsigned device_count;
    char *cache_dir;
    bool is_timed;
    ferry_observer *observer;   /* NULL unless it is traced */
    ferry_inspector *inspector; /* NULL unless it is checked */
    ferry_array *plain;

    ferry_link queues, arrays, programs, kernels, events;
    ferry_link views;     /* those that are held */
    ferry_link starved;   /* ready tasks that cannot fit until a view is released */
    ferry_link junctions; /* unfinished; only tests would miss this list */
    ferry_unlisted unlisted;
    uint64_t launches, kernels_compiled, kernels_loaded;

    pthread_mutex_t lock;
    uint64_t sequence; /* of the latest task */
    uint64_t stamp;    /* of the latest walk over the graph */
    size_t backlog;    /* unfinished tasks */
    size_t active;     /* those of them that are neither blocked, starved nor held */
    ferry_recycling recycling;
    ferry_workers workers;
    ferry_link waiters;
    ferry_bell progress_bell;
    pthread_cond_t progress;
    bool is_stopping;
};

/* A forked child has none of the context's threads, and its lock may be held for ever. So a public
 * call starts with one of these, and what would destroy something does nothing there. */
ferry_status ferry_context_check_process(const ferry_context *context);
ferry_status ferry_context_lock(ferry_context *context);

ferry_stats ferry_context_count(const ferry_context *context);

static inline const ferry_built *ferry_kernel_built(const ferry_kernel *kernel,
                                                    const ferry_executor *executor)
{
    return &kernel->builds[executor - executor->context->executors];
}

static inline ferry_executor *ferry_device_executor(const ferry_device *device)
{
    return FERRY_OWNER(device, ferry_executor, device);
}

static inline ferry_array *ferry_window_array(const ferry_window *window)
{
    return FERRY_OWNER(window->store, ferry_array, store);
}

void ferry_array_init(ferry_array *array, ferry_context *context, ferry_type type, size_t count);

/* A new array with one reference, listed in its context. `type` and `count` have been checked. */
ferry_array *ferry_array_add(ferry_context *context, ferry_type type, size_t count);

/* Each drops one reference, and frees the object with the last. */
void ferry_array_release(ferry_array *array);
void ferry_kernel_release(ferry_kernel *kernel);
void ferry_event_release(ferry_event *event);

#endif
