/* Addresses that the user's code must not touch again. They stay reserved and fault, until some
 * thousands of others have followed them. A fault there is a finding, and then reads zeros. */
#ifndef FERRY_CHECK_QUARANTINE_H
#define FERRY_CHECK_QUARANTINE_H

#include "check/checker.h"

/* Takes over a mapping. `what` was used, and `when`, are for the finding. */
void ferry_quarantine(ferry_checker *checker, void *mapping, size_t size, const char *what,
                      const char *when);

/* Defers the findings from the context's addresses since the last call. */
void ferry_quarantine_collect(ferry_checker *checker);

#endif
