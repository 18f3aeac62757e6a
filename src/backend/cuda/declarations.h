/* The part of NVIDIA's interfaces that Ferry uses, so that building needs no toolkit. They are
 * lists so that tests/cuda/declarations.c can check each entry against a toolkit's headers. */
#ifndef FERRY_BACKEND_CUDA_DECLARATIONS_H
#define FERRY_BACKEND_CUDA_DECLARATIONS_H

#include <stddef.h>

enum { FERRY_CUDA_OLDEST_DRIVER = 12000 };

typedef unsigned cu_result; /* enumerations are unsigned */
typedef int cu_device;
typedef unsigned long long cu_address;
typedef struct CUctx_st *cu_context;
typedef struct CUstream_st *cu_stream;
typedef struct CUevent_st *cu_event;
typedef struct CUmod_st *cu_module;
typedef struct CUfunc_st *cu_function;
/* NOLINTNEXTLINE(bugprone-reserved-identifier): NVRTC's own tag, so that the types compare equal */
typedef struct _nvrtcProgram *nvrtc_program;

/* Each call's name, its symbol's suffix, the release that gave it this form, and its parameters.
 * A symbol keeps its form for ever, so these serve every driver from the oldest on. */
#define FERRY_CUDA_CALLS(X)                                                                       \
    X(CtxEnablePeerAccess, , 4000, cu_context, unsigned)                                          \
    X(CtxPopCurrent, _v2, 4000, cu_context *)                                                     \
    X(CtxPushCurrent, _v2, 4000, cu_context)                                                      \
    X(DeviceCanAccessPeer, , 4000, int *, cu_device, cu_device)                                   \
    X(DeviceGet, , 2000, cu_device *, int)                                                        \
    X(DeviceGetAttribute, , 2000, int *, unsigned, cu_device)                                     \
    X(DeviceGetCount, , 2000, int *)                                                              \
    X(DeviceGetName, , 2000, char *, int, cu_device)                                              \
    X(DevicePrimaryCtxRelease, _v2, 11000, cu_device)                                             \
    X(DevicePrimaryCtxRetain, , 7000, cu_context *, cu_device)                                    \
    X(DeviceTotalMem, _v2, 3020, size_t *, cu_device)                                             \
    X(DriverGetVersion, , 2020, int *)                                                            \
    X(EventCreate, , 2000, cu_event *, unsigned)                                                  \
    X(EventDestroy, _v2, 4000, cu_event)                                                          \
    X(EventElapsedTime, , 2000, float *, cu_event, cu_event)                                      \
    X(EventQuery, , 2000, cu_event)                                                               \
    X(EventRecord, , 2000, cu_event, cu_stream)                                                   \
    X(EventSynchronize, , 2000, cu_event)                                                         \
    X(FuncGetAttribute, , 2020, int *, unsigned, cu_function)                                     \
    X(FuncSetAttribute, , 9000, cu_function, unsigned, int)                                       \
    X(GetErrorName, , 6000, cu_result, const char **)                                             \
    X(GetErrorString, , 6000, cu_result, const char **)                                           \
    X(Init, , 2000, unsigned)                                                                     \
    X(LaunchHostFunc, , 10000, cu_stream, void (*)(void *), void *)                               \
    X(LaunchKernel, , 4000, cu_function, unsigned, unsigned, unsigned, unsigned, unsigned,        \
      unsigned, unsigned, cu_stream, void **, void **)                                            \
    X(MemAlloc, _v2, 3020, cu_address *, size_t)                                                  \
    X(MemAllocManaged, , 6000, cu_address *, size_t, unsigned)                                    \
    X(MemFree, _v2, 3020, cu_address)                                                             \
    X(MemFreeHost, , 2000, void *)                                                                \
    X(MemGetInfo, _v2, 3020, size_t *, size_t *)                                                  \
    X(MemHostAlloc, , 2020, void **, size_t, unsigned)                                            \
    X(MemPrefetchAsync, , 8000, cu_address, size_t, cu_device, cu_stream)                         \
    X(MemcpyAsync, , 4000, cu_address, cu_address, size_t, cu_stream)                             \
    X(MemcpyDtoHAsync, _v2, 3020, void *, cu_address, size_t, cu_stream)                          \
    X(MemcpyPeerAsync, , 4000, cu_address, cu_context, cu_address, cu_context, size_t, cu_stream) \
    X(MemsetD16Async, , 3020, cu_address, unsigned short, size_t, cu_stream)                      \
    X(MemsetD32Async, , 3020, cu_address, unsigned, size_t, cu_stream)                            \
    X(MemsetD8Async, , 3020, cu_address, unsigned char, size_t, cu_stream)                        \
    X(ModuleGetFunction, , 2000, cu_function *, cu_module, const char *)                          \
    X(ModuleGetGlobal, _v2, 3020, cu_address *, size_t *, cu_module, const char *)                \
    X(ModuleLoadDataEx, , 2010, cu_module *, const void *, unsigned, unsigned *, void **)         \
    X(ModuleUnload, , 2000, cu_module)                                                            \
    X(PointerGetAttributes, , 7000, unsigned, unsigned *, void **, cu_address)                    \
    X(StreamCreate, , 2000, cu_stream *, unsigned)                                                \
    X(StreamDestroy, _v2, 4000, cu_stream)                                                        \
    X(StreamSynchronize, , 2000, cu_stream)                                                       \
    X(StreamWaitEvent, , 3020, cu_stream, cu_event, unsigned)                                     \
    X(ThreadExchangeStreamCaptureMode, , 10010, unsigned *)

#define FERRY_CUDA_OPTIONAL_CALLS(X) \
    X(FuncGetParamInfo, , 12040, cu_function, size_t, size_t *, size_t *)

/* NVRTC's symbols have no versions. Each call's name, result and parameters. */
#define FERRY_NVRTC_CALLS(X)                                                     \
    X(CompileProgram, unsigned, nvrtc_program, int, const char *const *)         \
    X(CreateProgram, unsigned, nvrtc_program *, const char *, const char *, int, \
      const char *const *, const char *const *)                                  \
    X(DestroyProgram, unsigned, nvrtc_program *)                                 \
    X(GetCUBIN, unsigned, nvrtc_program, char *)                                 \
    X(GetCUBINSize, unsigned, nvrtc_program, size_t *)                           \
    X(GetErrorString, const char *, unsigned)                                    \
    X(GetNumSupportedArchs, unsigned, int *)                                     \
    X(GetPTX, unsigned, nvrtc_program, char *)                                   \
    X(GetPTXSize, unsigned, nvrtc_program, size_t *)                             \
    X(GetProgramLog, unsigned, nvrtc_program, char *)                            \
    X(GetProgramLogSize, unsigned, nvrtc_program, size_t *)                      \
    X(GetSupportedArchs, unsigned, int *)                                        \
    X(Version, unsigned, int *, int *)

/* After one of these, the process can no longer use the device. */
#define FERRY_CUDA_STICKY_ERRORS(X)          \
    X(CUDA_ERROR_DEINITIALIZED, 4)           \
    X(CUDA_ERROR_CONTAINED, 226)             \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)       \
    X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)        \
    X(CUDA_ERROR_ASSERT, 710)                \
    X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714)  \
    X(CUDA_ERROR_ILLEGAL_INSTRUCTION, 715)   \
    X(CUDA_ERROR_MISALIGNED_ADDRESS, 716)    \
    X(CUDA_ERROR_INVALID_ADDRESS_SPACE, 717) \
    X(CUDA_ERROR_INVALID_PC, 718)            \
    X(CUDA_ERROR_LAUNCH_FAILED, 719)         \
    X(CUDA_ERROR_TENSOR_MEMORY_LEAK, 721)    \
    X(CUDA_ERROR_MPS_CLIENT_TERMINATED, 810) \
    X(CUDA_ERROR_EXTERNAL_DEVICE, 911)

#define FERRY_CUDA_CONSTANTS(X)                                  \
    FERRY_CUDA_STICKY_ERRORS(X)                                  \
    X(CUDA_SUCCESS, 0)                                           \
    X(CUDA_ERROR_INVALID_VALUE, 1)                               \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                               \
    X(CUDA_ERROR_STUB_LIBRARY, 34)                               \
    X(CUDA_ERROR_DEVICE_UNAVAILABLE, 46)                         \
    X(CUDA_ERROR_NO_DEVICE, 100)                                 \
    X(CUDA_ERROR_INVALID_IMAGE, 200)                             \
    X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                         \
    X(CUDA_ERROR_INVALID_PTX, 218)                               \
    X(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, 221)                    \
    X(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                   \
    X(CUDA_ERROR_JIT_COMPILATION_DISABLED, 223)                  \
    X(CUDA_ERROR_INVALID_SOURCE, 300)                            \
    X(CUDA_ERROR_NOT_FOUND, 500)                                 \
    X(CUDA_ERROR_NOT_READY, 600)                                 \
    X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701)                   \
    X(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, 704)               \
    X(CUDA_ERROR_NOT_SUPPORTED, 801)                             \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)              \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                    \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3)                    \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                    \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                     \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                     \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                     \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)              \
    X(CU_DEVICE_ATTRIBUTE_INTEGRATED, 18)                        \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)          \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)          \
    X(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89)         \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
    X(CU_DEVICE_CPU, -1)                                         \
    X(CU_EVENT_BLOCKING_SYNC, 1)                                 \
    X(CU_EVENT_DISABLE_TIMING, 2)                                \
    X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                \
    X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                    \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)        \
    X(CU_JIT_ERROR_LOG_BUFFER, 5)                                \
    X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                     \
    X(CU_MEMHOSTALLOC_PORTABLE, 1)                               \
    X(CU_MEMHOSTALLOC_DEVICEMAP, 2)                              \
    X(CU_MEMORYTYPE_HOST, 1)                                     \
    X(CU_MEM_ATTACH_GLOBAL, 1)                                   \
    X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                       \
    X(CU_POINTER_ATTRIBUTE_IS_MANAGED, 8)                        \
    X(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11)                 \
    X(CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12)                       \
    X(CU_STREAM_CAPTURE_MODE_RELAXED, 2)                         \
    X(CU_STREAM_NON_BLOCKING, 1)                                 \
    X(NVRTC_SUCCESS, 0)                                          \
    X(NVRTC_ERROR_OUT_OF_MEMORY, 1)

/* FERRY_CUDA_SUCCESS is CUDA_SUCCESS. */
enum {
#define DECLARE(name, value) FERRY_##name = (value),
    FERRY_CUDA_CONSTANTS(DECLARE)
#undef DECLARE
};

typedef struct {
#define DECLARE(name, suffix, version, ...) cu_result (*(name))(__VA_ARGS__);
    FERRY_CUDA_CALLS(DECLARE)
    FERRY_CUDA_OPTIONAL_CALLS(DECLARE)
#undef DECLARE
} ferry_cuda_calls;

/* The driver's entry points: ferry_cu.Init is cuInit. Filled by ferry_cuda_count(). */
extern ferry_cuda_calls ferry_cu;

typedef struct {
#define DECLARE(name, result, ...) result (*(name))(__VA_ARGS__);
    FERRY_NVRTC_CALLS(DECLARE)
#undef DECLARE
} ferry_nvrtc_calls;

#endif
