/* Running sums, products and extremes. */
#include "dml/builtins/builtin.h"

static ferry_status down_columns(const dml_call *call, dml_value *out)
{
    return ferry_matrix_cumulative(call->builtin->variant, FERRY_PER_COL, dml_matrix_at(call, 0),
                                   dml_new_matrix(out));
}

static ferry_status along_rows(const dml_call *call, dml_value *out)
{
    return ferry_matrix_cumulative(call->builtin->variant, FERRY_PER_ROW, dml_matrix_at(call, 0),
                                   dml_new_matrix(out));
}

static ferry_status recurrence(const dml_call *call, dml_value *out)
{
    if (ferry_matrix_cols(dml_matrix_at(call, 0)) != 2)
        return DML_MISTAKE("cumsumprod() needs two columns, of terms and of weights, but got %s",
                           dml_value_describe(&call->arguments[0]).text);
    return ferry_matrix_recurrence(dml_matrix_at(call, 0), dml_new_matrix(out));
}

const dml_builtin dml_cumulative_builtins[] = {
    {"cumsum", &dml_takes_matrix, down_columns, FERRY_AGG_SUM},
    {"cumprod", &dml_takes_matrix, down_columns, FERRY_AGG_PRODUCT},
    {"cummin", &dml_takes_matrix, down_columns, FERRY_AGG_MIN},
    {"cummax", &dml_takes_matrix, down_columns, FERRY_AGG_MAX},
    {"rowcumsum", &dml_takes_matrix, along_rows, FERRY_AGG_SUM},
    {"cumsumprod", &dml_takes_matrix, recurrence, 0},
    {0},
};
