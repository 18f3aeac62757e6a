/* A context's observer, and what the files of this folder share. All is under the context's lock.
 */
#ifndef FERRY_TRACE_TRACER_H
#define FERRY_TRACE_TRACER_H

#include "tasks/task.h"
#include "trace/file.h"

typedef struct {
    char name[48], file[80]; /* both empty if there is no label */
    unsigned line;
} ferry_label;

/* What a task carries for the tracer. */
typedef struct {
    ferry_label label;
    bool is_issuing;
    ferry_stamp *start; /* of the piece that is being issued */
} ferry_note;

static inline const ferry_label *ferry_task_label(const ferry_task *task)
{
    return &((const ferry_note *)task->note)->label;
}

/* How one device's stamps become times on the host's clock; see clock.c. */
typedef struct {
    ferry_stamp *anchor;
    double anchor_time;
    ferry_link pending[FERRY_LANES]; /* events whose commands have not ended, oldest first */
    double last_end[FERRY_LANES];
} ferry_trace_clock;

typedef struct {
    ferry_observer observer;
    ferry_context *context;
    ferry_link link;
    unsigned number; /* among the process's contexts, from 1 */
    double started;
    bool logs, sums_up;
    bool wants_labels; /* it never changes, so it is read without the lock */

    bool writes; /* `file` is open */
    ferry_trace_file file;
    ferry_text event; /* the one being composed */
    ferry_text batch; /* those ready for the file */
    double written;   /* when the last batch went */

    uint64_t arrays, queues; /* numbered so far */
    const ferry_task *served;
    const char *grounds; /* of the eviction under way */
    ferry_trace_clock clocks[1 + FERRY_MAX_DEVICES];
    size_t resident[1 + FERRY_MAX_DEVICES];
} ferry_tracer;

static inline ferry_tracer *ferry_tracer_of(ferry_observer *observer)
{
    return FERRY_OWNER(observer, ferry_tracer, observer);
}

/* The host is 0. */
static inline unsigned ferry_executor_number(const ferry_executor *executor)
{
    return (unsigned)(executor - executor->context->executors);
}

/* Composing an event: json.c. It is begun, given arguments, and ended by one of the last three. */

void ferry_json_begin(ferry_tracer *tracer, const char *category, const char *name, uint64_t track);
void ferry_json_string(ferry_tracer *tracer, const char *key, const char *value);
void ferry_json_number(ferry_tracer *tracer, const char *key, uint64_t value);
void ferry_json_time(ferry_tracer *tracer, const char *key, double time);
void ferry_json_span(ferry_tracer *tracer, ferry_span span);
/* An argument or an element that holds others: '[' or '{', and then its match. `key` may be NULL.
 */
void ferry_json_open(ferry_tracer *tracer, const char *key, char bracket);
void ferry_json_close(ferry_tracer *tracer, char bracket);

/* `phase` is Chrome's: 'i' for an instant, 'C' for a counter and 'M' for metadata. */
void ferry_json_end(ferry_tracer *tracer, char phase);
void ferry_json_end_span(ferry_tracer *tracer, double start, double stop);
/* As the commands between `start`, which it takes over and which may be NULL, and `done`: clock.c
 */
void ferry_json_end_commands(ferry_tracer *tracer, ferry_stamp *start, ferry_fence done);

void ferry_json_flush(ferry_tracer *tracer);

/* Devices' clocks: clock.c */

/* Releases the lock meanwhile. */
void ferry_clock_start(ferry_tracer *tracer, ferry_executor *executor);
/* NULL if the context keeps no timeline, or the device refuses. */
ferry_stamp *ferry_clock_stamp(ferry_device *device, ferry_lane lane, ferry_frontier after);
/* Writes the events whose commands have ended. */
void ferry_clocks_read(ferry_tracer *tracer);
/* Writes the others, without their times, for when the drivers can no longer be asked. */
void ferry_clocks_abandon(ferry_tracer *tracer);
/* Every command must have ended. */
void ferry_clocks_stop(ferry_tracer *tracer);

/* Tracks, which Chrome calls threads. Each is named in the file when it is first used: names.c */

enum { FERRY_TRACK_MEMORY = FERRY_LANES }; /* a device has one beside those of its lanes */

void ferry_tracks_start(ferry_tracer *tracer);
uint64_t ferry_track_of_device(const ferry_device *device, unsigned lane);
uint64_t ferry_track_of_queue(ferry_tracer *tracer, ferry_queue *queue);
uint64_t ferry_track_of_thread(ferry_tracer *tracer);

/* Gives the array a number and an event, unless it has them. Not while composing another. */
void ferry_array_introduce(ferry_tracer *tracer, ferry_array *array, const ferry_task *user);
void ferry_array_dismiss(ferry_observer *observer, const ferry_array *array);

/* Its number and its label, as arguments. */
void ferry_json_task(ferry_tracer *tracer, const ferry_task *task);
const char *ferry_task_kind_name(const ferry_task *task);
/* Its kernel's, or else its kind's. */
const char *ferry_task_name(const ferry_task *task);

/* Labels: label.c */

/* The calling thread's, which then counts as used. Needs no lock. */
const ferry_label *ferry_label_take(const ferry_tracer *tracer);
void ferry_label_end(ferry_tracer *tracer);
void ferry_json_label(ferry_tracer *tracer, const ferry_label *label);

/* The log and the summary: log.c */

/* One line. It is about `span` of `array` unless that is NULL, and for the task being served. */
void ferry_log(ferry_tracer *tracer, const char *verb, const ferry_array *array, ferry_span span,
               const char *format, ...) FERRY_PRINTF(5, 6);
void ferry_log_summary(const ferry_tracer *tracer);

/* Each fills in its share of the hooks. */
void ferry_observe_tasks(ferry_observer *observer);
void ferry_observe_memory(ferry_observer *observer);

#endif
