#include "api/context.h"

#include "api/exit.h"
#include "api/kernel.h"
#include "api/wrap.h"
#include "base/status.h"
#include "base/try.h"
#include "check/check.h"
#include "kernel/cache.h"
#include "residency/pager.h"
#include "tasks/dispatch.h"
#include "tasks/piece.h"
#include "tasks/queue.h"
#include "tasks/recycling.h"
#include "tasks/unlisted.h"
#include "tasks/wait.h"
#include "tasks/watcher.h"
#include "tasks/workers.h"
#include "trace/trace.h"

#include <string.h>

/* A set-uid program takes none, or its caller could have it write any file. */
static const char *environment(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static bool is_set(const char *name)
{
    const char *value = environment(name);
    return value && strcmp(value, "0") != 0;
}

static ferry_status complete_size(size_t *size, const char *name)
{
    const char *text = environment(name);
    if (!*size && text && ferry_size_parse(text, size) != FERRY_OK)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%s: %s", name, ferry_error_message());
    return FERRY_OK;
}

static ferry_status complete_options(ferry_options *options)
{
    FERRY_TRY(FERRY_CHECK_RESERVED(options));
    if (!options->devices || !*options->devices)
        options->devices = options->opencl_context ? NULL : environment("FERRY_DEVICES");
    const char *folders[] = {environment("FERRY_SPILL_DIR"), environment("TMPDIR"), "/var/tmp"};
    for (size_t i = 0; !options->spill_dir || !*options->spill_dir; i++)
        options->spill_dir = folders[i];
    if (!options->trace && is_set("FERRY_TRACE"))
        options->trace = environment("FERRY_TRACE");
    if (options->trace && !*options->trace)
        options->trace = NULL;
    FERRY_TRY(complete_size(&options->device_memory, "FERRY_DEVICE_MEMORY"));
    return complete_size(&options->host_memory, "FERRY_HOST_MEMORY");
}

static ferry_status open_device(ferry_device *device, const ferry_device_entry *entry,
                                const ferry_options *options)
{
    ferry_open_options wanted = {.adopted =
                                     entry->backend->is_within ? options->opencl_context : NULL,
                                 .is_timed = options->timing || options->trace};
    FERRY_TRY(ferry_device_open(device, entry, &wanted));
    ferry_device_info *info = &device->description.info;
    size_t free = info->memory;
    ferry_status status = FERRY_OK;
    if (!options->device_memory && entry->backend->measure_free)
        status = entry->backend->measure_free(device->driver, &free);
    info->budget = options->device_memory ? ferry_min(options->device_memory, info->memory)
                                          : ferry_default_budget(info, free);
    if (status != FERRY_OK)
        ferry_device_close(device);
    return status;
}

static ferry_status add_executor(ferry_context *context, const ferry_device_entry *entry,
                                 const ferry_options *options)
{
    ferry_executor *executor = &context->executors[context->executor_count];
    bool is_host = executor == context->executors;
    if (is_host)
        executor->device.description = entry->description;
    else
        FERRY_TRY(open_device(&executor->device, entry, options));
    context->executor_count++;

    executor->context = context;
    ferry_memory_init(&executor->memory, is_host ? NULL : &executor->device,
                      &context->executors->memory);
    ferry_list_init(&executor->tasks);
    ferry_list_init(&executor->ready);
    ferry_list_init(&executor->stalled);
    ferry_list_init(&executor->dying);
    executor->queue = ferry_queue_add(executor, false);
    if (!executor->queue)
        return FERRY_ERR_HOST_MEMORY;
    return is_host ? ferry_workers_start(context) : ferry_watchers_start(executor);
}

static ferry_status open_devices(ferry_context *context, const ferry_backend *const *backends,
                                 const ferry_options *options)
{
    ferry_device_entry host, entries[FERRY_MAX_DEVICES];
    FERRY_TRY(ferry_catalog_describe(backends[0], 0, &host));
    FERRY_TRY(
        options->opencl_context
            ? ferry_catalog_select_within(backends, options->devices, options->opencl_context,
                                          entries, &context->device_count)
            : ferry_catalog_select(backends, options->devices, entries, &context->device_count));
    context->executors = ferry_alloc((1 + context->device_count) * sizeof *context->executors);
    if (!context->executors)
        return FERRY_ERR_HOST_MEMORY;
    if (options->host_memory)
        host.description.info.budget = options->host_memory;
    FERRY_TRY(add_executor(context, &host, options));
    if (options->host_memory)
        FERRY_TRY(ferry_pager_start(&context->executors->memory, options->host_memory,
                                    options->spill_dir));

    for (unsigned i = 0; i < context->device_count; i++) {
        bool is_host = entries[i].description.info.kind == FERRY_DEVICE_HOST;
        context->devices[i] = &context->executors[is_host ? 0 : context->executor_count];
        if (!is_host)
            FERRY_TRY(add_executor(context, &entries[i], options));
    }
    return FERRY_OK;
}

static ferry_status add_plain_memory(ferry_context *context)
{
    context->plain = ferry_array_add(context, FERRY_U8, SIZE_MAX);
    if (!context->plain)
        return FERRY_ERR_HOST_MEMORY;
    context->plain->store.is_anchored = context->plain->store.is_plain = true;
    return ferry_window_borrow(&context->executors->memory, &context->plain->store, NULL);
}

ferry_status ferry_context_create_exactly(const ferry_backend *const *backends,
                                          const ferry_options *options, ferry_context **out)
{
    ferry_context *context = ferry_alloc(sizeof *context);
    if (!context)
        return FERRY_ERR_HOST_MEMORY;
    *context = (ferry_context){.lock = PTHREAD_MUTEX_INITIALIZER,
                               .generation = ferry_process_generation(),
                               .workers.wake = PTHREAD_COND_INITIALIZER,
                               .is_timed = options->timing,
                               .progress = PTHREAD_COND_INITIALIZER};
    ferry_list_init(&context->queues);
    ferry_list_init(&context->arrays);
    ferry_list_init(&context->programs);
    ferry_list_init(&context->kernels);
    ferry_list_init(&context->events);
    ferry_list_init(&context->views);
    ferry_list_init(&context->starved);
    ferry_list_init(&context->junctions);
    ferry_list_init(&context->waiters);
    ferry_list_init(&context->workers.runnable);

    pthread_mutex_lock(&context->lock);
    ferry_status status = ferry_cache_locate(options->cache_dir, &context->cache_dir);
    if (status == FERRY_OK)
        status = open_devices(context, backends, options);
    if (status == FERRY_OK)
        status = add_plain_memory(context);
    pthread_mutex_unlock(&context->lock);
    if (status != FERRY_OK) {
        ferry_context_destroy(context);
        return status;
    }
    ferry_exit_enlist(context);
    *out = context;
    return FERRY_OK;
}

ferry_status ferry_context_create_on(const ferry_backend *const *backends,
                                     const ferry_options *options, ferry_context **out)
{
    FERRY_REQUIRE(out);
    *out = NULL;
    ferry_options chosen = options ? *options : (ferry_options){0};
    FERRY_TRY(complete_options(&chosen));
    FERRY_TRY(ferry_context_create_exactly(backends, &chosen, out));
    ferry_trace_start(*out, (ferry_trace_outputs){.path = chosen.trace,
                                                  .logs = is_set("FERRY_LOG"),
                                                  .sums_up = is_set("FERRY_STATS")});
    if (is_set("FERRY_CHECK"))
        ferry_check_start(*out, chosen.device_memory != 0);
    return FERRY_OK;
}

ferry_status ferry_context_create(const ferry_options *options, ferry_context **out)
{
    return ferry_context_create_on(ferry_backends, options, out);
}

static void finish_work(ferry_context *context)
{
    pthread_mutex_lock(&context->lock);
    ferry_unlisted_enter(context);
    if (context->backlog) {
        for (ferry_task *view; (view = FERRY_LIST_FIRST(&context->views, ferry_task, link));)
            ferry_piece_end(view);
        ferry_dispatch_starved(context);
    }
    ferry_wait_for_all(context);
    FERRY_LIST_EACH (array, &context->arrays, ferry_array, link)
        if (array->is_wrapping)
            (void)ferry_wrapped_write_back(array);
    ferry_wait_for_all(context); /* for the stamps behind those copies, if it is traced */
    context->is_stopping = true;
    ferry_bell_ring(&context->workers.bell);
    pthread_mutex_unlock(&context->lock);

    ferry_workers_join(context);
    for (unsigned i = 1; i < context->executor_count; i++)
        ferry_watchers_join(&context->executors[i]);
}

void ferry_context_destroy(ferry_context *context)
{
    if (!context || ferry_context_check_process(context) != FERRY_OK)
        return;
    finish_work(context);
    ferry_exit_delist(context);
    ferry_trace_stop(context);
    ferry_check_stop(context);
    ferry_unlisted_deinit(context);
    ferry_recycling_deinit(&context->recycling);
    FERRY_LIST_EACH (event, &context->events, ferry_event, link)
        ferry_event_release(event);
    FERRY_LIST_EACH (program, &context->programs, ferry_program, link)
        ferry_program_destroy(program);
    FERRY_LIST_EACH (kernel, &context->kernels, ferry_kernel, link)
        ferry_kernel_release(kernel);
    FERRY_LIST_EACH (array, &context->arrays, ferry_array, link)
        ferry_array_release(array);

    FERRY_LIST_EACH (queue, &context->queues, ferry_queue, link)
        ferry_queue_release(queue);

    /* The host's first, since devices pinned some of its memory. */
    for (ferry_executor *executor = context->executors; context->executor_count--; executor++) {
        ferry_memory_deinit(&executor->memory);
        if (executor->memory.device)
            ferry_device_close(&executor->device);
    }
    pthread_cond_destroy(&context->progress);
    pthread_cond_destroy(&context->workers.wake);
    pthread_mutex_destroy(&context->lock);
    free(context->executors);
    free(context->cache_dir);
    free(context);
}

unsigned ferry_context_device_count(const ferry_context *context)
{
    return context ? context->device_count : 0;
}

ferry_stats ferry_context_stats(ferry_context *context)
{
    if (!context)
        return (ferry_stats){0};
    if (ferry_context_lock(context) != FERRY_OK)
        return (ferry_stats){0};
    ferry_stats stats = ferry_context_count(context);
    pthread_mutex_unlock(&context->lock);
    return stats;
}
