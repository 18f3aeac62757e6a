/* table(): counts or sums for each pair of indexes, which is how scripts build sparse matrices. */
#include "dml/builtins/builtin.h"

#include <ferry/sparse.h>

#include <math.h>
#include <stdlib.h>

enum { ROWS, COLS, WEIGHTS, INPUTS, HEIGHT = INPUTS, WIDTH };
enum { BATCH = 1 << 14 };

typedef struct {
    ferry_matrix *columns[INPUTS]; /* NULL for a scalar, with which `cells` is filled */
    size_t count;
    int64_t limits[2]; /* negative where the size was not given */
    size_t sizes[2];
    ferry_builder *builder;
    double cells[INPUTS][BATCH];
    size_t places[2][BATCH];
} tabulation;

static ferry_status take_input(tabulation *t, size_t input, const dml_value *value,
                               const dml_value *model)
{
    if (value->kind != DML_MATRIX) {
        for (size_t i = 0; i < BATCH && i < t->count; i++)
            t->cells[input][i] = value->kind == DML_UNSET ? 1 : dml_number(value);
        return FERRY_OK;
    }
    if (!dml_shape_equals(dml_shape_of(value->matrix), dml_shape_of(model->matrix)))
        return DML_MISTAKE("table() needs matrices of one shape, but got %s and %s",
                           dml_value_describe(model).text, dml_value_describe(value).text);
    return ferry_matrix_reshape(value->matrix, t->count, 1, &t->columns[input]);
}

static ferry_status add_batch(tabulation *t, size_t first, size_t count)
{
    for (size_t input = 0; input < INPUTS; input++)
        if (t->columns[input])
            DML_TRY(ferry_matrix_get_rows(t->columns[input], first, count, t->cells[input]));

    /* Weights move down over those that were dropped; a scalar's stay all alike. */
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool keeps =
            !isnan(t->cells[ROWS][i]) && !isnan(t->cells[COLS][i]) && !isnan(t->cells[WEIGHTS][i]);
        for (size_t axis = ROWS; axis <= COLS && keeps; axis++) {
            int64_t index = dml_truncate(t->cells[axis][i]);
            keeps = t->limits[axis] < 0 || index <= t->limits[axis];
            if (index < 1 || (keeps && index > FERRY_SPARSE_MAX))
                return DML_MISTAKE("table() needs indexes from 1 to %d, but cell %zu has %g",
                                   FERRY_SPARSE_MAX, first + i + 1, t->cells[axis][i]);
            t->places[axis][kept] = (size_t)index - 1;
        }
        for (size_t axis = ROWS; axis <= COLS && keeps; axis++)
            if (t->sizes[axis] <= t->places[axis][kept])
                t->sizes[axis] = t->places[axis][kept] + 1;
        t->cells[WEIGHTS][kept] = t->cells[WEIGHTS][i];
        kept += keeps;
    }
    return ferry_builder_add(t->builder, kept, t->places[ROWS], t->places[COLS], t->cells[WEIGHTS]);
}

static ferry_status read_size(dml_value *given, int64_t *out_limit, size_t *out_size)
{
    *out_limit = -1;
    if (given->kind == DML_UNSET)
        return FERRY_OK;
    DML_TRY(dml_value_convert(given, DML_TYPE_INT));
    *out_limit = given->integer;
    *out_size = given->integer < 0 ? 0 : (size_t)given->integer;
    return FERRY_OK;
}

static ferry_status tabulate(const dml_call *call, tabulation *t, dml_value *out)
{
    dml_value *given = call->arguments;
    if (dml_given(call, HEIGHT) && !dml_given(call, WIDTH)) { /* table(A, B, rows, cols) */
        if (!dml_given(call, WEIGHTS))
            return DML_MISTAKE("table() needs both of its sizes, or neither");
        given[WIDTH] = dml_value_take(&given[HEIGHT]);
        given[HEIGHT] = dml_value_take(&given[WEIGHTS]);
    }
    const dml_value *model = &given[given[ROWS].kind == DML_MATRIX ? ROWS : COLS];
    if (model->kind != DML_MATRIX)
        return DML_MISTAKE("table() needs a matrix of row indexes or of column indexes");
    t->count = ferry_matrix_rows(model->matrix) * ferry_matrix_cols(model->matrix);
    for (size_t input = 0; input < INPUTS; input++)
        DML_TRY(take_input(t, input, &given[input], model));
    for (size_t axis = ROWS; axis <= COLS; axis++)
        DML_TRY(read_size(&given[HEIGHT + axis], &t->limits[axis], &t->sizes[axis]));

    DML_TRY(
        ferry_builder_create(call->environment->engine, call->environment->cell_type, &t->builder));
    for (size_t first = 0; first < t->count; first += BATCH)
        DML_TRY(add_batch(t, first, t->count - first < BATCH ? t->count - first : BATCH));
    return ferry_builder_finish(t->builder, t->sizes[ROWS], t->sizes[COLS], FERRY_FORM_AUTO,
                                dml_new_matrix(out));
}

static ferry_status table(const dml_call *call, dml_value *out)
{
    tabulation *t = calloc(1, sizeof *t);
    if (!t)
        return DML_OUT_OF_MEMORY();
    ferry_status status = tabulate(call, t, out);
    ferry_builder_destroy(t->builder);
    for (size_t input = 0; input < INPUTS; input++)
        ferry_matrix_destroy(t->columns[input]);
    free(t);
    return status;
}

static const dml_signature takes_indexes = {
    DML_PARAMETERS({"A", DML_TYPE_NUMERIC, DML_REQUIRED}, {"B", DML_TYPE_NUMERIC, DML_REQUIRED},
                   {"weights", DML_TYPE_NUMERIC, DML_OPTIONAL},
                   {"odim1", DML_TYPE_INT, DML_OPTIONAL}, {"odim2", DML_TYPE_INT, DML_OPTIONAL},
                   {"hint", DML_TYPE_ANY, DML_OPTIONAL}),
    .result_count = 1,
};

const dml_builtin dml_table_builtins[] = {
    {"table", &takes_indexes, table, 0},
    {0},
};
