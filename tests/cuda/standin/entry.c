/* What every call goes through: the lock, the checks, and the failures that tests ask for. */
#include <unistd.h>

#include "driver.h"
#include "schedule.h"
#include "support/random.h"

enum { MISUSE_EXIT_STATUS = 70 };

standin_driver standin = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct {
    char prefix[64];
    size_t skip, times;
    CUresult result;
} failure;

static size_t misuses;
static bool is_forked;
static _Thread_local bool is_forbidden;
static _Thread_local const char *current_call;
static _Thread_local CUstreamCaptureMode capture_mode;

CUresult standin_misuse(CUresult result, const char *what)
{
    fprintf(stderr, "stand-in: misuse in %s: %s\n", current_call ? current_call : "a stream", what);
    misuses++;
    return result;
}

CUresult standin_require_version(int version)
{
    if (standin.settings.driver_version < version)
        return standin_misuse(CUDA_ERROR_NOT_SUPPORTED, "a driver this old has no such entry");
    return CUDA_SUCCESS;
}

void standin_forbid_calls(void)
{
    is_forbidden = true;
}

size_t standin_choose(size_t count)
{
    return random_below(&standin.random, count);
}

static CUresult fail_on_purpose(const char *name)
{
    if (!failure.times || !starts_with(name, failure.prefix))
        return CUDA_SUCCESS;
    if (failure.skip) {
        failure.skip--;
        return CUDA_SUCCESS;
    }
    failure.times--;
    standin.counts.failed_on_purpose++;
    return failure.result;
}

static bool spoils_capture(const char *name)
{
    return standin.settings.is_capturing && capture_mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
           (strstr(name, "Query") || strstr(name, "Synchronize") || strstr(name, "Alloc") ||
            strstr(name, "Free"));
}

CUresult standin_enter(const char *name, standin_need need)
{
    if (is_forked)
        return CUDA_ERROR_NOT_INITIALIZED;
    pthread_mutex_lock(&standin.lock);
    current_call = name;
    standin.counts.calls++;
    if (standin.has_shut_down)
        return CUDA_ERROR_DEINITIALIZED;
    if (is_forbidden)
        return standin_misuse(CUDA_ERROR_NOT_PERMITTED, "a host function may not call CUDA");
    if (spoils_capture(name))
        return standin_misuse(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "a graph is being captured");
    if (need >= NEEDS_INIT && !standin.is_initialised)
        return CUDA_ERROR_NOT_INITIALIZED;
    if (need >= NEEDS_CONTEXT) {
        const standin_context *context = standin_current_context();
        if (!context)
            return standin_misuse(CUDA_ERROR_INVALID_CONTEXT, "no context is current");
        if (!context->references)
            return standin_misuse(CUDA_ERROR_CONTEXT_IS_DESTROYED, "the context was destroyed");
        if (need >= NEEDS_WORKING_DEVICE)
            TRY(standin.loss[context->device]);
    }
    return fail_on_purpose(name);
}

void standin_leave(const CUresult *entered)
{
    (void)entered;
    if (!is_forked)
        pthread_mutex_unlock(&standin.lock);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    ENTER(NEEDS_INIT);
    CUstreamCaptureMode previous = capture_mode;
    capture_mode = *mode;
    *mode = previous;
    return CUDA_SUCCESS;
}

static size_t from_environment(const char *name, size_t otherwise)
{
    const char *text = getenv(name);
    return text && *text ? strtoull(text, NULL, 0) : otherwise;
}

static void configure(standin_settings settings)
{
    require(settings.device_count <= MAX_DEVICES, "stand-in: too many devices");
    pthread_mutex_lock(&standin.lock);
    standin.settings = settings;
    standin.random = settings.seed;
    pthread_mutex_unlock(&standin.lock);
}

static standin_settings get_settings(void)
{
    pthread_mutex_lock(&standin.lock);
    standin_settings settings = standin.settings;
    pthread_mutex_unlock(&standin.lock);
    return settings;
}

static standin_counts get_counts(void)
{
    pthread_mutex_lock(&standin.lock);
    standin_counts counts = standin.counts;
    counts.context_depth = standin_context_depth();
    counts.capture_mode = capture_mode;
    pthread_mutex_unlock(&standin.lock);
    return counts;
}

static void fail_calls(const char *prefix, size_t skip, size_t times, int result)
{
    pthread_mutex_lock(&standin.lock);
    snprintf(failure.prefix, sizeof failure.prefix, "%s", prefix);
    failure.skip = skip;
    failure.times = times;
    failure.result = (CUresult)result;
    pthread_mutex_unlock(&standin.lock);
}

static void lose_device(int device, int result)
{
    pthread_mutex_lock(&standin.lock);
    standin.loss[device] = (CUresult)result;
    standin_drop_lost_work();
    pthread_mutex_unlock(&standin.lock);
}

static void reset(void)
{
    configure((standin_settings){
        .driver_version = (int)from_environment("FERRY_STANDIN_VERSION", 13000),
        .device_count = (int)from_environment("FERRY_STANDIN_DEVICES", 2),
        .architecture = (int)from_environment("FERRY_STANDIN_ARCH", 90),
        .memory_size = from_environment("FERRY_STANDIN_MEMORY", (size_t)2 << 30),
        .has_peer_access = from_environment("FERRY_STANDIN_PEER", 1),
        .has_concurrent_managed = from_environment("FERRY_STANDIN_CONCURRENT_MANAGED", 1),
        .has_cublas = from_environment("FERRY_STANDIN_CUBLAS", 1),
        .has_cudnn = from_environment("FERRY_STANDIN_CUDNN", 1),
        .has_cusparse = from_environment("FERRY_STANDIN_CUSPARSE", 1),
        .seed = from_environment("FERRY_STANDIN_SEED", 1),
        .drops_event_waits = from_environment("FERRY_STANDIN_DROP_WAITS", 0),
        .swaps_gemm_operands = from_environment("FERRY_STANDIN_SWAP_OPERANDS", 0),
    });
    fail_calls("", 0, 0, CUDA_SUCCESS);
    for (int device = 0; device < MAX_DEVICES; device++)
        lose_device(device, CUDA_SUCCESS);
}

static size_t take_misuses(void)
{
    pthread_mutex_lock(&standin.lock);
    size_t count = misuses;
    misuses = 0;
    pthread_mutex_unlock(&standin.lock);
    return count;
}

const standin_control standin_controls = {
    get_settings, configure, get_counts, fail_calls, lose_device, reset, take_misuses,
};

static void note_fork(void)
{
    is_forked = standin.is_initialised;
}

__attribute__((constructor)) static void start(void)
{
    reset();
    pthread_atfork(NULL, NULL, note_fork);
}

/* Code that frees things often ignores results, so a misuse has to be noticed some other way. */
__attribute__((destructor)) static void finish(void)
{
    if (!is_forked && take_misuses()) {
        fflush(NULL);
        _exit(MISUSE_EXIT_STATUS);
    }
}
