/* One call of cuDNN's, from a task on its device. These return its status. */
#ifndef FERRY_MATRIX_CUDA_DNN_CALL_H
#define FERRY_MATRIX_CUDA_DNN_CALL_H

#include "matrix/cuda/dnn_declarations.h"
#include "matrix/plans.h"
#include "matrix/shared/windows.h"

typedef struct {
    cudnn_calls calls;
    cudnn_handle handle;
} cudnn_session;

typedef struct {
    const cudnn_session *session;
    const convolution_plan *plan;
    size_t images;
    bool has_doubles;
    unsigned algorithm;
} cudnn_request;

typedef struct {
    void *out;
    const void *a, *b;
    bool accumulate; /* add to what `out` holds */
    void *workspace;
    size_t workspace_size;
} cudnn_operands;

/* The bytes of workspace that it needs. This is also where cuDNN says what it cannot do. */
unsigned cudnn_measure(cudnn_request request, size_t *out_size);

unsigned cudnn_run(cudnn_request request, cudnn_operands with);

#endif
