/* unique() and countDistinct(): the distinct values of a matrix, or of each row or column. */
#include "dml/builtins/statistics.h"
#include "dml/matrices/batches.h"
#include "dml/numerics/hash_set.h"

#include <ferry/sparse.h>

#include <stdlib.h>
#include <string.h>

typedef struct census census;

/** A line is a row, or for FERRY_PER_COL a column. */
struct census {
    const ferry_matrix *matrix;
    ferry_axis axis;
    dml_hash_set set;
    size_t length, seen; /* of the line that is being read */
    /** Takes the set of each line. Without it, one set gathers them all. */
    ferry_status (*take)(census *c, size_t line);
    size_t width; /* of a line of the result */
    ferry_builder *builder;
    double *values;
};

/** A sparse matrix's zeros join the set where a dense one's would. */
static ferry_status add_zeros_before(census *c, size_t place)
{
    return c->seen < place ? dml_hash_set_add(&c->set, 0) : FERRY_OK;
}

static ferry_status add_cell(void *state, size_t line, size_t place, double value)
{
    (void)line;
    census *c = state;
    DML_TRY(add_zeros_before(c, place));
    c->seen = place + 1;
    return dml_hash_set_add(&c->set, value);
}

static ferry_status end_line(void *state, size_t line)
{
    census *c = state;
    DML_TRY(add_zeros_before(c, c->length));
    c->seen = 0;
    if (c->take) {
        DML_TRY(c->take(c, line));
        dml_hash_set_clear(&c->set);
    }
    return FERRY_OK;
}

static ferry_status read_lines(census *c, ferry_status (*take)(census *c, size_t line))
{
    bool by_cols = c->axis == FERRY_PER_COL;
    c->take = take;
    c->length = by_cols ? ferry_matrix_rows(c->matrix) : ferry_matrix_cols(c->matrix);
    return (by_cols ? dml_walk_cols : dml_walk_rows)(c->matrix, (dml_visitor){add_cell, end_line},
                                                     c);
}

static ferry_status put(census *c, size_t line, size_t place, double value)
{
    bool by_cols = c->axis == FERRY_PER_COL;
    return ferry_builder_add(c->builder, 1, by_cols ? &place : &line, by_cols ? &line : &place,
                             &value);
}

static ferry_status put_count(census *c, size_t line)
{
    return put(c, line, 0, (double)c->set.count);
}

static ferry_status put_values(census *c, size_t line)
{
    DML_TRY(dml_hash_set_list(&c->set, c->values));
    for (size_t i = 0; i < c->set.count; i++)
        DML_TRY(put(c, line, i, c->values[i]));
    return FERRY_OK;
}

static ferry_status widen(census *c, size_t line)
{
    (void)line;
    if (c->width < c->set.count)
        c->width = c->set.count;
    return FERRY_OK;
}

static ferry_status build_lines(census *c, ferry_status (*take)(census *c, size_t line),
                                ferry_matrix **out)
{
    DML_TRY(ferry_builder_create(ferry_matrix_engine(c->matrix), ferry_matrix_type(c->matrix),
                                 &c->builder));
    DML_TRY(read_lines(c, take));
    dml_shape shape = dml_shape_of(c->matrix);
    *(c->axis == FERRY_PER_COL ? &shape.rows : &shape.cols) = c->width;
    return ferry_builder_finish(c->builder, shape.rows, shape.cols, FERRY_FORM_AUTO, out);
}

static ferry_status list_values(const dml_call *call, census *c, dml_value *out)
{
    if (c->axis != FERRY_OVER_ALL) {
        /* The first pass also grows the set to its final size, on which SystemDS's order rests. */
        DML_TRY(read_lines(c, widen));
        DML_TRY(DML_ALLOCATE(c->values, c->width));
        return build_lines(c, put_values, dml_new_matrix(out));
    }
    DML_TRY(read_lines(c, NULL));
    DML_TRY(DML_ALLOCATE(c->values, c->set.count));
    DML_TRY(dml_hash_set_list(&c->set, c->values));
    return dml_matrix_from_doubles(call->environment, (dml_shape){c->set.count, 1}, c->values,
                                   dml_new_matrix(out));
}

static ferry_status count_values(const dml_call *call, census *c, dml_value *out)
{
    (void)call;
    if (c->axis != FERRY_OVER_ALL) {
        c->width = 1;
        return build_lines(c, put_count, dml_new_matrix(out));
    }
    DML_TRY(read_lines(c, NULL));
    *out = dml_int((int64_t)c->set.count);
    return FERRY_OK;
}

/** From `dir` where the builtin has it, or else from its variant. */
static ferry_status read_axis(const dml_call *call, ferry_axis *out)
{
    static const char *const names[] = {
        [FERRY_OVER_ALL] = "rc", [FERRY_PER_ROW] = "r", [FERRY_PER_COL] = "c"};
    const char *dir = names[call->builtin->variant];
    if (call->argument_count > 1)
        dir = dml_string_or(call, 1, dir);
    for (*out = FERRY_OVER_ALL; *out <= FERRY_PER_COL; ++*out)
        if (strcmp(dir, names[*out]) == 0)
            return FERRY_OK;
    return DML_MISTAKE("%s() needs dir to be \"r\", \"c\" or \"rc\", not \"%.40s\"",
                       call->builtin->name, dir);
}

static ferry_status survey(const dml_call *call,
                           ferry_status (*report)(const dml_call *call, census *c, dml_value *out),
                           dml_value *out)
{
    census c = {.matrix = dml_matrix_at(call, 0)};
    DML_TRY(read_axis(call, &c.axis));
    ferry_status status = report(call, &c, out);
    free(c.values);
    ferry_builder_destroy(c.builder);
    dml_hash_set_free(&c.set);
    return status;
}

ferry_status dml_unique(const dml_call *call, dml_value *out)
{
    return survey(call, list_values, out);
}

ferry_status dml_count_distinct(const dml_call *call, dml_value *out)
{
    return survey(call, count_values, out);
}
