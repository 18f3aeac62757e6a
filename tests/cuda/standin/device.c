/* What the devices say of themselves. */
#include "driver.h"

static void shut_down(void)
{
    pthread_mutex_lock(&standin.lock);
    standin.has_shut_down = true;
    pthread_mutex_unlock(&standin.lock);
}

CUresult cuInit(unsigned flags)
{
    ENTER(NEEDS_NOTHING);
    if (flags)
        return CUDA_ERROR_INVALID_VALUE;
    if (!standin.settings.device_count)
        return CUDA_ERROR_NO_DEVICE;
    if (!standin.is_initialised)
        require(atexit(shut_down) == 0, "stand-in: no room for an exit handler");
    standin.is_initialised = true;
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *out)
{
    ENTER(NEEDS_NOTHING);
    *out = standin.settings.driver_version;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *out)
{
    ENTER(NEEDS_INIT);
    *out = standin.settings.device_count;
    return CUDA_SUCCESS;
}

static CUresult check_device(CUdevice device)
{
    return standin_has_device(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGet(CUdevice *out, int ordinal)
{
    ENTER(NEEDS_INIT);
    TRY(check_device(ordinal));
    *out = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *out, int size, CUdevice device)
{
    ENTER(NEEDS_INIT);
    TRY(check_device(device));
    if (size <= 0)
        return CUDA_ERROR_INVALID_VALUE;
    snprintf(out, (size_t)size, "Stand-in GPU");
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *out, CUdevice device)
{
    ENTER(NEEDS_INIT);
    TRY(check_device(device));
    *out = standin.settings.memory_size;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *out, CUdevice_attribute attribute, CUdevice device)
{
    ENTER(NEEDS_INIT);
    TRY(check_device(device));
    const struct {
        CUdevice_attribute attribute;
        int value;
    } answers[] = {
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
        {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
        {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
        {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
        {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, INT32_MAX},
        {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65535},
        {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65535},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, PLAIN_SHARED_MEMORY},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, (int)standin_shared_memory_limit()},
        {CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 65536},
        {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
        {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1000000},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 4},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 2048},
        {CU_DEVICE_ATTRIBUTE_INTEGRATED, 0},
        {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 1},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, 0},
        {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, device + 1},
        {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 2},
        {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 1},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, standin.settings.architecture / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, standin.settings.architecture % 10},
        {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 1},
        {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 0},
        {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, standin.settings.has_concurrent_managed},
        {CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, 1},
        {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 1},
    };
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        if (answers[i].attribute == attribute) {
            *out = answers[i].value;
            return CUDA_SUCCESS;
        }
    }
    return standin_misuse(CUDA_ERROR_INVALID_VALUE, "the stand-in does not know this attribute");
}

CUresult cuDeviceCanAccessPeer(int *out, CUdevice device, CUdevice peer)
{
    ENTER(NEEDS_INIT);
    TRY(check_device(device));
    TRY(check_device(peer));
    *out = device != peer && standin.settings.has_peer_access;
    return CUDA_SUCCESS;
}
