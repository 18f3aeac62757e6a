#include "api/kernel.h"

#include "base/try.h"
#include "kernel/assigned.h"
#include "kernel/cache.h"
#include "kernel/cuda/log.h"
#include "kernel/cuda/native.h"
#include "kernel/cuda/translate.h"
#include "kernel/mistakes.h"
#include "kernel/prune.h"
#include "kernel/rewrite.h"
#include "kernel/snippets.h"
#include "kernel/usage.h"
#include "trace/trace.h"

/* One kernel's share of a source, read once for all devices. */
typedef struct {
    const ferry_source *source;
    const char *name;
    size_t group_slots;
    char *text;
    ferry_tokens tokens;
} excerpt;

/* Pruning comes first, so that the snippets which other kernels use are left out too. */
static ferry_status read_excerpt(excerpt *part, ferry_signature *signature)
{
    char *pruned;
    FERRY_TRY(ferry_source_prune(part->source->text, part->name, &pruned));
    ferry_status status = ferry_snippets_prepend(pruned, part->group_slots, &part->text);
    free(pruned);
    if (status == FERRY_OK)
        status = ferry_tokenize(part->text, &part->tokens);
    if (status == FERRY_OK)
        status = ferry_signature_init(signature, &part->tokens, part->name);
    return status;
}

/* Without the lock, since building takes long. */
static ferry_status build(const ferry_device *device, const ferry_build_request *request,
                          const ferry_kernel *kernel, ferry_built *out)
{
    ferry_context *context = kernel->context;
    const char *cache_dir = kernel->signature.includes_files ? NULL : context->cache_dir;
    bool was_cached = true;
    FERRY_TRY(request->binary ? device->backend->build(device->driver, request, out)
                              : ferry_cache_build(cache_dir, device, request, out, &was_cached));
    pthread_mutex_lock(&context->lock);
    context->kernels_loaded += was_cached;
    context->kernels_compiled += !was_cached;
    pthread_mutex_unlock(&context->lock);
    return FERRY_OK;
}

static ferry_status build_rewritten(const ferry_device *device, const excerpt *part,
                                    const ferry_kernel *kernel, ferry_built *out)
{
    char *rewritten;
    FERRY_TRY(ferry_rewrite(part->text, &part->tokens, part->name, &kernel->signature, &rewritten));
    ferry_build_request request = {
        .name = part->name, .source = rewritten, .options = part->source->options};
    ferry_status status = build(device, &request, kernel, out);
    free(rewritten);
    return status;
}

static ferry_status build_translated(const ferry_device *device, const excerpt *part,
                                     const ferry_kernel *kernel, ferry_built *out)
{
    ferry_translation cuda;
    FERRY_TRY(ferry_translation_init(&cuda, part->text, part->name, part->source->options,
                                     &kernel->signature));
    ferry_build_request request = {
        .name = cuda.name, .source = cuda.source, .options = cuda.options};
    ferry_status status = ferry_nvrtc_log_judge(build(device, &request, kernel, out));
    ferry_translation_deinit(&cuda);
    return status;
}

/* Other devices go without, and refuse its launches. */
static ferry_status build_native(const ferry_device *device, const excerpt *part,
                                 const ferry_kernel *kernel, ferry_built *out)
{
    if (device->description.dialect != FERRY_DIALECT_CUDA)
        return FERRY_OK;
    const ferry_source *source = part->source;
    ferry_build_request request = {.name = part->name,
                                   .source = source->text,
                                   .binary = source->binary,
                                   .binary_size = source->binary_size,
                                   .options = source->options,
                                   .is_native = true};
    return ferry_nvrtc_log_judge(build(device, &request, kernel, out));
}

static ferry_status build_for(const ferry_device *device, const excerpt *part,
                              const ferry_kernel *kernel, ferry_built *out)
{
    ferry_status status;
    if (part->source->is_native)
        status = build_native(device, part, kernel, out);
    else if (device->description.dialect == FERRY_DIALECT_CUDA)
        status = build_translated(device, part, kernel, out);
    else
        status = build_rewritten(device, part, kernel, out);
    if (status == FERRY_ERR_BUILD)
        ferry_mistakes_hint();
    if (status != FERRY_OK)
        return ferry_error_set(status, "cannot build the kernel %s for %s:\n%s", part->name,
                               device->description.info.spec, ferry_error_message());
    return FERRY_OK;
}

/* A slot for each item of the largest group, if that leaves most of local memory to the kernel. */
static size_t count_group_slots(const ferry_context *context)
{
    size_t slots = SIZE_MAX;
    for (unsigned i = 1; i < context->executor_count; i++) {
        const ferry_device_info *device = &context->executors[i].device.description.info;
        slots = ferry_min(
            slots, ferry_min(device->max_group_size, device->local_memory / 4 / sizeof(uint64_t)));
    }
    return slots;
}

static ferry_status finish(ferry_kernel *kernel, const excerpt *part)
{
    if (ferry_source_has_group_scratch(&part->tokens))
        for (unsigned i = 1; i < kernel->context->executor_count; i++)
            kernel->builds[i].max_group_size =
                ferry_min(kernel->builds[i].max_group_size, part->group_slots);
    if (kernel->context->observer)
        ferry_find_only_assigned(&part->tokens, part->name, &kernel->signature);
    return ferry_mistakes_check(part->source, part->text, &part->tokens);
}

static ferry_status build_everywhere(ferry_kernel *kernel, const ferry_source *source,
                                     const char *name)
{
    const ferry_context *context = kernel->context;
    excerpt part = {.source = source, .name = name, .group_slots = count_group_slots(context)};
    ferry_status status = source->is_native
                              ? ferry_native_signature_init(&kernel->signature, source, name)
                              : read_excerpt(&part, &kernel->signature);
    for (unsigned i = 1; status == FERRY_OK && i < context->executor_count; i++)
        status = build_for(&context->executors[i].device, &part, kernel, &kernel->builds[i]);
    if (status == FERRY_OK && part.text)
        status = finish(kernel, &part);
    free(part.tokens.items);
    free(part.text);
    return status;
}

static bool has_cuda_device(const ferry_context *context)
{
    for (unsigned i = 1; i < context->executor_count; i++)
        if (context->executors[i].device.description.dialect == FERRY_DIALECT_CUDA)
            return true;
    return false;
}

ferry_status ferry_kernel_build(ferry_context *context, const ferry_source *source,
                                const char *name, ferry_kernel **out)
{
    FERRY_TRY(ferry_context_check_process(context));
    FERRY_TRY(ferry_process_check_alive());
    if (source->is_native && !has_cuda_device(context))
        return ferry_error_set(
            FERRY_ERR_UNSUPPORTED,
            "the kernel %s is native to CUDA, and the context has no CUDA device", name);
    if (context->executor_count == 1)
        return ferry_error_set(FERRY_ERR_UNSUPPORTED,
                               "the cpu back end runs C tasks, not kernels; for the kernel %s, "
                               "choose a CUDA or OpenCL device (PoCL provides one on any machine)",
                               name);

    ferry_kernel *kernel =
        ferry_alloc(sizeof *kernel + context->executor_count * sizeof *kernel->builds);
    if (!kernel)
        return FERRY_ERR_HOST_MEMORY;
    kernel->context = context;
    kernel->references = 1;
    double since = ferry_observer_clock(context->observer);
    ferry_status status = build_everywhere(kernel, source, name);
    if (status != FERRY_OK) {
        ferry_kernel_destroy(kernel);
        return status;
    }
    pthread_mutex_lock(&context->lock);
    ferry_list_append(&context->kernels, &kernel->link);
    if (context->observer)
        ferry_trace_build(kernel, since);
    pthread_mutex_unlock(&context->lock);
    *out = kernel;
    return FERRY_OK;
}

ferry_status ferry_kernel_create(ferry_context *context, const char *source, const char *name,
                                 ferry_kernel **out)
{
    FERRY_REQUIRE(out);
    *out = NULL;
    FERRY_REQUIRE(context);
    FERRY_REQUIRE(source);
    FERRY_REQUIRE(name);
    ferry_source plain;
    FERRY_TRY(ferry_source_init(&plain, source, NULL));
    ferry_status status = ferry_kernel_build(context, &plain, name, out);
    ferry_source_deinit(&plain);
    return status;
}

ferry_kernel *ferry_kernel_find(ferry_context *context, unsigned key)
{
    ferry_kernel *found = NULL;
    if (ferry_context_lock(context) != FERRY_OK)
        return NULL;
    FERRY_LIST_EACH (kernel, &context->kernels, ferry_kernel, link) {
        if (kernel->library_key == key)
            found = kernel;
        if (found || !kernel->library_key)
            break;
    }
    pthread_mutex_unlock(&context->lock);
    return found;
}

void ferry_kernel_keep(ferry_kernel *kernel, unsigned key)
{
    pthread_mutex_lock(&kernel->context->lock);
    kernel->library_key = key;
    ferry_list_prepend(&kernel->context->kernels, &kernel->link);
    pthread_mutex_unlock(&kernel->context->lock);
}

void ferry_kernel_destroy(ferry_kernel *kernel)
{
    if (!kernel)
        return;
    ferry_context *context = kernel->context;
    if (ferry_context_lock(context) != FERRY_OK)
        return;
    ferry_kernel_release(kernel);
    pthread_mutex_unlock(&context->lock);
}

size_t ferry_kernel_max_group_size(const ferry_kernel *kernel, const ferry_queue *queue)
{
    bool is_related = kernel && queue && kernel->context == ferry_queue_context(queue);
    return is_related ? ferry_kernel_built(kernel, queue->executor)->max_group_size : 0;
}
