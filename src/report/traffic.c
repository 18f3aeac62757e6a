#include "report/traffic.h"

#include "base/span_set.h"
#include "base/try.h"

#include <string.h>

/* Groups */

typedef struct {
    const char *key; /* NULL for an array that is a group by itself */
    size_t number;
} keyed;

static int by_key(const void *a, const void *b)
{
    const keyed *x = a, *y = b;
    int order = x->key && y->key ? strcmp(x->key, y->key) : !x->key - !y->key;
    return order ? order : (x->number > y->number) - (x->number < y->number);
}

static ferry_status add_group(report_traffic *traffic, const report_array *array, keyed first)
{
    report_group group = {.origin = array->name ? array->origin : NULL};
    if (first.key)
        snprintf(group.name, sizeof group.name, "%s", first.key);
    else
        snprintf(group.name, sizeof group.name, "%s %zu",
                 array->kind == REPORT_ALLOCATION ? "allocation" : "array", first.number);
    return REPORT_APPEND(traffic->groups, group);
}

static ferry_status form_groups(report_traffic *traffic, const report_recording *recording,
                                keyed *order)
{
    size_t count = recording->arrays.count;
    for (size_t i = 0; i < count; i++) {
        const report_array *array = &recording->arrays.items[i];
        const char *key = array->name ? array->name : array->origin;
        order[i] = (keyed){!key && array->kind == REPORT_SCRATCH ? "scratch" : key, i + 1};
    }
    qsort(order, count, sizeof *order, by_key);
    for (const keyed *one = order; one < order + count; one++) {
        report_array *array = report_array_at(recording, one->number);
        if (one == order || !one->key || strcmp(one->key, one[-1].key) != 0)
            FERRY_TRY(add_group(traffic, array, *one));
        array->group = traffic->groups.count - 1;
        report_group *group = &traffic->groups.items[array->group];
        group->arrays += array->size > 0;
        group->largest = ferry_max(group->largest, array->size);
    }
    return FERRY_OK;
}

size_t report_groups_rank(const report_traffic *traffic,
                          size_t (*measure)(const report_group *, const void *), const void *user,
                          const report_group **out, size_t most)
{
    size_t count = 0;
    REPORT_EACH (group, traffic->groups) {
        size_t own = measure(group, user), place = count;
        for (; place && measure(out[place - 1], user) < own; place--)
            if (place < most)
                out[place] = out[place - 1];
        if (own && place < most) {
            out[place] = group;
            count += count < most;
        }
    }
    return count;
}

/* Causes */

/* The bytes of one array that have left a device, and not come back. */
typedef struct {
    ferry_span_set evicted, handed_to_host;
    bool is_away; /* nothing has bounced back since the last download */
} departures;

static void charge(report_waste *waste, size_t bytes, size_t task)
{
    if (!bytes)
        return;
    waste->bytes = ferry_add(waste->bytes, bytes);
    waste->last_task = task;
}

static bool goes_unread(const report_recording *recording, const report_move *upload)
{
    const report_task *task = upload->task ? report_task_at(recording, upload->task) : NULL;
    bool is_assigned = false;
    for (size_t i = 0; task && i < task->access_count; i++) {
        const report_access *access = report_access_at(recording, task, i);
        if (access->array != upload->array || !ferry_span_overlaps(access->span, upload->span))
            continue;
        if (access->mode != FERRY_READWRITE || !access->is_only_assigned)
            return false;
        is_assigned = true;
    }
    return is_assigned;
}

static ferry_status explain_upload(report_group *group, departures *gone,
                                   const report_recording *recording, const report_move *upload)
{
    ferry_span span = upload->span;
    size_t bounced = 0;
    FERRY_EACH_GAP (stayed, &gone->evicted, span)
        bounced += ferry_set_measure(&gone->handed_to_host, stayed);
    charge(&group->wastes[REPORT_RELOADED], ferry_set_measure(&gone->evicted, span), upload->task);
    /* Neither the pieces of one task nor the tasks that share one download are trips apart. */
    if (bounced && gone->is_away) {
        group->round_trips += upload->task != group->wastes[REPORT_BOUNCED].last_task;
        gone->is_away = false;
    }
    charge(&group->wastes[REPORT_BOUNCED], bounced, upload->task);
    if (goes_unread(recording, upload))
        charge(&group->wastes[REPORT_UNREAD], ferry_span_size(span), upload->task);
    FERRY_TRY(ferry_set_remove(&gone->evicted, span));
    return ferry_set_remove(&gone->handed_to_host, span);
}

/* And not to make room, nor on the way to another device. */
static bool is_for_host(const report_recording *recording, const report_move *download)
{
    if (download->is_for_room)
        return false;
    return download->is_explicit || !download->task ||
           !report_task_at(recording, download->task)->device;
}

size_t report_resident_after(const report_move *move, size_t resident)
{
    size_t size = move->kind >= REPORT_PLACED ? ferry_span_size(move->span) : 0;
    return move->kind == REPORT_PLACED ? ferry_add(resident, size) : ferry_subtract(resident, size);
}

static void add_to(size_t *total, size_t bytes)
{
    *total = ferry_add(*total, bytes);
}

static ferry_status follow(report_traffic *traffic, const report_recording *recording,
                           const report_move *move, departures *gone)
{
    report_group *group = &traffic->groups.items[report_array_at(recording, move->array)->group];
    size_t size = ferry_span_size(move->span);
    switch (move->kind) {
    case REPORT_UPLOAD:
        add_to(&group->uploaded, size);
        add_to(&traffic->uploaded, size);
        add_to(&traffic->explicitly_uploaded, move->is_explicit ? size : 0);
        return explain_upload(group, gone, recording, move);
    case REPORT_DOWNLOAD:
        add_to(&group->downloaded, size);
        add_to(&traffic->downloaded, size);
        if (!is_for_host(recording, move))
            return FERRY_OK;
        gone->is_away = true;
        return ferry_set_add(&gone->handed_to_host, move->span);
    case REPORT_EVICTED:
        traffic->evictions++;
        return move->is_for_room ? ferry_set_add(&gone->evicted, move->span) : FERRY_OK;
    default:
        return FERRY_OK;
    }
}

ferry_status report_traffic_init(report_traffic *traffic, report_recording *recording)
{
    *traffic = (report_traffic){0};
    size_t count = recording->arrays.count, resident = 0;
    keyed *order = ferry_alloc(count * sizeof *order);
    departures *gone = ferry_alloc(count * sizeof *gone);
    ferry_status status =
        order && gone ? form_groups(traffic, recording, order) : FERRY_ERR_HOST_MEMORY;
    for (size_t i = 0; status == FERRY_OK && i < recording->moves.count; i++) {
        const report_move *move = &recording->moves.items[i];
        status = follow(traffic, recording, move, &gone[move->array - 1]);
        resident = report_resident_after(move, resident);
        traffic->peak = ferry_max(traffic->peak, resident);
    }
    for (size_t i = 0; gone && i < count; i++) {
        ferry_set_clear(&gone[i].evicted);
        ferry_set_clear(&gone[i].handed_to_host);
    }
    free(gone);
    free(order);
    return status;
}
