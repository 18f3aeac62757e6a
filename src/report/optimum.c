#include "report/optimum.h"

#include "base/span_set.h"
#include "base/span_tree.h"
#include "base/try.h"

/* Finding the reuses */

/* Bytes that a device would still hold, if it had room for everything. */
typedef struct {
    ferry_span_node node;
    size_t task; /* the last to use them */
} stay;

typedef struct {
    ferry_span_tree stays;
    ferry_span_set written;
} whereabouts;

static ferry_status add_stay(whereabouts *array, ferry_span span, size_t task)
{
    if (span.begin >= span.end)
        return FERRY_OK;
    stay *one = ferry_alloc(sizeof *one);
    if (!one)
        return FERRY_ERR_HOST_MEMORY;
    *one = (stay){.node.span = span, .task = task};
    ferry_tree_insert(&array->stays, &one->node);
    return FERRY_OK;
}

static ferry_status end_stays(whereabouts *array, ferry_span span)
{
    for (stay *one; (one = ferry_tree_first(&array->stays, span));) {
        stay old = *one;
        ferry_tree_remove(&array->stays, &one->node);
        free(one);
        FERRY_TRY(add_stay(array, (ferry_span){old.node.span.begin, span.begin}, old.task));
        FERRY_TRY(add_stay(array, (ferry_span){span.end, old.node.span.end}, old.task));
    }
    return FERRY_OK;
}

/* Zeros cost nothing, so only written bytes count. */
static ferry_status read_on_device(report_optimum *optimum, whereabouts *array, ferry_span span,
                                   size_t task)
{
    size_t missing = ferry_set_measure(&array->written, span);
    FERRY_TREE_EACH (one, &array->stays, stay, span) {
        size_t size = ferry_set_measure(&array->written, ferry_span_common(one->node.span, span));
        missing -= size;
        if (size && one->task < task)
            FERRY_TRY(REPORT_APPEND(optimum->reuses, {one->task, task, size}));
    }
    optimum->compulsory = ferry_add(optimum->compulsory, missing);
    return FERRY_OK;
}

/* A part of a task that was spread touches only the rows from its first item on. */
static ferry_span span_of(const report_task *task, const report_access *access)
{
    size_t skipped = ferry_subtract(ferry_multiply(task->first, access->stride), access->halo);
    return (ferry_span){ferry_min(ferry_add(access->span.begin, skipped), access->span.end),
                        access->span.end};
}

static ferry_status follow(report_optimum *optimum, whereabouts *array, const report_task *task,
                           const report_access *access, size_t number)
{
    ferry_span span = span_of(task, access);
    if (task->kind == REPORT_DISCARD || task->kind == REPORT_RESIZE)
        return ferry_set_remove(&array->written, span);
    if (task->kind == REPORT_EVICT || (access->is_on_host && access->mode == FERRY_READ))
        return FERRY_OK;
    if (!access->is_on_host && access->mode != FERRY_OVERWRITE)
        FERRY_TRY(read_on_device(optimum, array, span, number));
    if (access->mode != FERRY_READ)
        FERRY_TRY(ferry_set_add(&array->written, span));
    FERRY_TRY(end_stays(array, span));
    return access->is_on_host ? FERRY_OK : add_stay(array, span, number);
}

static ferry_status follow_all(report_optimum *optimum, const report_recording *recording,
                               whereabouts *arrays)
{
    for (size_t number = 1; number <= recording->arrays.count; number++) {
        const report_array *array = report_array_at(recording, number);
        if (array->kind == REPORT_WRAPPED)
            FERRY_TRY(ferry_set_add(&arrays[number].written, (ferry_span){0, array->size}));
    }
    for (size_t number = 1; number <= recording->tasks.count; number++) {
        const report_task *task = report_task_at(recording, number);
        for (size_t i = 0; i < task->access_count; i++) {
            const report_access *access = report_access_at(recording, task, i);
            FERRY_TRY(follow(optimum, &arrays[access->array], task, access, number));
        }
    }
    return FERRY_OK;
}

ferry_status report_optimum_init(report_optimum *optimum, const report_recording *recording)
{
    *optimum = (report_optimum){.task_count = recording->tasks.count};
    whereabouts *arrays = ferry_alloc((1 + recording->arrays.count) * sizeof *arrays);
    if (!arrays)
        return FERRY_ERR_HOST_MEMORY;
    ferry_status status = follow_all(optimum, recording, arrays);
    for (size_t i = 1; i <= recording->arrays.count; i++) {
        (void)end_stays(&arrays[i], (ferry_span){0, SIZE_MAX}); /* it cuts none, so cannot fail */
        ferry_set_clear(&arrays[i].written);
    }
    free(arrays);
    return status;
}

/* Choosing among them. To grant each reuse what room is left, in the order that they end, keeps the
 * same bytes as evicting those needed last. */

/* A node of a tree over the gaps between tasks: what is kept across all that it covers, and the
 * most that is kept across any one of those, counting that. */
typedef struct {
    size_t own, most;
} load;

/* Adds `size` across `gaps`, and returns the most that is then kept across any of them. */
static size_t keep(load *tree, size_t node, ferry_span covered, ferry_span gaps, size_t size)
{
    if (!ferry_span_overlaps(covered, gaps))
        return 0;
    if (ferry_span_contains(gaps, covered)) {
        tree[node].own += size;
        return tree[node].most += size;
    }
    size_t middle = covered.begin + ferry_span_size(covered) / 2;
    size_t most =
        ferry_max(keep(tree, 2 * node, (ferry_span){covered.begin, middle}, gaps, size),
                  keep(tree, 2 * node + 1, (ferry_span){middle, covered.end}, gaps, size));
    tree[node].most = tree[node].own + ferry_max(tree[2 * node].most, tree[2 * node + 1].most);
    return tree[node].own + most;
}

ferry_status report_optimum_uploads(const report_optimum *optimum, size_t capacity, size_t *out)
{
    ferry_span all = {0, 2 * ferry_power_of_two(optimum->task_count)};
    load *tree = ferry_alloc(2 * all.end * sizeof *tree);
    if (!tree)
        return FERRY_ERR_HOST_MEMORY;
    *out = optimum->compulsory;
    REPORT_EACH (reuse, optimum->reuses) {
        ferry_span gaps = {reuse->from, reuse->to};
        size_t kept = ferry_min(reuse->size, capacity - keep(tree, 1, all, gaps, 0));
        keep(tree, 1, all, gaps, kept);
        *out = ferry_add(*out, reuse->size - kept);
    }
    free(tree);
    return FERRY_OK;
}
