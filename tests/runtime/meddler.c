#include "runtime/meddler.h"

#include "backend/catalog.h"
#include "base/try.h"
#include "cuda/standin/control.h"
#include "runtime/fixture.h"

#define BALLAST FERRY_MIB

enum { MAX_BACKENDS = 8, MAX_DRIVERS = 4, MAX_BUFFERS = 8192 };
enum { SLOWNESS = IS_THREAD_SANITIZED ? 16 : 1 }; /* of filling memory */

meddler_state meddler;

static const ferry_backend *real;
static size_t longest_chore;

typedef struct snapshot {
    struct snapshot *next;
    char bytes[];
} snapshot;

/* The context's lock guards these. */
static struct {
    ferry_driver *driver;
    snapshot *snapshots;
    ferry_buffer *ballast[FERRY_LANES];
} drivers[MAX_DRIVERS];
typedef struct {
    ferry_buffer *buffer, *parent;
    size_t size;
    bool is_backed; /* it counts in `meddler.allocated` */
} record;
static record records[MAX_BUFFERS];
static size_t record_count;
static ferry_signal *spoiled;

static ferry_status consent(void)
{
    if (!fault_strikes(&meddler.refusal))
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_DEVICE, "an injected refusal");
}

static size_t index_of(const ferry_driver *driver)
{
    size_t i = 0;
    while (drivers[i].driver != driver)
        i++;
    return i;
}

static ferry_status describe(unsigned index, ferry_description *out)
{
    FERRY_TRY(real->describe(index, out));
    if (meddler.max_allocation)
        out->info.max_allocation = meddler.max_allocation;
    return FERRY_OK;
}

static void close_device(ferry_driver *driver)
{
    size_t slot = index_of(driver);
    for (ferry_lane lane = 0; lane < FERRY_LANES && drivers[slot].ballast[lane]; lane++)
        real->free(driver, drivers[slot].ballast[lane]);
    for (snapshot *old; (old = drivers[slot].snapshots); free(old))
        drivers[slot].snapshots = old->next;
    memset(&drivers[slot], 0, sizeof *drivers);
    real->close(driver);
}

static ferry_status open_device(unsigned index, const ferry_open_options *options,
                                ferry_driver **out)
{
    FERRY_TRY(consent());
    FERRY_TRY(real->open(index, options, out));
    size_t slot = index_of(NULL);
    drivers[slot].driver = *out;
    ferry_status status = FERRY_OK;
    for (ferry_lane lane = 0; status == FERRY_OK && lane < FERRY_LANES; lane++)
        status = real->allocate(*out, BALLAST, &drivers[slot].ballast[lane]);
    if (status != FERRY_OK)
        close_device(*out);
    return status;
}

static record *record_of(const ferry_buffer *buffer)
{
    for (size_t i = 0; i < record_count; i++)
        if (records[i].buffer == buffer)
            return &records[i];
    return NULL;
}

static void remember(record buffer)
{
    assert_true(record_count < MAX_BUFFERS);
    records[record_count++] = buffer;
    meddler.live_objects++;
}

static void free_buffer(ferry_driver *driver, ferry_buffer *buffer)
{
    record *gone = record_of(buffer);
    meddler.allocated -= gone->is_backed ? gone->size : 0;
    *gone = records[--record_count];
    meddler.live_objects--;
    real->free(driver, buffer);
}

static ferry_status back(const ferry_buffer *buffer)
{
    record *whole = record_of(buffer);
    if (whole && whole->parent)
        whole = record_of(whole->parent);
    if (!whole || whole->is_backed)
        return FERRY_OK;
    if (meddler.real_memory && meddler.allocated + whole->size > meddler.real_memory) {
        meddler.times_full++;
        return ferry_error_set(FERRY_ERR_DEVICE_MEMORY, "the driver is full");
    }
    whole->is_backed = true;
    meddler.allocated += whole->size;
    meddler.peak = ferry_max(meddler.peak, meddler.allocated);
    return FERRY_OK;
}

static ferry_status back_buffers_of(const ferry_command *command)
{
    for (size_t i = 0; command->launch && i < command->launch->arg_count; i++)
        FERRY_TRY(back(command->launch->args[i].buffer));
    FERRY_TRY(back(command->from.buffer));
    return back(command->to.buffer);
}

static ferry_status allocate(ferry_driver *driver, size_t size, ferry_buffer **out)
{
    FERRY_TRY(consent());
    FERRY_TRY(real->allocate(driver, size, out));
    remember((record){.buffer = *out, .size = size});
    ferry_status status = meddler.is_lazy ? FERRY_OK : back(*out);
    if (status != FERRY_OK)
        free_buffer(driver, *out);
    return status;
}

static ferry_status carve(ferry_driver *driver, ferry_buffer *parent, size_t offset, size_t size,
                          ferry_buffer **out)
{
    FERRY_TRY(consent());
    FERRY_TRY(real->carve(driver, parent, offset, size, out));
    remember((record){.buffer = *out, .parent = parent});
    return FERRY_OK;
}

static ferry_status build(ferry_driver *driver, const ferry_build_request *request,
                          ferry_built *out)
{
    FERRY_TRY(consent());
    FERRY_TRY(real->build(driver, request, out));
    meddler.live_objects++;
    return FERRY_OK;
}

static ferry_status save(ferry_executable *program, void **out_binary, size_t *out_size)
{
    FERRY_TRY(consent());
    return real->save(program, out_binary, out_size);
}

static void discard(ferry_executable *program)
{
    meddler.live_objects--;
    real->discard(program);
}

static ferry_status allocate_visible(ferry_driver *driver, ferry_space space, size_t size,
                                     ferry_visible *out)
{
    FERRY_TRY(consent());
    ferry_status status = real->allocate_visible(driver, space, size, out);
    meddler.live_objects += status == FERRY_OK;
    return status;
}

static void free_visible(ferry_driver *driver, ferry_space space, ferry_visible memory)
{
    meddler.live_objects--;
    real->free_visible(driver, space, memory);
}

/* Zeroing a byte at a time keeps the lane busy for a while. */
static void maybe_delay(ferry_driver *driver, ferry_lane lane)
{
    uint64_t seed = meddler.delay_seed;
    if (!seed)
        return;
    bool is_chosen = random_below(&seed, 4) == 0;
    meddler.delay_seed = seed | 1;
    ferry_command chore = {.kind = FERRY_COMMAND_FILL,
                           .to.buffer = drivers[index_of(driver)].ballast[lane],
                           .size = random_below(&seed, longest_chore) | 1};
    ferry_signal *done;
    if (is_chosen && real->enqueue(driver, lane, &chore, NULL, 0, &done) == FERRY_OK)
        real->forget(done);
}

/* As NVIDIA's OpenCL may: an upload takes the bytes that are there now, and not in its turn. */
static ferry_command read_at_once(ferry_driver *driver, ferry_command command)
{
    if (!meddler.delay_seed || !is_testing("opencl") || command.kind != FERRY_COMMAND_COPY ||
        command.from.buffer)
        return command;
    snapshot **latest = &drivers[index_of(driver)].snapshots;
    snapshot *taken = must_alloc(1, sizeof *taken + command.size);
    taken->next = *latest;
    *latest = taken;
    command.from.host = memcpy(taken->bytes, command.from.host, command.size);
    return command;
}

static ferry_status enqueue(ferry_driver *driver, ferry_lane lane, const ferry_command *command,
                            ferry_signal *const *after, size_t after_count, ferry_signal **out)
{
    FERRY_TRY(consent());
    if (meddler.is_lazy)
        FERRY_TRY(back_buffers_of(command));
    maybe_delay(driver, lane);
    bool spoils = fault_strikes(&meddler.spoiling);
    ferry_command sent =
        spoils ? (ferry_command){.kind = FERRY_COMMAND_MARK} : read_at_once(driver, *command);
    ferry_status status = real->enqueue(driver, lane, &sent, after, after_count, out);
    if (status == FERRY_OK && spoils)
        spoiled = *out;
    if (status == FERRY_OK && meddler.is_prompt)
        real->wait(*out);
    meddler.live_objects += status == FERRY_OK;
    return status;
}

static ferry_status poll_signal(ferry_signal *signal)
{
    ferry_status status = real->poll(signal);
    if (status == FERRY_OK && signal == spoiled)
        return ferry_error_set(FERRY_ERR_DEVICE, "an injected failure");
    return status;
}

static void forget(ferry_signal *signal)
{
    if (signal == spoiled)
        spoiled = NULL;
    meddler.live_objects--;
    real->forget(signal);
}

const ferry_backend *const *meddler_backends(void)
{
    static ferry_backend backend;
    static const ferry_backend *backends[MAX_BACKENDS + 1];
    real = NULL;
    for (size_t i = 0; ferry_backends[i]; i++) {
        assert_true(i < MAX_BACKENDS);
        backends[i] = ferry_backends[i];
        if (is_testing(backends[i]->name)) {
            real = backends[i];
            backends[i] = &backend;
        }
    }
    if (!real)
        return backends;
    /* The stand-in for CUDA puts work off by itself, however short. */
    longest_chore = is_testing("cuda") && standin_find() ? 16 : BALLAST / SLOWNESS;
    backend = *real;
    backend.describe = describe;
    backend.open = open_device;
    backend.close = close_device;
    backend.allocate = allocate;
    backend.carve = carve;
    backend.free = free_buffer;
    backend.allocate_visible = allocate_visible;
    backend.free_visible = free_visible;
    backend.build = build;
    backend.save = save;
    backend.discard = discard;
    backend.enqueue = enqueue;
    backend.poll = poll_signal;
    backend.forget = forget;
    return backends;
}

const ferry_backend *const *meddler_reset(void)
{
    memset(&meddler, 0, sizeof meddler);
    return meddler_backends();
}
