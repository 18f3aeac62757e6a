/*
 * What each routine is told about its task. A plan reaches a kernel and a host function alike, so
 * this file is compiled as C and as OpenCL C, and every field has the same size in both.
 */
#ifndef FERRY_MATRIX_PLANS_H
#define FERRY_MATRIX_PLANS_H

/* The first four fix the order of sums, so they must not depend on the budget. */
enum {
    STRIP = 1024,        /* columns that a sweep takes at a time, and folds into one value */
    STACK = 64,          /* rows that a fold down columns makes one row of */
    CHAIN = 16,          /* cells that a scan takes one after another */
    MAX_TEAM = 32,       /* work-items that share a row */
    SKINNY = 16,         /* a product with a dimension no larger has routines of its own */
    TRANSPOSE_TILE = 32, /* the side of the squares in which a matrix is transposed */
};

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* How many parts of `size` it takes to cover `count`. */
static inline uint64_t parts_of(uint64_t count, uint64_t size)
{
    return count / size + (count % size != 0);
}

/* A walk over rows. An item is a block of them, and on a device a work-group takes a strip of it.
 */
typedef struct {
    uint64_t rows, cols;
    uint64_t count; /* cells in all: the last row may be short */
    uint64_t rows_per_item;
    uint64_t team; /* work-items to a row, where a work-group has that many */
} sweep;

/* How an operand is repeated to cover a sweep. */
typedef enum { SPREAD_CONSTANT, SPREAD_CELL, SPREAD_ROW, SPREAD_COLUMN, SPREAD_FULL } spread;

enum { MAX_OPERANDS = 3 };

typedef struct {
    sweep over;
    uint64_t op;
    uint64_t spreads[MAX_OPERANDS];
} map_plan;

typedef struct {
    sweep over; /* along rows, the cells to fold; down columns, the result */
    uint64_t term, merge, b_spread;
    uint64_t continued; /* along rows: they are the parts of one row, so columns count on */
    uint64_t depth;     /* down columns: the rows to fold */
    uint64_t resume;    /* down columns: start from what the result holds */
} fold_plan;

/* A recurrence reads pairs of cells, a term and a weight. Its totals are such pairs too. */
typedef enum { SCAN_SUM, SCAN_PRODUCT, SCAN_MIN, SCAN_MAX, SCAN_RECURRENCE } scan_kind;

/* What is written: a value for each chain, or for each cell the value after it or before it. */
typedef enum { SCAN_TOTALS, SCAN_INCLUSIVE, SCAN_EXCLUSIVE } scan_job;

typedef struct {
    sweep chains;
    uint64_t length; /* of the rows or columns that the chains make up */
    uint64_t kind, job, along_rows;
    uint64_t carried; /* each chain starts from a given value */
} scan_plan;

typedef struct {
    sweep over;
    uint64_t out_step, out_col, in_step, in_col;
    uint64_t reversed; /* the last row comes first, so every item sees all of the input */
} copy_plan;

typedef struct {
    uint64_t rows, cols; /* of the result */
    uint64_t rows_per_item;
    uint64_t symmetric; /* only cells below the diagonal come from the other side of it */
} transpose_plan;

/*
 * out[i][j] is the sum of a(i, t) * b(t, j) over `depth` terms t. An item is a block of rows of
 * `out`; or, `by_terms`, a block of terms, for which it writes an `out` of its own.
 */
typedef struct {
    uint64_t rows, cols, depth;
    uint64_t per_item, by_terms;
    uint64_t a_col, a_row_step, a_term_step, a_transposed;
    uint64_t b_term_step, b_col_step, b_transposed;
    uint64_t out_col, out_step;
    uint64_t accumulate; /* add to what `out` holds */
    uint64_t upper;      /* cells below the diagonal need not be written */
} product_plan;

/* One item of a product: its size, and the index of its first cell in each array. */
typedef struct {
    uint64_t first_row, rows, depth;
    uint64_t out, a, b;
} product_item;

static inline product_item product_locate(product_plan plan, uint64_t index)
{
    uint64_t first_row = plan.by_terms ? 0 : index * plan.per_item;
    uint64_t first_term = plan.by_terms ? index * plan.per_item : 0;
    product_item item;
    item.first_row = first_row;
    item.rows = plan.by_terms ? plan.rows : smaller(plan.per_item, plan.rows - first_row);
    item.depth = plan.by_terms ? smaller(plan.per_item, plan.depth - first_term) : plan.depth;
    item.out = (plan.by_terms ? index * plan.rows : first_row) * plan.out_step + plan.out_col;
    item.a = first_row * plan.a_row_step + first_term * plan.a_term_step + plan.a_col;
    item.b = first_term * plan.b_term_step;
    return item;
}

#endif
