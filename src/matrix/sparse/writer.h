/* Making a CSR matrix on the host, entry by entry, in order. */
#ifndef FERRY_MATRIX_SPARSE_WRITER_H
#define FERRY_MATRIX_SPARSE_WRITER_H

#include "matrix/sparse/csr.h"
#include "matrix/sparse/entries.h"
#include "matrix/sparse/window.h"

/* After a failure it ignores what it is given, so a loop need check `status` only now and then. */
typedef struct {
    ferry_status status;
    csr *made;
    ferry_type type;
    bool keeps_capacity; /* even if less than half of it is used */
    size_t row;          /* that is being written */
    size_t count, room;  /* entries so far, and the count at which the windows end */
    window offsets, columns, values;
} writer;

/* It grows past `expected` entries, but by copying. Whatever happens, writer_end() must follow. */
void writer_begin(writer *w, layout of, size_t expected);

static inline bool writer_goes_on(const writer *w, ferry_status of_caller)
{
    return of_caller == FERRY_OK && w->status == FERRY_OK;
}

/* Lets go of its views until the next entry. A zeroed writer is allowed. */
void writer_pause(writer *w);

/* Changes the size of the matrix, which must hold what has been put. */
void writer_set_size(writer *w, size_t rows, size_t cols);

/* Ends the rows before `row`, and makes room for an entry. Returns whether all is well. */
bool writer_advance(writer *w, size_t row);

/* Cells must come row by row, from left to right, each at most once. Zeros are left out. */
static inline void writer_put(writer *w, size_t row, size_t col, double value)
{
    if (value_rounded(w->type, value) == 0)
        return;
    if ((row != w->row || w->count == w->room) && !writer_advance(w, row))
        return;
    size_t index = w->count++ - w->columns.first;
    ((uint32_t *)w->columns.view.data)[index] = (uint32_t)col;
    value_put(w->values.view.data, w->type, index, value);
}

/* Puts them in `row`, with the column `from` at the column `to`. */
void writer_put_all(writer *w, size_t row, const entries *found, size_t from, size_t to);

/* Gives the matrix, unless the writer or the caller's `status` has failed. */
ferry_status writer_end(writer *w, ferry_status status, csr **out);

/* Cuts `a` into tiles, once its offsets are complete. writer_end() does this itself. */
ferry_status csr_cut_tiles(csr *a);

#endif
