/* The driver's error codes as Ferry's statuses. */
#include "backend/cuda/cuda.h"

const char *ferry_cuda_error_name(cu_result result)
{
    const char *name;
    return ferry_cu.GetErrorName(result, &name) == FERRY_CUDA_SUCCESS ? name : "an unknown error";
}

static const char *explain(cu_result result)
{
    const char *text;
    return ferry_cu.GetErrorString(result, &text) == FERRY_CUDA_SUCCESS ? text : "no description";
}

static bool is_sticky(cu_result result)
{
#define MATCHES(name, value) result == (value) ||
    return FERRY_CUDA_STICKY_ERRORS(MATCHES) false;
#undef MATCHES
}

static ferry_status status_of(cu_result result)
{
    switch (result) {
    case FERRY_CUDA_ERROR_OUT_OF_MEMORY:
        return FERRY_ERR_DEVICE_MEMORY;
    case FERRY_CUDA_ERROR_DEVICE_UNAVAILABLE:
    case FERRY_CUDA_ERROR_NO_DEVICE:
        return FERRY_ERR_NO_DEVICE;
    case FERRY_CUDA_ERROR_INVALID_IMAGE:
    case FERRY_CUDA_ERROR_NO_BINARY_FOR_GPU:
    case FERRY_CUDA_ERROR_INVALID_PTX:
    case FERRY_CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case FERRY_CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case FERRY_CUDA_ERROR_JIT_COMPILATION_DISABLED:
    case FERRY_CUDA_ERROR_INVALID_SOURCE:
        return FERRY_ERR_BUILD;
    case FERRY_CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
        return FERRY_ERR_ARGUMENT;
    case FERRY_CUDA_ERROR_NOT_SUPPORTED:
        return FERRY_ERR_UNSUPPORTED;
    default:
        return FERRY_ERR_DEVICE;
    }
}

/* The message names no activity: such an error surfaces in whatever call comes next. */
ferry_status ferry_cuda_ruin(ferry_driver *driver, cu_result cause)
{
    cu_result earlier = FERRY_CUDA_SUCCESS;
    if (driver && !atomic_compare_exchange_strong(&driver->ruin, &earlier, cause))
        cause = earlier;
    if (driver && driver->staging)
        ferry_cuda_staging_halt(driver->staging);
    if (cause == FERRY_CUDA_ERROR_DEINITIALIZED)
        return ferry_error_set(FERRY_ERR_DEVICE,
                               "the process is exiting, and CUDA has shut down; register an exit "
                               "handler that needs the device after creating the context");
    return ferry_error_set(
        FERRY_ERR_DEVICE, "CUDA reported %s (%s); the process must restart to use the device again",
        ferry_cuda_error_name(cause), explain(cause));
}

ferry_status ferry_cuda_check(ferry_driver *driver, cu_result result, const char *doing)
{
    if (result == FERRY_CUDA_SUCCESS)
        return FERRY_OK;
    if (is_sticky(result))
        return ferry_cuda_ruin(driver, result);
    return ferry_error_set(status_of(result), "CUDA reported %s (%s) while %s",
                           ferry_cuda_error_name(result), explain(result), doing);
}
