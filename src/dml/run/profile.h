/** Charges each operation with the time until its work has finished, not merely been queued. */
#ifndef DML_RUN_PROFILE_H
#define DML_RUN_PROFILE_H

#include "dml/dml.h"
#include "dml/support/clock.h"

int64_t dml_profile_start(const dml_environment *environment);

/** Call it when an operation's operands are ready. Operations do not nest. */
static inline int64_t dml_profile_begin(const dml_environment *environment)
{
    return environment->profile ? dml_profile_start(environment) : 0;
}

/** Does nothing without a profile. Fails if the operation does, now that it has been waited for. */
ferry_status dml_profile_end(const dml_environment *environment, const char *operation,
                             int64_t begun);

/** For one that has only joined a pass, which a later operation will be charged for. */
ferry_status dml_profile_end_deferred(const dml_environment *environment, const char *operation,
                                      int64_t begun);

#endif
