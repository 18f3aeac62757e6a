#include "dml/builtins/builtin.h"

#include <inttypes.h>
#include <string.h>

static const dml_builtin *const topics[] = {
    dml_aggregate_builtins, dml_algebra_builtins,      dml_cellwise_builtins,
    dml_console_builtins,   dml_conversion_builtins,   dml_file_builtins,
    dml_shape_builtins,     dml_table_builtins,        dml_list_builtins,
    dml_random_builtins,    dml_distribution_builtins, dml_decomposition_builtins,
    dml_selection_builtins, dml_statistics_builtins,   dml_cumulative_builtins,
    dml_neural_builtins,    dml_join_builtins,
};

const dml_builtin *dml_builtin_find(const char *name)
{
    for (size_t i = 0; i < sizeof topics / sizeof(const dml_builtin *); i++)
        for (const dml_builtin *builtin = topics[i]; builtin->name; builtin++)
            if (strcmp(builtin->name, name) == 0)
                return builtin;
    return NULL;
}

void dml_builtin_offer_names(dml_suggestion *suggestion)
{
    for (size_t i = 0; i < sizeof topics / sizeof(const dml_builtin *); i++)
        for (const dml_builtin *builtin = topics[i]; builtin->name; builtin++)
            dml_suggestion_offer(suggestion, builtin->name);
}

const dml_signature dml_takes_value = {
    DML_PARAMETERS({"target", DML_TYPE_ANY, DML_REQUIRED}),
    .result_count = 1,
};

const dml_signature dml_takes_matrix = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX, DML_REQUIRED}),
    .result_count = 1,
};

const dml_signature dml_takes_two_matrices = {
    DML_PARAMETERS({"left", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"right", DML_TYPE_MATRIX, DML_REQUIRED}),
    .result_count = 1,
};

const dml_signature dml_takes_weights = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"weights", DML_TYPE_MATRIX, DML_OPTIONAL}),
    .result_count = 1,
};

ferry_status dml_size_or(const dml_call *call, size_t index, size_t fallback, size_t *out)
{
    int64_t size = dml_int_or(call, index, 0);
    if (size < 0)
        return DML_MISTAKE("%s cannot be negative, but it is %" PRId64, dml_name_at(call, index),
                           size);
    *out = dml_given(call, index) ? (size_t)size : fallback;
    return FERRY_OK;
}

ferry_status dml_require_square(const dml_call *call)
{
    dml_shape shape = dml_shape_of(dml_matrix_at(call, 0));
    if (shape.rows == shape.cols)
        return FERRY_OK;
    return DML_MISTAKE("%s() needs a square matrix, but got %s", call->builtin->name,
                       dml_value_describe(&call->arguments[0]).text);
}

ferry_status dml_promote_to_matrix(const dml_call *call, dml_value *value)
{
    if (value->kind == DML_MATRIX)
        return FERRY_OK;
    DML_TRY(dml_value_convert(value, DML_TYPE_DOUBLE));
    double cell = value->real;
    return ferry_matrix_constant(call->environment->engine, call->environment->cell_type, 1, 1,
                                 cell, dml_new_matrix(value));
}

ferry_status dml_demote_to_scalar(dml_value *value)
{
    double cell;
    DML_TRY(ferry_matrix_get(value->matrix, 0, 0, &cell));
    dml_value_release(value);
    *value = dml_double(cell);
    return FERRY_OK;
}
