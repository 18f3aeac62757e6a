/* The part of cuDNN 9 that Ferry uses, so that building needs no toolkit. A test compares it with
 * cuDNN's header. */
#ifndef FERRY_MATRIX_CUDA_DNN_DECLARATIONS_H
#define FERRY_MATRIX_CUDA_DNN_DECLARATIONS_H

#include <stddef.h>

typedef struct cudnnContext *cudnn_handle;
typedef struct cudnnTensorStruct *cudnn_tensor;
typedef struct cudnnFilterStruct *cudnn_filters;
typedef struct cudnnConvolutionStruct *cudnn_convolution;
struct CUstream_st;

/* Enumerations are unsigned. */
enum { CUDNN_OK = 0, CUDNN_NO_HOST_MEMORY = 4003, CUDNN_NO_DEVICE_MEMORY = 4004 };
enum { CUDNN_FLOATS = 0, CUDNN_DOUBLES = 1 };
enum { CUDNN_BY_PLANES = 0, CUDNN_UNFLIPPED = 1 };
enum { CUDNN_ANY_MATH = 0, CUDNN_WITHOUT_TF32 = 3 };

/* Algorithms that add plain products in a fixed order: no atomics, and no transform that rounds. */
enum { CUDNN_FORWARD_IMPLICIT = 0, CUDNN_FORWARD_INDEXED = 1, CUDNN_REPEATABLE_GRADIENT = 1 };

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define CUDNN_MEASURE_PARAMETERS(first, second, out) \
    cudnn_handle, first, second, cudnn_convolution, out, unsigned, size_t *
#define CUDNN_RUN_PARAMETERS(first, second, out)                                              \
    cudnn_handle, const void *, first, const void *, second, const void *, cudnn_convolution, \
        unsigned, void *, size_t, const void *, out, void *
// NOLINTEND(bugprone-macro-parentheses)

/* Each call's name, its symbol, its result and its parameters. */
#define CUDNN_CALLS(X)                                                                           \
    X(status_name, cudnnGetErrorString, const char *, unsigned)                                  \
    X(create, cudnnCreate, unsigned, cudnn_handle *)                                             \
    X(destroy, cudnnDestroy, unsigned, cudnn_handle)                                             \
    X(set_stream, cudnnSetStream, unsigned, cudnn_handle, struct CUstream_st *)                  \
    X(create_tensor, cudnnCreateTensorDescriptor, unsigned, cudnn_tensor *)                      \
    X(set_tensor, cudnnSetTensor4dDescriptor, unsigned, cudnn_tensor, unsigned, unsigned, int,   \
      int, int, int)                                                                             \
    X(destroy_tensor, cudnnDestroyTensorDescriptor, unsigned, cudnn_tensor)                      \
    X(create_filters, cudnnCreateFilterDescriptor, unsigned, cudnn_filters *)                    \
    X(set_filters, cudnnSetFilter4dDescriptor, unsigned, cudnn_filters, unsigned, unsigned, int, \
      int, int, int)                                                                             \
    X(destroy_filters, cudnnDestroyFilterDescriptor, unsigned, cudnn_filters)                    \
    X(create_convolution, cudnnCreateConvolutionDescriptor, unsigned, cudnn_convolution *)       \
    X(set_convolution, cudnnSetConvolution2dDescriptor, unsigned, cudnn_convolution, int, int,   \
      int, int, int, int, unsigned, unsigned)                                                    \
    X(set_math, cudnnSetConvolutionMathType, unsigned, cudnn_convolution, unsigned)              \
    X(destroy_convolution, cudnnDestroyConvolutionDescriptor, unsigned, cudnn_convolution)       \
    X(measure_forward, cudnnGetConvolutionForwardWorkspaceSize, unsigned,                        \
      CUDNN_MEASURE_PARAMETERS(cudnn_tensor, cudnn_filters, cudnn_tensor))                       \
    X(measure_image_gradient, cudnnGetConvolutionBackwardDataWorkspaceSize, unsigned,            \
      CUDNN_MEASURE_PARAMETERS(cudnn_filters, cudnn_tensor, cudnn_tensor))                       \
    X(measure_filter_gradient, cudnnGetConvolutionBackwardFilterWorkspaceSize, unsigned,         \
      CUDNN_MEASURE_PARAMETERS(cudnn_tensor, cudnn_tensor, cudnn_filters))                       \
    X(forward, cudnnConvolutionForward, unsigned,                                                \
      CUDNN_RUN_PARAMETERS(cudnn_tensor, cudnn_filters, cudnn_tensor))                           \
    X(image_gradient, cudnnConvolutionBackwardData, unsigned,                                    \
      CUDNN_RUN_PARAMETERS(cudnn_filters, cudnn_tensor, cudnn_tensor))                           \
    X(filter_gradient, cudnnConvolutionBackwardFilter, unsigned,                                 \
      CUDNN_RUN_PARAMETERS(cudnn_tensor, cudnn_tensor, cudnn_filters))

typedef struct {
#define DECLARE(name, symbol, result, ...) result (*(name))(__VA_ARGS__);
    CUDNN_CALLS(DECLARE)
#undef DECLARE
} cudnn_calls;

#endif
