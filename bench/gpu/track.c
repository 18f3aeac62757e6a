#include "gpu/races.h"

#include <string.h>

enum { TINY_DIVISOR = 4096 };

track track_open(bool is_tiny, size_t budget)
{
    track on = {.is_tiny = is_tiny};
    ferry_options options = {.devices = "cuda:0", .device_memory = track_scale(&on, budget)};
    require(ferry_context_create(&options, &on.context));
    on.queue = ferry_context_queue(on.context, 0);
    on.budget = ferry_queue_device(on.queue)->budget;
    on.device = raw_start();
    on.stream = raw_stream();
    return on;
}

size_t track_scale(const track *on, size_t size)
{
    return on->is_tiny ? size / TINY_DIVISOR : size;
}

/* With no pause, in which the card would lower its clocks. */
race_times track_measure(const track *on, const race *r)
{
    return race_measure(r, on->is_tiny ? (race_pace){.rounds = 1} : (race_pace){5, .turn = 0.1});
}

ferry_engine *track_engine(const track *on, ferry_library_use libraries)
{
    ferry_engine *engine;
    ferry_engine_options options = {.placement = FERRY_PLACE_DEVICE, .libraries = libraries};
    require(ferry_engine_create(on->context, &options, &engine));
    return engine;
}

ferry_array *track_pinned_array(const track *on, const double *cells, size_t count)
{
    ferry_ptr pinned;
    ferry_array *array;
    require(ferry_allocate(on->queue, FERRY_SPACE_HOST, FERRY_F64, count, &pinned));
    memcpy(pinned.data, cells, count * sizeof *cells);
    require(ferry_array_wrap(on->context, pinned, &array));
    return array;
}

void track_evict(const track *on, ferry_array *array)
{
    require(ferry_evict(on->queue, ferry_whole(array, FERRY_READ), NULL));
    require(ferry_queue_wait(on->queue));
}

void fill_with_digits(double *cells, size_t count, uint64_t seed)
{
    for (size_t i = 0; i < count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        cells[i] = (int)((seed >> 32) * 9 >> 32) - 4;
    }
}
