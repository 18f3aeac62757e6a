/* Putting commands on an OpenCL queue, and learning when they end. */
#include "backend/opencl/opencl.h"
#include "base/size.h"
#include "base/try.h"

/* What every clEnqueue call takes besides its own arguments. */
typedef struct {
    const ferry_driver *driver;
    ferry_lane lane;
    cl_command_queue queue;
    cl_uint after_count;
    const cl_event *after;
    cl_event *done;
} slot;

static cl_int copy(const slot *at, ferry_place from, ferry_place to, size_t size)
{
    if (!from.buffer)
        return ferry_cl.EnqueueWriteBuffer(at->queue, (cl_mem)to.buffer, CL_FALSE, to.offset, size,
                                           from.host, at->after_count, at->after, at->done);
    if (!to.buffer)
        return ferry_cl.EnqueueReadBuffer(at->queue, (cl_mem)from.buffer, CL_FALSE, from.offset,
                                          size, to.host, at->after_count, at->after, at->done);
    return ferry_cl.EnqueueCopyBuffer(at->queue, (cl_mem)from.buffer, (cl_mem)to.buffer,
                                      from.offset, to.offset, size, at->after_count, at->after,
                                      at->done);
}

static cl_int fill(const slot *at, ferry_place to, size_t size, uint32_t word)
{
    /* Drivers fill a pattern at a time, so take the widest that divides the offset and the size. */
    const cl_uint4 pattern = {.s = {word, word, word, word}};
    size_t bits = to.offset | size | sizeof pattern;
    return ferry_cl.EnqueueFillBuffer(at->queue, (cl_mem)to.buffer, &pattern, bits & -bits,
                                      to.offset, size, at->after_count, at->after, at->done);
}

static cl_int prefetch(const slot *at, ferry_place place)
{
    cl_mem memory = (cl_mem)place.buffer;
    cl_mem_migration_flags flags = at->lane == FERRY_LANE_DOWNLOAD ? CL_MIGRATE_MEM_OBJECT_HOST : 0;
    return ferry_cl.EnqueueMigrateMemObjects(at->queue, 1, &memory, flags, at->after_count,
                                             at->after, at->done);
}

static cl_int unmap(const slot *at, ferry_place place)
{
    return ferry_cl.EnqueueUnmapMemObject(at->queue, (cl_mem)place.buffer, place.host,
                                          at->after_count, at->after, at->done);
}

static cl_int map(const slot *at, ferry_place place, size_t size)
{
    cl_int result;
    (void)ferry_cl.EnqueueMapBuffer(at->queue, (cl_mem)place.buffer, CL_FALSE,
                                    CL_MAP_READ | CL_MAP_WRITE, 0, size, at->after_count, at->after,
                                    at->done, &result);
    return result;
}

static ferry_status launch(const slot *at, const ferry_launch_piece *piece)
{
    FERRY_TRY(ferry_opencl_set_args(at->driver, piece));
    size_t global[3];
    for (unsigned d = 0; d < 3; d++)
        global[d] = ferry_round_up(piece->end[d] - piece->first[d], piece->local[d]);
    return ferry_opencl_check(ferry_cl.EnqueueNDRangeKernel(at->queue, piece->program->kernel,
                                                            piece->dimensions, piece->first, global,
                                                            piece->local, at->after_count,
                                                            at->after, at->done),
                              "launching a kernel");
}

static ferry_status enqueue(const slot *at, const ferry_command *command)
{
    switch (command->kind) {
    case FERRY_COMMAND_COPY:
        return ferry_opencl_check(copy(at, command->from, command->to, command->size), "copying");
    case FERRY_COMMAND_FILL:
        return ferry_opencl_check(fill(at, command->to, command->size, command->pattern),
                                  "filling");
    case FERRY_COMMAND_PREFETCH:
        return ferry_opencl_check(prefetch(at, command->to), "prefetching");
    case FERRY_COMMAND_TAKE:
        return ferry_opencl_check(unmap(at, command->to), "unmapping host memory");
    case FERRY_COMMAND_YIELD:
        return ferry_opencl_check(map(at, command->to, command->size), "mapping host memory");
    case FERRY_COMMAND_LAUNCH:
        return launch(at, command->launch);
    default:
        return ferry_opencl_check(
            ferry_cl.EnqueueBarrierWithWaitList(at->queue, at->after_count, at->after, at->done),
            "marking a queue");
    }
}

ferry_status ferry_opencl_enqueue(ferry_driver *driver, ferry_lane lane,
                                  const ferry_command *command, ferry_signal *const *after,
                                  size_t after_count, ferry_signal **out)
{
    cl_event events[FERRY_LANES], done;
    for (size_t i = 0; i < after_count; i++)
        events[i] = (cl_event)after[i];
    slot at = {driver, lane, driver->lanes[lane], (cl_uint)after_count, after_count ? events : NULL,
               &done};
    FERRY_TRY(enqueue(&at, command));

    /* Another queue may hang on an event that was never flushed. The command is enqueued by now, so
     * if flushing fails, waiting is the other way to start it, and its event will tell the rest. */
    *out = (ferry_signal *)done;
    if (ferry_cl.Flush(at.queue) != CL_SUCCESS)
        ferry_opencl_wait(*out);
    return FERRY_OK;
}

ferry_status ferry_opencl_poll(ferry_signal *signal)
{
    cl_event event = (cl_event)signal;
    cl_int state;
    FERRY_TRY(ferry_opencl_check(
        ferry_cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL),
        "asking after a command"));
    if (state > CL_COMPLETE)
        return FERRY_ERR_BUSY;
    /* Seeing CL_COMPLETE does not synchronise memory; waiting does. */
    return ferry_opencl_check(state == CL_COMPLETE ? ferry_cl.WaitForEvents(1, &event) : state,
                              "running a command");
}

void ferry_opencl_wait(ferry_signal *signal)
{
    cl_event event = (cl_event)signal;
    (void)ferry_cl.WaitForEvents(1, &event); /* the poll that follows reports any failure */
}

void ferry_opencl_forget(ferry_signal *signal)
{
    (void)ferry_cl.ReleaseEvent((cl_event)signal);
}

static ferry_status read_stamp(ferry_signal *stamp, cl_ulong *out_nanoseconds)
{
    return ferry_opencl_check(
        ferry_cl.GetEventProfilingInfo((cl_event)stamp, CL_PROFILING_COMMAND_END,
                                       sizeof *out_nanoseconds, out_nanoseconds, NULL),
        "reading a command's time");
}

ferry_status ferry_opencl_elapsed(ferry_signal *start, ferry_signal *stop, double *out_seconds)
{
    cl_ulong from, to;
    FERRY_TRY(read_stamp(start, &from));
    FERRY_TRY(read_stamp(stop, &to));
    *out_seconds = 1e-9 * (double)(cl_long)(to - from);
    return FERRY_OK;
}

ferry_status ferry_opencl_drain(ferry_driver *driver)
{
    return ferry_opencl_check(ferry_cl.Finish(driver->lanes[FERRY_LANE_COMPUTE]),
                              "waiting for a queue");
}
