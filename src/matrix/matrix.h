/* What a matrix is, and the steps with which every public operation begins and ends. */
#ifndef FERRY_MATRIX_MATRIX_H
#define FERRY_MATRIX_MATRIX_H

#include "matrix/sparse/reader.h"
#include "matrix/steps.h"

/* Cells that clones and reshapes share until one of them is changed. */
typedef struct {
    atomic_size_t owners;
    atomic_size_t reads; /* by operations; placement goes by it */
    ferry_array *array;  /* NULL if it is sparse, and then it has either or both of these: */
    csr *_Atomic compressed;
    mcsr *lists;
} storage;

struct ferry_matrix {
    ferry_engine *engine;
    storage *storage;
    ferry_type type;
    size_t rows, cols;
    bool is_held; /* by a view, for modifying */
};

static inline layout matrix_layout(const ferry_matrix *a)
{
    return (layout){a->engine, a->type, a->rows, a->cols};
}

/* Of a dense matrix. */
static inline dense matrix_cells(const ferry_matrix *a)
{
    return dense_of(a->storage->array, a->rows, a->cols);
}

/* The same, or the values of a sparse matrix's CSR, which stand for all of it. */
dense matrix_stored_cells(const ferry_matrix *a);

/* Whether no other matrix, and no other form of this one, has the cells that it stores. */
bool matrix_is_alone(const ferry_matrix *a);

/* A handle on new storage, which is empty. */
ferry_status matrix_create_handle(layout of, ferry_matrix **out);

/* A sparse matrix that is one more owner of `compressed`. */
ferry_status matrix_over_csr(csr *compressed, ferry_matrix **out);

/* Gives `a` the cells of `b`, which has its shape and is destroyed. */
void matrix_replace(ferry_matrix *a, ferry_matrix *b);

/* Checks the type, and that a dense matrix of this size has a size in bytes. */
ferry_status matrix_check_layout(ferry_type type, size_t rows, size_t cols);

ferry_status matrix_check_form(ferry_form form);

/* Clears `*out`, and checks that the operands exist and go together. `b` may repeat `a`. */
ferry_status matrix_check(const ferry_matrix *a, const ferry_matrix *b, ferry_matrix **out);

/* Checks that the block lies within `a`. */
ferry_status matrix_check_block(const ferry_matrix *a, ferry_block block);

/* Fails with "cannot VERB a 2 x 3 matrix and a 4 x 5 matrix: REASON". */
ferry_status matrix_mismatch(const char *verb, const ferry_matrix *a, const ferry_matrix *b,
                             const char *reason);

/* Gives `a` cells of its own, if it shares them. */
ferry_status matrix_unshare(const site *at, ferry_matrix *a);

/* What an operation reads and makes. */
typedef struct {
    const ferry_matrix *inputs[MAX_LEAVES]; /* the first is required */
    const dense *part;                      /* of the first, if it reads something else */
    size_t rows, cols;
    double flops;
} demand;

/* Chooses where an operation runs, and counts it there. */
site matrix_place(demand need);

typedef struct {
    site at;
    dense out;
    ferry_matrix *result;
} operation;

/* Makes a result of zeros, and places the operation. After success, operation_end() must follow. */
ferry_status operation_begin(demand need, operation *op);

/* Hands over `result` if `status` is FERRY_OK, or else destroys it. Returns `status`. */
ferry_status matrix_publish(ferry_matrix *result, ferry_status status, ferry_matrix **out);

static inline ferry_status operation_end(operation *op, ferry_status status, ferry_matrix **out)
{
    return matrix_publish(op->result, status, out);
}

#endif
