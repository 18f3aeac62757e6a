/* What an engine holds. */
#ifndef FERRY_MATRIX_ENGINE_H
#define FERRY_MATRIX_ENGINE_H

#include "matrix/cuda/cublas.h"
#include "matrix/cuda/cudnn.h"
#include "matrix/cuda/cusparse.h"
#include "matrix/routines.h"

#include <ferry/sparse.h>

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    _Atomic uint64_t count, bytes, nanoseconds;
} conversion_totals;

struct ferry_engine {
    ferry_context *context;
    ferry_queue *host;
    ferry_queue *device; /* NULL if everything runs on the host */
    ferry_placement placement;
    bool gpu_shape;
    ferry_array *nothing; /* empty: the argument for an array that a routine will not read */
    _Atomic uint64_t device_ops, host_ops, library_tasks;
    conversion_totals conversions[FERRY_CSR_TO_CSC + 1];
    cublas cublas;
    cusparse cusparse;
    cudnn cudnn;

    pthread_mutex_t building;
    ferry_kernel *_Atomic kernels[ROUTINE_COUNT][2]; /* for floats, then doubles */
    struct generated *generated;
    double cells_per_build; /* passes over so many take about as long as loading a kernel */
};

/* The routine's kernel, built on first use. The engine owns it. */
ferry_status engine_kernel(ferry_engine *engine, routine_id id, ferry_type type,
                           ferry_kernel **out);

#endif
