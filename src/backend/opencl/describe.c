/* An OpenCL device's properties and limits. */
#include "backend/opencl/opencl.h"
#include "base/size.h"
#include "base/try.h"

#include <stdio.h>
#include <string.h>

static ferry_device_kind kind_of(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_GPU)
        return FERRY_DEVICE_GPU;
    return type & CL_DEVICE_TYPE_CPU ? FERRY_DEVICE_CPU : FERRY_DEVICE_ACCELERATOR;
}

ferry_sharing ferry_opencl_svm(cl_device_id device)
{
    /* A device from before 2.0 refuses the question. */
    cl_device_svm_capabilities offered;
    if (!ferry_cl.SVMAlloc || !ferry_cl.SVMFree ||
        ferry_cl.GetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof offered, &offered,
                               NULL) != CL_SUCCESS)
        return FERRY_SHARING_NONE;
    if (offered & CL_DEVICE_SVM_FINE_GRAIN_BUFFER)
        return FERRY_SHARING_AT_ONCE;
    return offered & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER ? FERRY_SHARING_BY_TURNS
                                                       : FERRY_SHARING_NONE;
}

ferry_status ferry_opencl_describe(unsigned index, ferry_description *out)
{
    char name[1024], version[1024], driver_version[1024];
    cl_device_type type;
    cl_uint compute_units, alignment_bits;
    cl_bool is_unified;
    cl_device_fp_config doubles;
    cl_ulong memory, max_allocation, local_memory, constant_memory;
    size_t max_group_size, max_group_shape[16];
    const struct {
        cl_device_info property;
        void *value;
        size_t size;
    } queries[] = {
        {CL_DEVICE_NAME, name, sizeof name},
        {CL_DEVICE_VERSION, version, sizeof version},
        {CL_DRIVER_VERSION, driver_version, sizeof driver_version},
        {CL_DEVICE_TYPE, &type, sizeof type},
        {CL_DEVICE_MAX_COMPUTE_UNITS, &compute_units, sizeof compute_units},
        {CL_DEVICE_MEM_BASE_ADDR_ALIGN, &alignment_bits, sizeof alignment_bits},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, &is_unified, sizeof is_unified},
        {CL_DEVICE_DOUBLE_FP_CONFIG, &doubles, sizeof doubles},
        {CL_DEVICE_GLOBAL_MEM_SIZE, &memory, sizeof memory},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, &max_allocation, sizeof max_allocation},
        {CL_DEVICE_LOCAL_MEM_SIZE, &local_memory, sizeof local_memory},
        {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, &constant_memory, sizeof constant_memory},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, &max_group_size, sizeof max_group_size},
        {CL_DEVICE_MAX_WORK_ITEM_SIZES, max_group_shape, sizeof max_group_shape},
    };
    for (size_t i = 0; i < FERRY_COUNT_OF(queries); i++) {
        memset(queries[i].value, 0, queries[i].size);
        cl_int result = ferry_cl.GetDeviceInfo(ferry_opencl_device(index), queries[i].property,
                                               queries[i].size, queries[i].value, NULL);
        FERRY_TRY(ferry_opencl_check(result, "describing a device"));
    }

    out->info = (ferry_device_info){
        .kind = kind_of(type),
        .compute_units = compute_units,
        .has_doubles = doubles != 0,
        .shares_host_memory = is_unified,
        .memory = memory,
        .max_allocation = max_allocation,
        .local_memory = local_memory,
        .max_group_size = max_group_size,
        .max_group_shape = {max_group_shape[0], max_group_shape[1], max_group_shape[2]},
    };
    snprintf(out->info.name, sizeof out->info.name, "%.127s", name);
    out->constant_memory = constant_memory;
    out->shared = ferry_opencl_svm(ferry_opencl_device(index));
    out->pinned = out->shared == FERRY_SHARING_AT_ONCE ? out->shared : FERRY_SHARING_BY_TURNS;
    out->reads_host_at_once = true; /* NVIDIA's does, and the standard allows it */
    out->alignment = alignment_bits / 8;
    snprintf(out->identity, sizeof out->identity, "opencl; %.160s; %.160s; %.160s", name, version,
             driver_version);
    return FERRY_OK;
}
