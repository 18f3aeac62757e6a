/* Picking rows and columns: removeEmpty() and order(). */
#include "dml/builtins/builtin.h"
#include "dml/matrices/batches.h"
#include "dml/numerics/sorting.h"

#include <ferry/select.h>

#include <stdlib.h>

/* removeEmpty() */

typedef struct {
    bool by_rows;
    size_t count;
    size_t *lines; /* First a flag for each row or column, then the indexes of those flagged. */
} sieve;

static ferry_status flag_occupied(void *state, size_t row, size_t col, double value)
{
    sieve *s = state;
    s->lines[s->by_rows ? row : col] |= value != 0;
    return FERRY_OK;
}

static ferry_status flag_selected(void *state, size_t row, size_t col, double value)
{
    sieve *s = state;
    size_t line = row + col; /* of a vector, so one of them is 0 */
    if (line < s->count)
        s->lines[line] = value != 0;
    else if (value != 0)
        return DML_MISTAKE("removeEmpty() cannot select %s %zu of %zu",
                           s->by_rows ? "row" : "column", line + 1, s->count);
    return FERRY_OK;
}

static ferry_status flag_lines(const dml_value *target, const dml_value *select, sieve *s)
{
    if (select->kind == DML_UNSET)
        return dml_walk_rows(target->matrix, (dml_visitor){.cell = flag_occupied}, s);
    dml_shape shape = dml_shape_of(select->matrix);
    if ((shape.rows > 1 && shape.cols > 1) || shape.rows * shape.cols < s->count)
        return DML_MISTAKE("removeEmpty() needs select to be a vector with a cell for each %s of "
                           "%s, but got %s",
                           s->by_rows ? "row" : "column", dml_value_describe(target).text,
                           dml_value_describe(select).text);
    return dml_walk_rows(select->matrix, (dml_visitor){.cell = flag_selected}, s);
}

static ferry_status take_cols(const ferry_matrix *matrix, size_t count, const size_t *cols,
                              ferry_matrix **out)
{
    ferry_matrix *transposed = NULL, *taken = NULL;
    ferry_status status = ferry_matrix_transpose(matrix, &transposed);
    if (status == FERRY_OK)
        status = ferry_matrix_take_rows(transposed, count, cols, &taken);
    ferry_matrix_destroy(transposed);
    if (status == FERRY_OK)
        status = ferry_matrix_transpose(taken, out);
    ferry_matrix_destroy(taken);
    return status;
}

static ferry_status keep_flagged(const ferry_matrix *matrix, sieve *s, bool leaves_zeros,
                                 ferry_matrix **out)
{
    size_t kept = 0;
    for (size_t i = 0; i < s->count; i++)
        if (s->lines[i])
            s->lines[kept++] = i;
    if (kept == 0 && leaves_zeros)
        return ferry_matrix_create(ferry_matrix_engine(matrix), ferry_matrix_type(matrix),
                                   s->by_rows ? 1 : ferry_matrix_rows(matrix),
                                   s->by_rows ? ferry_matrix_cols(matrix) : 1, out);
    if (kept == s->count)
        return ferry_matrix_clone(matrix, out);
    return (s->by_rows ? ferry_matrix_take_rows : take_cols)(matrix, kept, s->lines, out);
}

static ferry_status remove_empty(const dml_call *call, dml_value *out)
{
    enum { TARGET, MARGIN, SELECT, EMPTY_RETURN };
    const ferry_matrix *target = dml_matrix_at(call, TARGET);
    const char *margin = dml_string_or(call, MARGIN, "");
    sieve s = {.by_rows = strcmp(margin, "rows") == 0};
    if (!s.by_rows && strcmp(margin, "cols") != 0)
        return DML_MISTAKE("removeEmpty() needs margin to be \"rows\" or \"cols\", not \"%.40s\"",
                           margin);
    s.count = s.by_rows ? ferry_matrix_rows(target) : ferry_matrix_cols(target);
    DML_TRY(DML_ALLOCATE(s.lines, s.count));
    ferry_status status = flag_lines(&call->arguments[TARGET], &call->arguments[SELECT], &s);
    if (status == FERRY_OK)
        status =
            keep_flagged(target, &s, dml_int_or(call, EMPTY_RETURN, true), dml_new_matrix(out));
    free(s.lines);
    return status;
}

/* order() */

typedef struct {
    const ferry_matrix *target;
    size_t rows;
    uint64_t flip;    /* All ones for a decreasing order. */
    bool only_values; /* Of a lone column. Only then does SystemDS put -0 before 0. */
    dml_keyed *items; /* Each with its row, in the order so far. */
} ranking;

static ferry_status sort_by_column(ranking *r, double by)
{
    int64_t col = dml_truncate(by);
    if (col < 1 || (uint64_t)col > ferry_matrix_cols(r->target))
        return DML_MISTAKE("order() cannot sort a %s matrix by column %g",
                           dml_shape_describe(dml_shape_of(r->target)).text, by);
    ferry_matrix *column;
    double *cells;
    ferry_block block = {.col = (size_t)col - 1, .rows = r->rows, .cols = 1};
    DML_TRY(ferry_matrix_slice(r->target, block, &column));
    ferry_status status = dml_matrix_to_doubles(column, &cells);
    ferry_matrix_destroy(column);
    DML_TRY(status);

    for (size_t i = 0; i < r->rows; i++) {
        double cell = cells[r->items[i].load];
        r->items[i].key = dml_key_of(cell == 0 && !r->only_values ? 0 : cell) ^ r->flip;
    }
    free(cells);
    return dml_sort(r->items, r->rows);
}

static ferry_status rank_rows(ranking *r, const dml_value *by)
{
    for (size_t i = 0; i < r->rows; i++)
        r->items[i].load = i;
    if (by->kind != DML_MATRIX)
        return sort_by_column(r, by->kind == DML_UNSET ? 1 : dml_number(by));

    dml_shape shape = dml_shape_of(by->matrix);
    if ((shape.rows != 1 && shape.cols != 1) || shape.rows * shape.cols == 0)
        return DML_MISTAKE(
            "order() needs by to be a column's number or a vector of them, but got %s",
            dml_value_describe(by).text);
    double *cols;
    DML_TRY(dml_matrix_to_doubles(by->matrix, &cols));
    /* Each sort is stable, so the column that matters most goes last. */
    ferry_status status = FERRY_OK;
    for (size_t i = shape.rows * shape.cols; i > 0 && status == FERRY_OK; i--)
        status = sort_by_column(r, cols[i - 1]);
    free(cols);
    return status;
}

static void fill_indexes(void *state, size_t first, size_t count, double *out)
{
    const ranking *r = state;
    for (size_t i = 0; i < count; i++)
        out[i] = (double)(r->items[first + i].load + 1);
}

static void fill_values(void *state, size_t first, size_t count, double *out)
{
    const ranking *r = state;
    for (size_t i = 0; i < count; i++)
        out[i] = dml_key_value(r->items[first + i].key ^ r->flip);
}

static ferry_status take_ranked(ranking *r, ferry_matrix **out)
{
    size_t *rows;
    DML_TRY(DML_ALLOCATE(rows, r->rows));
    for (size_t i = 0; i < r->rows; i++)
        rows[i] = r->items[i].load;
    free(r->items); /* before the rows move, as a host budget does not count it */
    r->items = NULL;
    ferry_status status = ferry_matrix_take_rows(r->target, r->rows, rows, out);
    free(rows);
    return status;
}

static ferry_status order(const dml_call *call, dml_value *out)
{
    enum { TARGET, BY, DECREASING, INDEX_RETURN };
    const ferry_matrix *target = dml_matrix_at(call, TARGET);
    bool wants_indexes = dml_int_or(call, INDEX_RETURN, false);
    ranking r = {
        .target = target,
        .rows = ferry_matrix_rows(target),
        .flip = dml_int_or(call, DECREASING, false) ? UINT64_MAX : 0,
        .only_values = !wants_indexes && ferry_matrix_cols(target) == 1,
    };
    DML_TRY(DML_ALLOCATE(r.items, r.rows));
    ferry_status status = rank_rows(&r, &call->arguments[BY]);
    if (status == FERRY_OK && (wants_indexes || r.only_values))
        status =
            dml_write_batches(call->environment, r.rows, wants_indexes ? fill_indexes : fill_values,
                              &r, dml_new_matrix(out));
    else if (status == FERRY_OK)
        status = take_ranked(&r, dml_new_matrix(out));
    free(r.items);
    return status;
}

static const dml_signature takes_margin = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"margin", DML_TYPE_STRING, DML_REQUIRED},
                   {"select", DML_TYPE_MATRIX, DML_OPTIONAL},
                   {"empty.return", DML_TYPE_BOOLEAN, DML_OPTIONAL}),
    .result_count = 1,
};

static const dml_signature takes_sort_columns = {
    DML_PARAMETERS({"target", DML_TYPE_MATRIX, DML_REQUIRED},
                   {"by", DML_TYPE_NUMERIC, DML_OPTIONAL},
                   {"decreasing", DML_TYPE_BOOLEAN, DML_OPTIONAL},
                   {"index.return", DML_TYPE_BOOLEAN, DML_OPTIONAL}),
    .result_count = 1,
};

const dml_builtin dml_selection_builtins[] = {
    {"removeEmpty", &takes_margin, remove_empty, 0},
    {"order", &takes_sort_columns, order, 0},
    {0},
};
