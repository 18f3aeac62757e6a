/* The OpenCL back end: opening its devices, and its table. A release that fails is passed over
 * throughout, since nothing could be done about it. */
#include "backend/opencl/opencl.h"
#include "base/alloc.h"
#include "base/try.h"

static void close_device(ferry_driver *driver)
{
    for (ferry_lane lane = 0; lane < FERRY_LANES; lane++)
        if (driver->lanes[lane])
            (void)ferry_cl.ReleaseCommandQueue(driver->lanes[lane]);
    if (driver->allocations)
        (void)ferry_cl.ReleaseCommandQueue(driver->allocations);
    if (driver->context)
        (void)ferry_cl.ReleaseContext(driver->context);
    free(driver);
}

static ferry_status is_within(unsigned index, void *adopted, bool *out_is_within)
{
    cl_device_id devices[256];
    size_t size;
    FERRY_TRY(ferry_opencl_check(
        ferry_cl.GetContextInfo(adopted, CL_CONTEXT_DEVICES, sizeof devices, devices, &size),
        "asking for the devices of opencl_context"));
    *out_is_within = false;
    for (size_t i = 0; i < size / sizeof(cl_device_id); i++)
        *out_is_within |= devices[i] == ferry_opencl_device(index);
    return FERRY_OK;
}

static ferry_status adopt_context(ferry_driver *driver, cl_context context)
{
    FERRY_TRY(ferry_opencl_check(ferry_cl.RetainContext(context), "retaining opencl_context"));
    driver->context = context;
    return FERRY_OK;
}

static ferry_status create_context(ferry_driver *driver)
{
    cl_platform_id platform;
    FERRY_TRY(ferry_opencl_check(ferry_cl.GetDeviceInfo(driver->device, CL_DEVICE_PLATFORM,
                                                        sizeof(cl_platform_id), &platform, NULL),
                                 "asking for a device's platform"));
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_int result;
    driver->context = ferry_cl.CreateContext(properties, 1, &driver->device, NULL, NULL, &result);
    return ferry_opencl_check(result, "creating a context");
}

static ferry_status create_queue(const ferry_driver *driver, bool is_timed, cl_command_queue *out)
{
    cl_int result;
    *out = ferry_cl.CreateCommandQueue(driver->context, driver->device,
                                       is_timed ? CL_QUEUE_PROFILING_ENABLE : 0, &result);
    return ferry_opencl_check(result, "creating a queue");
}

static ferry_status connect(ferry_driver *driver, const ferry_open_options *options)
{
    cl_device_type type;
    FERRY_TRY(ferry_opencl_check(
        ferry_cl.GetDeviceInfo(driver->device, CL_DEVICE_TYPE, sizeof type, &type, NULL),
        "asking for a device's type"));
    driver->is_processor = type == CL_DEVICE_TYPE_CPU;
    FERRY_TRY(options->adopted ? adopt_context(driver, options->adopted) : create_context(driver));
    for (ferry_lane lane = 0; lane < FERRY_LANES; lane++)
        FERRY_TRY(create_queue(driver, options->is_timed, &driver->lanes[lane]));
    return create_queue(driver, false, &driver->allocations);
}

static ferry_status open_device(unsigned index, const ferry_open_options *options,
                                ferry_driver **out)
{
    ferry_driver *driver = ferry_alloc(sizeof *driver);
    if (!driver)
        return FERRY_ERR_HOST_MEMORY;
    driver->device = ferry_opencl_device(index);
    driver->svm = ferry_opencl_svm(driver->device);
    ferry_status status = connect(driver, options);
    if (status == FERRY_OK)
        *out = driver;
    else
        close_device(driver);
    return status;
}

static void *native_stream(ferry_driver *driver)
{
    return driver->lanes[FERRY_LANE_COMPUTE];
}

static void *native_memory(ferry_place place, size_t *out_offset)
{
    *out_offset = place.offset;
    return place.buffer;
}

const ferry_backend ferry_opencl_backend = {
    .name = "opencl",
    .count = ferry_opencl_count,
    .describe = ferry_opencl_describe,
    .is_within = is_within,
    .open = open_device,
    .close = close_device,
    .allocate = ferry_opencl_allocate,
    .carve = ferry_opencl_carve,
    .free = ferry_opencl_free,
    .allocate_visible = ferry_opencl_allocate_visible,
    .free_visible = ferry_opencl_free_visible,
    .build = ferry_opencl_build,
    .save = ferry_opencl_save,
    .discard = ferry_opencl_discard,
    .enqueue = ferry_opencl_enqueue,
    .poll = ferry_opencl_poll,
    .wait = ferry_opencl_wait,
    .forget = ferry_opencl_forget,
    .elapsed = ferry_opencl_elapsed,
    .drain = ferry_opencl_drain,
    .native_stream = native_stream,
    .native_memory = native_memory,
};
