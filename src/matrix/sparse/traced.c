#include "matrix/sparse/traced.h"

#include "matrix/sparse/combine.h"
#include "matrix/sparse/compute.h"
#include "matrix/sparse/on_device.h"

#include <math.h>

static operand full(dense cells)
{
    return (operand){SPREAD_FULL, cells};
}

/* Cell by cell */

/*
 * The values of `a` at the places that both have, or else at those that either has. A missing entry
 * is numbered 0, so the lesser number gives the former and the greater the latter. The numbers of
 * `a` are made the ones that win.
 */
static ferry_status align(source a, source b, bool intersects, csr **out)
{
    a = source_numbered(a, intersects ? 0 : source_entries(b));
    b = source_numbered(b, intersects ? source_entries(a) : 0);
    csr *numbers;
    ferry_status status = source_merge(intersects ? OP_MIN : OP_MAX, a, b, &numbers);
    return trace_back(numbers, status, &a, 1, out);
}

ferry_status traced_merge(operator_id op, source a, source b, csr **out)
{
    *out = NULL;
    bool intersects;
    TRY(csr_yields_to_zero(a.compressed, op, false, &intersects));
    if (intersects)
        TRY(csr_yields_to_zero(b.compressed, op, true, &intersects));

    site at = layout_device(a.layout);
    csr *left, *right = NULL, *made = NULL;
    ferry_status status = align(a, b, intersects, &left);
    if (status == FERRY_OK)
        status = align(b, a, intersects, &right);
    if (status == FERRY_OK)
        status = csr_create_on_device(left, at.type, &made);
    if (status == FERRY_OK)
        status = dense_map(&at, csr_values(made),
                           (mapping){op, {full(csr_values(left)), full(csr_values(right))}, 0});
    csr_release(right);
    csr_release(left);
    return csr_publish(made, status, out);
}

/* Extremes */

bool extremes_are_traced(source a)
{
    /* The columns' numbers are a dense row. */
    return sources_are_traced(a, a) && source_entries(a) > 0 &&
           a.layout.cols <= larger(source_entries(a), layout_device(a.layout).max_whole);
}

typedef struct {
    site at;
    const csr *a;
    csr *marks, *picked;            /* with the pattern of `a` */
    dense numbers;                  /* of the columns */
    dense best, stored, gaps, zero; /* a cell for each row */
} search;

/* Of each row, with its zeros and without its NaNs. */
static ferry_status find_best(const search *s, bool greatest)
{
    operand values = full(csr_values(s->a));
    dense marks = csr_values(s->marks);
    TRY(dense_map(&s->at, marks, (mapping){OP_EQUAL, {values, values}, 0}));
    TRY(dense_map(&s->at, csr_values(s->picked),
                  (mapping){OP_SELECT, {full(marks), values}, greatest ? -INFINITY : INFINITY}));
    return csr_fold_rows(&s->at, s->best, s->picked,
                         (folding){.merge = greatest ? MERGE_MAX : MERGE_MIN});
}

/* The last column whose entry is the best, or 0. */
static ferry_status find_stored(const search *s)
{
    static const bool first_is_stored[MAX_OPERANDS] = {true};
    mapping is_best = {OP_EQUAL, {full(csr_values(s->a)), {SPREAD_COLUMN, s->best}}, 0};
    mapping column = {OP_MULTIPLY, {full(csr_values(s->marks)), {SPREAD_ROW, s->numbers}}, 0};
    TRY(dense_sequence(&s->at, s->numbers, 1, 1));
    TRY(csr_map(&s->at, s->marks, is_best, first_is_stored));
    TRY(csr_map(&s->at, s->picked, column, first_is_stored));
    return csr_fold_rows(&s->at, s->stored, s->picked, (folding){.merge = MERGE_MAX});
}

static ferry_status run_search(const search *s, bool greatest, dense out)
{
    /* Among its numbers, a row's least is the last zero that is not stored, or else in column 1. */
    TRY(source_index_extremes(source_numbered(source_of_csr(s->a), 0), false, s->gaps.array));
    TRY(find_best(s, greatest));
    TRY(find_stored(s));
    operand best = full(s->best);
    TRY(dense_map(&s->at, s->zero, (mapping){OP_SELECT, {best, {0}, full(s->gaps)}, 1}));
    return dense_map(&s->at, out, (mapping){OP_MAX, {full(s->stored), full(s->zero)}, 0});
}

ferry_status traced_index_extremes(source a, bool greatest, ferry_array *out)
{
    search s = {.at = layout_device(a.layout), .a = a.compressed};
    dense *const columns[] = {&s.best, &s.stored, &s.gaps, &s.zero};
    size_t count = sizeof columns / sizeof(dense *);
    ferry_status status = csr_create_like(s.a, &s.marks);
    if (status == FERRY_OK)
        status = csr_create_like(s.a, &s.picked);
    if (status == FERRY_OK)
        status = site_scratch(&s.at, 1, a.layout.cols, &s.numbers);
    for (size_t i = 0; i < count && status == FERRY_OK; i++)
        status = site_scratch(&s.at, a.layout.rows, 1, columns[i]);
    if (status == FERRY_OK)
        status = run_search(&s, greatest, dense_of(out, a.layout.rows, 1));
    for (size_t i = 0; i < count; i++)
        scratch_free(*columns[i]);
    scratch_free(s.numbers);
    csr_release(s.picked);
    csr_release(s.marks);
    return status;
}
