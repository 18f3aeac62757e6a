#include "dml/matrices/batches.h"

#include <ferry/sparse.h>

#include <stdlib.h>

static size_t batch_size(size_t cells_left)
{
    return cells_left < DML_BATCH_CELLS ? cells_left : DML_BATCH_CELLS;
}

typedef struct {
    size_t total;
    ferry_matrix *columns[DML_BATCH_INPUTS]; /* NULL for a scalar */
    double *cells[DML_BATCH_INPUTS];
} batch_reader;

static ferry_status open_input(batch_reader *r, size_t input, const dml_value *value)
{
    size_t count = batch_size(r->total);
    DML_TRY(DML_ALLOCATE(r->cells[input], count));
    if (value->kind == DML_MATRIX)
        return ferry_matrix_reshape(value->matrix, r->total, 1, &r->columns[input]);
    for (size_t i = 0; i < count; i++)
        r->cells[input][i] = value->kind == DML_UNSET ? 1 : dml_number(value);
    return FERRY_OK;
}

static ferry_status read_batch(batch_reader *r, size_t first, dml_batch *out)
{
    *out = (dml_batch){.first = first, .count = batch_size(r->total - first)};
    for (size_t input = 0; input < DML_BATCH_INPUTS; input++) {
        out->cells[input] = r->cells[input];
        if (r->columns[input])
            DML_TRY(dml_rows_get(r->columns[input], first, out->count, r->cells[input]));
    }
    return FERRY_OK;
}

ferry_status dml_read_batches(const dml_value *inputs, size_t count,
                              ferry_status (*visit)(void *state, const dml_batch *batch),
                              void *state)
{
    batch_reader r = {0};
    for (size_t i = 0; i < count; i++)
        if (inputs[i].kind == DML_MATRIX)
            r.total = ferry_matrix_rows(inputs[i].matrix) * ferry_matrix_cols(inputs[i].matrix);

    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < count && status == FERRY_OK; i++)
        status = open_input(&r, i, &inputs[i]);
    for (size_t first = 0; first < r.total && status == FERRY_OK; first += DML_BATCH_CELLS) {
        dml_batch batch;
        status = read_batch(&r, first, &batch);
        if (status == FERRY_OK)
            status = visit(state, &batch);
    }
    for (size_t i = 0; i < count; i++) {
        ferry_matrix_destroy(r.columns[i]);
        free(r.cells[i]);
    }
    return status;
}

ferry_status dml_write_batches(const dml_environment *environment, size_t rows,
                               void (*fill)(void *state, size_t first, size_t count, double *out),
                               void *state, ferry_matrix **out)
{
    double *cells;
    DML_TRY(ferry_matrix_create(environment->engine, environment->cell_type, rows, 1, out));
    DML_TRY(DML_ALLOCATE(cells, batch_size(rows)));
    ferry_status status = FERRY_OK;
    for (size_t first = 0; first < rows && status == FERRY_OK; first += DML_BATCH_CELLS) {
        fill(state, first, batch_size(rows - first), cells);
        status = dml_rows_set(*out, first, batch_size(rows - first), cells);
    }
    free(cells);
    return status;
}

/* Walking */

typedef struct {
    dml_visitor visitor;
    void *state;
    size_t cols;
    size_t row; /* the first that has not ended */
} walk;

static ferry_status end_rows_before(walk *w, size_t row)
{
    for (; w->visitor.row_end && w->row < row; w->row++)
        DML_TRY(w->visitor.row_end(w->state, w->row));
    return FERRY_OK;
}

static ferry_status walk_batch(void *state, const dml_batch *batch)
{
    walk *w = state;
    size_t row = batch->first / w->cols, col = batch->first % w->cols;
    for (size_t i = 0; i < batch->count; i++) {
        DML_TRY(w->visitor.cell(w->state, row, col, batch->cells[0][i]));
        if (++col == w->cols) {
            col = 0;
            DML_TRY(end_rows_before(w, ++row));
        }
    }
    return FERRY_OK;
}

typedef struct {
    size_t rows[DML_BATCH_CELLS], cols[DML_BATCH_CELLS];
    double values[DML_BATCH_CELLS];
} nonzeros;

static ferry_status walk_nonzeros(walk *w, const ferry_matrix *matrix, nonzeros *found)
{
    ferry_cursor cursor = {0};
    for (size_t count = DML_BATCH_CELLS; count == DML_BATCH_CELLS;) {
        DML_TRY(ferry_matrix_get_nonzeros(matrix, &cursor, DML_BATCH_CELLS, found->rows,
                                          found->cols, found->values, &count));
        for (size_t i = 0; i < count; i++) {
            DML_TRY(end_rows_before(w, found->rows[i]));
            DML_TRY(w->visitor.cell(w->state, found->rows[i], found->cols[i], found->values[i]));
        }
    }
    return FERRY_OK;
}

ferry_status dml_walk_rows(const ferry_matrix *matrix, dml_visitor visitor, void *state)
{
    walk w = {.visitor = visitor, .state = state, .cols = ferry_matrix_cols(matrix)};
    ferry_status status;
    if (ferry_matrix_is_sparse(matrix)) {
        nonzeros *found = malloc(sizeof *found);
        status = found ? walk_nonzeros(&w, matrix, found) : DML_OUT_OF_MEMORY();
        free(found);
    } else {
        const dml_value borrowed = {.kind = DML_MATRIX, .matrix = (ferry_matrix *)matrix};
        status = dml_read_batches(&borrowed, 1, walk_batch, &w);
    }
    return status == FERRY_OK ? end_rows_before(&w, ferry_matrix_rows(matrix)) : status;
}

ferry_status dml_walk_cols(const ferry_matrix *matrix, dml_visitor visitor, void *state)
{
    ferry_matrix *transposed;
    DML_TRY(ferry_matrix_transpose(matrix, &transposed));
    ferry_status status = dml_walk_rows(transposed, visitor, state);
    ferry_matrix_destroy(transposed);
    return status;
}
