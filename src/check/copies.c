/* What the user's code gets on the host in place of an array: a copy between margins of poison. */
#include "check/inspection.h"
#include "residency/claims.h"

#include <string.h>
#include <sys/mman.h>

static char *original(const ferry_access *access, size_t position)
{
    return ferry_window_place(ferry_access_claim(access)->window, position).host;
}

/* A mapping starts on a page, so the copy has the alignment that its bytes have in their array. */
static ferry_status make_copy(ferry_scene *scene)
{
    const ferry_access *access = scene->access;
    const ferry_claim *leader = ferry_access_claim(access);
    ferry_span all = leader->group.span;
    size_t margin = access->task->executor->memory.margin;
    scene->first = ferry_round_down(all.begin, FERRY_WINDOW_ALIGNMENT) - margin;
    scene->size = all.end - scene->first + margin;
    void *mapping =
        mmap(NULL, scene->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return ferry_error_set(FERRY_ERR_HOST_MEMORY, "the host has no memory for a copy of %s",
                               ferry_size_spell(scene->size).text);
    scene->after = scene->mapping = mapping;
    scene->mapped = scene->size;

    ferry_poison(scene->after, scene->size, scene->first);
    FERRY_EACH_ACCESS (member, access->task) {
        const ferry_claim *claim = ferry_access_claim(member);
        if (claim->window && claim->leader == leader && !ferry_access_is_poisoned(member))
            memcpy(scene->after + (claim->span.begin - scene->first),
                   original(member, claim->span.begin), ferry_span_size(claim->span));
    }
    return FERRY_OK;
}

ferry_status ferry_copy_scene_open(ferry_scene *scene, const ferry_inspection *inspection)
{
    const ferry_claim *leader = ferry_access_claim(scene->access)->leader;
    const ferry_scene *owner = inspection->scenes;
    while (ferry_access_claim(owner->access) != leader)
        owner++;
    ferry_status status = owner == scene ? make_copy(scene) : FERRY_OK;
    if (status != FERRY_OK)
        return status;

    size_t margin = scene->access->task->executor->memory.margin;
    size_t first = scene->span.begin - margin;
    scene->after = owner->after + (ptrdiff_t)(first - owner->first);
    scene->first = first;
    scene->size = ferry_span_size(scene->span) + 2 * margin;
    scene->neighbours = ferry_span_common(
        leader->group.span,
        (ferry_span){ferry_subtract(scene->span.begin, margin), scene->span.end + margin});
    scene->trusts_neighbours = true;
    scene->before = ferry_alloc(scene->size);
    if (!scene->before)
        return FERRY_ERR_HOST_MEMORY;
    memcpy(scene->before, scene->after, scene->size);
    return FERRY_OK;
}

void ferry_copy_scene_close(const ferry_scene *scene)
{
    const ferry_access *access = scene->access;
    if (access->mode != FERRY_READ)
        memcpy(original(access, scene->span.begin), access->copy, ferry_span_size(scene->span));
}
