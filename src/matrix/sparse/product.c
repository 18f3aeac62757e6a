#include "matrix/sparse/product.h"

#include "matrix/move.h"
#include "matrix/sparse/blocks.h"
#include "matrix/sparse/compute.h"
#include "matrix/sparse/on_device.h"
#include "matrix/sparse/reshape.h"
#include "matrix/sparse/trace.h"
#include "matrix/sparse/writer.h"

/* Round figures, in the device's operations on cells. They need only rank the two ways. */
enum { COST_OF_TERM = 1024, COST_OF_CUTTING = 128 };

enum {
    DOUBLES_PER_TERM = 4, /* about the room that the host needs to list one */
    MOST_BANDS = 4,
};

static layout product_layout(const csr *a, const csr *b)
{
    return layout_sized(a->layout, a->layout.rows, b->layout.cols);
}

static size_t panel_width(const csr *a, const csr *b)
{
    site at = layout_device(b->layout);
    size_t tallest = larger(larger(a->layout.rows, b->layout.rows), 1);
    return larger(blocks_of(&at, b).at.max_whole / tallest, 1);
}

static ferry_status count_terms(reader *a, reader *b, size_t *out)
{
    for (size_t row = 0; row < a->from.layout.rows; row++) {
        entries weights;
        TRY(reader_row(a, row, &weights));
        for (size_t i = 0; i < weights.count; i++) {
            TRY(window_show(&b->offsets, weights.columns[i], 2));
            const uint64_t *bounds = window_at(&b->offsets, weights.columns[i]);
            *out += bounds[1] - bounds[0];
        }
    }
    return FERRY_OK;
}

static bool panels_repay(const csr *a, const csr *b, size_t terms)
{
    layout of = product_layout(a, b);
    size_t of_b = b->layout.rows + b->pattern->count, panels = parts_of(of.cols, panel_width(a, b));
    double cells = (double)(a->pattern->count + b->layout.rows + of.rows) * (double)of.cols;
    double cutting = (double)panels * (double)of_b * COST_OF_CUTTING;
    return terms > 0 && !layout_suits_sparse(of, terms) &&
           cells + cutting <= (double)terms * COST_OF_TERM && layout_check_dense(of) == FERRY_OK;
}

/* The list passes each band of the values of `b`, so they must be few bands: the budget at most. */
static bool terms_fit(const csr *b, size_t terms)
{
    site host = site_on(b->layout.engine, b->layout.engine->host, FERRY_F64);
    return terms <= smaller(host.max_whole / DOUBLES_PER_TERM, FERRY_SPARSE_MAX) &&
           b->pattern->count / MOST_BANDS <= layout_device(b->layout).max_whole;
}

ferry_status product_find_ways(const csr *a, const csr *b, product_ways *out)
{
    *out = (product_ways){0};
    reader left = reader_in_order(source_numbered(source_of_csr(a), 0));
    reader right = reader_at_random(source_of_csr(b));
    ferry_status status = count_terms(&left, &right, &out->terms);
    reader_close(&right);
    reader_close(&left);
    TRY(status);
    out->by_terms = terms_fit(b, out->terms);
    /* A panel's zeros would make NaN of what is not finite. */
    return panels_repay(a, b, out->terms)
               ? csr_yields_to_zero(a, OP_MULTIPLY, false, &out->by_panels)
               : FERRY_OK;
}

/* By panels */

static ferry_status multiply_spread(const site *at, dense out, const csr *a, const csr *b)
{
    dense cells;
    TRY(site_scratch(at, b->layout.rows, b->layout.cols, &cells));
    ferry_status status = csr_spread_on_device(b, cells.array);
    if (status == FERRY_OK)
        status = csr_multiply(at, out, a, cells);
    scratch_free(cells);
    return status;
}

static ferry_status multiply_panel(const site *at, dense out, const csr *a, const csr *b,
                                   ferry_block block)
{
    csr *panel;
    TRY(source_slice(source_of_csr(b), block, &panel));
    dense part;
    ferry_status status = site_scratch(at, out.rows, block.cols, &part);
    if (status == FERRY_OK)
        status = multiply_spread(at, part, a, panel);
    if (status == FERRY_OK)
        status = dense_copy_columns(at, out, block.col, part, 0, block.cols);
    scratch_free(part);
    csr_release(panel);
    return status;
}

static ferry_status multiply_panels(const site *at, dense out, const csr *a, const csr *b)
{
    size_t width = panel_width(a, b);
    if (out.cols <= width)
        return multiply_spread(at, out, a, b);
    for (size_t col = 0; col < out.cols; col += width) {
        ferry_block block = {
            .col = col, .rows = b->layout.rows, .cols = smaller(width, out.cols - col)};
        TRY(multiply_panel(at, out, a, b, block));
    }
    return FERRY_OK;
}

ferry_status product_by_panels(const csr *a, const csr *b, dense out)
{
    site at = layout_device(a->layout);
    /* Rows of unequal lengths are added up in different orders, which would spoil a symmetry. */
    bool is_symmetric = a->transpose == b || b->transpose == a;
    if (!is_symmetric || out.count > at.max_whole)
        return multiply_panels(&at, out, a, b);
    dense whole;
    TRY(site_scratch(&at, out.rows, out.cols, &whole));
    ferry_status status = multiply_panels(&at, whole, a, b);
    if (status == FERRY_OK)
        status = dense_mirror(&at, out, whole);
    scratch_free(whole);
    return status;
}

/*
 * By terms. The list is a matrix with a row for each entry of the result and a column for each
 * entry of `b`, and its values come from `a`. So the result's values are the list times those of
 * `b`.
 */

typedef struct {
    uint32_t col, in_a, in_b; /* the last two are the entries' numbers */
} term;

typedef struct {
    reader a, b;
    writer result, list;
    term *terms; /* of one row */
    size_t count, capacity;
} listing;

static int by_place(const void *a, const void *b)
{
    const term *x = a, *y = b;
    return x->col != y->col ? (x->col > y->col) - (x->col < y->col)
                            : (x->in_b > y->in_b) - (x->in_b < y->in_b);
}

static ferry_status add_terms(listing *l, uint32_t in_a, const entries *of_b)
{
    if (l->count + of_b->count > l->capacity) {
        size_t capacity = 2 * (l->count + of_b->count);
        term *terms = realloc(l->terms, capacity * sizeof *terms);
        if (!terms)
            return no_memory_for("a row of a product");
        l->terms = terms;
        l->capacity = capacity;
    }
    for (size_t i = 0; i < of_b->count; i++)
        l->terms[l->count++] = (term){of_b->columns[i], in_a, (uint32_t)entry_value(of_b, i)};
    return FERRY_OK;
}

static ferry_status list_row(listing *l, size_t row)
{
    entries weights, of_b;
    TRY(reader_row(&l->a, row, &weights));
    l->count = 0;
    for (size_t i = 0; i < weights.count; i++) {
        TRY(reader_row(&l->b, weights.columns[i], &of_b));
        TRY(add_terms(l, (uint32_t)entry_value(&weights, i), &of_b));
    }
    if (weights.count > 1 && l->count > 1)
        qsort(l->terms, l->count, sizeof *l->terms, by_place);
    for (size_t i = 0; i < l->count; i++) {
        if (i == 0 || l->terms[i].col != l->terms[i - 1].col)
            writer_put(&l->result, row, l->terms[i].col, 1);
        TRY(l->result.status);
        writer_put(&l->list, l->result.count - 1, l->terms[i].in_b - 1, l->terms[i].in_a);
    }
    return l->list.status;
}

/* `a` and `b` are numbered. The caller releases the pattern, even after a failure. */
static ferry_status list_terms(source a, source b, size_t terms, csr **out_pattern, csr **out_list)
{
    listing l = {.a = reader_in_order(a), .b = reader_at_random(b)};
    writer_begin(&l.result, layout_sized(a.layout, a.layout.rows, b.layout.cols), terms);
    writer_begin(&l.list, layout_sized(a.layout, terms, source_entries(b)), terms);
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < a.layout.rows && status == FERRY_OK; row++)
        status = list_row(&l, row);
    free(l.terms);
    reader_close(&l.b);
    reader_close(&l.a);
    if (l.list.made)
        l.list.made->layout.rows = l.result.count; /* it had room for a row for each term */
    return writer_end(&l.list, writer_end(&l.result, status, out_pattern), out_list);
}

ferry_status product_by_terms(const csr *a, const csr *b, size_t terms, csr **out)
{
    site at = layout_device(a->layout);
    source left = source_numbered(source_of_csr(a), 0);
    csr *places, *list, *made = NULL;
    ferry_status status =
        list_terms(left, source_numbered(source_of_csr(b), 0), terms, &places, &list);
    status = trace_back(list, status, &left, 1, &list);
    if (status == FERRY_OK)
        status = csr_create_on_device(places, at.type, &made);
    if (status == FERRY_OK)
        status = csr_multiply(&at, dense_wrapped(csr_values(made), 1), list,
                              dense_wrapped(csr_values(b), 1));
    csr_release(list);
    csr_release(places);
    return csr_publish(made, status, out);
}
