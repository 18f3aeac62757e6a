/* Destroying a context frees all that it has but arenas. So what leaks is a context that is alive
 * at exit, with whatever the program left in it, and an arena that outlives its context. */
#include "base/thread.h"
#include "check/checker.h"

#include <stdio.h>

enum { MOST_NAMED = 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ferry_link checkers = {&checkers, &checkers};

static void name_leak(size_t *count, const char *kind, const char *name)
{
    if (++*count <= MOST_NAMED)
        fprintf(stderr, FERRY_FINDING_PREFIX "leaked: %s%s\n", kind, name);
}

static void sum_up(size_t count, size_t named, const char *kind)
{
    if (count > named)
        fprintf(stderr, FERRY_FINDING_PREFIX "leaked: %zu %s%s%s\n", count - named,
                named ? "more " : "", kind, count - named == 1 ? "" : "s");
}

static size_t count_links(const ferry_link *list)
{
    size_t count = 0;
    for (const ferry_link *link = list->next; link != list; link = link->next)
        count++;
    return count;
}

/* Unfinished tasks and views keep alive what the program has already given up. */
static bool is_kept_by_program(const ferry_array *array)
{
    return !array->store.is_plain && !array->freeing_queue &&
           array->references > count_links(&array->accesses);
}

static void report_arrays(const ferry_context *context, bool are_allocations)
{
    size_t count = 0;
    FERRY_LIST_EACH (array, &context->arrays, ferry_array, link)
        if (is_kept_by_program(array) && array->store.is_anchored == are_allocations)
            name_leak(&count, "", ferry_name_array(array).text);
    sum_up(count, MOST_NAMED, are_allocations ? "allocation" : "array");
}

static void report_context(const ferry_context *context)
{
    size_t contexts = 0, views = 0, kernels = 0, queues = 0;
    name_leak(&contexts, "a context on ", context->devices[0]->device.description.info.spec);
    report_arrays(context, false);
    report_arrays(context, true);
    FERRY_LIST_EACH (view, &context->views, ferry_task, link)
        name_leak(&views, "a view of ", ferry_name_array(view->accesses->array).text);
    sum_up(views, MOST_NAMED, "view");
    FERRY_LIST_EACH (kernel, &context->kernels, ferry_kernel, link)
        if (!kernel->library_key)
            name_leak(&kernels, "the kernel ", kernel->signature.name);
    sum_up(kernels, MOST_NAMED, "kernel");
    FERRY_LIST_EACH (queue, &context->queues, ferry_queue, link)
        if (queue != queue->executor->queue)
            name_leak(&queues, "a queue on ", queue->executor->device.description.info.spec);
    sum_up(queues, MOST_NAMED, "queue");
    sum_up(count_links(&context->programs), 0, "program");
    sum_up(count_links(&context->events), 0, "event");
}

/* After the program's own exit handlers and destructors, which may yet destroy a context. */
__attribute__((destructor(101))) static void report_at_exit(void)
{
    if (!ferry_lock_patiently(&lock))
        return;
    FERRY_LIST_EACH (checker, &checkers, ferry_checker, link) {
        ferry_context *context = checker->context;
        if (!ferry_lock_patiently(&context->lock))
            continue;
        report_context(context);
        pthread_mutex_unlock(&context->lock);
    }
    pthread_mutex_unlock(&lock);
}

/* The parent's contexts are not a child's leaks, and one of its threads may have had the lock. */
static void start_afresh(void)
{
    pthread_mutex_init(&lock, NULL);
    ferry_list_init(&checkers);
}

static void watch_for_forks(void)
{
    (void)pthread_atfork(NULL, NULL, start_afresh); /* fails only without a few words of memory */
}

void ferry_leaks_enlist(ferry_checker *checker)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    pthread_mutex_lock(&lock);
    ferry_list_append(&checkers, &checker->link);
    pthread_mutex_unlock(&lock);
}

void ferry_leaks_delist(ferry_checker *checker)
{
    pthread_mutex_lock(&lock);
    ferry_link_remove(&checker->link);
    pthread_mutex_unlock(&lock);
    if (checker->arenas)
        fprintf(stderr,
                FERRY_FINDING_PREFIX "leaked: %zu arena%s, which ferry_context_destroy() does not "
                                     "free\n",
                checker->arenas, checker->arenas == 1 ? "" : "s");
}
