/* The stand-in's cuDNN, as tables that a test compares with cuDNN's header. */
#ifndef FERRY_TESTS_STANDIN_CUDNN_TABLES_H
#define FERRY_TESTS_STANDIN_CUDNN_TABLES_H

#define STANDIN_CUDNN_STATUSES(X)         \
    X(CUDNN_STATUS_SUCCESS, 0)            \
    X(CUDNN_STATUS_NOT_INITIALIZED, 1001) \
    X(CUDNN_STATUS_BAD_PARAM, 2000)       \
    X(CUDNN_STATUS_NOT_SUPPORTED, 3000)   \
    X(CUDNN_STATUS_EXECUTION_FAILED, 5000)

#define STANDIN_CUDNN_CONSTANTS(X)                         \
    X(CUDNN_DATA_FLOAT, 0)                                 \
    X(CUDNN_DATA_DOUBLE, 1)                                \
    X(CUDNN_TENSOR_NCHW, 0)                                \
    X(CUDNN_CROSS_CORRELATION, 1)                          \
    X(CUDNN_FMA_MATH, 3)                                   \
    X(CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, 0)         \
    X(CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM, 1) \
    X(CUDNN_CONVOLUTION_BWD_DATA_ALGO_1, 1)                \
    X(CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1, 1)

#endif
