#include "cli/devices.h"

#include "cli/units.h"
#include "dml/support/failure.h"

#include <stdlib.h>

static const char what_to_install[] =
    "Install your GPU's CUDA or OpenCL driver, or PoCL to use the processor as a device\n"
    "(on Debian and Ubuntu: sudo apt install pocl-opencl-icd).";

const ferry_device_info *cli_context_device(ferry_context *context)
{
    return ferry_queue_device(ferry_context_queue(context, 0));
}

static bool device_was_named(const cli_options *options)
{
    const char *from_environment = getenv("FERRY_DEVICES");
    return options->device || (from_environment && *from_environment);
}

ferry_status cli_context_create(const cli_options *options, ferry_context **out)
{
    ferry_options wanted = {.devices =
                                options->placement == FERRY_PLACE_HOST ? "cpu" : options->device,
                            .device_memory = options->device_memory,
                            .host_memory = options->host_memory,
                            .spill_dir = options->spill_dir,
                            .trace = options->trace};
    ferry_status status = ferry_context_create(&wanted, out);
    if (status == FERRY_ERR_NO_DEVICE)
        return DML_FAIL(status, "%s; see ferry --list-devices", ferry_error_message());
    if (status != FERRY_OK || options->placement == FERRY_PLACE_HOST || device_was_named(options) ||
        cli_context_device(*out)->kind != FERRY_DEVICE_HOST)
        return status;

    ferry_context_destroy(*out);
    *out = NULL;
    return DML_FAIL(FERRY_ERR_NO_DEVICE, "-gpu found no device.\n%s", what_to_install);
}

static void print_device(const ferry_device_info *device, FILE *stream)
{
    static const char *const kinds[] = {
        [FERRY_DEVICE_HOST] = "host",
        [FERRY_DEVICE_CPU] = "processor",
        [FERRY_DEVICE_ACCELERATOR] = "accelerator",
        [FERRY_DEVICE_GPU] = "GPU",
    };
    fprintf(stream, "%-10s %-12s %5u %11s  %-8s %s\n", device->spec, kinds[device->kind],
            device->compute_units, cli_size_describe(device->memory).text,
            device->has_doubles ? "yes" : "no", device->name);
}

ferry_status cli_devices_print(FILE *stream)
{
    size_t capacity, count;
    DML_TRY(ferry_device_list(NULL, 0, &capacity));
    ferry_device_info *devices = calloc(capacity, sizeof *devices);
    if (!devices)
        return DML_OUT_OF_MEMORY();

    ferry_status status = ferry_device_list(devices, capacity, &count);
    if (status == FERRY_OK) {
        fprintf(stream, "%-10s %-12s %5s %11s  %-8s %s\n", "SPEC", "KIND", "UNITS", "MEMORY",
                "DOUBLES", "NAME");
        for (size_t i = 0; i < count && i < capacity; i++)
            print_device(&devices[i], stream);
        if (count == 1)
            fprintf(stream, "\nThere is no device for -gpu.\n%s\n", what_to_install);
    }
    free(devices);
    return status;
}
