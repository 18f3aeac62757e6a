/**
 * Matrices of doubles or floats, held row by row in Ferry arrays, and of any size: every operation
 * works when its operands exceed the device's budget, if that is 64 KiB or more.
 *
 * Operations are asynchronous, and return a new matrix that the caller destroys. Only functions
 * that hand cells to the caller wait, and they report the failure of anything that led to those
 * cells. Operands must share an engine and a type. Indexes start at 0; either dimension may be 0.
 * Threads may share an engine, and any matrix that none of them is changing.
 *
 * Any operand may be sparse, and then the operation may wait; see <ferry/sparse.h>.
 */
#ifndef FERRY_MATRIX_H
#define FERRY_MATRIX_H

#include <ferry/engine.h>

typedef struct ferry_matrix ferry_matrix;

/** A rectangle of cells: its first row and column, and its size. */
typedef struct {
    size_t row, col, rows, cols;
    uint64_t reserved[2];
} ferry_block;

/* Making and reading matrices */

/** All zeros. `type` is FERRY_F64 or FERRY_F32. */
FERRY_API ferry_status ferry_matrix_create(ferry_engine *engine, ferry_type type, size_t rows,
                                           size_t cols, ferry_matrix **out);

/** Every cell is `value`. */
FERRY_API ferry_status ferry_matrix_constant(ferry_engine *engine, ferry_type type, size_t rows,
                                             size_t cols, double value, ferry_matrix **out);

/** A column of `rows` cells: first, first + step, ... */
FERRY_API ferry_status ferry_matrix_sequence(ferry_engine *engine, ferry_type type, size_t rows,
                                             double first, double step, ferry_matrix **out);

/**
 * A matrix over the first rows * cols elements of `array`, which belongs to the engine's context.
 * On success the matrix owns the array.
 */
FERRY_API ferry_status ferry_matrix_adopt(ferry_engine *engine, ferry_array *array, size_t rows,
                                          size_t cols, ferry_matrix **out);

/** An equal matrix. It shares the cells of `a` until either is changed, so it copies nothing. */
FERRY_API ferry_status ferry_matrix_clone(const ferry_matrix *a, ferry_matrix **out);

/** Returns at once; operations already submitted still finish. NULL is allowed. */
FERRY_API void ferry_matrix_destroy(ferry_matrix *a);

FERRY_API size_t ferry_matrix_rows(const ferry_matrix *a);
FERRY_API size_t ferry_matrix_cols(const ferry_matrix *a);
FERRY_API ferry_type ferry_matrix_type(const ferry_matrix *a);
FERRY_API ferry_engine *ferry_matrix_engine(const ferry_matrix *a);

/** Replaces `rows` rows from `first_row` with `cells`, which are of the matrix's type. */
FERRY_API ferry_status ferry_matrix_set_rows(ferry_matrix *a, size_t first_row, size_t rows,
                                             const void *cells);

/** Waits for `rows` rows from `first_row`, and copies them to `out_cells` in the matrix's type. */
FERRY_API ferry_status ferry_matrix_get_rows(const ferry_matrix *a, size_t first_row, size_t rows,
                                             void *out_cells);

/** Waits for one cell. */
FERRY_API ferry_status ferry_matrix_get(const ferry_matrix *a, size_t row, size_t col,
                                        double *out_value);

/** Changes one cell. In a sparse matrix, that costs at most the moving of one row's entries. */
FERRY_API ferry_status ferry_matrix_set(ferry_matrix *a, size_t row, size_t col, double value);

/* Products */

typedef enum { FERRY_AS_IS, FERRY_TRANSPOSED } ferry_orientation;

/** The product of `a` and `b`, either of them transposed, without transposing a large one. */
FERRY_API ferry_status ferry_matrix_multiply(const ferry_matrix *a, ferry_orientation a_is,
                                             const ferry_matrix *b, ferry_orientation b_is,
                                             ferry_matrix **out);

/** t(x) %*% x. It is symmetric, so a result that fits in a quarter of the budget takes half the
 * work. */
FERRY_API ferry_status ferry_matrix_gram(const ferry_matrix *x, ferry_matrix **out);

/** t(x) %*% (x %*% v), in one pass over `x`. */
FERRY_API ferry_status ferry_matrix_gram_multiply(const ferry_matrix *x, const ferry_matrix *v,
                                                  ferry_matrix **out);

/**
 * The x for which a %*% x is `b`, by least squares where `a` is tall. Runs on the host and waits.
 * A singular or wide `a` is FERRY_ERR_ARGUMENT.
 */
FERRY_API ferry_status ferry_matrix_solve(const ferry_matrix *a, const ferry_matrix *b,
                                          ferry_matrix **out);

/* Cell-wise operators. Comparisons and logic give 0 or 1; any cell but 0 is true. */

typedef enum {
    FERRY_OP_NEGATE,
    FERRY_OP_NOT,
    FERRY_OP_ABS,
    FERRY_OP_SIGN,
    FERRY_OP_ROUND, /**< Halves go up. */
    FERRY_OP_FLOOR,
    FERRY_OP_CEIL,
    FERRY_OP_SQRT,
    FERRY_OP_EXP,
    FERRY_OP_LOG,
    FERRY_OP_SIN,
    FERRY_OP_COS,
    FERRY_OP_TAN,
    FERRY_OP_ASIN,
    FERRY_OP_ACOS,
    FERRY_OP_ATAN,
    FERRY_OP_SINH,
    FERRY_OP_COSH,
    FERRY_OP_TANH,
    FERRY_OP_IS_NAN,
    FERRY_OP_IS_INFINITE,
} ferry_unary_op;

typedef enum {
    FERRY_OP_ADD,
    FERRY_OP_SUBTRACT,
    FERRY_OP_MULTIPLY,
    FERRY_OP_DIVIDE,
    FERRY_OP_QUOTIENT,  /**< Truncates toward zero. */
    FERRY_OP_REMAINDER, /**< Has the sign of the dividend. */
    FERRY_OP_POWER,
    FERRY_OP_MIN, /**< NaN if either is. */
    FERRY_OP_MAX, /**< NaN if either is. */
    FERRY_OP_EQUAL,
    FERRY_OP_NOT_EQUAL,
    FERRY_OP_LESS,
    FERRY_OP_LESS_EQUAL,
    FERRY_OP_GREATER,
    FERRY_OP_GREATER_EQUAL,
    FERRY_OP_AND,
    FERRY_OP_OR,
    FERRY_OP_XOR,
    /* These first truncate their operands to the nearest int32_t, and NaN to 0. */
    FERRY_OP_BIT_AND,
    FERRY_OP_BIT_OR,
    FERRY_OP_BIT_XOR,
    FERRY_OP_SHIFT_LEFT,  /**< By the low five bits of `b`. Gives NaN in place of INT32_MIN. */
    FERRY_OP_SHIFT_RIGHT, /**< By the low five bits of `b`. Keeps the sign. */
} ferry_binary_op;

/** What the operator makes of one cell, computed at once; NaN for an unknown operator. */
FERRY_API double ferry_unary_apply(ferry_unary_op op, double a);
FERRY_API double ferry_binary_apply(ferry_binary_op op, double a, double b);

FERRY_API ferry_status ferry_matrix_unary(ferry_unary_op op, const ferry_matrix *a,
                                          ferry_matrix **out);

/** In each dimension the sizes are equal, or one of them is 1 and is repeated to match. */
FERRY_API ferry_status ferry_matrix_binary(ferry_binary_op op, const ferry_matrix *a,
                                           const ferry_matrix *b, ferry_matrix **out);
FERRY_API ferry_status ferry_matrix_scalar_right(ferry_binary_op op, const ferry_matrix *a,
                                                 double b, ferry_matrix **out);
FERRY_API ferry_status ferry_matrix_scalar_left(ferry_binary_op op, double a, const ferry_matrix *b,
                                                ferry_matrix **out);

/** `yes` where `test` is true, else `no`. Shapes are repeated as in ferry_matrix_binary(). */
FERRY_API ferry_status ferry_matrix_select(const ferry_matrix *test, const ferry_matrix *yes,
                                           const ferry_matrix *no, ferry_matrix **out);

/** `a`, with `replacement` in each cell that equals `sought`. Here NaN equals NaN. */
FERRY_API ferry_status ferry_matrix_replace(const ferry_matrix *a, double sought,
                                            double replacement, ferry_matrix **out);

/* Aggregates */

typedef enum {
    FERRY_AGG_SUM,
    FERRY_AGG_SUM_SQUARES,
    FERRY_AGG_MEAN,
    FERRY_AGG_VARIANCE,  /**< Divides by n - 1, and is 0 for one cell. */
    FERRY_AGG_MIN,       /**< NaN if any cell is. */
    FERRY_AGG_MAX,       /**< NaN if any cell is. */
    FERRY_AGG_INDEX_MIN, /**< Per row only: the last column, counted from 1, with the least cell. */
    FERRY_AGG_INDEX_MAX, /**< Likewise. Both pass over NaN, and give 1 if there is nothing else. */
    FERRY_AGG_PRODUCT,   /**< 0 if any cell is, even beside NaN or infinity; 1 of no cells. */
} ferry_aggregate;

typedef enum {
    FERRY_OVER_ALL, /**< Gives 1 x 1. */
    FERRY_PER_ROW,  /**< Gives a column. */
    FERRY_PER_COL,  /**< Gives a row. */
} ferry_axis;

/** Of no cells, sums are 0, the mean and variance NaN, the minimum +inf and the maximum -inf. */
FERRY_API ferry_status ferry_matrix_aggregate(ferry_aggregate aggregate, ferry_axis axis,
                                              const ferry_matrix *a, ferry_matrix **out);

/** sum(a * b), as 1 x 1, for matrices of one shape. */
FERRY_API ferry_status ferry_matrix_dot(const ferry_matrix *a, const ferry_matrix *b,
                                        ferry_matrix **out);

/**
 * Waits to learn whether `a` has the cell or the row `sought`, which is 1 x 1 or as wide as `a`.
 * Here NaN equals NaN.
 */
FERRY_API ferry_status ferry_matrix_contains(const ferry_matrix *a, const ferry_matrix *sought,
                                             bool *out_found);

/* Running aggregates. Their results are dense. In their products, 0 times infinity is 0. */

/**
 * Each cell becomes the FERRY_AGG_SUM, _PRODUCT, _MIN or _MAX of the cells up to it: in its column
 * for FERRY_PER_COL, or in its row for FERRY_PER_ROW. From a NaN on, all are NaN.
 */
FERRY_API ferry_status ferry_matrix_cumulative(ferry_aggregate aggregate, ferry_axis axis,
                                               const ferry_matrix *a, ferry_matrix **out);

/** From the two columns of `a`, the column c[i] = a[i][0] + a[i][1] * c[i - 1], where c[-1] is 0.
 */
FERRY_API ferry_status ferry_matrix_recurrence(const ferry_matrix *a, ferry_matrix **out);

/* Rearranging */

/** Of a single row or column, this copies nothing. */
FERRY_API ferry_status ferry_matrix_transpose(const ferry_matrix *a, ferry_matrix **out);

/** The same cells, row by row, in another shape. Copies nothing. */
FERRY_API ferry_status ferry_matrix_reshape(const ferry_matrix *a, size_t rows, size_t cols,
                                            ferry_matrix **out);

FERRY_API ferry_status ferry_matrix_slice(const ferry_matrix *a, ferry_block block,
                                          ferry_matrix **out);

/** Changes `a`: the cells from (`row`, `col`) become those of `b`, which must fit there. */
FERRY_API ferry_status ferry_matrix_assign(ferry_matrix *a, size_t row, size_t col,
                                           const ferry_matrix *b);

/** `b` to the right of `a`. */
FERRY_API ferry_status ferry_matrix_cbind(const ferry_matrix *a, const ferry_matrix *b,
                                          ferry_matrix **out);

/** `b` below `a`. */
FERRY_API ferry_status ferry_matrix_rbind(const ferry_matrix *a, const ferry_matrix *b,
                                          ferry_matrix **out);

/** A square with the column `a` on its diagonal, sparse unless tiny; or a square's diagonal. */
FERRY_API ferry_status ferry_matrix_diag(const ferry_matrix *a, ferry_matrix **out);

/** The rows of `a`, from the last to the first. */
FERRY_API ferry_status ferry_matrix_reverse(const ferry_matrix *a, ferry_matrix **out);

typedef enum {
    FERRY_TRIANGLE_LOWER,
    FERRY_TRIANGLE_STRICTLY_LOWER, /**< Without the diagonal. */
    FERRY_TRIANGLE_UPPER,
    FERRY_TRIANGLE_STRICTLY_UPPER,
} ferry_triangle;

/** `a`, of any shape, with zeros outside the triangle. */
FERRY_API ferry_status ferry_matrix_triangle(const ferry_matrix *a, ferry_triangle triangle,
                                             ferry_matrix **out);

#endif
