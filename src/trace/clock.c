/* Timing commands by their device's clock. Each gets a stamp before and after it, and its event is
 * held back until those have passed, so no more are held than there are commands in flight. */
#include "trace/tracer.h"

#include <math.h>
#include <string.h>

/* CUDA gives intervals as floats, which are exact enough only while they are short. */
#define ANCHOR_SECONDS 1.0

enum { CALIBRATIONS = 3 };

typedef struct {
    ferry_link link;
    ferry_stamp *start, *stop; /* either may be NULL */
    ferry_fence done;
    double issued;
    size_t length;
    char text[];
} pending_event;

static ferry_trace_clock *clock_of(ferry_tracer *tracer, const ferry_device *device)
{
    return &tracer->clocks[ferry_executor_number(ferry_device_executor(device))];
}

static ferry_stamp *take_stamp(ferry_device *device, ferry_lane lane, ferry_frontier after,
                               ferry_fence *done)
{
    ferry_stamp *stamp = NULL;
    if (!device->failure)
        (void)ferry_device_stamp(device, lane, after, &stamp, done);
    return stamp;
}

ferry_stamp *ferry_clock_stamp(ferry_device *device, ferry_lane lane, ferry_frontier after)
{
    bool writes = ferry_tracer_of(ferry_device_memory(device)->observer)->writes;
    return writes ? take_stamp(device, lane, after, &(ferry_fence){0}) : NULL;
}

/* NAN if it cannot be told. */
static double time_of(const ferry_trace_clock *clock, const ferry_stamp *stamp)
{
    double seconds;
    bool is_known =
        stamp && clock->anchor && !stamp->device->failure &&
        stamp->device->backend->elapsed(clock->anchor->signal, stamp->signal, &seconds) == FERRY_OK;
    return is_known ? clock->anchor_time + seconds : NAN;
}

/* Takes over `stamp`. */
static void move_anchor(ferry_trace_clock *clock, ferry_stamp *stamp, double time)
{
    ferry_stamp_release(clock->anchor);
    clock->anchor = stamp;
    clock->anchor_time = time;
}

/* The host hears of a stamp only after its time, so the earliest of a few guesses is the best. */
void ferry_clock_start(ferry_tracer *tracer, ferry_executor *executor)
{
    ferry_trace_clock *clock = clock_of(tracer, &executor->device);
    for (ferry_lane lane = 0; lane < FERRY_LANES; lane++)
        ferry_list_init(&clock->pending[lane]);
    for (int i = 0; tracer->writes && i < CALIBRATIONS; i++) {
        ferry_fence done = {0};
        ferry_stamp *stamp =
            take_stamp(&executor->device, FERRY_LANE_COMPUTE, (ferry_frontier){0}, &done);
        ferry_fence_wait(done, &tracer->context->lock);
        double now = ferry_clock();
        if (stamp)
            move_anchor(clock, stamp, fmin(time_of(clock, stamp), now));
    }
}

static void end_untimed(ferry_tracer *tracer, double issued)
{
    ferry_json_number(tracer, "untimed", 1);
    ferry_json_end_span(tracer, issued, issued);
}

static void write_event(ferry_tracer *tracer, ferry_trace_clock *clock, pending_event *event)
{
    double start = time_of(clock, event->start), stop = time_of(clock, event->stop);
    ferry_text_add(&tracer->event, event->text, event->length);
    if (isnan(start) || isnan(stop)) {
        end_untimed(tracer, event->issued);
        return;
    }
    /* Others' commands may have come among those of a C task, and a track's spans may not cross. */
    double *last_end = &clock->last_end[event->done.lane];
    start = fmax(start, *last_end);
    *last_end = fmax(start, stop);
    ferry_json_end_span(tracer, start, *last_end);
    if (stop > clock->anchor_time + ANCHOR_SECONDS) {
        move_anchor(clock, event->stop, stop);
        event->stop = NULL;
    }
}

static void read_clock(ferry_tracer *tracer, ferry_trace_clock *clock)
{
    for (ferry_lane lane = 0; lane < FERRY_LANES; lane++) {
        FERRY_LIST_EACH (event, &clock->pending[lane], pending_event, link) {
            if (!ferry_fence_has_passed(event->done))
                break;
            write_event(tracer, clock, event);
            ferry_link_remove(&event->link);
            ferry_stamp_release(event->start);
            ferry_stamp_release(event->stop);
            free(event);
        }
    }
}

void ferry_clocks_read(ferry_tracer *tracer)
{
    for (unsigned i = 1; i < tracer->context->executor_count; i++)
        read_clock(tracer, &tracer->clocks[i]);
}

void ferry_clocks_abandon(ferry_tracer *tracer)
{
    for (unsigned i = 1; i < tracer->context->executor_count; i++) {
        for (ferry_lane lane = 0; lane < FERRY_LANES; lane++) {
            FERRY_LIST_EACH (event, &tracer->clocks[i].pending[lane], pending_event, link) {
                ferry_text_add(&tracer->event, event->text, event->length);
                end_untimed(tracer, event->issued);
            }
        }
    }
}

void ferry_clocks_stop(ferry_tracer *tracer)
{
    ferry_clocks_read(tracer);
    for (unsigned i = 1; i < tracer->context->executor_count; i++)
        move_anchor(&tracer->clocks[i], NULL, 0);
}

void ferry_json_end_commands(ferry_tracer *tracer, ferry_stamp *start, ferry_fence done)
{
    double issued = ferry_clock();
    ferry_json_time(tracer, "issued", issued);
    ferry_text *text = &tracer->event;
    pending_event *event =
        text->status == FERRY_OK ? ferry_alloc(sizeof *event + text->length) : NULL;
    if (!event) {
        ferry_stamp_release(start);
        end_untimed(tracer, issued);
        return;
    }
    *event =
        (pending_event){.start = start, .done = done, .issued = issued, .length = text->length};
    memcpy(event->text, text->data, text->length);
    text->length = 0;
    event->stop = take_stamp(done.device, done.lane, (ferry_frontier){0}, &event->done);

    ferry_trace_clock *clock = clock_of(tracer, done.device);
    ferry_list_append(&clock->pending[done.lane], &event->link);
    read_clock(tracer, clock);
}
