#include "cudnn.h"

#include <limits.h>

const char *cudnnGetErrorString(unsigned status)
{
#define NAME(name, value) \
    if (status == (name)) \
        return #name;
    STANDIN_CUDNN_STATUSES(NAME)
    return "CUDNN_UNKNOWN_STATUS";
}

void *dnn_find(const void *given, standin_kind kind)
{
    void *found = standin_handle_find(given, kind);
    if (found && (kind != KIND_DNN || ((dnn_handle *)found)->context == standin_current_context()))
        return found;
    standin_misuse(CUDNN_STATUS_BAD_PARAM, "it is no live object of that kind and context");
    return NULL;
}

static void *create(standin_kind kind, size_t size)
{
    standin.counts.dnn_objects++;
    return standin_handle_create(kind, zeroed(size));
}

static unsigned destroy(standin_kind kind, const void *given)
{
    void *found = dnn_find(given, kind);
    if (!found)
        return CUDNN_STATUS_BAD_PARAM;
    free(found);
    standin.counts.dnn_objects--;
    standin_handle_destroy(given);
    return CUDNN_STATUS_SUCCESS;
}

unsigned cudnnCreate(cudnn_handle *out)
{
    ENTER_OR(NEEDS_WORKING_DEVICE, CUDNN_STATUS_NOT_INITIALIZED);
    if (!standin.settings.has_cudnn)
        return CUDNN_STATUS_NOT_INITIALIZED;
    *out = create(KIND_DNN, sizeof(dnn_handle));
    ((dnn_handle *)standin_handle_find(*out, KIND_DNN))->context = standin_current_context();
    return CUDNN_STATUS_SUCCESS;
}

unsigned cudnnDestroy(cudnn_handle given)
{
    ENTER_OR(NEEDS_CONTEXT, CUDNN_STATUS_NOT_INITIALIZED);
    return destroy(KIND_DNN, given);
}

unsigned cudnnSetStream(cudnn_handle given, struct CUstream_st *stream)
{
    ENTER_OR(NEEDS_CONTEXT, CUDNN_STATUS_EXECUTION_FAILED);
    dnn_handle *found = dnn_find(given, KIND_DNN);
    if (found)
        found->stream = (CUstream)stream;
    return found ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_BAD_PARAM;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define DESCRIPTOR(name, given_type, kind, contents)            \
    unsigned cudnnCreate##name##Descriptor(given_type *out)     \
    {                                                           \
        ENTER_OR(NEEDS_NOTHING, CUDNN_STATUS_EXECUTION_FAILED); \
        *out = create(kind, sizeof(contents));                  \
        return CUDNN_STATUS_SUCCESS;                            \
    }                                                           \
    unsigned cudnnDestroy##name##Descriptor(given_type given)   \
    {                                                           \
        ENTER_OR(NEEDS_NOTHING, CUDNN_STATUS_EXECUTION_FAILED); \
        return destroy(kind, given);                            \
    }
// NOLINTEND(bugprone-macro-parentheses)

DESCRIPTOR(Tensor, cudnn_tensor, KIND_TENSOR, dnn_cells)
DESCRIPTOR(Filter, cudnn_filters, KIND_FILTERS, dnn_cells)
DESCRIPTOR(Convolution, cudnn_convolution, KIND_CONVOLUTION, dnn_convolution)

static size_t size_of(unsigned type)
{
    return type == CUDNN_DATA_DOUBLE ? sizeof(double) : sizeof(float);
}

static unsigned set_cells(dnn_cells *found, unsigned format, unsigned type, int count, int channels,
                          int height, int width)
{
    if (!found || format != CUDNN_TENSOR_NCHW || type > CUDNN_DATA_DOUBLE || count < 1 ||
        channels < 1 || height < 1 || width < 1)
        return standin_misuse(CUDNN_STATUS_BAD_PARAM, "it describes no planes of reals");
    if ((double)count * channels * height * width > INT_MAX)
        return CUDNN_STATUS_NOT_SUPPORTED;
    *found = (dnn_cells){
        (size_t)count, (size_t)channels, {(size_t)height, (size_t)width}, size_of(type)};
    return CUDNN_STATUS_SUCCESS;
}

unsigned cudnnSetTensor4dDescriptor(cudnn_tensor given, unsigned format, unsigned type, int n,
                                    int c, int h, int w)
{
    ENTER_OR(NEEDS_NOTHING, CUDNN_STATUS_NOT_SUPPORTED);
    return set_cells(dnn_find(given, KIND_TENSOR), format, type, n, c, h, w);
}

unsigned cudnnSetFilter4dDescriptor(cudnn_filters given, unsigned type, unsigned format, int k,
                                    int c, int h, int w)
{
    ENTER_OR(NEEDS_NOTHING, CUDNN_STATUS_NOT_SUPPORTED);
    return set_cells(dnn_find(given, KIND_FILTERS), format, type, k, c, h, w);
}

unsigned cudnnSetConvolution2dDescriptor(cudnn_convolution given, int pad_h, int pad_w, int u,
                                         int v, int dilation_h, int dilation_w, unsigned mode,
                                         unsigned type)
{
    ENTER_OR(NEEDS_NOTHING, CUDNN_STATUS_NOT_SUPPORTED);
    dnn_convolution *found = dnn_find(given, KIND_CONVOLUTION);
    if (!found || pad_h < 0 || pad_w < 0 || u < 1 || v < 1 || dilation_h != 1 || dilation_w != 1 ||
        mode != CUDNN_CROSS_CORRELATION || type > CUDNN_DATA_DOUBLE)
        return standin_misuse(CUDNN_STATUS_BAD_PARAM, "it describes no plain correlation");
    *found = (dnn_convolution){
        {(size_t)pad_h, (size_t)pad_w}, {(size_t)u, (size_t)v}, .cell_size = size_of(type)};
    return CUDNN_STATUS_SUCCESS;
}

unsigned cudnnSetConvolutionMathType(cudnn_convolution given, unsigned math)
{
    ENTER_OR(NEEDS_NOTHING, CUDNN_STATUS_NOT_SUPPORTED);
    dnn_convolution *found = dnn_find(given, KIND_CONVOLUTION);
    if (found)
        found->math = math;
    return found ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_BAD_PARAM;
}
