/*
 * An engine's use of cuDNN, which is loaded when a convolution first wants it. It has one handle,
 * on the first device. A task has its own copy of that, since it may outlive the engine.
 */
#ifndef FERRY_MATRIX_CUDA_CUDNN_H
#define FERRY_MATRIX_CUDA_CUDNN_H

#include "matrix/cuda/dnn_call.h"

#include <ferry/task.h>

#include <pthread.h>
#include <stdatomic.h>

/* Each item of the plan is one call. */
typedef struct {
    convolution_plan plan;
    ferry_type type;
    size_t most_workspace; /* in bytes */
} cudnn_problem;

typedef struct {
    bool exists;
    unsigned algorithm;
    size_t workspace;
} cudnn_method;

/* A network has three for each layer and size of batch. */
enum { KNOWN_PROBLEMS = 256 };

typedef struct {
    ferry_queue *queue;
    atomic_bool is_missing;
    cudnn_session session; /* set by the first question */

    pthread_mutex_t lock; /* for what follows; nobody waits while holding it */
    ferry_array *in_use;  /* convolutions read it, and so come before the task that closes */
    struct {
        cudnn_problem problem;
        cudnn_method method;
    } known[KNOWN_PROBLEMS];
    size_t problems_met;
} cudnn;

/* No method ever exists if `queue` is NULL, or is not for a CUDA device. */
void cudnn_init(cudnn *library, ferry_queue *queue);

/* Returns at once. The handle goes after the convolutions that use it. */
void cudnn_deinit(cudnn *library);

/* For a problem that it has not met lately, this waits for cuDNN's answer. */
cudnn_method cudnn_choose(cudnn *library, const cudnn_problem *problem);

/* Takes what ROUTINE_CONVOLVE takes, except that all items add to one whole filter gradient. */
ferry_status cudnn_convolve(const cudnn *library, const cudnn_problem *problem, cudnn_method method,
                            ferry_arg out, ferry_arg a, ferry_arg b);

#endif
