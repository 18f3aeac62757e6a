/* What every form of a matrix has in common, and the rules by which its form is chosen. */
#ifndef FERRY_MATRIX_SPARSE_LAYOUT_H
#define FERRY_MATRIX_SPARSE_LAYOUT_H

#include "matrix/site.h"
#include "matrix/try.h"

#include <ferry/sparse.h>

typedef struct {
    ferry_engine *engine;
    ferry_type type;
    size_t rows, cols;
} layout;

static inline layout layout_sized(layout like, size_t rows, size_t cols)
{
    return (layout){like.engine, like.type, rows, cols};
}

static inline site layout_host(layout of)
{
    return site_on(of.engine, of.engine->host, of.type);
}

/* Whether there is a device, and it computes in this type. */
static inline bool layout_suits_device(layout of)
{
    ferry_queue *device = of.engine->device;
    return device && (of.type == FERRY_F32 || ferry_queue_device(device)->has_doubles);
}

static inline site layout_device(layout of)
{
    return site_on(of.engine, of.engine->device, of.type);
}

/* The size of a sparse matrix may overflow anything but a double. */
static inline double layout_cells(layout of)
{
    return (double)of.rows * (double)of.cols;
}

/* Code that only moves values serves both types with these two. */
static inline double value_get(const void *values, ferry_type type, size_t index)
{
    return type == FERRY_F64 ? ((const double *)values)[index] : ((const float *)values)[index];
}

static inline void value_put(void *values, ferry_type type, size_t index, double value)
{
    if (type == FERRY_F64)
        ((double *)values)[index] = value;
    else
        ((float *)values)[index] = (float)value;
}

static inline double value_rounded(ferry_type type, double value)
{
    return type == FERRY_F64 ? value : (float)value;
}

bool layout_suits_sparse(layout of, size_t nonzeros);

/* Whether the host could ever hold that many entries. */
bool layout_holds_sparse(layout of, size_t nonzeros);

/* Each refuses, with the size, what could never be held in that form. */
ferry_status layout_check_dense(layout of);
ferry_status layout_check_sparse(layout of, size_t nonzeros);

static inline ferry_status no_memory_for(const char *what)
{
    ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory for %s", what);
    return FERRY_ERR_HOST_MEMORY;
}

#endif
