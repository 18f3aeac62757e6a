/* OpenCL's buffers, pinned memory and shared virtual memory. A release that fails is passed over,
 * since nothing could be done about it. */
#include "backend/opencl/opencl.h"
#include "base/pages.h"

void ferry_opencl_free(ferry_driver *driver, ferry_buffer *buffer)
{
    driver->buffers_freed++;
    (void)ferry_cl.ReleaseMemObject((cl_mem)buffer);
}

/* A processor's buffers are pages of this process, which are slow to fault in one by one. */
static cl_int advise_huge_pages(const ferry_driver *driver, cl_mem memory, size_t size)
{
    cl_int result;
    char *address = ferry_cl.EnqueueMapBuffer(driver->allocations, memory, CL_TRUE, CL_MAP_READ, 0,
                                              size, 0, NULL, NULL, &result);
    if (result != CL_SUCCESS)
        return CL_SUCCESS; /* the buffer will do without the advice */
    ferry_advise_huge_pages(address, size);
    return ferry_cl.EnqueueUnmapMemObject(driver->allocations, memory, address, 0, NULL, NULL);
}

ferry_status ferry_opencl_allocate(ferry_driver *driver, size_t size, ferry_buffer **out)
{
    cl_int result;
    cl_mem memory = ferry_cl.CreateBuffer(driver->context, CL_MEM_READ_WRITE, size, NULL, &result);

    /* Drivers put off allocating until first use. A migration makes them refuse now, while the
     * core can still evict. */
    if (result == CL_SUCCESS)
        result = ferry_cl.EnqueueMigrateMemObjects(driver->allocations, 1, &memory,
                                                   CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL,
                                                   NULL);
    if (result == CL_SUCCESS && driver->is_processor && size >= 2 * FERRY_HUGE_PAGE)
        result = advise_huge_pages(driver, memory, size);
    if (result == CL_SUCCESS)
        result = ferry_cl.Finish(driver->allocations);
    if (result == CL_SUCCESS) {
        *out = (ferry_buffer *)memory;
        return FERRY_OK;
    }
    if (memory)
        ferry_opencl_free(driver, (ferry_buffer *)memory);
    ferry_status status = ferry_opencl_check(result, "allocating device memory");
    return result == CL_OUT_OF_RESOURCES ? FERRY_ERR_DEVICE_MEMORY : status;
}

ferry_status ferry_opencl_carve(ferry_driver *driver, ferry_buffer *parent, size_t offset,
                                size_t size, ferry_buffer **out)
{
    (void)driver;
    cl_int result;
    cl_buffer_region region = {.origin = offset, .size = size};
    *out = (ferry_buffer *)ferry_cl.CreateSubBuffer((cl_mem)parent, CL_MEM_READ_WRITE,
                                                    CL_BUFFER_CREATE_TYPE_REGION, &region, &result);
    return ferry_opencl_check(result, "creating a sub-buffer");
}

/* Visible memory is storage with an address, and a buffer laid over it. Only such a buffer is sure
 * to come back at the same address each time that it is mapped. */

static bool is_svm(const ferry_driver *driver, ferry_space space)
{
    return space == FERRY_SPACE_SHARED || driver->svm == FERRY_SHARING_AT_ONCE;
}

static void *map(const ferry_driver *driver, cl_mem memory, size_t size, cl_int *out_result)
{
    return ferry_cl.EnqueueMapBuffer(driver->allocations, memory, CL_TRUE,
                                     CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL,
                                     out_result);
}

static void release(const ferry_driver *driver, cl_mem memory, void *mapped_at)
{
    if (mapped_at && ferry_cl.EnqueueUnmapMemObject(driver->allocations, memory, mapped_at, 0, NULL,
                                                    NULL) == CL_SUCCESS)
        (void)ferry_cl.Finish(driver->allocations);
    (void)ferry_cl.ReleaseMemObject(memory);
}

static cl_int allocate_storage(const ferry_driver *driver, ferry_space space, size_t size,
                               ferry_visible *memory)
{
    if (is_svm(driver, space)) {
        cl_svm_mem_flags grain =
            driver->svm == FERRY_SHARING_AT_ONCE ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0;
        memory->address = ferry_cl.SVMAlloc(driver->context, CL_MEM_READ_WRITE | grain, size, 0);
        return memory->address ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    }
    /* The buffer starts on a page, which some drivers need in order to use it in place, and not at
     * the storage's own address, since Oclgrind would take one mapping for the other. */
    size_t page = ferry_page_size();
    cl_int result;
    memory->storage = ferry_cl.CreateBuffer(
        driver->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size + page, NULL, &result);
    if (result == CL_SUCCESS)
        memory->storage_address = map(driver, memory->storage, size + page, &result);
    if (result == CL_SUCCESS)
        memory->address =
            (char *)memory->storage_address + (page - (uintptr_t)memory->storage_address % page);
    return result;
}

static cl_int lay_buffer_over(const ferry_driver *driver, size_t size, ferry_visible *memory)
{
    cl_int result;
    cl_mem buffer = ferry_cl.CreateBuffer(driver->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                          size, memory->address, &result);
    if (result == CL_SUCCESS && driver->svm != FERRY_SHARING_AT_ONCE)
        (void)map(driver, buffer, size, &result);
    if (result == CL_SUCCESS)
        memory->buffer = (ferry_buffer *)buffer;
    else if (buffer)
        release(driver, buffer, NULL);
    return result;
}

ferry_status ferry_opencl_allocate_visible(ferry_driver *driver, ferry_space space, size_t size,
                                           ferry_visible *out)
{
    ferry_visible memory = {0};
    cl_int result = allocate_storage(driver, space, size, &memory);
    if (result == CL_SUCCESS)
        result = lay_buffer_over(driver, size, &memory);
    if (result == CL_SUCCESS) {
        *out = memory;
        return FERRY_OK;
    }
    ferry_opencl_free_visible(driver, space, memory);
    ferry_status status =
        ferry_opencl_check(result, space == FERRY_SPACE_HOST ? "allocating pinned memory"
                                                             : "allocating shared memory");
    if (status != FERRY_ERR_DEVICE_MEMORY && result != CL_OUT_OF_RESOURCES)
        return status;
    return space == FERRY_SPACE_HOST ? FERRY_ERR_HOST_MEMORY : FERRY_ERR_DEVICE_MEMORY;
}

void ferry_opencl_free_visible(ferry_driver *driver, ferry_space space, ferry_visible memory)
{
    driver->buffers_freed++;
    if (memory.buffer)
        release(driver, (cl_mem)memory.buffer,
                driver->svm == FERRY_SHARING_AT_ONCE ? NULL : memory.address);
    if (memory.storage)
        release(driver, memory.storage, memory.storage_address);
    else if (memory.address && is_svm(driver, space))
        ferry_cl.SVMFree(driver->context, memory.address);
}
