/*
 * aggregate(): a statistic of each column, for each group of rows. It goes a column at a time and
 * touches only the groups that have a cell stored there, so a sparse target costs its nonzeros.
 */
#include "dml/builtins/statistics.h"
#include "dml/matrices/batches.h"
#include "dml/numerics/moments.h"
#include "dml/numerics/sum.h"

#include <ferry/sparse.h>

#include <stdlib.h>
#include <string.h>

enum { TARGET, GROUPS, WEIGHTS, FUNCTION, GROUP_COUNT, ORDER };

typedef enum { COUNT, SUM, MEAN, VARIANCE, CENTRAL_MOMENT, MIN, MAX, STATISTICS } statistic;

static const char *const statistic_names[STATISTICS] = {
    "count", "sum", "mean", "variance", "centralmoment", "min", "max",
};

/** What is known of a group's cells in one column. */
typedef struct {
    size_t rows;
    double weight;
    union {
        dml_sum sum;
        dml_moments moments;
        double extreme;
    };
} tally;

typedef struct {
    size_t rows;
    double weight;
    tally column;
} group;

typedef struct {
    statistic statistic;
    int order;
    size_t limit;     /* Rows of later groups are left out. */
    uint32_t *owners; /* The group of each row, from 1; or 0 if it is left out. */
    double *weights;  /* NULL if they are all 1. */
    group *groups;
    size_t group_count;
    /* The groups that have a result in this column. The first `standing` do in every column. */
    size_t *touched, touched_count, standing;
    ferry_builder *builder;
} grouping;

static void add_to_tally(const grouping *g, tally *t, double value, double weight)
{
    switch (g->statistic) {
    case SUM:
    case MEAN:
        dml_sum_add(&t->sum, value * weight);
        break;
    case VARIANCE:
    case CENTRAL_MOMENT:
        dml_moments_add(&t->moments, g->order, value, weight);
        break;
    case MIN:
    case MAX: /* SystemDS multiplies by the weight here too. */
        t->extreme = t->rows == 0
                         ? value * weight
                         : ferry_binary_apply(g->statistic == MIN ? FERRY_OP_MIN : FERRY_OP_MAX,
                                              t->extreme, value * weight);
        break;
    default:
        break;
    }
    t->rows++;
    t->weight += weight;
}

static double result_of(const grouping *g, const group *of)
{
    tally t = of->column;
    if (t.rows < of->rows)
        add_to_tally(g, &t, 0, of->weight - t.weight);
    switch (g->statistic) {
    case COUNT:
        return of->weight;
    case SUM:
        return dml_sum_value(t.sum);
    case MEAN:
        return of->rows == 0 ? 0 : dml_sum_value(t.sum) / of->weight;
    case VARIANCE:
        return dml_unbiased(t.moments.powers[2], of->weight);
    case CENTRAL_MOMENT:
        return t.moments.powers[g->order] / of->weight;
    default:
        return t.extreme;
    }
}

/** Whether a group's result may be other than 0 in a column of zeros. */
static bool is_standing(const grouping *g, const group *which)
{
    if (g->statistic == COUNT)
        return which->weight != 0;
    if (g->statistic == MEAN)
        return which->rows > 0 && which->weight == 0;
    return g->statistic == CENTRAL_MOMENT && which->weight == 0;
}

static ferry_status add_cell(void *state, size_t col, size_t row, double value)
{
    (void)col;
    grouping *g = state;
    if (g->owners[row] == 0)
        return FERRY_OK;
    group *owner = &g->groups[g->owners[row] - 1];
    if (owner->column.rows == 0 && !is_standing(g, owner))
        g->touched[g->touched_count++] = g->owners[row] - 1;
    add_to_tally(g, &owner->column, value, g->weights ? g->weights[row] : 1);
    return FERRY_OK;
}

static ferry_status end_column(void *state, size_t col)
{
    grouping *g = state;
    for (size_t i = 0; i < g->touched_count; i++) {
        group *owner = &g->groups[g->touched[i]];
        double result = result_of(g, owner);
        DML_TRY(ferry_builder_add(g->builder, 1, &g->touched[i], &col, &result));
        memset(&owner->column, 0, sizeof owner->column);
    }
    g->touched_count = g->standing;
    return FERRY_OK;
}

static ferry_status read_owners(void *state, const dml_batch *batch)
{
    grouping *g = state;
    for (size_t i = 0; i < batch->count; i++) {
        int64_t owner = dml_truncate(batch->cells[0][i]);
        if (owner > 0 && (uint64_t)owner > g->limit)
            continue;
        if (owner < 1 || owner > FERRY_SPARSE_MAX)
            return DML_MISTAKE("aggregate() needs groups from 1 to %d, but row %zu has %g",
                               FERRY_SPARSE_MAX, batch->first + i + 1, batch->cells[0][i]);
        g->owners[batch->first + i] = (uint32_t)owner;
        if (g->group_count < (size_t)owner)
            g->group_count = (size_t)owner;
    }
    return FERRY_OK;
}

static ferry_status form_groups(const dml_call *call, grouping *g)
{
    size_t rows = ferry_matrix_rows(dml_matrix_at(call, GROUPS));
    DML_TRY(dml_size_or(call, GROUP_COUNT, SIZE_MAX, &g->limit));
    g->group_count = dml_given(call, GROUP_COUNT) ? g->limit : 0;
    if (g->group_count > FERRY_SPARSE_MAX)
        return DML_MISTAKE("aggregate() can have at most %d groups, not %zu", FERRY_SPARSE_MAX,
                           g->group_count);
    DML_TRY(DML_ALLOCATE(g->owners, rows));
    DML_TRY(dml_read_batches(&call->arguments[GROUPS], 1, read_owners, g));
    if (dml_given(call, WEIGHTS))
        DML_TRY(dml_matrix_to_doubles(dml_matrix_at(call, WEIGHTS), &g->weights));

    DML_TRY(DML_ALLOCATE(g->groups, g->group_count));
    DML_TRY(DML_ALLOCATE(g->touched, g->group_count));
    for (size_t row = 0; row < rows; row++) {
        if (g->owners[row] == 0)
            continue;
        g->groups[g->owners[row] - 1].rows++;
        g->groups[g->owners[row] - 1].weight += g->weights ? g->weights[row] : 1;
    }
    for (size_t i = 0; i < g->group_count; i++)
        if (is_standing(g, &g->groups[i]))
            g->touched[g->standing++] = i;
    g->touched_count = g->standing;
    return FERRY_OK;
}

static ferry_status read_statistic(const dml_call *call, grouping *g)
{
    const char *name = dml_string_or(call, FUNCTION, "");
    while (g->statistic < STATISTICS && strcmp(name, statistic_names[g->statistic]) != 0)
        g->statistic++;
    if (g->statistic == STATISTICS)
        return DML_MISTAKE("aggregate() needs fn to be count, sum, mean, variance, centralmoment, "
                           "min or max, not \"%.40s\"",
                           name);
    int64_t order = g->statistic == CENTRAL_MOMENT ? dml_int_or(call, ORDER, 0) : 2;
    if (order < 2 || order > DML_HIGHEST_MOMENT)
        return DML_MISTAKE("aggregate() needs an order of 2, 3 or 4 for a central moment");
    g->order = (int)order;
    return FERRY_OK;
}

static ferry_status check_shapes(const dml_call *call, size_t rows)
{
    for (size_t i = GROUPS; i <= WEIGHTS; i++)
        if (dml_given(call, i) &&
            !dml_shape_equals(dml_shape_of(dml_matrix_at(call, i)), (dml_shape){rows, 1}))
            return DML_MISTAKE(
                "aggregate() needs %s to be a column with a cell for each row of %s, "
                "but got %s",
                dml_name_at(call, i), dml_value_describe(&call->arguments[TARGET]).text,
                dml_value_describe(&call->arguments[i]).text);
    return FERRY_OK;
}

static ferry_status aggregate(const dml_call *call, grouping *g, ferry_matrix **out)
{
    const ferry_matrix *target = dml_matrix_at(call, TARGET);
    dml_shape shape = dml_shape_of(target);
    /* A row stands for a column, as it does in SystemDS where the compiler does not know sizes. */
    bool is_row = shape.rows == 1 && shape.cols == ferry_matrix_rows(dml_matrix_at(call, GROUPS));
    DML_TRY(check_shapes(call, is_row ? shape.cols : shape.rows));
    DML_TRY(read_statistic(call, g));
    DML_TRY(form_groups(call, g));
    DML_TRY(
        ferry_builder_create(call->environment->engine, call->environment->cell_type, &g->builder));
    DML_TRY(
        (is_row ? dml_walk_rows : dml_walk_cols)(target, (dml_visitor){add_cell, end_column}, g));
    return ferry_builder_finish(g->builder, g->group_count, is_row ? 1 : shape.cols,
                                FERRY_FORM_AUTO, out);
}

ferry_status dml_aggregate_groups(const dml_call *call, dml_value *out)
{
    grouping g = {0};
    ferry_status status = aggregate(call, &g, dml_new_matrix(out));
    ferry_builder_destroy(g.builder);
    free(g.touched);
    free(g.groups);
    free(g.weights);
    free(g.owners);
    return status;
}
