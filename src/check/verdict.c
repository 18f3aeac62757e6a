/* Reading a scene: bytes that changed and should not have, and bytes that should have. Offsets here
 * count from the scene's first byte. */
#include "check/inspection.h"

#include <stdio.h>
#include <string.h>

/* Shorter stretches of poison turn up in honest data. */
enum { SHORTEST_POISON = 4, COMPARED_AT_ONCE = 256 };

/* What the scene has of `span`, a part of the array. */
static ferry_span within(const ferry_scene *scene, ferry_span span)
{
    ferry_span seen = ferry_span_common(span, scene->neighbours);
    return (ferry_span){seen.begin - scene->first, seen.end - scene->first};
}

/* The element at an offset, as the user's code would index it. */
static long long index_at(const ferry_scene *scene, size_t offset)
{
    const ferry_access *access = scene->access;
    long long size = (long long)ferry_type_size(access->type);
    long long distance = (long long)(scene->first + offset - access->origin);
    return distance >= 0 ? distance / size : -((size - 1 - distance) / size);
}

/* Stray writes */

static size_t next_change(const ferry_scene *scene, size_t offset)
{
    while (offset + COMPARED_AT_ONCE <= scene->size &&
           memcmp(scene->before + offset, scene->after + offset, COMPARED_AT_ONCE) == 0)
        offset += COMPARED_AT_ONCE;
    while (offset < scene->size && scene->before[offset] == scene->after[offset])
        offset++;
    return offset;
}

static bool holds(ferry_span span, size_t offset)
{
    return span.begin <= offset && offset < span.end;
}

/* Past a stretch from `offset` that may change, or is for another scene to judge. */
static size_t skip_excused(const ferry_scene *scene, size_t offset)
{
    const ferry_access *access = scene->access;
    const ferry_task *task = access->task;
    ferry_span own = within(scene, scene->span), near = within(scene, scene->neighbours);
    FERRY_EACH_ACCESS (other, task) {
        ferry_span piece = ferry_access_span(other, task->piece_first, task->piece_items);
        ferry_span theirs = within(scene, piece);
        if (other->array == access->array && holds(theirs, offset) &&
            (other->mode != FERRY_READ || !holds(own, offset)))
            return other->mode == FERRY_READ && offset < own.begin
                       ? ferry_min(theirs.end, own.begin)
                       : theirs.end;
    }
    if (!scene->trusts_neighbours && holds(near, offset) && !holds(own, offset))
        return offset < own.begin ? own.begin : near.end;
    return offset;
}

static size_t next_stray(const ferry_scene *scene, size_t offset)
{
    for (;;) {
        size_t change = next_change(scene, offset);
        if (change == scene->size || (offset = skip_excused(scene, change)) == change)
            return change;
    }
}

static void report_stray(const ferry_scene *scene, size_t offset)
{
    const ferry_access *access = scene->access;
    ferry_span own = within(scene, scene->span);
    ferry_mention task = ferry_name_task(access->task), array = ferry_name_access(access);
    if (holds(own, offset))
        ferry_finding("%s wrote element %lld of %s, which it has as FERRY_READ", task.text,
                      index_at(scene, offset), array.text);
    else
        ferry_finding("%s wrote element %lld of %s, %s its %s, elements %lld to %lld", task.text,
                      index_at(scene, offset), array.text, offset < own.begin ? "before" : "past",
                      access->is_by_rows ? "piece" : "range", index_at(scene, own.begin),
                      index_at(scene, own.end - 1));
}

/* Other copies of the array did not get these writes, so none of them can be believed. */
static void lose_damage(const ferry_scene *scene, size_t offset, ferry_failure *failure)
{
    ferry_span near = within(scene, scene->neighbours), damage = {SIZE_MAX, 0};
    for (; offset < near.end; offset = next_stray(scene, offset + 1))
        if (offset >= near.begin)
            damage = ferry_span_hull(
                damage, (ferry_span){scene->first + offset, scene->first + offset + 1});
    if (damage.end)
        ferry_store_lose(&scene->access->array->store, damage, failure);
}

static void convict(const ferry_scene *scene, size_t offset)
{
    ferry_task *task = scene->access->task;
    report_stray(scene, offset);
    ferry_failure *failure = ferry_failure_capture(FERRY_ERR_ARGUMENT);
    if (!scene->access->copy)
        lose_damage(scene, offset, failure);
    if (task->kind == FERRY_TASK_VIEW)
        ferry_finding_defer(ferry_checker_of(task->executor->context));
    else if (!task->failure)
        task->failure = ferry_failure_retain(failure);
    ferry_failure_release(failure);
}

/* Unwritten elements */

static void warn_of_poison(const ferry_scene *scene)
{
    const ferry_access *access = scene->access;
    ferry_span own = within(scene, scene->span);
    size_t element = ferry_type_size(access->type), unwritten = 0, first = 0;
    for (size_t offset = own.begin; offset < own.end; offset += element) {
        size_t length =
            ferry_poison_length(scene->after + offset, own.end - offset, scene->first + offset);
        if (length < ferry_max(element, SHORTEST_POISON))
            continue;
        first = unwritten ? first : offset;
        unwritten += length / element;
        offset += ferry_round_down(length, element) - element;
    }
    if (!unwritten)
        return;
    char subject[3 * sizeof(ferry_mention)], details[sizeof(ferry_mention)];
    snprintf(subject, sizeof subject, "%s has %s as FERRY_OVERWRITE",
             ferry_name_task(access->task).text, ferry_name_access(access).text);
    snprintf(details, sizeof details, ", but left %zu of %zu elements unwritten, from element %lld",
             unwritten, ferry_span_size(own) / element, index_at(scene, first));
    ferry_warn(ferry_checker_of(access->task->executor->context), subject, details);
}

void ferry_scene_judge(const ferry_scene *scene)
{
    const ferry_access *access = scene->access;
    const ferry_task *task = access->task;
    size_t stray = next_stray(scene, 0);
    bool is_complete = access->is_by_rows || task->next_item == task->items;
    if (stray < scene->size)
        convict(scene, stray);
    else if (scene->is_poisoned && is_complete && !access->is_scratch && !task->failure)
        warn_of_poison(scene);
}
