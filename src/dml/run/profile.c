#include "dml/run/profile.h"

#include "dml/support/failure.h"

#include <stdlib.h>
#include <string.h>

void dml_profile_deinit(dml_profile *profile)
{
    free(profile->costs);
    *profile = (dml_profile){0};
}

static dml_work work_so_far(ferry_engine *engine)
{
    ferry_stats stats = ferry_context_stats(ferry_engine_context(engine));
    ferry_op_counts ops = ferry_engine_op_counts(engine);
    return (dml_work){.on_host = ops.host_ops,
                      .on_device = ops.device_ops + stats.launches,
                      .bytes_to_device = stats.bytes_to_device,
                      .bytes_to_host = stats.bytes_to_host};
}

int64_t dml_profile_start(const dml_environment *environment)
{
    environment->profile->before = work_so_far(environment->engine);
    return dml_clock_nanoseconds();
}

static void add_work(dml_work *total, dml_work before, dml_work after, bool is_deferred)
{
    bool used_device = after.on_device > before.on_device;
    /* The engine does not count such things as print() and nrow(). */
    total->on_host += after.on_host > before.on_host || !(used_device || is_deferred);
    total->on_device += used_device;
    total->bytes_to_device += after.bytes_to_device - before.bytes_to_device;
    total->bytes_to_host += after.bytes_to_host - before.bytes_to_host;
}

static ferry_status charge(dml_profile *profile, const char *operation, double seconds,
                           dml_work after, bool is_deferred)
{
    size_t rank = 0;
    while (rank < profile->count && strcmp(profile->costs[rank].operation, operation) != 0)
        rank++;
    if (rank == profile->count) {
        dml_cost *costs = realloc(profile->costs, (rank + 1) * sizeof *costs);
        if (!costs)
            return DML_OUT_OF_MEMORY();
        costs[profile->count++] = (dml_cost){.operation = operation};
        profile->costs = costs;
    }

    dml_cost cost = profile->costs[rank];
    cost.count++;
    cost.seconds += seconds;
    add_work(&cost.work, profile->before, after, is_deferred);
    for (; rank > 0 && profile->costs[rank - 1].seconds < cost.seconds; rank--)
        profile->costs[rank] = profile->costs[rank - 1];
    profile->costs[rank] = cost;
    return FERRY_OK;
}

static ferry_status end(const dml_environment *environment, const char *operation, int64_t begun,
                        bool is_deferred)
{
    if (!environment->profile)
        return FERRY_OK;
    DML_TRY(dml_wait_for_matrices(environment->engine));
    double seconds = (double)(dml_clock_nanoseconds() - begun) * 1e-9;
    return charge(environment->profile, operation, seconds, work_so_far(environment->engine),
                  is_deferred);
}

ferry_status dml_profile_end(const dml_environment *environment, const char *operation,
                             int64_t begun)
{
    return end(environment, operation, begun, false);
}

ferry_status dml_profile_end_deferred(const dml_environment *environment, const char *operation,
                                      int64_t begun)
{
    return end(environment, operation, begun, true);
}
