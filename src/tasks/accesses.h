/* The reads, or the writes, of one array by unfinished tasks.
 *
 * Many tasks may each conflict with many others, as readers of all do with writers of parts. An
 * edge for each pair would be quadratic. So accesses that one task had to follow are tied into a
 * bundle, with a junction: a task that does nothing, behind them all. Whoever overlaps every one of
 * them follows only that. Others follow the ones that they overlap, so no order is ever added. */
#ifndef FERRY_TASKS_ACCESSES_H
#define FERRY_TASKS_ACCESSES_H

#include "tasks/edges.h"

enum { FERRY_SMALLEST_BUNDLE = 8 };

/* Also drops the accesses that it supersedes, if it writes. Its span is not empty. */
void ferry_access_publish(ferry_access *access);

/* Does nothing to one that has been dropped. */
static inline void ferry_access_drop(ferry_access *access)
{
    if (access->tree)
        ferry_tree_remove(access->tree, &access->node);
    access->tree = NULL;
}

/* Visits what a new access must follow for its array's sake. */
void ferry_access_visit_conflicts(const ferry_access *access, ferry_visitor visit, void *state);

/* Bundles those, if they are many. Without the memory for it, it does nothing. */
void ferry_access_bundle_conflicts(const ferry_access *access);

/* Frees a junction that has left the graph. */
void ferry_junction_destroy(ferry_task *junction);

#endif
