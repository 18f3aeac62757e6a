#include "matrix/placement.h"

#include <math.h>

/* Round figures, per second. They need only rank the two places. */
typedef struct {
    double start_seconds;
    double bytes, flops;
} speeds;

#define BUS_BYTES_PER_SECOND 10e9

static speeds speeds_of(const ferry_device_info *device, ferry_type type)
{
    double units = device->compute_units;
    double precision = type == FERRY_F64 ? 1 : 2;
    switch (device->kind) {
    case FERRY_DEVICE_HOST:
        return (speeds){1e-6, fmin(10e9 * units, 60e9), 25e9 * units * precision};
    case FERRY_DEVICE_CPU:
        return (speeds){20e-6, fmin(10e9 * units, 60e9), 15e9 * units * precision};
    default:
        /* Most cards are poor at doubles, and an integrated one has the host's memory. */
        return (speeds){15e-6, device->shares_host_memory ? 40e9 : 400e9,
                        (type == FERRY_F64 ? 5e9 : 100e9) * units};
    }
}

/*
 * The bytes to bring to a queue's memory. Cells that have been read n times will probably be read
 * as often again, so this operation pays a share of what can stay. Without that, a solver would
 * never send its matrix to a device that is faster than the bus.
 */
static double bytes_to_move(ferry_queue *queue, dense cells, size_t reads)
{
    ferry_presence presence;
    if (cells.count == 0 ||
        ferry_array_presence(cells.array, cells.first, cells.count, queue, &presence) != FERRY_OK)
        return 0;
    size_t budget = ferry_queue_device(queue)->budget;
    size_t staying =
        smaller(presence.stale_bytes, budget - smaller(presence.current_bytes, budget));
    return (double)staying / (double)reads + (double)(presence.stale_bytes - staying);
}

static double estimate_seconds(ferry_queue *queue, ferry_type type, const workload *work)
{
    const ferry_device_info *device = ferry_queue_device(queue);
    size_t written = work->cells_written * ferry_type_size(type);
    double touched = (double)written;
    double moved = (double)(written - smaller(written, device->budget));
    for (size_t i = 0; i < MAX_LEAVES; i++) {
        touched += (double)(work->inputs[i].cells.count * ferry_type_size(type));
        moved += bytes_to_move(queue, work->inputs[i].cells, work->inputs[i].reads);
    }
    speeds speed = speeds_of(device, type);
    return speed.start_seconds + fmax(touched / speed.bytes, work->flops / speed.flops) +
           moved / BUS_BYTES_PER_SECOND;
}

static bool prefers_device(ferry_engine *engine, ferry_type type, const workload *work)
{
    if (!engine->device)
        return false;
    const ferry_device_info *device = ferry_queue_device(engine->device);
    if (type == FERRY_F64 && !device->has_doubles)
        return false;
    if (engine->placement == FERRY_PLACE_DEVICE)
        return true;
    double on_host = estimate_seconds(engine->host, type, work);
    return on_host > speeds_of(device, type).start_seconds &&
           on_host > estimate_seconds(engine->device, type, work);
}

site placement_choose(ferry_engine *engine, ferry_type type, const workload *work)
{
    return site_on(engine, prefers_device(engine, type, work) ? engine->device : engine->host,
                   type);
}
