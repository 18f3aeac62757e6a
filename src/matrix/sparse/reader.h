/* Reading the entries of a matrix on the host, a row at a time, whatever its form. */
#ifndef FERRY_MATRIX_SPARSE_READER_H
#define FERRY_MATRIX_SPARSE_READER_H

#include "matrix/sparse/csr.h"
#include "matrix/sparse/mcsr.h"
#include "matrix/sparse/window.h"

/* A matrix to read. Exactly one of the forms is given, and is borrowed. */
typedef struct {
    layout layout;
    const csr *compressed;
    const mcsr *lists;
    ferry_array *cells;
    const void *memory;  /* cells of the caller's */
    size_t first_number; /* if it is not 0, entries count up from it in place of their values */
} source;

static inline source source_of_csr(const csr *a)
{
    return (source){.layout = a->layout, .compressed = a};
}

/* How many entries are stored, zeros included. */
size_t source_entries(source a);

typedef struct {
    source from;
    window offsets, columns, values;
} reader;

/* For rows in order, or for rows in any order. reader_close() must follow. */
reader reader_in_order(source from);
reader reader_at_random(source from);

/* The entries of `row` from column `first` up to `end`, valid until the reader's next call. */
ferry_status reader_part(reader *r, size_t row, size_t first, size_t end, entries *out);

static inline ferry_status reader_row(reader *r, size_t row, entries *out)
{
    return reader_part(r, row, 0, r->from.layout.cols, out);
}

void reader_close(reader *r);

#endif
