/* A task: a kernel launch, a C function, a transfer or a view, with its accesses.
 *
 * It has finished, as far as other tasks go, once the driver has all of its commands. From then on
 * it is the hazards of its windows that order later work. */
#ifndef FERRY_TASKS_TASK_H
#define FERRY_TASKS_TASK_H

#include "kernel/geometry.h"
#include "residency/claims.h"
#include "tasks/context.h"

#include <stdatomic.h>

typedef struct {
    ferry_span_node node; /* all that the task touches */
    size_t origin;        /* where its index 0 lies */
    ferry_task *task;
    ferry_array *array;
    ferry_mode mode;
    ferry_type type;
    size_t position;  /* among the task's arguments */
    size_t parameter; /* among its kernel's */

    bool is_scratch; /* its array lies within the task */
    bool is_partial; /* by ferry_partial() */
    bool is_reducing;
    ferry_reduction reduction;
    bool is_by_rows;
    size_t stride, halo; /* bytes for each item, and on either side */
    void *copy;          /* an inspection's, which the user's code on the host gets instead */

    ferry_span_tree *tree; /* within the array's reads or writes, while it is in one */
    ferry_link link;       /* among the array's accesses */
} ferry_access;

/* What a task takes from one that it follows. Each includes those before it. */
typedef enum {
    FERRY_BOND_ISSUE,   /* it is issued later; where they share data, hazards do the rest */
    FERRY_BOND_END,     /* it starts after the other's commands have ended */
    FERRY_BOND_OUTCOME, /* and fails if the other failed */
} ferry_bond;

typedef struct ferry_edge {
    ferry_task *successor;
    struct ferry_edge *next;
    ferry_bond bond;
} ferry_edge;

typedef enum {
    FERRY_TASK_LAUNCH,
    FERRY_TASK_CALL,
    FERRY_TASK_COPY, /* by a device, to its first access from its second; on the host it is a call
                      */
    FERRY_TASK_FILL, /* likewise, with its first value */
    FERRY_TASK_PREFETCH,
    FERRY_TASK_EVICT,
    FERRY_TASK_DISCARD,
    FERRY_TASK_WRITE_BACK, /* of all that is not lost, to the memory that its array wraps */
    FERRY_TASK_MARK,       /* does nothing, in its turn */
    /* No queue orders these, or waits for them. */
    FERRY_TASK_VIEW,
    FERRY_TASK_ALLOCATE, /* a view that ends as soon as its anchored store has a window */
    FERRY_TASK_RESIZE,
    FERRY_TASK_JUNCTION, /* only a node of the graph, which is never dispatched; see accesses.h */
} ferry_task_kind;

typedef enum {
    FERRY_TASK_BLOCKED, /* behind other tasks */
    FERRY_TASK_ACTIVE,
    FERRY_TASK_STARVED, /* views hold the memory that it needs */
    FERRY_TASK_HELD,    /* a view, until it is released */
    FERRY_TASK_FINISHED,
} ferry_task_state;

typedef struct {
    ferry_kernel *kernel;
    ferry_geometry geometry;
    ferry_launch_arg *args;
    size_t arg_count;
} ferry_launch_work;

/* A piece on the host may be shared out between threads, as slices. */
typedef struct {
    ferry_task_function run;
    void *user;
    size_t min_slice; /* in items; 0 if it may not be shared out */
    bool is_inline;
    bool is_transfer; /* so `run` is the library's own */
    size_t slices, slices_taken, slices_ended;
} ferry_call_work;

struct ferry_task {
    ferry_task_kind kind;
    ferry_task_state state;
    ferry_executor *executor;
    ferry_queue *queue; /* which need not be the executor's, for a transfer; NULL for a resize */
    bool has_started;   /* so a failure can no longer be a mere refusal */
    bool is_attended;   /* the call that made it has not returned, and will free it */
    bool is_withdrawn;  /* that call gave up, so it will end as soon as it is ready */
    ferry_lane lane;    /* of its latest command */
    ferry_failure *failure;
    ferry_failure *inherited; /* which it will fail with, when its turn comes */
    ferry_horizon horizon;    /* behind what it must wait for, and then behind its own commands */
    ferry_fence awaited;      /* while it is stalled */
    ferry_event *event;
    void *note;                   /* the observer's */
    ferry_inspection *inspection; /* of its present piece, if there is one */
    const void **values;
    const ferry_arg *args; /* only during the call that submits it */
    size_t arg_count;
    size_t size, capacity;    /* of its allocation: in use, and in all */
    ferry_link link;          /* in the list for what it is doing now */
    ferry_link queue_link;    /* among its queue's tasks */
    ferry_link executor_link; /* among its executor's */

    /* What it follows, besides tasks that share its data */
    ferry_event **after;      /* only until it is in the graph, as are the next two */
    ferry_task *const *parts; /* of a task that was spread, which this one stands for */
    unsigned after_count, part_count;
    size_t need;       /* the least room in which all its pieces can run */
    size_t promise;    /* an allocation's share of its executor's `promised` */
    bool follows_all;  /* of its queue's earlier tasks */
    bool is_barrier;   /* all of its queue's later tasks follow it */
    bool awaits_frees; /* it needs the room of its executor's dying allocations */

    /* Its place in the graph */
    ferry_bond bond_reached;
    ferry_task *next_reached;
    uint64_t stamp; /* of the last walk that reached it */
    uint64_t sequence;
    size_t blockers;
    ferry_edge *edges;       /* one for each predecessor, in whose `successors` it lies */
    ferry_edge few_edges[2]; /* which serve as those, if they are enough */
    ferry_edge *successors, *last_successor;

    /* Its pieces. Claim i is what access i needs for the present one. */
    ferry_access *accesses;
    ferry_claims claims;
    size_t items, granule; /* in a part of a spread task, `items` is where that ends */
    size_t item_bytes;     /* over all its accesses by rows */
    size_t next_item;      /* the first that no started piece covers */
    size_t piece_first, piece_items;
    bool is_by_rows;
    bool has_claims;    /* they have been set, for the present piece */
    bool is_cramped;    /* that fits only if nothing is wasted */
    unsigned shrinkage; /* how often its pieces have been halved to fit */

    union {
        ferry_launch_work launch;
        ferry_call_work call;
        struct {
            uint64_t holder;         /* a view's thread */
            atomic_bool is_unlisted; /* and held; whoever clears it releases it or enters it */
        };
        struct {
            size_t size;
            ferry_pages pages;
        } resize;
        bool is_toward_host;         /* a prefetch */
        struct ferry_bundle *bundle; /* a junction's, until a later one takes it over */
    };
};

#define FERRY_EACH_ACCESS(access, task)              \
    for (ferry_access * (access) = (task)->accesses; \
         (access) < (task)->accesses + (task)->claims.count; (access)++)

static inline ferry_claim *ferry_access_claim(const ferry_access *access)
{
    return &access->task->claims.items[access - access->task->accesses];
}

static inline bool ferry_task_is_queued(const ferry_task *task)
{
    return task->kind < FERRY_TASK_VIEW;
}

/* Whether a task's failure changed nothing, and is for the call that made it to return. */
static inline bool ferry_task_is_refused(const ferry_task *task)
{
    return task->failure && task->is_attended && !task->has_started;
}

/* Whether it changes where an array is, and does no work in a window. */
static inline bool ferry_task_is_chore(const ferry_task *task)
{
    return task->kind == FERRY_TASK_RESIZE || task->kind == FERRY_TASK_EVICT ||
           task->kind == FERRY_TASK_DISCARD || task->kind == FERRY_TASK_WRITE_BACK;
}

/* `failure` may be NULL. The first one counts. */
static inline void ferry_task_inherit(ferry_task *task, ferry_failure *failure)
{
    if (!task->inherited)
        task->inherited = ferry_failure_retain(failure);
}

/* Once the allocation is made, or given up, nothing is set aside for it any more. */
static inline void ferry_task_end_promise(ferry_task *task)
{
    task->executor->promised -= task->promise;
    task->promise = 0;
}

/* Checks and copies the arguments. Needs no lock; free() undoes it. */
ferry_status ferry_task_create(ferry_executor *executor, ferry_task_kind kind, size_t items,
                               const ferry_arg *args, size_t arg_count, ferry_task **out);

bool ferry_task_touches(const ferry_task *task, const ferry_array *array);

/* What `count` items from `first` touch. */
ferry_span ferry_access_span(const ferry_access *access, size_t first, size_t count);

/* That, as the user's code sees it. Needs no lock while the task's claims are reserved. */
ferry_ptr ferry_access_view(const ferry_access *access, size_t first, size_t count);

/* The driver's queue for the user's commands; NULL on the host. */
void *ferry_executor_stream(const ferry_executor *executor);

/* Sets where a pointer with an `origin`, which is a window, points in its space. Needs no lock. */
void ferry_ptr_locate(ferry_ptr *pointer);

/* Checks a range of elements, and gives its bytes. */
ferry_status ferry_array_span(const ferry_array *array, size_t first, size_t count,
                              ferry_span *out);

#endif
