/* An engine's use of cuBLAS, which is loaded when a product first wants it.
 *
 * There is a handle for each CUDA device. A task has its own copy of them all, since it may outlive
 * the engine. */
#ifndef FERRY_MATRIX_CUDA_CUBLAS_H
#define FERRY_MATRIX_CUDA_CUBLAS_H

#include "matrix/cuda/declarations.h"

#include <ferry/task.h>

#include <pthread.h>
#include <stdatomic.h>

enum { CUBLAS_MOST_DEVICES = 16 };

typedef struct {
    cublas_calls calls;
    cublas_handle handle;
    ferry_queue *queue;
} cublas_session;

typedef struct {
    ferry_queue *queue;
    pthread_mutex_t opening;
    atomic_bool is_settled;                       /* after which nothing below changes */
    cublas_session sessions[CUBLAS_MOST_DEVICES]; /* the first is on `queue` */
    size_t session_count;                         /* 0 if cuBLAS cannot be used */
    bool may_spread; /* there are several CUDA devices, and each has one */
    size_t workspace_size;
    ferry_array *in_use; /* products read it, and so come before the tasks that close sessions */
} cublas;

/* It is never ready if `queue` is NULL, or is not for a CUDA device. */
void cublas_init(cublas *library, ferry_queue *queue);

/* Returns at once. The handles go after the products that use them. */
void cublas_deinit(cublas *library);

/* The first call waits for the devices, to learn whether cuBLAS starts there. */
bool cublas_is_ready(cublas *library);

#endif
