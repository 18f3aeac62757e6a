#include "cli/statistics.h"

#include "cli/devices.h"
#include "cli/interrupt.h"
#include "cli/units.h"
#include "dml/support/failure.h"

#include <ferry/sparse.h>

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { NAME_WIDTH = sizeof "conv2d_backward_filter" - 1 };

static const char *place_of(dml_work work)
{
    if (!work.on_host && !work.on_device)
        return "fused";
    return !work.on_device ? "host" : work.on_host ? "both" : "device";
}

static void print_operations(const dml_profile *profile, size_t heaviest, FILE *stream)
{
    for (size_t i = 0; i < profile->count && i < heaviest; i++) {
        const dml_cost *cost = &profile->costs[i];
        if (i == 0)
            fprintf(stream, "\n%-*s %10s %10s  %-6s %12s %12s\n", NAME_WIDTH + 2,
                    "Heaviest operations", "Seconds", "Count", "Where", "To device", "To host");
        fprintf(stream, "  %-*s %10.3f %10" PRIu64 "  %-6s %12s %12s\n", NAME_WIDTH,
                cost->operation, cost->seconds, cost->count, place_of(cost->work),
                cli_size_describe(cost->work.bytes_to_device).text,
                cli_size_describe(cost->work.bytes_to_host).text);
    }
}

static const struct {
    const char *title, *key;
} conversions[] = {
    [FERRY_DENSE_TO_SPARSE] = {"dense to sparse", "dense_to_sparse"},
    [FERRY_SPARSE_TO_DENSE] = {"sparse to dense", "sparse_to_dense"},
    [FERRY_CSR_TO_MCSR] = {"CSR to MCSR", "csr_to_mcsr"},
    [FERRY_MCSR_TO_CSR] = {"MCSR to CSR", "mcsr_to_csr"},
    [FERRY_CSR_TO_CSC] = {"CSR to CSC", "csr_to_csc"},
};

enum { CONVERSIONS = sizeof conversions / sizeof *conversions };

static void print_conversions(ferry_engine *engine, FILE *stream)
{
    for (unsigned kind = 0, shown = 0; kind < CONVERSIONS; kind++) {
        ferry_conversion_cost cost = ferry_engine_conversion_cost(engine, kind);
        if (cost.count == 0)
            continue;
        if (shown++ == 0)
            fprintf(stream, "\n%-*s %10s %10s %12s\n", NAME_WIDTH + 2, "Conversions", "Seconds",
                    "Count", "Size");
        fprintf(stream, "  %-*s %10.3f %10" PRIu64 " %12s\n", NAME_WIDTH, conversions[kind].title,
                cost.seconds, cost.count, cli_size_describe(cost.bytes).text);
    }
}

static void report_conversions(ferry_engine *engine, FILE *file)
{
    for (unsigned kind = 0; kind < CONVERSIONS; kind++) {
        ferry_conversion_cost cost = ferry_engine_conversion_cost(engine, kind);
        const char *key = conversions[kind].key;
        fprintf(file, ",\n  \"%s\": %" PRIu64, key, cost.count);
        fprintf(file, ",\n  \"%s_bytes\": %" PRIu64, key, cost.bytes);
        fprintf(file, ",\n  \"%s_microseconds\": %.0f", key, cost.seconds * 1e6);
    }
}

static void print_memory(ferry_engine *engine, FILE *stream)
{
    ferry_context *context = ferry_engine_context(engine);
    const ferry_device_info *device = cli_context_device(context);
    ferry_stats stats = ferry_context_stats(context);
    ferry_op_counts ops = ferry_engine_op_counts(engine);
    if (device->kind == FERRY_DEVICE_HOST) {
        fputs("\nDevice       none\n", stream);
    } else {
        fputc('\n', stream);
        for (unsigned i = 0; i < ferry_context_device_count(context); i++) {
            const ferry_device_info *each = ferry_queue_device(ferry_context_queue(context, i));
            fprintf(stream, "Device       %s (%s)\n", each->spec, each->name);
        }
        fprintf(stream, "Memory       %s at the peak, of a budget of %s; %" PRIu64 " eviction%s\n",
                cli_size_describe(stats.peak_device_bytes).text,
                cli_size_describe(device->budget).text, stats.evictions,
                dml_plural(stats.evictions));
        fprintf(stream, "Copied       %s to the device, %s to the host\n",
                cli_size_describe(stats.bytes_to_device).text,
                cli_size_describe(stats.bytes_to_host).text);
    }
    size_t host_budget = ferry_queue_device(ferry_context_host_queue(context))->budget;
    if (host_budget != SIZE_MAX)
        fprintf(stream,
                "Host         %s at the peak, of a budget of %s; %s spilled, %s read back\n",
                cli_size_describe(stats.peak_host_bytes).text, cli_size_describe(host_budget).text,
                cli_size_describe(stats.bytes_spilled).text,
                cli_size_describe(stats.bytes_unspilled).text);
    fprintf(stream, "Operations   %" PRIu64 " on the device, %" PRIu64 " on the host\n",
            ops.device_ops, ops.host_ops);
}

void cli_statistics_print(ferry_engine *engine, const dml_profile *profile, size_t heaviest,
                          double seconds, FILE *stream)
{
    print_operations(profile, heaviest, stream);
    print_conversions(engine, stream);
    print_memory(engine, stream);
    fprintf(stream, "Elapsed      %.3f s\n", seconds);
}

static ferry_status write_report(ferry_engine *engine, const char *path)
{
    ferry_stats stats = ferry_context_stats(ferry_engine_context(engine));
    ferry_op_counts ops = ferry_engine_op_counts(engine);
    const struct {
        const char *name;
        uint64_t value;
    } fields[] = {
        {"bytes_to_device", stats.bytes_to_device},
        {"bytes_to_host", stats.bytes_to_host},
        {"bytes_spilled", stats.bytes_spilled},
        {"bytes_unspilled", stats.bytes_unspilled},
        {"bytes_between_devices", stats.bytes_between_devices},
        {"device_bytes", stats.device_bytes},
        {"peak_host_bytes", stats.peak_host_bytes},
        {"peak_device_bytes", stats.peak_device_bytes},
        {"evictions", stats.evictions},
        {"launches", stats.launches},
        {"kernels_compiled", stats.kernels_compiled},
        {"kernels_loaded", stats.kernels_loaded},
        {"device_ops", ops.device_ops},
        {"host_ops", ops.host_ops},
    };

    FILE *file = fopen(path, "we");
    if (file) {
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
            fprintf(file, "%s\n  \"%s\": %" PRIu64, i ? "," : "{", fields[i].name, fields[i].value);
        report_conversions(engine, file);
        fputs("\n}\n", file);
        bool written = !ferror(file);
        if (fclose(file) == 0 && written)
            return FERRY_OK;
    }
    return DML_FAIL(FERRY_ERR_IO, "cannot write the report to %s: %s", path, strerror(errno));
}

ferry_status cli_statistics_write(ferry_engine *engine, const char *path)
{
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode)) /* a pipe may block for ever */
        return write_report(engine, path);
    cli_interrupt_defer();
    ferry_status status = write_report(engine, path);
    cli_interrupt_allow();
    return status;
}
