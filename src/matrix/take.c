/*
 * Taking rows by index. Reading rows at random from a matrix that has spilled would cost a chunk of
 * the file for each, so that case goes in two passes which both keep to a band of rows at a time.
 */
#include "matrix/forms.h"
#include "matrix/sparse/sorter.h"
#include "matrix/sparse/writer.h"

#include <ferry/select.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t count;
    const size_t *rows;
} picks;

enum { FROM, TO };

typedef struct {
    size_t row[2];
} row_move;

/* The most cells or entries that may be in view for reading or writing at random. */
static size_t band_cells(const ferry_matrix *a)
{
    return layout_host(matrix_layout(a)).max_whole / 2;
}

static bool can_go_directly(const ferry_matrix *a, picks p)
{
    if (larger(ferry_matrix_stored_count(a), a->rows) < band_cells(a))
        return true;
    for (size_t i = 1; i < p.count; i++)
        if (p.rows[i] < p.rows[i - 1])
            return false;
    return true;
}

/* A stable counting sort, by which band of `band` rows their `end` is in. No row reaches `rows`. */
static ferry_status sort_moves(row_move **moves, size_t count, int end, size_t rows, size_t band)
{
    size_t bands = rows / band + 1;
    size_t *starts = calloc(bands + 1, sizeof *starts);
    row_move *sorted = starts ? calloc(count + 1, sizeof *sorted) : NULL;
    if (!sorted) {
        free(starts);
        return no_memory_for("the order of a matrix's rows");
    }
    for (size_t i = 0; i < count; i++)
        starts[(*moves)[i].row[end] / band + 1]++;
    for (size_t i = 0; i < bands; i++)
        starts[i + 1] += starts[i];
    for (size_t i = 0; i < count; i++)
        sorted[starts[(*moves)[i].row[end] / band]++] = (*moves)[i];
    free(starts);
    free(*moves);
    *moves = sorted;
    return FERRY_OK;
}

/* The moves, sorted by the band that they come from. The caller frees them, even after failure. */
static ferry_status plan_moves(const ferry_matrix *a, picks p, size_t band, row_move **out)
{
    *out = calloc(p.count + 1, sizeof **out);
    if (!*out)
        return no_memory_for("the order of a matrix's rows");
    for (size_t i = 0; i < p.count; i++)
        (*out)[i] = (row_move){{[FROM] = p.rows[i], [TO] = i}};
    return sort_moves(out, p.count, FROM, a->rows, band);
}

/* Dense */

typedef struct {
    window from, to;
    size_t cols, piece; /* a row is copied `piece` cells at a time */
} copier;

static copier copier_open(const ferry_matrix *from, size_t from_reach, const ferry_matrix *to,
                          size_t to_reach)
{
    return (copier){
        .from = window_over(from->storage->array, FERRY_READ, from_reach),
        .to = window_over(to->storage->array, FERRY_READWRITE, to_reach),
        .cols = from->cols,
        .piece = window_stride(matrix_layout(from)),
    };
}

static ferry_status copier_close(copier *c, ferry_status status)
{
    window_close(&c->to);
    window_close(&c->from);
    return status;
}

static inline ferry_status copy_row(copier *c, size_t from_row, size_t to_row)
{
    for (size_t col = 0; col < c->cols; col += c->piece) {
        size_t from = from_row * c->cols + col, to = to_row * c->cols + col;
        size_t count = smaller(c->piece, c->cols - col);
        TRY(window_show(&c->from, from, count));
        TRY(window_show(&c->to, to, count));
        memcpy(window_at(&c->to, to), window_at(&c->from, from), count * c->to.element_size);
    }
    return FERRY_OK;
}

static ferry_status copy_directly(const ferry_matrix *a, picks p, ferry_matrix *result)
{
    size_t stride = window_stride(matrix_layout(a));
    size_t reach = a->rows * a->cols < band_cells(a) ? band_cells(a) : stride;
    copier c = copier_open(a, reach, result, stride);
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < p.count && status == FERRY_OK; i++)
        status = copy_row(&c, p.rows[i], i);
    return copier_close(&c, status);
}

/*
 * Each band of `a` leaves its rows in `staged` in their final order, so each band of the result
 * finds its own there in a few runs.
 */
static ferry_status copy_through(const ferry_matrix *a, row_move **moves, size_t band,
                                 ferry_matrix *staged, ferry_matrix *result)
{
    size_t stride = window_stride(matrix_layout(a)), count = result->rows;
    ferry_status status = FERRY_OK;
    copier c = copier_open(a, band * a->cols, staged, stride);
    for (size_t i = 0; i < count && status == FERRY_OK; i++) {
        status = copy_row(&c, (*moves)[i].row[FROM], i);
        (*moves)[i].row[FROM] = i;
    }
    TRY(copier_close(&c, status));

    TRY(sort_moves(moves, count, TO, count, band));
    size_t run = larger(band / (count / band + 1), 1) * a->cols;
    c = copier_open(staged, smaller(run, stride), result, band * a->cols);
    for (size_t i = 0; i < count && status == FERRY_OK; i++)
        status = copy_row(&c, (*moves)[i].row[FROM], (*moves)[i].row[TO]);
    return copier_close(&c, status);
}

static ferry_status copy_by_bands(const ferry_matrix *a, picks p, ferry_matrix *result)
{
    size_t band = band_cells(a) / a->cols;
    row_move *moves;
    ferry_matrix *staged = NULL;
    ferry_status status = plan_moves(a, p, band, &moves);
    if (status == FERRY_OK)
        status = ferry_matrix_create(a->engine, a->type, p.count, a->cols, &staged);
    if (status == FERRY_OK)
        status = copy_through(a, &moves, band, staged, result);
    ferry_matrix_destroy(staged);
    free(moves);
    return status;
}

static ferry_status take_dense(const ferry_matrix *a, picks p, ferry_matrix **out)
{
    ferry_matrix *result;
    TRY(layout_check_dense(layout_sized(matrix_layout(a), p.count, a->cols)));
    TRY(ferry_matrix_create(a->engine, a->type, p.count, a->cols, &result));
    atomic_fetch_add(&a->engine->host_ops, 1);
    bool has_long_rows = a->cols >= smaller(window_stride(matrix_layout(a)), band_cells(a));
    bool is_direct = a->cols == 0 || has_long_rows || can_go_directly(a, p);
    return matrix_publish(result, (is_direct ? copy_directly : copy_by_bands)(a, p, result), out);
}

/* Sparse */

static ferry_status write_directly(const ferry_matrix *a, picks p, csr **out)
{
    double share = p.count < a->rows ? (double)p.count / (double)a->rows : 1;
    writer w;
    writer_begin(&w, layout_sized(matrix_layout(a), p.count, a->cols),
                 (size_t)(share * (double)ferry_matrix_stored_count(a)));
    reader r = reader_at_random(matrix_source(a));
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < p.count && writer_goes_on(&w, status); i++) {
        entries found;
        status = reader_row(&r, p.rows[i], &found);
        if (status == FERRY_OK)
            writer_put_all(&w, i, &found, 0, 0);
    }
    reader_close(&r);
    return writer_end(&w, status, out);
}

static ferry_status sort_row(reader *r, row_move move, sorter *s)
{
    entries found;
    TRY(reader_row(r, move.row[FROM], &found));
    for (size_t i = 0; i < found.count; i++)
        TRY(sorter_add(s, move.row[TO], entry_col(&found, i), entry_value(&found, i)));
    return FERRY_OK;
}

static ferry_status write_by_sorting(const ferry_matrix *a, picks p, csr **out)
{
    row_move *moves;
    ferry_status status = plan_moves(a, p, 1, &moves);
    sorter s = sorter_for(matrix_layout(a));
    reader r = reader_in_order(matrix_source(a));
    for (size_t i = 0; i < p.count && status == FERRY_OK; i++)
        status = sort_row(&r, moves[i], &s);
    reader_close(&r);
    free(moves);
    if (status == FERRY_OK)
        return sorter_finish(&s, p.count, a->cols, out);
    sorter_clear(&s);
    return status;
}

static ferry_status take_sparse(const ferry_matrix *a, picks p, ferry_matrix **out)
{
    TRY(layout_check_sparse(layout_sized(matrix_layout(a), p.count, a->cols), 0));
    csr *made = NULL;
    ferry_status status = (can_go_directly(a, p) ? write_directly : write_by_sorting)(a, p, &made);
    return matrix_from_pattern(a, made, status, out);
}

ferry_status ferry_matrix_take_rows(const ferry_matrix *a, size_t count, const size_t *rows,
                                    ferry_matrix **out)
{
    TRY(matrix_check(a, a, out));
    if (count > 0 && !rows)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the pointer to the rows is NULL");
    for (size_t i = 0; i < count; i++)
        if (rows[i] >= a->rows)
            return ferry_error_set(FERRY_ERR_ARGUMENT, "a %zu x %zu matrix has no row %zu", a->rows,
                                   a->cols, rows[i]);
    return (ferry_matrix_is_sparse(a) ? take_sparse : take_dense)(a, (picks){count, rows}, out);
}
