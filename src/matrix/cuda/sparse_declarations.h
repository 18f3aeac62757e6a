/* The part of cuSPARSE that Ferry and its races use. A test compares it with a toolkit's header. */
#ifndef FERRY_MATRIX_CUDA_SPARSE_DECLARATIONS_H
#define FERRY_MATRIX_CUDA_SPARSE_DECLARATIONS_H

#include <stddef.h>
#include <stdint.h>

typedef struct cusparseContext *cusparse_handle;
struct cusparseSpMatDescr;
struct cusparseDnVecDescr;
struct cusparseDnMatDescr;
struct CUstream_st;

/* Enumerations are unsigned. */
enum { CUSPARSE_OK = 0, CUSPARSE_NO_MEMORY = 2 };
enum { CUSPARSE_AS_IS = 0, CUSPARSE_FROM_ZERO = 0, CUSPARSE_INT32 = 2, CUSPARSE_BY_ROWS = 2 };
enum { CUSPARSE_FLOATS = 0, CUSPARSE_DOUBLES = 1 };

/* The algorithms that give the same bits on every run. */
enum { CUSPARSE_REPEATABLE_SPMV = 3, CUSPARSE_REPEATABLE_SPMM = 12 };

/* Each lacks its last parameter: the workspace, or where to say how large that must be. */
#define CUSPARSE_SPMV_PARAMETERS                                                                \
    cusparse_handle, unsigned, const void *, const struct cusparseSpMatDescr *,                 \
        const struct cusparseDnVecDescr *, const void *, struct cusparseDnVecDescr *, unsigned, \
        unsigned
#define CUSPARSE_SPMM_PARAMETERS                                                                \
    cusparse_handle, unsigned, unsigned, const void *, const struct cusparseSpMatDescr *,       \
        const struct cusparseDnMatDescr *, const void *, struct cusparseDnMatDescr *, unsigned, \
        unsigned

/* Each call's name, its symbol, its result and its parameters. */
#define CUSPARSE_CALLS(X)                                                                          \
    X(status_name, cusparseGetErrorName, const char *, unsigned)                                   \
    X(create, cusparseCreate, unsigned, cusparse_handle *)                                         \
    X(destroy, cusparseDestroy, unsigned, cusparse_handle)                                         \
    X(set_stream, cusparseSetStream, unsigned, cusparse_handle, struct CUstream_st *)              \
    X(create_csr, cusparseCreateCsr, unsigned, struct cusparseSpMatDescr **, int64_t, int64_t,     \
      int64_t, void *, void *, void *, unsigned, unsigned, unsigned, unsigned)                     \
    X(destroy_csr, cusparseDestroySpMat, unsigned, const struct cusparseSpMatDescr *)              \
    X(create_vector, cusparseCreateDnVec, unsigned, struct cusparseDnVecDescr **, int64_t, void *, \
      unsigned)                                                                                    \
    X(destroy_vector, cusparseDestroyDnVec, unsigned, const struct cusparseDnVecDescr *)           \
    X(create_matrix, cusparseCreateDnMat, unsigned, struct cusparseDnMatDescr **, int64_t,         \
      int64_t, int64_t, void *, unsigned, unsigned)                                                \
    X(destroy_matrix, cusparseDestroyDnMat, unsigned, const struct cusparseDnMatDescr *)           \
    X(measure_spmv, cusparseSpMV_bufferSize, unsigned, CUSPARSE_SPMV_PARAMETERS, size_t *)         \
    X(spmv, cusparseSpMV, unsigned, CUSPARSE_SPMV_PARAMETERS, void *)                              \
    X(measure_spmm, cusparseSpMM_bufferSize, unsigned, CUSPARSE_SPMM_PARAMETERS, size_t *)         \
    X(spmm, cusparseSpMM, unsigned, CUSPARSE_SPMM_PARAMETERS, void *)

typedef struct {
#define DECLARE(name, symbol, result, ...) result (*(name))(__VA_ARGS__);
    CUSPARSE_CALLS(DECLARE)
#undef DECLARE
} cusparse_calls;

#endif
