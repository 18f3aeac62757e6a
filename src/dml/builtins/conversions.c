/* The as.*() family. */
#include "dml/builtins/fused.h"
#include "dml/matrices/cells.h"
#include "dml/values/indexing.h"
#include "dml/values/list.h"

#include <stdlib.h>

/** What a list of one entry holds, however deep. Any other value is itself. */
static const dml_value *unwrap(const dml_value *value)
{
    while (value->kind == DML_LIST && value->list->count == 1)
        value = &value->list->entries[0].value;
    return value;
}

static ferry_status to_scalar(const char *callee, const dml_value *value, dml_value *out)
{
    value = unwrap(value);
    if (!dml_value_is(value, DML_TYPE_MATRIX_OR_LIST))
        return dml_value_copy(value, out);
    bool is_list = value->kind == DML_LIST;
    if (is_list || !dml_shape_equals(dml_shape_of(value->matrix), (dml_shape){1, 1}))
        return DML_MISTAKE("%s() needs %s, but got %s", callee,
                           is_list ? "a list of 1 entry" : "a 1 x 1 matrix",
                           dml_value_describe(value).text);
    *out = dml_double(0);
    return ferry_matrix_get(value->matrix, 0, 0, &out->real);
}

static ferry_status as_scalar(const dml_call *call, dml_value *out)
{
    return to_scalar(call->builtin->name, &call->arguments[0], out);
}

static ferry_status as_type(const dml_call *call, dml_value *out)
{
    DML_TRY(as_scalar(call, out));
    return dml_value_convert(out, call->builtin->variant);
}

static ferry_status column_of_entries(const dml_environment *in, const dml_list *list,
                                      ferry_matrix **out)
{
    for (size_t i = 0; i < list->count; i++)
        if (!dml_is_number(&list->entries[i].value))
            return DML_MISTAKE("as.matrix() needs a list of one matrix or only of numbers, but "
                               "entry %zu is %s",
                               i + 1, dml_value_describe(&list->entries[i].value).text);
    double *cells;
    DML_TRY(DML_ALLOCATE(cells, list->count));
    for (size_t i = 0; i < list->count; i++)
        cells[i] = dml_number(&list->entries[i].value);
    ferry_status status = dml_matrix_from_doubles(in, (dml_shape){list->count, 1}, cells, out);
    free(cells);
    return status;
}

static ferry_status as_matrix(const dml_call *call, dml_value *out)
{
    const dml_value *value = unwrap(&call->arguments[0]);
    if (value->kind == DML_LIST)
        return column_of_entries(call->environment, value->list, dml_new_matrix(out));
    DML_TRY(dml_value_copy(value, out));
    return dml_promote_to_matrix(call, out);
}

static ferry_status cell(const dml_call *call, dml_value *out)
{
    const dml_value bounds[DML_BOUND_COUNT] = {
        [DML_FIRST_ROW] = call->arguments[1],
        [DML_FIRST_COL] = call->arguments[2],
    };
    ferry_block block;
    DML_TRY(dml_index_locate(&call->arguments[0], bounds, &block));
    if (call->arguments[0].kind == DML_LIST)
        return to_scalar("as.scalar", &call->arguments[0].list->entries[block.row].value, out);
    *out = dml_double(0);
    return ferry_matrix_get(dml_matrix_at(call, 0), block.row, block.col, &out->real);
}

const dml_builtin dml_conversion_builtins[] = {
    {"as.scalar", &dml_takes_value, as_scalar, 0},
    {"castAsScalar", &dml_takes_value, as_scalar, 0},
    {"as.matrix", &dml_takes_value, as_matrix, 0},
    {"as.double", &dml_takes_value, as_type, DML_TYPE_DOUBLE},
    {"as.integer", &dml_takes_value, as_type, DML_TYPE_INT},
    {"as.logical", &dml_takes_value, as_type, DML_TYPE_BOOLEAN},
    {"as.boolean", &dml_takes_value, as_type, DML_TYPE_BOOLEAN},
    {0},
};

static const dml_signature takes_cell = {
    DML_PARAMETERS({"X", DML_TYPE_ANY, DML_REQUIRED}, {"i", DML_TYPE_INT, DML_REQUIRED},
                   {"j", DML_TYPE_INT, DML_REQUIRED}),
    .result_count = 1,
};

const dml_builtin dml_fused_cell = {"as.scalar(X[i,j])", &takes_cell, cell, 0};
