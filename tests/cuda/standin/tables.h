/* The part of NVIDIA's interfaces that the stand-in has. self/abi.c compares these
 * tables with the toolkit's headers. */
#ifndef FERRY_TESTS_STANDIN_TABLES_H
#define FERRY_TESTS_STANDIN_TABLES_H

// clang-format off
#define STANDIN_RESULTS(X)                              \
    X(CUDA_SUCCESS, 0)                                  \
    X(CUDA_ERROR_INVALID_VALUE, 1)                      \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                      \
    X(CUDA_ERROR_NOT_INITIALIZED, 3)                    \
    X(CUDA_ERROR_DEINITIALIZED, 4)                      \
    X(CUDA_ERROR_STUB_LIBRARY, 34)                      \
    X(CUDA_ERROR_NO_DEVICE, 100)                        \
    X(CUDA_ERROR_INVALID_DEVICE, 101)                   \
    X(CUDA_ERROR_INVALID_IMAGE, 200)                    \
    X(CUDA_ERROR_INVALID_CONTEXT, 201)                  \
    X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                \
    X(CUDA_ERROR_ECC_UNCORRECTABLE, 214)                \
    X(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, 217)          \
    X(CUDA_ERROR_INVALID_PTX, 218)                      \
    X(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)          \
    X(CUDA_ERROR_CONTAINED, 226)                        \
    X(CUDA_ERROR_INVALID_HANDLE, 400)                   \
    X(CUDA_ERROR_NOT_FOUND, 500)                        \
    X(CUDA_ERROR_NOT_READY, 600)                        \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                  \
    X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701)          \
    X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                   \
    X(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, 704)      \
    X(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, 705)          \
    X(CUDA_ERROR_CONTEXT_IS_DESTROYED, 709)             \
    X(CUDA_ERROR_ASSERT, 710)                           \
    X(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, 712)   \
    X(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, 713)       \
    X(CUDA_ERROR_ILLEGAL_INSTRUCTION, 715)              \
    X(CUDA_ERROR_MISALIGNED_ADDRESS, 716)               \
    X(CUDA_ERROR_LAUNCH_FAILED, 719)                    \
    X(CUDA_ERROR_NOT_PERMITTED, 800)                    \
    X(CUDA_ERROR_NOT_SUPPORTED, 801)                    \
    X(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, 900)       \
    X(CUDA_ERROR_UNKNOWN, 999)

#define STANDIN_CONSTANTS(X)                                            \
    X(CU_GET_PROC_ADDRESS_SUCCESS, 0)                                   \
    X(CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND, 1)                          \
    X(CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT, 2)                    \
    X(CU_GET_PROC_ADDRESS_LEGACY_STREAM, 1)                             \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                     \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                           \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3)                           \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                           \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                            \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                            \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                            \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8)               \
    X(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 9)                     \
    X(CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10)                                \
    X(CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13)                               \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                     \
    X(CU_DEVICE_ATTRIBUTE_INTEGRATED, 18)                               \
    X(CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 19)                      \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, 20)                             \
    X(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 33)                               \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)           \
    X(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 40)                       \
    X(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 41)                       \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                 \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                 \
    X(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 83)                           \
    X(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 88)                   \
    X(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89)                \
    X(CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, 91)  \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)        \
    X(CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 99)                  \
    X(CU_POINTER_ATTRIBUTE_CONTEXT, 1)                                  \
    X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                              \
    X(CU_POINTER_ATTRIBUTE_DEVICE_POINTER, 3)                           \
    X(CU_POINTER_ATTRIBUTE_HOST_POINTER, 4)                             \
    X(CU_POINTER_ATTRIBUTE_IS_MANAGED, 8)                               \
    X(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                           \
    X(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11)                        \
    X(CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12)                              \
    X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                       \
    X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                           \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)               \
    X(CU_JIT_ERROR_LOG_BUFFER, 5)                                       \
    X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                            \
    X(CU_MEMORYTYPE_HOST, 1)                                            \
    X(CU_MEMORYTYPE_DEVICE, 2)                                          \
    X(CU_MEMHOSTALLOC_PORTABLE, 1)                                      \
    X(CU_MEMHOSTALLOC_DEVICEMAP, 2)                                     \
    X(CU_MEMHOSTALLOC_WRITECOMBINED, 4)                                 \
    X(CU_MEMHOSTREGISTER_PORTABLE, 1)                                   \
    X(CU_MEMHOSTREGISTER_DEVICEMAP, 2)                                  \
    X(CU_MEM_ATTACH_GLOBAL, 1)                                          \
    X(CU_MEM_ATTACH_HOST, 2)                                            \
    X(CU_MEM_LOCATION_TYPE_DEVICE, 1)                                   \
    X(CU_MEM_LOCATION_TYPE_HOST, 2)                                     \
    X(CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 4)                             \
    X(CU_DEVICE_CPU, -1)                                                \
    X(CU_STREAM_NON_BLOCKING, 1)                                        \
    X(CU_STREAM_CAPTURE_MODE_GLOBAL, 0)                                 \
    X(CU_EVENT_BLOCKING_SYNC, 1)                                        \
    X(CU_EVENT_DISABLE_TIMING, 2)                                       \
    X(NVRTC_SUCCESS, 0)                                                 \
    X(NVRTC_ERROR_OUT_OF_MEMORY, 1)                                     \
    X(NVRTC_ERROR_INVALID_INPUT, 3)                                     \
    X(NVRTC_ERROR_INVALID_PROGRAM, 4)                                   \
    X(NVRTC_ERROR_INVALID_OPTION, 5)                                    \
    X(NVRTC_ERROR_COMPILATION, 6)                                       \
    X(CUDA_R_32F, 0)                                                    \
    X(CUDA_R_64F, 1)                                                    \
    X(CUSPARSE_STATUS_SUCCESS, 0)                                       \
    X(CUSPARSE_STATUS_NOT_INITIALIZED, 1)                               \
    X(CUSPARSE_STATUS_ALLOC_FAILED, 2)                                  \
    X(CUSPARSE_STATUS_INVALID_VALUE, 3)                                 \
    X(CUSPARSE_STATUS_EXECUTION_FAILED, 6)                              \
    X(CUSPARSE_OPERATION_NON_TRANSPOSE, 0)                              \
    X(CUSPARSE_INDEX_BASE_ZERO, 0)                                      \
    X(CUSPARSE_INDEX_32I, 2)                                            \
    X(CUSPARSE_ORDER_ROW, 2)                                            \
    X(CUSPARSE_SPMV_CSR_ALG2, 3)                                        \
    X(CUSPARSE_SPMM_CSR_ALG3, 12)                                       \
    X(CUBLAS_STATUS_SUCCESS, 0)                                         \
    X(CUBLAS_STATUS_NOT_INITIALIZED, 1)                                 \
    X(CUBLAS_STATUS_ALLOC_FAILED, 3)                                    \
    X(CUBLAS_STATUS_INVALID_VALUE, 7)                                   \
    X(CUBLAS_STATUS_EXECUTION_FAILED, 13)                               \
    X(CUBLAS_OP_N, 0)                                                   \
    X(CUBLAS_OP_T, 1)                                                   \
    X(CUBLAS_DEFAULT_MATH, 0)                                           \
    X(CUBLAS_PEDANTIC_MATH, 2)

/* The base name, the suffix of the exported one, the version that it dates from, its parameters. */
#define STANDIN_DRIVER_ENTRIES(X)                                                                  \
    X(cuGetProcAddress, _v2, 12000,                                                                \
      (const char *, void **, int, uint64_t, CUdriverProcAddressQueryResult *))                    \
    X(cuGetErrorName, , 6000, (CUresult, const char **))                                           \
    X(cuGetErrorString, , 6000, (CUresult, const char **))                                         \
    X(cuGetExportTable, , 3000, (const void **, const CUuuid *)) \
    X(cuInit, , 2000, (unsigned))                                                                  \
    X(cuDriverGetVersion, , 2020, (int *))                                                         \
    X(cuDeviceGetCount, , 2000, (int *))                                                           \
    X(cuDeviceGet, , 2000, (CUdevice *, int))                                                      \
    X(cuDeviceGetName, , 2000, (char *, int, CUdevice))                                            \
    X(cuDeviceTotalMem, _v2, 3020, (size_t *, CUdevice))                                           \
    X(cuDeviceGetAttribute, , 2000, (int *, CUdevice_attribute, CUdevice))                         \
    X(cuDeviceCanAccessPeer, , 4000, (int *, CUdevice, CUdevice))                                  \
    X(cuDevicePrimaryCtxRetain, , 7000, (CUcontext *, CUdevice))                                   \
    X(cuDevicePrimaryCtxRelease, _v2, 11000, (CUdevice))                                           \
    X(cuCtxCreate, _v2, 3020, (CUcontext *, unsigned, CUdevice))                                   \
    X(cuCtxDestroy, _v2, 4000, (CUcontext))                                                        \
    X(cuCtxPushCurrent, _v2, 4000, (CUcontext))                                                    \
    X(cuCtxPopCurrent, _v2, 4000, (CUcontext *))                                                   \
    X(cuCtxSetCurrent, , 4000, (CUcontext))                                                        \
    X(cuCtxGetCurrent, , 4000, (CUcontext *))                                                      \
    X(cuCtxGetDevice, , 2000, (CUdevice *))                                                        \
    X(cuCtxGetDevice, _v2, 13000, (CUdevice *, CUcontext))                                         \
    X(cuCtxSynchronize, , 2000, (void))                                                            \
    X(cuCtxSynchronize, _v2, 13000, (CUcontext))                                                   \
    X(cuCtxEnablePeerAccess, , 4000, (CUcontext, unsigned))                                        \
    X(cuMemGetInfo, _v2, 3020, (size_t *, size_t *))                                               \
    X(cuMemAlloc, _v2, 3020, (CUdeviceptr *, size_t))                                              \
    X(cuMemAllocManaged, , 6000, (CUdeviceptr *, size_t, unsigned))                                \
    X(cuMemFree, _v2, 3020, (CUdeviceptr))                                                         \
    X(cuMemAllocAsync, , 11020, (CUdeviceptr *, size_t, CUstream))                                 \
    X(cuMemFreeAsync, , 11020, (CUdeviceptr, CUstream))                                            \
    X(cuDeviceGetDefaultMemPool, , 11020, (CUmemoryPool *, CUdevice))                              \
    X(cuMemPoolSetAttribute, , 11020, (CUmemoryPool, CUmemPool_attribute, void *))                 \
    X(cuMemHostAlloc, , 2020, (void **, size_t, unsigned))                                         \
    X(cuMemFreeHost, , 2000, (void *))                                                             \
    X(cuMemHostRegister, _v2, 6050, (void *, size_t, unsigned))                                    \
    X(cuMemHostUnregister, , 4000, (void *))                                                       \
    X(cuMemHostGetDevicePointer, _v2, 3020, (CUdeviceptr *, void *, unsigned))                     \
    X(cuPointerGetAttribute, , 4000, (void *, CUpointer_attribute, CUdeviceptr))                   \
    X(cuPointerGetAttributes, , 7000, (unsigned, CUpointer_attribute *, void **, CUdeviceptr))     \
    X(cuMemPrefetchAsync, , 8000, (CUdeviceptr, size_t, CUdevice, CUstream))                       \
    X(cuMemPrefetchAsync, _v2, 12020, (CUdeviceptr, size_t, CUmemLocation, unsigned, CUstream))    \
    X(cuMemcpyAsync, , 4000, (CUdeviceptr, CUdeviceptr, size_t, CUstream))                         \
    X(cuMemcpyHtoDAsync, _v2, 3020, (CUdeviceptr, const void *, size_t, CUstream))                 \
    X(cuMemcpyDtoHAsync, _v2, 3020, (void *, CUdeviceptr, size_t, CUstream))                       \
    X(cuMemcpyDtoDAsync, _v2, 3020, (CUdeviceptr, CUdeviceptr, size_t, CUstream))                  \
    X(cuMemcpyPeerAsync, , 4000,                                                                   \
      (CUdeviceptr, CUcontext, CUdeviceptr, CUcontext, size_t, CUstream))                          \
    X(cuMemcpyHtoD, _v2, 3020, (CUdeviceptr, const void *, size_t))                                \
    X(cuMemcpyDtoH, _v2, 3020, (void *, CUdeviceptr, size_t))                                      \
    X(cuMemsetD8Async, , 3020, (CUdeviceptr, unsigned char, size_t, CUstream))                     \
    X(cuMemsetD16Async, , 3020, (CUdeviceptr, unsigned short, size_t, CUstream))                   \
    X(cuMemsetD32Async, , 3020, (CUdeviceptr, unsigned, size_t, CUstream))                         \
    X(cuStreamCreate, , 2000, (CUstream *, unsigned))                                              \
    X(cuStreamDestroy, _v2, 4000, (CUstream))                                                      \
    X(cuStreamGetCtx, , 9020, (CUstream, CUcontext *))                                             \
    X(cuStreamQuery, , 2000, (CUstream))                                                           \
    X(cuStreamSynchronize, , 2000, (CUstream))                                                     \
    X(cuStreamWaitEvent, , 3020, (CUstream, CUevent, unsigned))                                    \
    X(cuLaunchHostFunc, , 10000, (CUstream, CUhostFn, void *))                                     \
    X(cuThreadExchangeStreamCaptureMode, , 10010, (CUstreamCaptureMode *))                         \
    X(cuEventCreate, , 2000, (CUevent *, unsigned))                                                \
    X(cuEventDestroy, _v2, 4000, (CUevent))                                                        \
    X(cuEventRecord, , 2000, (CUevent, CUstream))                                                  \
    X(cuEventQuery, , 2000, (CUevent))                                                             \
    X(cuEventSynchronize, , 2000, (CUevent))                                                       \
    X(cuEventElapsedTime, , 2000, (float *, CUevent, CUevent))                                     \
    X(cuEventElapsedTime, _v2, 12080, (float *, CUevent, CUevent))                                 \
    X(cuModuleLoadData, , 2000, (CUmodule *, const void *))                                        \
    X(cuModuleLoadDataEx, , 2010, (CUmodule *, const void *, unsigned, CUjit_option *, void **))   \
    X(cuModuleUnload, , 2000, (CUmodule))                                                          \
    X(cuModuleGetFunction, , 2000, (CUfunction *, CUmodule, const char *))                         \
    X(cuModuleGetGlobal, _v2, 3020, (CUdeviceptr *, size_t *, CUmodule, const char *))             \
    X(cuFuncGetAttribute, , 2020, (int *, CUfunction_attribute, CUfunction))                       \
    X(cuFuncSetAttribute, , 9000, (CUfunction, CUfunction_attribute, int))                         \
    X(cuFuncGetParamInfo, , 12040, (CUfunction, size_t, size_t *, size_t *))                       \
    X(cuLaunchKernel, , 4000,                                                                      \
      (CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream, \
       void **, void **))

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define STANDIN_GEMM_PARAMETERS(real)                                                              \
    (cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const real *,            \
     const real *, int, const real *, int, const real *, real *, int)
// NOLINTEND(bugprone-macro-parentheses)

#define STANDIN_SPMV_PARAMETERS(last)                                                              \
    (cusparseHandle_t, cusparseOperation_t, const void *, cusparseConstSpMatDescr_t,               \
     cusparseConstDnVecDescr_t, const void *, cusparseDnVecDescr_t, cudaDataType,                  \
     cusparseSpMVAlg_t, last)
#define STANDIN_SPMM_PARAMETERS(last)                                                              \
    (cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const void *,                     \
     cusparseConstSpMatDescr_t, cusparseConstDnMatDescr_t, const void *, cusparseDnMatDescr_t,     \
     cudaDataType, cusparseSpMMAlg_t, last)

/* The result's type, the name, the parameters. */
#define STANDIN_LIBRARY_ENTRIES(X)                                                                 \
    X(const char *, nvrtcGetErrorString, (nvrtcResult))                                            \
    X(nvrtcResult, nvrtcVersion, (int *, int *))                                                   \
    X(nvrtcResult, nvrtcGetNumSupportedArchs, (int *))                                             \
    X(nvrtcResult, nvrtcGetSupportedArchs, (int *))                                                \
    X(nvrtcResult, nvrtcCreateProgram,                                                             \
      (nvrtcProgram *, const char *, const char *, int, const char *const *, const char *const *)) \
    X(nvrtcResult, nvrtcDestroyProgram, (nvrtcProgram *))                                          \
    X(nvrtcResult, nvrtcCompileProgram, (nvrtcProgram, int, const char *const *))                  \
    X(nvrtcResult, nvrtcGetProgramLogSize, (nvrtcProgram, size_t *))                               \
    X(nvrtcResult, nvrtcGetProgramLog, (nvrtcProgram, char *))                                     \
    X(nvrtcResult, nvrtcGetCUBINSize, (nvrtcProgram, size_t *))                                    \
    X(nvrtcResult, nvrtcGetCUBIN, (nvrtcProgram, char *))                                          \
    X(nvrtcResult, nvrtcGetPTXSize, (nvrtcProgram, size_t *))                                      \
    X(nvrtcResult, nvrtcGetPTX, (nvrtcProgram, char *))                                            \
    X(const char *, cusparseGetErrorName, (cusparseStatus_t))                                      \
    X(cusparseStatus_t, cusparseCreate, (cusparseHandle_t *))                                      \
    X(cusparseStatus_t, cusparseDestroy, (cusparseHandle_t))                                       \
    X(cusparseStatus_t, cusparseSetStream, (cusparseHandle_t, CUstream))                           \
    X(cusparseStatus_t, cusparseCreateCsr,                                                         \
      (cusparseSpMatDescr_t *, int64_t, int64_t, int64_t, void *, void *, void *,                  \
       cusparseIndexType_t, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType))               \
    X(cusparseStatus_t, cusparseCreateDnVec,                                                       \
      (cusparseDnVecDescr_t *, int64_t, void *, cudaDataType))                                     \
    X(cusparseStatus_t, cusparseCreateDnMat,                                                       \
      (cusparseDnMatDescr_t *, int64_t, int64_t, int64_t, void *, cudaDataType, cusparseOrder_t))  \
    X(cusparseStatus_t, cusparseDestroySpMat, (cusparseConstSpMatDescr_t))                         \
    X(cusparseStatus_t, cusparseDestroyDnVec, (cusparseConstDnVecDescr_t))                         \
    X(cusparseStatus_t, cusparseDestroyDnMat, (cusparseConstDnMatDescr_t))                         \
    X(cusparseStatus_t, cusparseSpMV_bufferSize, STANDIN_SPMV_PARAMETERS(size_t *))                \
    X(cusparseStatus_t, cusparseSpMV, STANDIN_SPMV_PARAMETERS(void *))                             \
    X(cusparseStatus_t, cusparseSpMM_bufferSize, STANDIN_SPMM_PARAMETERS(size_t *))                \
    X(cusparseStatus_t, cusparseSpMM, STANDIN_SPMM_PARAMETERS(void *))                             \
    X(const char *, cublasGetStatusName, (cublasStatus_t))                                         \
    X(cublasStatus_t, cublasCreate_v2, (cublasHandle_t *))                                         \
    X(cublasStatus_t, cublasDestroy_v2, (cublasHandle_t))                                          \
    X(cublasStatus_t, cublasSetStream_v2, (cublasHandle_t, CUstream))                              \
    X(cublasStatus_t, cublasSetWorkspace_v2, (cublasHandle_t, void *, size_t))                     \
    X(cublasStatus_t, cublasSetMathMode, (cublasHandle_t, cublasMath_t))                           \
    X(cublasStatus_t, cublasSgemm_v2, STANDIN_GEMM_PARAMETERS(float))                              \
    X(cublasStatus_t, cublasDgemm_v2, STANDIN_GEMM_PARAMETERS(double))
// clang-format on

#endif
