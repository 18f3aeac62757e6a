#include "sparse_table.h"

#include "support/random.h"

const shape sparse_shapes[SPARSE_SHAPE_COUNT] = {
    {1, 1}, {7, 5}, {2100, 3}, {300, 67}, {23, 4500}, {0, 4}, {4, 0},
};

table table_made_sparse(table t)
{
    ferry_matrix *dense = t.matrix;
    assert_ok(ferry_matrix_convert(dense, FERRY_FORM_SPARSE, &t.matrix));
    assert_true(ferry_matrix_is_sparse(t.matrix));
    ferry_matrix_destroy(dense);
    return t;
}

table table_sparse(const setting *s, shape size, uint64_t seed)
{
    static const size_t percents[] = {3, 0, 100, 30, 0, 0, 1, 10, 1, 0, 3, 1, 0, 0, 1, 60, 1};
    table t = table_zeros(size.rows, size.cols);
    for (size_t row = 0; row < t.rows; row++)
        for (size_t col = 0; col < t.cols; col++)
            if (random_below(&seed, 100) < percents[row % COUNT(percents)])
                *cell(t, row, col) =
                    (double)(1 + random_below(&seed, 4)) / (row % 3 == col % 2 ? -2 : 2);
    return table_made_sparse(table_upload(s, t));
}

void assert_settled(ferry_matrix *got, table want)
{
    size_t nonzeros = 0, cells = want.rows * want.cols;
    for (size_t i = 0; i < cells; i++)
        nonzeros += want.cells[i] != 0;
    assert_int_equal(ferry_matrix_is_sparse(got),
                     want.rows > 1 && want.cols > 1 && cells > 1024 && nonzeros * 4 < cells);
    assert_equal(got, want);
}

uint64_t conversions(const setting *s, ferry_conversion kind)
{
    return ferry_engine_conversion_cost(s->engine, kind).count;
}
