/* table(): counts or sums for each pair of indexes, which is how scripts build sparse matrices. */
#include "dml/builtins/builtin.h"
#include "dml/matrices/batches.h"

#include <ferry/sparse.h>

#include <math.h>
#include <stdlib.h>

enum { ROWS, COLS, WEIGHTS, INPUTS, HEIGHT = INPUTS, WIDTH, HINT, OTHER_HEIGHT, OTHER_WIDTH };

typedef struct {
    int64_t limits[2]; /* negative where the size was not given */
    size_t sizes[2], entries;
    size_t in_sequence[2]; /* how many indexes equal their own position */
    ferry_builder *builder;
    size_t places[2][DML_BATCH_CELLS];
    double weights[DML_BATCH_CELLS];
} tabulation;

static ferry_status add_batch(void *state, const dml_batch *batch)
{
    tabulation *t = state;
    const double *const *cells = batch->cells;
    size_t kept = 0;
    for (size_t i = 0; i < batch->count; i++) {
        for (size_t axis = ROWS; axis <= COLS; axis++)
            t->in_sequence[axis] += cells[axis][i] == (double)(batch->first + i + 1);
        bool keeps = !isnan(cells[ROWS][i]) && !isnan(cells[COLS][i]) && !isnan(cells[WEIGHTS][i]);
        for (size_t axis = ROWS; axis <= COLS && keeps; axis++) {
            int64_t index = dml_truncate(cells[axis][i]);
            keeps = t->limits[axis] < 0 || index <= t->limits[axis];
            if (index < 1 || (keeps && index > FERRY_SPARSE_MAX))
                return DML_MISTAKE("table() needs indexes from 1 to %d, but cell %zu has %g",
                                   FERRY_SPARSE_MAX, batch->first + i + 1, cells[axis][i]);
            t->places[axis][kept] = (size_t)index - 1;
        }
        for (size_t axis = ROWS; axis <= COLS && keeps; axis++)
            if (t->sizes[axis] <= t->places[axis][kept])
                t->sizes[axis] = t->places[axis][kept] + 1;
        t->weights[kept] = cells[WEIGHTS][i];
        kept += keeps;
    }
    t->entries += kept;
    return ferry_builder_add(t->builder, kept, t->places[ROWS], t->places[COLS], t->weights);
}

/** Puts the sizes at HEIGHT and WIDTH, by whichever names or positions they came. */
static ferry_status arrange_sizes(const dml_call *call)
{
    dml_value *given = call->arguments;
    for (size_t axis = ROWS; axis <= COLS; axis++) {
        if (dml_given(call, OTHER_HEIGHT + axis) && dml_given(call, HEIGHT + axis))
            return DML_MISTAKE("table() is given a size twice");
        if (dml_given(call, OTHER_HEIGHT + axis))
            given[HEIGHT + axis] = dml_value_take(&given[OTHER_HEIGHT + axis]);
    }
    if (dml_given(call, HEIGHT) == dml_given(call, WIDTH))
        return FERRY_OK;
    if (!dml_given(call, WEIGHTS))
        return DML_MISTAKE("table() needs both of its sizes, or neither");
    if (dml_given(call, HEIGHT)) /* table(A, B, rows, cols) */
        given[WIDTH] = dml_value_take(&given[HEIGHT]);
    given[HEIGHT] = dml_value_take(&given[WEIGHTS]);
    return dml_value_convert(&given[HEIGHT], DML_TYPE_INT);
}

/** A row goes with a column of its length: Apache's km() relies on that. */
static bool can_pair(dml_shape a, dml_shape b)
{
    bool is_vector = a.rows == 1 || a.cols == 1;
    return dml_shape_equals(a, b) || (is_vector && a.rows == b.cols && a.cols == b.rows);
}

static ferry_status check_inputs(const dml_value *given)
{
    const dml_value *model = &given[given[ROWS].kind == DML_MATRIX ? ROWS : COLS];
    if (model->kind != DML_MATRIX)
        return DML_MISTAKE("table() needs a matrix of row indexes or of column indexes");
    for (const dml_value *input = given; input < given + INPUTS; input++)
        if (input->kind == DML_MATRIX &&
            !can_pair(dml_shape_of(input->matrix), dml_shape_of(model->matrix)))
            return DML_MISTAKE("table() needs matrices of one shape, but got %s and %s",
                               dml_value_describe(model).text, dml_value_describe(input).text);
    return FERRY_OK;
}

/** SystemDS gives table(seq(1, n), y) n rows even if y ends in NaN, and likewise for columns. */
static size_t final_size(const tabulation *t, const dml_value *given, size_t axis)
{
    bool is_one_hot =
        t->limits[axis] < 0 && given[axis].kind == DML_MATRIX &&
        given[WEIGHTS].kind != DML_MATRIX &&
        dml_shape_equals(dml_shape_of(given[axis].matrix), (dml_shape){t->in_sequence[axis], 1});
    return is_one_hot ? t->in_sequence[axis] : t->sizes[axis];
}

/**
 * A matrix that picks rows or columns is sparse however small. Its zeros would otherwise meet the
 * NaNs and infinities of what it leaves out, which in SystemDS they do not.
 */
static ferry_form form_for(const tabulation *t, size_t rows, size_t cols)
{
    bool picks = t->entries <= rows && t->entries <= cols && rows > 1 && cols > 1;
    return picks ? FERRY_FORM_SPARSE : FERRY_FORM_AUTO;
}

static ferry_status tabulate(const dml_call *call, tabulation *t, dml_value *out)
{
    for (size_t axis = ROWS; axis <= COLS; axis++) {
        t->limits[axis] = dml_int_or(call, HEIGHT + axis, -1);
        t->sizes[axis] = t->limits[axis] < 0 ? 0 : (size_t)t->limits[axis];
        t->in_sequence[axis] = 0;
    }
    t->entries = 0;
    DML_TRY(
        ferry_builder_create(call->environment->engine, call->environment->cell_type, &t->builder));
    DML_TRY(dml_read_batches(call->arguments, INPUTS, add_batch, t));
    size_t rows = final_size(t, call->arguments, ROWS), cols = final_size(t, call->arguments, COLS);
    return ferry_builder_finish(t->builder, rows, cols, form_for(t, rows, cols),
                                dml_new_matrix(out));
}

static ferry_status table(const dml_call *call, dml_value *out)
{
    DML_TRY(arrange_sizes(call));
    DML_TRY(check_inputs(call->arguments));
    tabulation *t = malloc(sizeof *t); /* Zeroing the buffers would outweigh a small table. */
    if (!t)
        return DML_OUT_OF_MEMORY();
    t->builder = NULL;
    ferry_status status = tabulate(call, t, out);
    ferry_builder_destroy(t->builder);
    free(t);
    return status;
}

/* SystemDS ignores the names, so scripts have made up more than one for each size. */
static const dml_signature takes_indexes = {
    DML_PARAMETERS({"A", DML_TYPE_NUMERIC, DML_REQUIRED}, {"B", DML_TYPE_NUMERIC, DML_REQUIRED},
                   {"weights", DML_TYPE_NUMERIC, DML_OPTIONAL},
                   {"odim1", DML_TYPE_INT, DML_OPTIONAL}, {"odim2", DML_TYPE_INT, DML_OPTIONAL},
                   {"hint", DML_TYPE_ANY, DML_OPTIONAL}, {"rows", DML_TYPE_INT, DML_OPTIONAL},
                   {"cols", DML_TYPE_INT, DML_OPTIONAL}),
    .result_count = 1,
};

const dml_builtin dml_table_builtins[] = {
    {"table", &takes_indexes, table, 0},
    {"ctable", &takes_indexes, table, 0},
    {0},
};
