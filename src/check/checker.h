/* What the files of this folder share. All of it runs under the context's lock. */
#ifndef FERRY_CHECK_CHECKER_H
#define FERRY_CHECK_CHECKER_H

#include "base/span_set.h"
#include "tasks/task.h"

#include <stdatomic.h>

/* One for each checked context. */
typedef struct {
    ferry_inspector inspector;
    ferry_context *context;
    unsigned number;        /* among the process's */
    ferry_link link;        /* among those that are alive */
    ferry_failure *finding; /* see ferry_check_take_finding() */
    ferry_span_set said;    /* hashes of the warnings so far */
    atomic_size_t arenas;
} ferry_checker;

static inline ferry_checker *ferry_checker_of(const ferry_context *context)
{
    return FERRY_OWNER(context->inspector, ferry_checker, inspector);
}

/* Words */

typedef struct {
    char text[200];
} ferry_mention;

/* Each text lasts to the end of the calling expression: `the array "x"`, `the kernel add`, and
 * `the array "x" (argument 1, out)`. */
ferry_mention ferry_name_array(const ferry_array *array);
ferry_mention ferry_name_task(const ferry_task *task);
ferry_mention ferry_name_access(const ferry_access *access);

#define FERRY_FINDING_PREFIX "FERRY_CHECK: "

/* Prints a finding and makes it this thread's message. Needs no lock. */
ferry_status ferry_finding(const char *format, ...) FERRY_PRINTF(1, 2);

/* Leaves this thread's message, a finding, for the context's next wait. */
void ferry_finding_defer(ferry_checker *checker);

/* Prints a warning, unless there has been one about the same `subject`. */
void ferry_warn(ferry_checker *checker, const char *subject, const char *details);

/* Poison: bytes that are a NaN as a float or a double, and unlikely as anything else. `position` is
 * where they lie in their array, so that each element gets the same. */

void ferry_poison(char *bytes, size_t size, size_t position);

/* How many bytes from the start are still poison. */
size_t ferry_poison_length(const char *bytes, size_t size, size_t position);

/* Leaks */

/* Until it is delisted, whatever its context still has at exit is reported. Without the lock. */
void ferry_leaks_enlist(ferry_checker *checker);
void ferry_leaks_delist(ferry_checker *checker);

#endif
