#include "report/imaginary.h"

static struct {
    const report_recording *recording;
    size_t issued, ended, most;
    char devices[FERRY_MAX_DEVICES * sizeof "imaginary:99,"];
} machine;

/* Handles are only numbers here, and never 0. */
static void *handle(size_t number)
{
    return (void *)number; // NOLINT(performance-no-int-to-ptr)
}

static ferry_status count(unsigned *out_count)
{
    *out_count = machine.recording->device_count - 1;
    return FERRY_OK;
}

static ferry_status describe(unsigned index, ferry_description *out)
{
    const report_device *real = &machine.recording->devices[1 + index];
    out->info = (ferry_device_info){
        .kind = FERRY_DEVICE_GPU, .memory = SIZE_MAX / 2, .max_allocation = real->max_allocation};
    out->alignment = real->alignment;
    out->pinned = FERRY_SHARING_AT_ONCE;
    return FERRY_OK;
}

static ferry_status open_driver(unsigned index, const ferry_open_options *options,
                                ferry_driver **out)
{
    (void)options;
    *out = handle(1 + index);
    return FERRY_OK;
}

static void close_driver(ferry_driver *driver)
{
    (void)driver;
}

static ferry_status allocate(ferry_driver *driver, size_t size, ferry_buffer **out)
{
    (void)driver;
    *out = handle(size);
    return FERRY_OK;
}

static ferry_status carve(ferry_driver *driver, ferry_buffer *parent, size_t offset, size_t size,
                          ferry_buffer **out)
{
    (void)parent, (void)offset;
    return allocate(driver, size, out);
}

static void free_buffer(ferry_driver *driver, ferry_buffer *buffer)
{
    (void)driver, (void)buffer;
}

static ferry_status enqueue(ferry_driver *driver, ferry_lane lane, const ferry_command *command,
                            ferry_signal *const *after, size_t after_count, ferry_signal **out)
{
    (void)driver, (void)lane, (void)command, (void)after, (void)after_count;
    if (machine.issued == machine.most)
        return ferry_error_set(FERRY_ERR_UNSUPPORTED, "it would take too many commands to replay");
    *out = handle(++machine.issued);
    return FERRY_OK;
}

static ferry_status poll_signal(ferry_signal *signal)
{
    return (size_t)signal <= machine.ended ? FERRY_OK : FERRY_ERR_BUSY;
}

static void ignore_signal(ferry_signal *signal)
{
    (void)signal;
}

static const ferry_backend imaginary = {
    .name = "imaginary",
    .count = count,
    .describe = describe,
    .open = open_driver,
    .close = close_driver,
    .allocate = allocate,
    .carve = carve,
    .free = free_buffer,
    .enqueue = enqueue,
    .poll = poll_signal,
    .wait = ignore_signal,
    .forget = ignore_signal,
};

const ferry_backend *const *report_imaginary_reset(const report_recording *recording,
                                                   size_t most_commands, const char **out_devices)
{
    static const ferry_backend *const backends[] = {&ferry_cpu_backend, &imaginary, NULL};
    machine.recording = recording;
    machine.issued = machine.ended = 0;
    machine.most = most_commands;
    char *end = machine.devices;
    for (unsigned i = 0; i + 1 < recording->device_count && i < FERRY_MAX_DEVICES; i++)
        end += snprintf(end, sizeof ",imaginary:99", "%simaginary:%u", i ? "," : "", i);
    *out_devices = machine.devices;
    return backends;
}

size_t report_imaginary_backlog(void)
{
    return machine.issued - machine.ended;
}

void report_imaginary_end_one(void)
{
    machine.ended++;
}
