/* What the files of the OpenCL back end share. */
#ifndef FERRY_BACKEND_OPENCL_OPENCL_H
#define FERRY_BACKEND_OPENCL_OPENCL_H

#include "backend/backend.h"

/* Ferry needs only 1.2, and uses 2.0's shared virtual memory where there is any. */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#define FERRY_OPENCL_CALLS(X)     \
    X(BuildProgram)               \
    X(CreateBuffer)               \
    X(CreateCommandQueue)         \
    X(CreateContext)              \
    X(CreateKernel)               \
    X(CreateProgramWithBinary)    \
    X(CreateProgramWithSource)    \
    X(CreateSubBuffer)            \
    X(EnqueueBarrierWithWaitList) \
    X(EnqueueCopyBuffer)          \
    X(EnqueueFillBuffer)          \
    X(EnqueueMapBuffer)           \
    X(EnqueueMigrateMemObjects)   \
    X(EnqueueNDRangeKernel)       \
    X(EnqueueReadBuffer)          \
    X(EnqueueUnmapMemObject)      \
    X(EnqueueWriteBuffer)         \
    X(Finish)                     \
    X(Flush)                      \
    X(GetContextInfo)             \
    X(GetDeviceIDs)               \
    X(GetDeviceInfo)              \
    X(GetEventInfo)               \
    X(GetEventProfilingInfo)      \
    X(GetKernelWorkGroupInfo)     \
    X(GetPlatformIDs)             \
    X(GetProgramBuildInfo)        \
    X(GetProgramInfo)             \
    X(ReleaseCommandQueue)        \
    X(ReleaseContext)             \
    X(ReleaseEvent)               \
    X(ReleaseKernel)              \
    X(ReleaseMemObject)           \
    X(ReleaseProgram)             \
    X(RetainContext)              \
    X(SetKernelArg)               \
    X(WaitForEvents)

#define FERRY_OPENCL_OPTIONAL_CALLS(X) \
    X(SVMAlloc)                        \
    X(SVMFree)

/* The driver's entry points: ferry_cl.Flush is clFlush. Filled by ferry_opencl_count(). */
typedef struct {
#define DECLARE(name) __typeof__(cl##name) *(name);
    FERRY_OPENCL_CALLS(DECLARE)
    FERRY_OPENCL_OPTIONAL_CALLS(DECLARE)
#undef DECLARE
} ferry_opencl_calls;

extern ferry_opencl_calls ferry_cl;

struct ferry_driver {
    cl_device_id device;
    cl_context context;
    cl_command_queue lanes[FERRY_LANES];
    cl_command_queue allocations; /* waiting on it waits for no kernel or copy */
    ferry_sharing svm;
    uint64_t buffers_freed;
    bool is_processor;
};

/* What a kernel holds from its last launch, of its first parameters that are no wider than a word.
 * Zeroed, it holds nothing. */
typedef struct {
    struct {
        uint64_t word;
        size_t size;
    } args[32];
    ferry_piece_vector bounds;
    uint64_t buffers_freed; /* the driver's, at the time */
} ferry_opencl_held;

struct ferry_executable {
    cl_program program;
    cl_kernel kernel;
    ferry_opencl_held held;
};

/* loader.c */
ferry_status ferry_opencl_count(unsigned *out_count);
cl_device_id ferry_opencl_device(unsigned index);

/* errors.c: FERRY_OK for CL_SUCCESS; otherwise a message that says what Ferry was `doing`. */
ferry_status ferry_opencl_check(cl_int result, const char *doing);

/* describe.c */
ferry_status ferry_opencl_describe(unsigned index, ferry_description *out);
ferry_sharing ferry_opencl_svm(cl_device_id device);

/* memory.c */
ferry_status ferry_opencl_allocate(ferry_driver *driver, size_t size, ferry_buffer **out);
ferry_status ferry_opencl_carve(ferry_driver *driver, ferry_buffer *parent, size_t offset,
                                size_t size, ferry_buffer **out);
void ferry_opencl_free(ferry_driver *driver, ferry_buffer *buffer);
ferry_status ferry_opencl_allocate_visible(ferry_driver *driver, ferry_space space, size_t size,
                                           ferry_visible *out);
void ferry_opencl_free_visible(ferry_driver *driver, ferry_space space, ferry_visible memory);

/* log.c */
/* FERRY_ERR_BUILD, with the log as its message. `source` may be NULL. */
ferry_status ferry_opencl_report_log(const ferry_driver *driver, cl_program program,
                                     const char *source);

/* program.c */
ferry_status ferry_opencl_build(ferry_driver *driver, const ferry_build_request *request,
                                ferry_built *out);
ferry_status ferry_opencl_save(ferry_executable *program, void **out_binary, size_t *out_size);
void ferry_opencl_discard(ferry_executable *program);

/* args.c */
ferry_status ferry_opencl_set_args(const ferry_driver *driver, const ferry_launch_piece *piece);

/* commands.c */
ferry_status ferry_opencl_enqueue(ferry_driver *driver, ferry_lane lane,
                                  const ferry_command *command, ferry_signal *const *after,
                                  size_t after_count, ferry_signal **out);
ferry_status ferry_opencl_poll(ferry_signal *signal);
void ferry_opencl_wait(ferry_signal *signal);
void ferry_opencl_forget(ferry_signal *signal);
ferry_status ferry_opencl_elapsed(ferry_signal *start, ferry_signal *stop, double *out_seconds);
ferry_status ferry_opencl_drain(ferry_driver *driver);

#endif
