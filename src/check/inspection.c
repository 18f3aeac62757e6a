#include "check/inspection.h"

#include "base/try.h"
#include "check/quarantine.h"

#include <stdio.h>
#include <sys/mman.h>

static ferry_scene *scenes_end(ferry_inspection *inspection)
{
    return inspection->scenes + inspection->count;
}

static bool runs_users_code(const ferry_task *task)
{
    return task->kind == FERRY_TASK_LAUNCH || task->kind == FERRY_TASK_VIEW ||
           (task->kind == FERRY_TASK_CALL && !task->call.is_transfer);
}

/* An allocation or wrapped memory keeps its address, which the program knows and may use. */
static bool is_copied(const ferry_access *access)
{
    const ferry_store *store = &access->array->store;
    return !access->task->executor->memory.device && !store->is_anchored && !store->is_borrowed;
}

static uint64_t count_commands(const ferry_device *device)
{
    uint64_t count = 0;
    for (ferry_lane lane = 0; device && lane < FERRY_LANES; lane++)
        count += device->lanes[lane].issued;
    return count;
}

static bool is_read_through_another(const ferry_access *access)
{
    FERRY_EACH_ACCESS (other, access->task)
        if (other->array == access->array && other->mode != FERRY_OVERWRITE &&
            ferry_span_overlaps(other->node.span, access->node.span))
            return true;
    return false;
}

static bool must_be_filled(const ferry_access *access)
{
    return access->mode == FERRY_OVERWRITE && !access->is_partial &&
           !is_read_through_another(access);
}

bool ferry_access_drops_contents(const ferry_access *access)
{
    return ferry_access_claim(access)->mode == FERRY_OVERWRITE && !is_read_through_another(access);
}

bool ferry_access_is_poisoned(const ferry_access *access)
{
    return !access->is_partial && ferry_access_drops_contents(access);
}

static void give_up(const ferry_task *task)
{
    ferry_warn(ferry_checker_of(task->executor->context),
               "some work goes unchecked: ", ferry_error_message());
}

static void end(ferry_task *task)
{
    for (ferry_scene *scene = task->inspection->scenes; scene < scenes_end(task->inspection);
         scene++) {
        free(scene->before);
        if (scene->mapping)
            (void)munmap(scene->mapping, scene->mapped);
    }
    FERRY_EACH_ACCESS (access, task)
        access->copy = NULL;
    free(task->inspection);
    task->inspection = NULL;
}

static void cancel(ferry_task *task)
{
    const ferry_device *device = task->inspection->taken.device;
    if (device)
        (void)device->backend->drain(device->driver); /* its failure will come up again */
    end(task);
}

static ferry_status open_scenes(ferry_task *task, ferry_frontier after)
{
    ferry_inspection *inspection = task->inspection;
    FERRY_EACH_ACCESS (access, task) {
        const ferry_claim *claim = ferry_access_claim(access);
        if (!claim->window)
            continue;
        ferry_scene *scene = &inspection->scenes[inspection->count++];
        *scene = (ferry_scene){
            .access = access, .span = claim->span, .is_poisoned = must_be_filled(access)};
        if (!is_copied(access)) {
            FERRY_TRY(ferry_watch_scene_open(scene, after, &inspection->taken));
            continue;
        }
        FERRY_TRY(ferry_copy_scene_open(scene, inspection));
        access->copy = scene->after + (scene->span.begin - scene->first);
    }
    return FERRY_OK;
}

static void open_piece(ferry_task *task, ferry_frontier after, ferry_fence *done)
{
    if (!runs_users_code(task) || !task->claims.count)
        return;
    task->inspection =
        ferry_alloc(sizeof(ferry_inspection) + task->claims.count * sizeof(ferry_scene));
    if (!task->inspection) {
        give_up(task);
        return;
    }
    ferry_status status = open_scenes(task, after);
    task->inspection->commands = count_commands(task->executor->memory.device);
    if (task->inspection->taken.device)
        *done = task->inspection->taken;
    if (status != FERRY_OK) {
        give_up(task);
        cancel(task);
    }
}

static void retire_copies(const ferry_task *task)
{
    char when[2 * sizeof(ferry_mention)] = "ferry_release()";
    if (task->kind == FERRY_TASK_CALL)
        snprintf(when, sizeof when, "%s had returned", ferry_name_task(task).text);
    for (ferry_scene *scene = task->inspection->scenes; scene < scenes_end(task->inspection);
         scene++) {
        if (scene->mapping)
            ferry_quarantine(ferry_checker_of(task->executor->context), scene->mapping,
                             scene->mapped, ferry_name_access(scene->access).text, when);
        scene->mapping = NULL;
    }
}

static void judge(ferry_task *task)
{
    ferry_inspection *inspection = task->inspection;
    if (!inspection->is_incomplete && !ferry_fence_failure(inspection->taken))
        for (ferry_scene *scene = inspection->scenes; scene < scenes_end(inspection); scene++)
            ferry_scene_judge(scene);
    retire_copies(task);
    end(task);
}

static void close_piece(ferry_task *task, ferry_fence *done)
{
    ferry_inspection *inspection = task->inspection;
    if (task->failure && !task->claims.is_on_loan) {
        cancel(task);
        return;
    }
    /* Any command but the piece's own, a launch or two marks, may have been for a neighbour. */
    bool was_alone = count_commands(task->executor->memory.device) <= inspection->commands + 2;
    for (ferry_scene *scene = inspection->scenes; scene < scenes_end(inspection); scene++) {
        scene->trusts_neighbours &= was_alone;
        if (is_copied(scene->access)) {
            ferry_copy_scene_close(scene);
        } else if (ferry_watch_scene_close(scene, &inspection->taken) != FERRY_OK) {
            give_up(task);
            inspection->is_incomplete = true;
        }
    }
    if (!inspection->taken.device)
        judge(task);
    else if (inspection->taken.ticket > done->ticket)
        *done = inspection->taken;
}

const ferry_inspector ferry_piece_inspector = {
    .open = open_piece, .close = close_piece, .judge = judge, .cancel = cancel};
