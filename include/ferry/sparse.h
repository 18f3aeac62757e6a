/**
 * Sparse matrices. There is one ferry_matrix type, and every call in <ferry/matrix.h> takes either
 * form. These calls show or choose the form, build a matrix from its nonzeros, read them back, and
 * lend a matrix to the caller's own code.
 *
 * A sparse matrix has at most FERRY_SPARSE_MAX rows and columns, and any number of nonzeros.
 * A call that must find where its result's nonzeros lie waits for its operands.
 */
#ifndef FERRY_SPARSE_H
#define FERRY_SPARSE_H

#include <ferry/matrix.h>

enum { FERRY_SPARSE_MAX = 0x7fffffff };

/* Forms */

typedef enum {
    /** Sparse if under a quarter of the cells are nonzero, unless it is a vector or tiny. */
    FERRY_FORM_AUTO,
    FERRY_FORM_DENSE,
    FERRY_FORM_SPARSE,
} ferry_form;

FERRY_API bool ferry_matrix_is_sparse(const ferry_matrix *a);

/** The values that it stores, without waiting: every cell if dense, else at least the nonzeros. */
FERRY_API size_t ferry_matrix_stored_count(const ferry_matrix *a);

/**
 * An equal matrix in the given form; a clone, if `a` has it already.
 *
 * @retval FERRY_ERR_HOST_MEMORY It would be dense, and could never fit. The message has its size.
 */
FERRY_API ferry_status ferry_matrix_convert(const ferry_matrix *a, ferry_form form,
                                            ferry_matrix **out);

typedef enum {
    FERRY_DENSE_TO_SPARSE,
    FERRY_SPARSE_TO_DENSE,
    FERRY_CSR_TO_MCSR, /**< To change a sparse matrix. */
    FERRY_MCSR_TO_CSR, /**< To compute on one that was changed. Kept until it changes again. */
    FERRY_CSR_TO_CSC,  /**< To go by columns, which is to transpose. Kept likewise. */
} ferry_conversion;

typedef struct {
    uint64_t count;
    uint64_t bytes; /**< Of the results. */
    double seconds; /**< Any wait for the matrix included. */
    uint64_t reserved[5];
} ferry_conversion_cost;

/** Totals since the engine was created; zeros for an unknown kind. */
FERRY_API ferry_conversion_cost ferry_engine_conversion_cost(ferry_engine *engine,
                                                             ferry_conversion kind);

/*
 * Products that are needed only where a mask is not zero, as in factoring a matrix of ratings. With
 * a sparse mask the rest is never computed, and sparse factors are made dense.
 */

/**
 * The cells of a %*% b at the nonzeros of `mask`, which has the product's shape, and zeros
 * elsewhere, even in place of NaN. The result has the form of `mask`, and shares its pattern.
 */
FERRY_API ferry_status ferry_matrix_sample_product(const ferry_matrix *mask, const ferry_matrix *a,
                                                   ferry_orientation a_is, const ferry_matrix *b,
                                                   ferry_orientation b_is, ferry_matrix **out);

/**
 * (w * (u %*% t(v))) %*% v, where `w` may be transposed, in one pass over a sparse `w`. As in any
 * product, a zero that is not stored adds nothing, even against NaN or infinity.
 */
FERRY_API ferry_status ferry_matrix_sample_multiply(const ferry_matrix *w, ferry_orientation w_is,
                                                    const ferry_matrix *u, const ferry_matrix *v,
                                                    ferry_matrix **out);

/* Building a matrix from its nonzeros */

/**
 * Collects entries. While they come in order, each cell at most once, they go straight into the
 * matrix. Otherwise they take 16 bytes each, which are freed as it grows. For one thread.
 */
typedef struct ferry_builder ferry_builder;

/** `type` is FERRY_F64 or FERRY_F32. The matrix's size need not be known until the end. */
FERRY_API ferry_status ferry_builder_create(ferry_engine *engine, ferry_type type,
                                            ferry_builder **out);

/** A hint, before the first entry, that about `count` will come. It saves copying them. */
FERRY_API void ferry_builder_expect(ferry_builder *builder, size_t count);

/**
 * Adds `count` entries, in any order, though row by row is quickest. Those for one cell are summed
 * as doubles, in the order they came.
 *
 * @retval FERRY_ERR_ARGUMENT An index is FERRY_SPARSE_MAX or more. Nothing was added.
 * @return After any other failure, the builder can only be destroyed.
 */
FERRY_API ferry_status ferry_builder_add(ferry_builder *builder, size_t count, const size_t *rows,
                                         const size_t *cols, const double *values);

/**
 * The same for `rows` rows of CSR, from `first_row`. The ith of them has the entries from
 * offsets[i] up to offsets[i + 1] of `cols` and `values`.
 */
FERRY_API ferry_status ferry_builder_add_rows(ferry_builder *builder, size_t first_row, size_t rows,
                                              const uint64_t *offsets, const uint32_t *cols,
                                              const double *values);

/**
 * Makes a `rows` x `cols` matrix of the entries, and leaves the builder empty.
 *
 * @retval FERRY_ERR_ARGUMENT An entry lies outside that size. The builder is unchanged.
 */
FERRY_API ferry_status ferry_builder_finish(ferry_builder *builder, size_t rows, size_t cols,
                                            ferry_form form, ferry_matrix **out);

/** NULL is allowed. */
FERRY_API void ferry_builder_destroy(ferry_builder *builder);

/* Reading the nonzeros of a matrix of either form. NaN is not zero; -0 is. These calls wait. */

FERRY_API ferry_status ferry_matrix_count_nonzeros(const ferry_matrix *a, size_t *out_count);

/** A place in a walk over cells, row by row. Zeroed, it is the start. */
typedef struct {
    size_t row, col;
    uint64_t reserved[2];
} ferry_cursor;

/**
 * Copies out the nonzeros from `*cursor` on, row by row and left to right, and moves it past them.
 * `*out_count` is less than `capacity` only when there are no more.
 */
FERRY_API ferry_status ferry_matrix_get_nonzeros(const ferry_matrix *a, ferry_cursor *cursor,
                                                 size_t capacity, size_t *out_rows,
                                                 size_t *out_cols, double *out_values,
                                                 size_t *out_count);

/* Views: a matrix held still for the caller's own code. What is held cannot be evicted. */

/**
 * Read its fields, and write only through the pointers of a view for modifying. On a device, put
 * work on `values.stream`; see ferry_acquire_device().
 */
typedef struct {
    size_t rows, cols;
    bool is_sparse;
    /** Dense: the cells, row by row. CSR: the values of the entries, which may include zeros. */
    ferry_ptr values;
    /** CSR: a uint32_t for each entry, ascending within a row. */
    ferry_ptr columns;
    /** CSR: rows + 1 of uint64_t. Row i has the entries from offsets[i] up to offsets[i + 1]. */
    ferry_ptr offsets;

    void *hold; /* Private */
    uint64_t reserved[8];
} ferry_matrix_view;

/** Dense or CSR, as the matrix is. The view stays the same even if `a` is changed or destroyed. */
FERRY_API ferry_status ferry_matrix_acquire_host_read(const ferry_matrix *a,
                                                      ferry_matrix_view *out);
FERRY_API ferry_status ferry_matrix_acquire_device_read(const ferry_matrix *a, ferry_queue *queue,
                                                        ferry_matrix_view *out);

/*
 * While a matrix is held for modifying, calls that use its cells return FERRY_ERR_BUSY, and it must
 * not be destroyed. Its clones do not change.
 */

/**
 * Dense, or else MCSR, which has no pointers: use the three calls below. On release the matrix
 * takes the form that its density calls for.
 */
FERRY_API ferry_status ferry_matrix_acquire_host_modify(ferry_matrix *a, ferry_matrix_view *out);

/** Makes the matrix dense. */
FERRY_API ferry_status ferry_matrix_acquire_device_modify_dense(ferry_matrix *a, ferry_queue *queue,
                                                                ferry_matrix_view *out);

/**
 * CSR, with room for `capacity` entries or for those it has, whichever is more. All three arrays
 * may be rewritten; a row's columns may then be in any order, and repeated ones are summed. On
 * release the host checks them, and the matrix takes the form that its density calls for.
 */
FERRY_API ferry_status ferry_matrix_acquire_device_modify_sparse(ferry_matrix *a,
                                                                 ferry_queue *queue,
                                                                 size_t capacity,
                                                                 ferry_matrix_view *out);

/**
 * Ends a view and zeroes `*view`, whatever it returns. NULL and a zeroed view are allowed.
 *
 * @retval FERRY_ERR_ARGUMENT The CSR that was written is malformed.
 * @return After any failure, the matrix has the cells that it had before it was acquired.
 */
FERRY_API ferry_status ferry_matrix_release(ferry_matrix_view *view);

/**
 * The entries of one row, in a sparse view on the host. Values are of the matrix's type. The
 * pointers are valid until that row is changed or the view is released.
 */
FERRY_API ferry_status ferry_matrix_view_row(const ferry_matrix_view *view, size_t row,
                                             size_t *out_count, const uint32_t **out_cols,
                                             const void **out_values);

/** Sets one cell, in a view of either form from ferry_matrix_acquire_host_modify(). */
FERRY_API ferry_status ferry_matrix_view_set(ferry_matrix_view *view, size_t row, size_t col,
                                             double value);

/** Likewise replaces a row: `cols` are ascending, and the row's other cells become zero. */
FERRY_API ferry_status ferry_matrix_view_set_row(ferry_matrix_view *view, size_t row, size_t count,
                                                 const uint32_t *cols, const double *values);

#endif
