/* Inspecting one piece. Each argument's bytes, and some on either side, are compared before and
 * after the user's code has had them. On the host that code gets a copy of an array, whose
 * addresses can be taken away afterwards. Everything else is watched where it lies. */
#ifndef FERRY_CHECK_INSPECTION_H
#define FERRY_CHECK_INSPECTION_H

#include "check/checker.h"

/* Some bytes in and around an argument, as they were and as they are. */
typedef struct {
    const ferry_access *access;
    ferry_span span; /* the argument's share of the piece */
    size_t first;    /* where byte 0 lies in the array; in a margin before it, that wraps round */
    size_t size;
    char *before, *after;
    bool is_poisoned; /* by this piece, or an earlier one of its task */

    ferry_span neighbours;  /* `span` and the array's bytes around it; the rest is margin */
    bool trusts_neighbours; /* no other task or view can have changed them */

    /* If it is a copy; `after` then lies in the mapping */
    char *mapping;
    size_t mapped;
} ferry_scene;

struct ferry_inspection {
    uint64_t commands;  /* on the device, when it was opened */
    ferry_fence taken;  /* behind the commands that use its scenes */
    bool is_incomplete; /* one of those was refused */
    size_t count;
    ferry_scene scenes[];
};

extern const ferry_inspector ferry_piece_inspector;

/* Whether the present piece has no use for what is in this argument, and whether it gets poison. */
bool ferry_access_drops_contents(const ferry_access *access);
bool ferry_access_is_poisoned(const ferry_access *access);

/* Copies. One serves all the arguments that overlap, and must be opened for their first. */

ferry_status ferry_copy_scene_open(ferry_scene *scene, const ferry_inspection *inspection);
void ferry_copy_scene_close(const ferry_scene *scene);

/* Watching in place. On a device these enqueue commands, and move `*done` past them. */

ferry_status ferry_watch_scene_open(ferry_scene *scene, ferry_frontier after, ferry_fence *done);
ferry_status ferry_watch_scene_close(const ferry_scene *scene, ferry_fence *done);

/* Reports what a finished scene shows. */
void ferry_scene_judge(const ferry_scene *scene);

#endif
