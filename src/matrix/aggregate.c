/* The public aggregates, as one fold or two. */
#include "matrix/aggregate.h"

#include "matrix/fold.h"
#include "matrix/map.h"
#include "matrix/sparse/combine.h"
#include "matrix/sparse/compute.h"
#include "matrix/sparse/convert.h"
#include "matrix/sparse/traced.h"
#include "matrix/sparse_ops.h"

#include <math.h>

/* What is being aggregated. */
typedef struct {
    const site *at;
    dense cells;
    ferry_axis axis;
    size_t length;       /* cells behind each value of the result */
    const csr *sparse;   /* in place of the cells; transposed, to go by columns */
    const fusion *chain; /* in place of the cells, for a fold of TERM_CELL */
} subject;

/* `b`, if the term needs it, is an earlier result along the same axis. */
static ferry_status fold(const subject *of, dense out, term_id term, merge_id merge, const dense *b)
{
    static const spread spreads[] = {[FERRY_OVER_ALL] = SPREAD_CELL,
                                     [FERRY_PER_ROW] = SPREAD_COLUMN,
                                     [FERRY_PER_COL] = SPREAD_ROW};
    folding how = {.term = term, .merge = merge};
    if (b)
        how.b = (operand){spreads[of->axis], *b};
    if (of->sparse)
        return (of->axis == FERRY_OVER_ALL ? csr_fold_all : csr_fold_rows)(of->at, out, of->sparse,
                                                                           how);
    if (of->chain)
        return fusion_fold(of->at, out, of->chain, of->axis, merge);
    return dense_fold(of->at, out, of->cells, of->axis, how);
}

static ferry_status divided_sum(const subject *of, dense out, term_id term, const dense *b,
                                size_t divisor)
{
    dense sums;
    ferry_status status = site_scratch(of->at, out.rows, out.cols, &sums);
    if (status == FERRY_OK)
        status = fold(of, sums, term, MERGE_ADD, b);
    if (status == FERRY_OK)
        status =
            dense_map(of->at, out, (mapping){OP_DIVIDE, {{SPREAD_FULL, sums}}, (double)divisor});
    scratch_free(sums);
    return status;
}

/* Two passes, so that a large mean costs no accuracy. */
static ferry_status variance(const subject *of, dense out)
{
    dense means;
    ferry_status status = site_scratch(of->at, out.rows, out.cols, &means);
    if (status == FERRY_OK)
        status = divided_sum(of, means, TERM_CELL, NULL, of->length);
    if (status == FERRY_OK)
        status = divided_sum(of, out, TERM_DEVIATION, &means, larger(of->length - 1, 1));
    scratch_free(means);
    return status;
}

/* Finds the extreme of each row, and then the last column that holds it. */
static ferry_status index_of(const subject *of, dense out, merge_id extreme)
{
    dense extremes;
    ferry_status status = site_scratch(of->at, out.rows, out.cols, &extremes);
    if (status == FERRY_OK)
        status = fold(of, extremes, TERM_CELL, extreme, NULL);
    if (status == FERRY_OK)
        status = fold(of, out, TERM_MATCH, MERGE_MAX, &extremes);
    scratch_free(extremes);
    return status;
}

static ferry_status compute(ferry_aggregate aggregate, const subject *of, dense out)
{
    static const double of_nothing[] = {
        [FERRY_AGG_SUM] = 0,        [FERRY_AGG_SUM_SQUARES] = 0, [FERRY_AGG_MEAN] = NAN,
        [FERRY_AGG_VARIANCE] = NAN, [FERRY_AGG_MIN] = INFINITY,  [FERRY_AGG_MAX] = -INFINITY,
        [FERRY_AGG_INDEX_MIN] = 1,  [FERRY_AGG_INDEX_MAX] = 1,   [FERRY_AGG_PRODUCT] = 1,
    };
    if (of->cells.count == 0)
        return dense_fill(of->at, out, of_nothing[aggregate]);

    switch (aggregate) {
    case FERRY_AGG_SUM:
        return fold(of, out, TERM_CELL, MERGE_ADD, NULL);
    case FERRY_AGG_SUM_SQUARES:
        return fold(of, out, TERM_SQUARE, MERGE_ADD, NULL);
    case FERRY_AGG_PRODUCT:
        return fold(of, out, TERM_CELL, MERGE_MULTIPLY, NULL);
    case FERRY_AGG_MEAN:
        return divided_sum(of, out, TERM_CELL, NULL, of->length);
    case FERRY_AGG_VARIANCE:
        return variance(of, out);
    case FERRY_AGG_MIN:
        return fold(of, out, TERM_CELL, MERGE_MIN, NULL);
    case FERRY_AGG_MAX:
        return fold(of, out, TERM_CELL, MERGE_MAX, NULL);
    case FERRY_AGG_INDEX_MIN:
        return index_of(of, out, MERGE_MIN_NUMBER);
    default:
        return index_of(of, out, MERGE_MAX_NUMBER);
    }
}

/* Finding a zero that is not stored means searching a row's pattern, which the host does. */
static ferry_status index_in_sparse(ferry_aggregate aggregate, const ferry_matrix *a,
                                    ferry_matrix **out)
{
    source form = matrix_source(a);
    bool on_device = extremes_are_traced(form);
    TRY(ferry_matrix_create(a->engine, a->type, a->rows, 1, out));
    atomic_fetch_add(on_device ? &a->engine->device_ops : &a->engine->host_ops, 1);
    ferry_status status = (on_device ? traced_index_extremes : source_index_extremes)(
        form, aggregate == FERRY_AGG_INDEX_MAX, matrix_cells(*out).array);
    return matrix_publish(*out, status, out);
}

static bool is_index(ferry_aggregate aggregate)
{
    return aggregate == FERRY_AGG_INDEX_MIN || aggregate == FERRY_AGG_INDEX_MAX;
}

ferry_status check_aggregate(ferry_aggregate aggregate, ferry_axis axis)
{
    if ((unsigned)aggregate > FERRY_AGG_PRODUCT)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not an aggregate", aggregate);
    if ((unsigned)axis > FERRY_PER_COL)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not an axis", axis);
    if (is_index(aggregate) && axis != FERRY_PER_ROW)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the index of an extreme is found per row only");
    return FERRY_OK;
}

/* Fills in the result's size, and where and how long the subject is. */
static ferry_status run(ferry_aggregate aggregate, subject of, demand need, ferry_matrix **out)
{
    need.rows = of.axis == FERRY_PER_ROW ? of.cells.rows : 1;
    need.cols = of.axis == FERRY_PER_COL ? of.cells.cols : 1;
    operation op;
    TRY(operation_begin(need, &op));
    of.at = &op.at;
    of.length = of.cells.count / larger(op.out.count, 1);
    if (of.axis == FERRY_PER_COL && of.cells.cols == 1)
        of.axis = FERRY_OVER_ALL;
    return operation_end(&op, compute(aggregate, &of, op.out), out);
}

bool aggregate_reads_once(ferry_aggregate aggregate)
{
    return aggregate != FERRY_AGG_SUM_SQUARES && aggregate != FERRY_AGG_VARIANCE &&
           !is_index(aggregate);
}

ferry_status aggregate_fusion(ferry_aggregate aggregate, ferry_axis axis, const fusion *chain,
                              demand need, ferry_matrix **out)
{
    subject of = {.cells = dense_of(NULL, chain->rows, chain->cols), .axis = axis, .chain = chain};
    return run(aggregate, of, need, out);
}

ferry_status ferry_matrix_aggregate(ferry_aggregate aggregate, ferry_axis axis,
                                    const ferry_matrix *a, ferry_matrix **out)
{
    TRY(matrix_check(a, a, out));
    TRY(check_aggregate(aggregate, axis));
    csr *sparse = NULL;
    dense stored = matrix_cells(a);
    if (ferry_matrix_is_sparse(a)) {
        if (is_index(aggregate))
            return index_in_sparse(aggregate, a, out);
        TRY(matrix_csr(a, &sparse));
        if (axis == FERRY_PER_COL)
            TRY(csr_transposed(sparse, &sparse));
        stored = csr_values(sparse);
    }
    subject of = {.cells = matrix_cells(a), .axis = axis, .sparse = sparse};
    return run(aggregate, of, (demand){.inputs = {a}, .part = &stored}, out);
}

ferry_status ferry_matrix_dot(const ferry_matrix *a, const ferry_matrix *b, ferry_matrix **out)
{
    ferry_status status = matrix_check(a, b, out);
    if (status != FERRY_OK)
        return status;
    if (a->rows != b->rows || a->cols != b->cols)
        return matrix_mismatch("take the dot product of", a, b, "their shapes differ");
    if (ferry_matrix_is_sparse(a) || ferry_matrix_is_sparse(b))
        return sparse_dot(a, b, out);

    operation op;
    status = operation_begin((demand){.inputs = {a, b}, .rows = 1, .cols = 1}, &op);
    if (status != FERRY_OK)
        return status;
    folding products = {TERM_PRODUCT, MERGE_ADD, .b = {SPREAD_FULL, matrix_cells(b)}};
    if (a->rows * a->cols > 0)
        status = dense_fold_all(&op.at, op.out, matrix_cells(a), products);
    return operation_end(&op, status, out);
}
