/* Making matrices and measuring them. */
#include "dml/builtins/builtin.h"
#include "dml/matrices/cells.h"
#include "dml/values/list.h"

#include <ferry/sparse.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT_ROWS, COUNT_COLS, COUNT_CELLS };

static ferry_status measure(const dml_call *call, dml_value *out)
{
    const dml_value *target = &call->arguments[0];
    dml_shape shape = target->kind == DML_LIST ? (dml_shape){target->list->count, 1}
                                               : dml_shape_of(target->matrix);
    const size_t counts[] = {
        [COUNT_ROWS] = shape.rows,
        [COUNT_COLS] = shape.cols,
        [COUNT_CELLS] = shape.rows * shape.cols,
    };
    *out = dml_int((int64_t)counts[call->builtin->variant]);
    return FERRY_OK;
}

/* matrix() */

static bool has_cells(dml_shape shape, size_t count)
{
    size_t cells;
    return !__builtin_mul_overflow(shape.rows, shape.cols, &cells) && cells == count;
}

static ferry_status reshape(const ferry_matrix *matrix, dml_shape shape, bool by_row,
                            ferry_matrix **out)
{
    dml_shape old = dml_shape_of(matrix);
    if (!has_cells(shape, old.rows * old.cols))
        return DML_MISTAKE("cannot reshape a %s matrix to %s: the numbers of cells differ",
                           dml_shape_describe(old).text, dml_shape_describe(shape).text);
    if (by_row)
        return ferry_matrix_reshape(matrix, shape.rows, shape.cols, out);

    /* The columns of a matrix are the rows of its transpose. */
    ferry_matrix *columns = NULL, *regrouped = NULL;
    ferry_status status = ferry_matrix_transpose(matrix, &columns);
    if (status == FERRY_OK)
        status = ferry_matrix_reshape(columns, shape.cols, shape.rows, &regrouped);
    if (status == FERRY_OK)
        status = ferry_matrix_transpose(regrouped, out);
    ferry_matrix_destroy(regrouped);
    ferry_matrix_destroy(columns);
    return status;
}

static ferry_status parse_numbers(const char *chars, double *out_numbers, size_t *out_count)
{
    static const char blanks[] = " \t\r\n";
    for (*out_count = 0; *(chars += strspn(chars, blanks)); ++*out_count) {
        size_t length = strcspn(chars, blanks);
        if (!dml_parse_double(chars, length, &out_numbers[*out_count]))
            return DML_MISTAKE("matrix() needs numbers between blanks, but found \"%.*s\"",
                               length < 40 ? (int)length : 40, chars);
        chars += length;
    }
    return FERRY_OK;
}

static ferry_status from_numbers(const dml_environment *in, const double *numbers, size_t count,
                                 dml_shape shape, ferry_matrix **out)
{
    if (!has_cells(shape, count))
        return DML_MISTAKE("%zu number%s cannot fill a %s matrix", count, dml_plural(count),
                           dml_shape_describe(shape).text);
    return dml_matrix_from_doubles(in, shape, numbers, out);
}

static ferry_status from_string(const dml_environment *in, const dml_text *text, dml_shape shape,
                                ferry_matrix **out)
{
    size_t count;
    double *numbers;
    DML_TRY(DML_ALLOCATE(numbers, text->length / 2 + 1));
    ferry_status status = parse_numbers(text->chars, numbers, &count);
    if (status == FERRY_OK)
        status = from_numbers(in, numbers, count, shape, out);
    free(numbers);
    return status;
}

/* Zeros are probably about to be filled. Dense, they take no memory until then, and can spill. */
static bool are_too_many_zeros(const dml_environment *in, dml_shape shape)
{
    ferry_queue *host = ferry_context_host_queue(ferry_engine_context(in->engine));
    double most = ferry_queue_device(host)->budget == SIZE_MAX ? 0x1p30 : 0x1p37;
    return shape.rows <= FERRY_SPARSE_MAX && shape.cols <= FERRY_SPARSE_MAX && shape.cols > 1 &&
           (double)shape.rows * (double)shape.cols > most;
}

static ferry_status sparse_zeros(const dml_environment *in, dml_shape shape, ferry_matrix **out)
{
    ferry_builder *builder;
    DML_TRY(ferry_builder_create(in->engine, in->cell_type, &builder));
    ferry_status status =
        ferry_builder_finish(builder, shape.rows, shape.cols, FERRY_FORM_AUTO, out);
    ferry_builder_destroy(builder);
    return status;
}

static ferry_status make_matrix(const dml_call *call, dml_value *out)
{
    enum { DATA, ROWS, COLS, BY_ROW };
    const dml_environment *in = call->environment;
    const dml_value *data = &call->arguments[DATA];
    dml_shape shape;
    DML_TRY(dml_size_or(call, ROWS, 0, &shape.rows));
    DML_TRY(dml_size_or(call, COLS, 0, &shape.cols));

    if (data->kind == DML_MATRIX)
        return reshape(data->matrix, shape, dml_int_or(call, BY_ROW, true), dml_new_matrix(out));
    if (data->kind == DML_STRING) /* by row whatever `byrow` says, as in SystemDS */
        return from_string(in, data->string, shape, dml_new_matrix(out));
    if (dml_number(data) == 0 && are_too_many_zeros(in, shape))
        return sparse_zeros(in, shape, dml_new_matrix(out));
    return ferry_matrix_constant(in->engine, in->cell_type, shape.rows, shape.cols,
                                 dml_number(data), dml_new_matrix(out));
}

static ferry_status sequence(const dml_call *call, dml_value *out)
{
    double from = call->arguments[0].real, to = call->arguments[1].real;
    double step = dml_double_or(call, 2, 1);
    if (from > to && step == 1)
        step = -1;

    /* SystemDS's own formula, so that rounding gives the same length. */
    double steps = floor(to / step - from / step);
    if (!isfinite(step) || !(steps >= 0 && steps < 0x1p62))
        return DML_MISTAKE("seq() cannot get from %g to %g in steps of %g", from, to, step);
    double next = from + (steps + 1) * step; /* 7 / 5 - 2 / 5 is just under 1. */
    if (from != to && (step > 0 ? next <= to : next >= to))
        steps++;
    return ferry_matrix_sequence(call->environment->engine, call->environment->cell_type,
                                 (size_t)steps + 1, from, step, dml_new_matrix(out));
}

static const dml_signature takes_data_and_shape = {
    DML_PARAMETERS({"data", DML_TYPE_SCALAR_OR_MATRIX, DML_REQUIRED},
                   {"rows", DML_TYPE_INT, DML_REQUIRED}, {"cols", DML_TYPE_INT, DML_REQUIRED},
                   {"byrow", DML_TYPE_BOOLEAN, DML_OPTIONAL}),
    .result_count = 1,
};

static const dml_signature takes_range = {
    DML_PARAMETERS({"from", DML_TYPE_DOUBLE, DML_REQUIRED}, {"to", DML_TYPE_DOUBLE, DML_REQUIRED},
                   {"incr", DML_TYPE_DOUBLE, DML_OPTIONAL}),
    .result_count = 1,
};

static const dml_signature takes_matrix_or_list = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX_OR_LIST, DML_REQUIRED}),
    .result_count = 1,
};

const dml_builtin dml_shape_builtins[] = {
    {"nrow", &takes_matrix_or_list, measure, COUNT_ROWS},
    {"ncol", &takes_matrix_or_list, measure, COUNT_COLS},
    {"length", &takes_matrix_or_list, measure, COUNT_CELLS},
    {"matrix", &takes_data_and_shape, make_matrix, 0},
    {"seq", &takes_range, sequence, 0},
    {0},
};
