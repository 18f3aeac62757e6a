/* cuDNN's handles and descriptors. */
#ifndef FERRY_TESTS_STANDIN_CUDNN_H
#define FERRY_TESTS_STANDIN_CUDNN_H

#include "cudnn_tables.h"
#include "driver.h"

#define ENUMERATOR(name, value) name = (value),
enum { STANDIN_CUDNN_STATUSES(ENUMERATOR) STANDIN_CUDNN_CONSTANTS(ENUMERATOR) };
#undef ENUMERATOR

/* The entries have the library's own prototypes, which a test compares with cuDNN's header. */
#include "matrix/cuda/dnn_declarations.h"
#define PROTOTYPE(name, symbol, result, ...) result symbol(__VA_ARGS__);
CUDNN_CALLS(PROTOTYPE)
#undef PROTOTYPE

typedef struct {
    const standin_context *context;
    CUstream stream;
} dnn_handle;

/* A tensor, or filters. All zeros until it is set. */
typedef struct {
    size_t count, channels, size[2];
    size_t cell_size;
} dnn_cells;

typedef struct {
    size_t padding[2], stride[2];
    size_t cell_size;
    unsigned math;
} dnn_convolution;

/* NULL, after a misuse, unless it is a live object of that kind. A handle must be this context's.
 */
void *dnn_find(const void *given, standin_kind kind);

#endif
