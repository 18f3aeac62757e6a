#include "trace/tracer.h"

#include <stdarg.h>
#include <stdio.h>

static void describe_range(ferry_text *line, const ferry_array *array, ferry_span span)
{
    if (array->store.is_plain)
        ferry_text_print(line, " plain memory");
    else if (*array->name)
        ferry_text_print(line, " %s", array->name);
    else
        ferry_text_print(line, " array %llu", (unsigned long long)array->number);
    ferry_text_print(line, " [%zu, %zu)", span.begin, span.end);
}

static void describe_task(ferry_text *line, const ferry_task *task)
{
    const ferry_label *label = ferry_task_label(task);
    ferry_text_print(line, "; task %llu, %s", (unsigned long long)task->sequence,
                     ferry_task_name(task));
    if (*label->name)
        ferry_text_print(line, ", in %s", label->name);
    if (*label->file)
        ferry_text_print(line, " at %s:%u", label->file, label->line);
}

void ferry_log(ferry_tracer *tracer, const char *verb, const ferry_array *array, ferry_span span,
               const char *format, ...)
{
    if (!tracer->logs)
        return;
    char rest[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(rest, sizeof rest, format, arguments);
    va_end(arguments);

    ferry_text line = {0};
    ferry_text_print(&line, "ferry: %s", verb);
    if (array)
        describe_range(&line, array, span);
    ferry_text_print(&line, " %s", rest);
    if (tracer->served)
        describe_task(&line, tracer->served);
    for (size_t i = 0; i < line.length; i++)
        if ((unsigned char)line.data[i] < ' ')
            line.data[i] = '?';
    if (line.status == FERRY_OK)
        fprintf(stderr, "%s\n", line.data);
    free(line.data);
}

static void print_size(const char *title, uint64_t bytes)
{
    fprintf(stderr, "  %-22s%s\n", title, ferry_size_spell(bytes).text);
}

static void print_count(const char *title, uint64_t count)
{
    fprintf(stderr, "  %-22s%llu\n", title, (unsigned long long)count);
}

void ferry_log_summary(const ferry_tracer *tracer)
{
    const ferry_context *context = tracer->context;
    ferry_stats stats = ferry_context_count(context);
    flockfile(stderr);
    fprintf(stderr, "ferry: context %u, on", tracer->number);
    for (unsigned i = 0; i < context->device_count; i++)
        fprintf(stderr, " %s", context->devices[i]->device.description.info.spec);
    fprintf(stderr, ", after %.3f s\n", ferry_clock() - tracer->started);
    print_count("Tasks", context->sequence);
    print_count("Kernel launches", stats.launches);
    print_count("Kernels compiled", stats.kernels_compiled);
    print_count("Kernels from cache", stats.kernels_loaded);
    print_size("Uploaded", stats.bytes_to_device);
    print_size("Downloaded", stats.bytes_to_host);
    if (context->device_count > 1)
        print_size("Between devices", stats.bytes_between_devices);
    print_count("Evictions", stats.evictions);
    print_size("Peak on a device", stats.peak_device_bytes);
    if (context->executors->memory.pager.budget) {
        print_size("Peak on the host", stats.peak_host_bytes);
        print_size("Spilled", stats.bytes_spilled);
        print_size("Read back", stats.bytes_unspilled);
    }
    funlockfile(stderr);
}
