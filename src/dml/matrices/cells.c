#include "dml/matrices/cells.h"

#include <stdlib.h>

static ferry_status allocate(dml_shape shape, size_t cell_size, void **out)
{
    size_t count;
    bool overflows = __builtin_mul_overflow(shape.rows, shape.cols, &count);
    *out = overflows ? NULL : calloc(count ? count : 1, cell_size);
    if (!*out)
        return DML_FAIL(FERRY_ERR_HOST_MEMORY, "no memory for a copy of %s cells",
                        dml_shape_describe(shape).text);
    return FERRY_OK;
}

ferry_status dml_rows_get(const ferry_matrix *matrix, size_t first_row, size_t rows,
                          double *out_cells)
{
    if (ferry_matrix_type(matrix) == FERRY_F64)
        return ferry_matrix_get_rows(matrix, first_row, rows, out_cells);

    dml_shape shape = {rows, ferry_matrix_cols(matrix)};
    void *floats;
    DML_TRY(allocate(shape, sizeof(float), &floats));
    ferry_status status = ferry_matrix_get_rows(matrix, first_row, rows, floats);
    for (size_t i = 0; status == FERRY_OK && i < shape.rows * shape.cols; i++)
        out_cells[i] = ((const float *)floats)[i];
    free(floats);
    return status;
}

ferry_status dml_rows_set(ferry_matrix *matrix, size_t first_row, size_t rows, const double *cells)
{
    if (ferry_matrix_type(matrix) == FERRY_F64)
        return ferry_matrix_set_rows(matrix, first_row, rows, cells);

    dml_shape shape = {rows, ferry_matrix_cols(matrix)};
    void *floats;
    DML_TRY(allocate(shape, sizeof(float), &floats));
    for (size_t i = 0; i < shape.rows * shape.cols; i++)
        ((float *)floats)[i] = (float)cells[i];
    ferry_status status = ferry_matrix_set_rows(matrix, first_row, rows, floats);
    free(floats);
    return status;
}

ferry_status dml_matrix_to_doubles(const ferry_matrix *matrix, double **out_cells)
{
    void *cells;
    DML_TRY(allocate(dml_shape_of(matrix), sizeof(double), &cells));
    ferry_status status = dml_rows_get(matrix, 0, ferry_matrix_rows(matrix), cells);
    if (status == FERRY_OK)
        *out_cells = cells;
    else
        free(cells);
    return status;
}

ferry_status dml_matrix_from_doubles(const dml_environment *environment, dml_shape shape,
                                     const double *cells, ferry_matrix **out)
{
    DML_TRY(ferry_matrix_create(environment->engine, environment->cell_type, shape.rows, shape.cols,
                                out));
    return dml_rows_set(*out, 0, shape.rows, cells);
}
