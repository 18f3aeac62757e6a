#include "matrix/sparse/layout.h"

enum {
    /* An entry takes half as much room again as a cell, and several times as long to work on. */
    CELLS_PER_NONZERO = 4,
    TINY = 1024,
    /* With a budget the host spills, and a disk may hold this many times its memory. */
    SPILL_FACTOR = 64,
};

#define GIB 1073741824.0

static double host_capacity(layout of)
{
    const ferry_device_info *host = ferry_queue_device(of.engine->host);
    return (double)host->memory * (host->budget < host->memory ? SPILL_FACTOR : 1);
}

static double dense_bytes(layout of)
{
    return layout_cells(of) * (double)ferry_type_size(of.type);
}

bool layout_suits_sparse(layout of, size_t nonzeros)
{
    if (of.rows > FERRY_SPARSE_MAX || of.cols > FERRY_SPARSE_MAX)
        return false;
    if (of.cols <= 1 || (of.rows == 1 && dense_bytes(of) < GIB) || layout_cells(of) <= TINY)
        return false;
    return (double)nonzeros * CELLS_PER_NONZERO < layout_cells(of);
}

ferry_status layout_check_dense(layout of)
{
    if (dense_bytes(of) <= host_capacity(of))
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_HOST_MEMORY,
                           "this needs a %zu x %zu matrix in dense form, which would take %.1f "
                           "GiB; the host can hold %.1f GiB",
                           of.rows, of.cols, dense_bytes(of) / GIB, host_capacity(of) / GIB);
}

static double sparse_bytes(layout of, size_t nonzeros)
{
    return (double)nonzeros * (double)(sizeof(uint32_t) + ferry_type_size(of.type)) +
           (double)of.rows * sizeof(uint64_t);
}

bool layout_holds_sparse(layout of, size_t nonzeros)
{
    return sparse_bytes(of, nonzeros) <= host_capacity(of);
}

ferry_status layout_check_sparse(layout of, size_t nonzeros)
{
    if (of.rows > FERRY_SPARSE_MAX || of.cols > FERRY_SPARSE_MAX)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "a sparse matrix has at most %d rows and columns, not %zu x %zu",
                               FERRY_SPARSE_MAX, of.rows, of.cols);
    if (layout_holds_sparse(of, nonzeros))
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_HOST_MEMORY,
                           "a %zu x %zu matrix with %zu nonzeros would take %.1f GiB; the host can "
                           "hold %.1f GiB",
                           of.rows, of.cols, nonzeros, sparse_bytes(of, nonzeros) / GIB,
                           host_capacity(of) / GIB);
}
