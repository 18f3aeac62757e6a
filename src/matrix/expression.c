/* The public expressions: programs of cell-wise steps, with the matrices and numbers they read. */
#include "matrix/aggregate.h"
#include "matrix/cellwise.h"
#include "matrix/forms.h"
#include "matrix/host/host.h"

#include <ferry/expression.h>
#include <ferry/sparse.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    ferry_matrix *matrix; /* NULL for a number */
    double number;
    /* Numbers are told apart by this and not by value, so that no value changes the program. */
    uint64_t serial;
} leaf;

/*
 * With no steps, it is its one leaf. With any, no step is smaller, and its matrices are all dense,
 * or all in CSR with one pattern.
 */
struct ferry_expression {
    size_t rows, cols;
    cell_program program; /* without its spreads, which depend on the final shape */
    leaf leaves[MAX_LEAVES];
    double blank;   /* with sparse matrices, what it is wherever they have no entry */
    bool is_sparse; /* so it is computed only at their entries */
};

/* Making and destroying */

static ferry_status check_arguments(const void *input, ferry_expression **out)
{
    if (out)
        *out = NULL;
    if (!input || !out)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "an operand or the output is NULL");
    return FERRY_OK;
}

/* `model` borrows its matrices, and the copy shares them. */
static ferry_status copy_of(const ferry_expression *model, ferry_expression **out)
{
    ferry_expression *copy = malloc(sizeof *copy);
    if (!copy)
        return no_memory_for("an expression");
    *copy = *model;
    for (uint8_t i = 0; i < model->program.leaf_count; i++) {
        const ferry_matrix *matrix = model->leaves[i].matrix;
        ferry_status status =
            matrix ? ferry_matrix_clone(matrix, &copy->leaves[i].matrix) : FERRY_OK;
        if (status != FERRY_OK) {
            copy->program.leaf_count = i;
            ferry_expression_destroy(copy);
            return status;
        }
    }
    *out = copy;
    return FERRY_OK;
}

ferry_status ferry_expression_matrix(const ferry_matrix *a, ferry_expression **out)
{
    TRY(check_arguments(a, out));
    leaf only = {.matrix = (ferry_matrix *)a};
    return copy_of(
        &(ferry_expression){
            a->rows, a->cols, {.leaf_count = 1}, {only}, 0, ferry_matrix_is_sparse(a)},
        out);
}

ferry_status ferry_expression_number(double value, ferry_expression **out)
{
    static _Atomic uint64_t serials;
    TRY(check_arguments(&value, out));
    leaf only = {.number = value, .serial = atomic_fetch_add(&serials, 1)};
    return copy_of(&(ferry_expression){1, 1, {.leaf_count = 1}, {only}, value, false}, out);
}

ferry_status ferry_expression_clone(const ferry_expression *a, ferry_expression **out)
{
    TRY(check_arguments(a, out));
    return copy_of(a, out);
}

void ferry_expression_destroy(ferry_expression *a)
{
    for (size_t i = 0; a && i < a->program.leaf_count; i++)
        ferry_matrix_destroy(a->leaves[i].matrix);
    free(a);
}

size_t ferry_expression_rows(const ferry_expression *a)
{
    return a->rows;
}

size_t ferry_expression_cols(const ferry_expression *a)
{
    return a->cols;
}

/* NULL if it is a number. */
static const ferry_matrix *first_matrix(const ferry_expression *a)
{
    for (size_t i = 0; i < a->program.leaf_count; i++)
        if (a->leaves[i].matrix)
            return a->leaves[i].matrix;
    return NULL;
}

static ferry_status check_has_matrix(const ferry_matrix *first)
{
    if (first)
        return FERRY_OK;
    ferry_error_set(FERRY_ERR_ARGUMENT, "an expression needs a matrix, not numbers alone");
    return FERRY_ERR_ARGUMENT;
}

/* Computing */

/* NULL if it has no sparse matrix, or one that is only in MCSR. */
static csr *csr_of(const ferry_expression *a)
{
    const ferry_matrix *matrix = first_matrix(a);
    return matrix ? matrix->storage->compressed : NULL;
}

/* For a sparse expression, that of its entries, as one row. */
static fusion fusion_of(const ferry_expression *a, demand *need)
{
    dense all = a->is_sparse ? csr_values(csr_of(a)) : dense_of(NULL, a->rows, a->cols);
    fusion chain = {.program = a->program, .rows = all.rows, .cols = all.cols};
    *need = (demand){.rows = all.rows, .cols = all.cols};
    need->flops = (double)all.count * (double)program_effort(&a->program);
    for (size_t i = 0, found = 0; i < a->program.leaf_count; i++) {
        const ferry_matrix *matrix = a->leaves[i].matrix;
        chain.constants[i] = a->leaves[i].number;
        if (!matrix)
            continue;
        need->inputs[found++] = matrix;
        chain.cells[i] = matrix_stored_cells(matrix);
        chain.program.spreads[i] = operand_covering(chain.cells[i], all.rows, all.cols).spread;
    }
    return chain;
}

/* For steps that do not keep the zeros of their sparse matrices. */
static ferry_status compute_in_dense_form(const ferry_expression *a, ferry_matrix **out)
{
    ferry_expression *copy;
    TRY(copy_of(a, &copy));
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < a->program.leaf_count && status == FERRY_OK; i++)
        if (copy->leaves[i].matrix)
            status = matrix_reform(copy->leaves[i].matrix, FERRY_FORM_DENSE);
    if (status == FERRY_OK)
        return ferry_expression_consume(copy, out);
    ferry_expression_destroy(copy);
    return status;
}

static ferry_status compute(const ferry_expression *a, ferry_matrix **out)
{
    if (a->program.step_count == 0)
        return ferry_matrix_clone(a->leaves[0].matrix, out);
    if (csr_of(a) && !a->is_sparse)
        return compute_in_dense_form(a, out);
    demand need;
    fusion chain = fusion_of(a, &need);
    if (a->is_sparse) {
        csr *made;
        TRY(csr_create_like(csr_of(a), &made));
        site at = matrix_place(need);
        return matrix_from_csr(made, fusion_map(&at, csr_values(made), &chain), FERRY_FORM_SPARSE,
                               out);
    }
    operation op;
    TRY(operation_begin(need, &op));
    return operation_end(&op, fusion_map(&op.at, op.out, &chain), out);
}

/* A leaf that is as large as the result, in its form, and whose cells nothing else shares; or NULL.
 */
static leaf *spare_leaf(ferry_expression *a)
{
    for (size_t i = 0; i < a->program.leaf_count; i++) {
        const ferry_matrix *matrix = a->leaves[i].matrix;
        if (matrix && matrix->rows == a->rows && matrix->cols == a->cols &&
            ferry_matrix_is_sparse(matrix) == a->is_sparse && matrix_is_alone(matrix))
            return &a->leaves[i];
    }
    return NULL;
}

static ferry_status compute_over(leaf *spare, const ferry_expression *a, ferry_matrix **out)
{
    demand need;
    fusion chain = fusion_of(a, &need);
    site at = matrix_place(need);
    ferry_matrix *result = spare->matrix;
    spare->matrix = NULL;
    result->storage->reads = 0;
    return matrix_publish(result, fusion_map(&at, matrix_stored_cells(result), &chain), out);
}

static ferry_status check_computable(const ferry_expression *a, ferry_matrix **out)
{
    if (out)
        *out = NULL;
    if (!a || !out)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the expression or the output is NULL");
    return check_has_matrix(first_matrix(a));
}

ferry_status ferry_expression_consume(ferry_expression *a, ferry_matrix **out)
{
    ferry_status status = check_computable(a, out);
    if (status == FERRY_OK) {
        leaf *spare = a->program.step_count > 0 ? spare_leaf(a) : NULL;
        status = spare ? compute_over(spare, a, out) : compute(a, out);
    }
    ferry_expression_destroy(a);
    return status;
}

/* Joining programs. Equal leaves and equal steps become one. What does not fit is NO_ROOM. */

enum { NO_ROOM = MAX_VALUES };

static bool are_one_leaf(leaf a, leaf b)
{
    if (!a.matrix || !b.matrix)
        return a.matrix == b.matrix && a.serial == b.serial;
    return a.matrix->storage == b.matrix->storage && a.matrix->rows == b.matrix->rows;
}

static uint8_t add_leaf(ferry_expression *to, leaf added)
{
    uint8_t i = 0;
    while (i < to->program.leaf_count && !are_one_leaf(to->leaves[i], added))
        i++;
    if (i == MAX_LEAVES)
        return NO_ROOM;
    to->leaves[i] = added;
    to->program.leaf_count += i == to->program.leaf_count;
    return i;
}

static uint8_t add_step(cell_program *to, cell_step added)
{
    uint8_t i = 0;
    while (i < to->step_count && memcmp(&to->steps[i], &added, sizeof added) != 0)
        i++;
    if (i == MAX_STEPS || memchr(added.in, NO_ROOM, sizeof added.in))
        return NO_ROOM;
    to->steps[i] = added;
    to->step_count += i == to->step_count;
    return MAX_LEAVES + i;
}

/* Returns the number that the result of `a` has in `to`, which borrows its matrices. */
static uint8_t add_expression(ferry_expression *to, const ferry_expression *a)
{
    uint8_t numbers[MAX_VALUES], result = NO_ROOM;
    for (size_t i = 0; i < a->program.leaf_count; i++)
        result = numbers[i] = add_leaf(to, a->leaves[i]);
    for (size_t i = 0; i < a->program.step_count; i++) {
        cell_step step = a->program.steps[i];
        for (size_t j = 0; j < MAX_OPERANDS; j++)
            step.in[j] = numbers[step.in[j]];
        result = numbers[MAX_LEAVES + i] = add_step(&to->program, step);
    }
    return result;
}

/* Operators */

typedef struct {
    operator_id op;
    size_t count;
    const ferry_expression *in[MAX_OPERANDS];
    size_t rows, cols;
    double blank;
    bool is_sparse;
    ferry_expression *computed[MAX_OPERANDS]; /* owned, for those of `in` that had to be */
} application;

static ferry_status check_operands(application *self, const ferry_matrix **out_model)
{
    const ferry_matrix *model = NULL;
    self->rows = self->cols = 1;
    for (size_t i = 0; i < self->count; i++) {
        const ferry_expression *a = self->in[i];
        const ferry_matrix *matrix = first_matrix(a);
        ferry_matrix *unused;
        model = model ? model : matrix;
        if (matrix)
            TRY(matrix_check(model, matrix, &unused));
        TRY(check_sizes_agree(self->rows, self->cols, a->rows, a->cols));
        self->rows = a->rows == 1 ? self->rows : a->rows;
        self->cols = a->cols == 1 ? self->cols : a->cols;
    }
    *out_model = model;
    return check_has_matrix(model);
}

/* Wraps the result of an operation that has succeeded, and destroys it. */
static ferry_status adopt(ferry_matrix *result, ferry_expression **out)
{
    ferry_status status = ferry_expression_matrix(result, out);
    ferry_matrix_destroy(result);
    return status;
}

static ferry_status compute_operand(application *self, size_t i)
{
    if (self->in[i]->program.step_count == 0)
        return FERRY_OK;
    ferry_matrix *cells;
    TRY(compute(self->in[i], &cells));
    TRY(adopt(cells, &self->computed[i]));
    self->in[i] = self->computed[i];
    return FERRY_OK;
}

static ferry_status apply_at_once(application *self, const ferry_matrix *model,
                                  ferry_expression **out)
{
    const ferry_matrix *in[MAX_OPERANDS] = {0};
    double number = 0;
    for (size_t i = 0; i < self->count; i++) {
        TRY(compute_operand(self, i));
        in[i] = self->in[i]->leaves[0].matrix;
        number = in[i] ? number : self->in[i]->leaves[0].number;
        if (!in[i] && self->op == OP_SELECT) { /* which takes only matrices */
            ferry_matrix *cell;
            TRY(ferry_matrix_constant(model->engine, model->type, 1, 1, number, &cell));
            TRY(adopt(cell, &self->computed[i]));
            in[i] = self->computed[i]->leaves[0].matrix;
        }
    }
    ferry_matrix *result = NULL;
    TRY(map_matrices(self->op, in, number, &result));
    return adopt(result, out);
}

static bool join_operands(const application *self, ferry_expression *joined)
{
    *joined = (ferry_expression){
        .rows = self->rows, .cols = self->cols, .blank = self->blank, .is_sparse = self->is_sparse};
    cell_step step = {.op = self->op, .count = self->count};
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        step.in[i] = i < self->count ? add_expression(joined, self->in[i]) : step.in[0];
    return add_step(&joined->program, step) != NO_ROOM;
}

static ferry_status apply_later(application *self, const ferry_matrix *model,
                                ferry_expression **out)
{
    /*
     * Within the pass, an operand that is repeated would be computed again for each repetition, and
     * a sparse one in a dense result might give its zeros a sign.
     */
    for (size_t i = 0; i < self->count; i++)
        if (self->in[i]->rows != self->rows || self->in[i]->cols != self->cols ||
            (self->in[i]->is_sparse && !self->is_sparse))
            TRY(compute_operand(self, i));

    ferry_expression joined;
    while (!join_operands(self, &joined)) {
        if (csr_of(self->in[0]) || csr_of(self->in[self->count - 1])) /* they might become dense */
            return apply_at_once(self, model, out);
        size_t longest = 0;
        for (size_t i = 1; i < self->count; i++)
            if (self->in[i]->program.step_count > self->in[longest]->program.step_count)
                longest = i;
        TRY(compute_operand(self, longest));
    }
    return copy_of(&joined, out);
}

/* Whether the operands' matrices are all dense, or all have the entries of `model`. */
static bool have_one_form(const application *self, const ferry_matrix *model)
{
    const csr *places = model->storage->compressed;
    if (ferry_matrix_is_sparse(model) &&
        (!places || places->pattern->count == 0 || self->op == OP_SELECT))
        return false;
    for (size_t i = 0; i < self->count; i++) {
        const ferry_matrix *matrix = first_matrix(self->in[i]);
        const csr *other = csr_of(self->in[i]);
        if (matrix &&
            (places ? !other || other->pattern != places->pattern : ferry_matrix_is_sparse(matrix)))
            return false;
    }
    return true;
}

/* Applies the operator where sparse operands have no entry. */
static void find_blank(application *self, ferry_type type)
{
    const ferry_expression *a = self->in[0], *b = self->in[self->count - 1];
    double blank = type == FERRY_F64 ? host_apply_f64(self->op, a->blank, b->blank)
                                     : host_apply_f32(self->op, (float)a->blank, (float)b->blank);
    self->is_sparse = blank == 0 && (a->is_sparse || b->is_sparse);
    self->blank = self->is_sparse ? 0 : blank;
}

static ferry_status apply(application self, ferry_expression **out)
{
    for (size_t i = 0; i < self.count; i++)
        TRY(check_arguments(self.in[i], out));
    const ferry_matrix *model;
    TRY(check_operands(&self, &model));

    bool can_wait = self.rows > 0 && self.cols > 0 && have_one_form(&self, model);
    if (can_wait && ferry_matrix_is_sparse(model))
        find_blank(&self, model->type);
    else if (can_wait)
        TRY(matrix_check_layout(model->type, self.rows, self.cols));
    ferry_status status = (can_wait ? apply_later : apply_at_once)(&self, model, out);
    for (size_t i = 0; i < self.count; i++)
        ferry_expression_destroy(self.computed[i]);
    return status;
}

ferry_status ferry_expression_unary(ferry_unary_op op, const ferry_expression *a,
                                    ferry_expression **out)
{
    application self = {.count = 1, .in = {a}};
    TRY(check_arguments(a, out));
    TRY(operator_of_unary(op, &self.op));
    return apply(self, out);
}

ferry_status ferry_expression_binary(ferry_binary_op op, const ferry_expression *a,
                                     const ferry_expression *b, ferry_expression **out)
{
    application self = {.count = 2, .in = {a, b}};
    TRY(check_arguments(b, out));
    TRY(operator_of_binary(op, first_matrix(b) ? NULL : &b->leaves[0].number, &self.op));
    return apply(self, out);
}

ferry_status ferry_expression_select(const ferry_expression *test, const ferry_expression *yes,
                                     const ferry_expression *no, ferry_expression **out)
{
    return apply((application){.op = OP_SELECT, .count = 3, .in = {test, yes, no}}, out);
}

/* Aggregates */

static ferry_status aggregate_squares(ferry_axis axis, const ferry_expression *a,
                                      ferry_matrix **out)
{
    ferry_expression *squares;
    TRY(apply((application){.op = OP_SQUARE, .count = 1, .in = {a}}, &squares));
    ferry_status status = ferry_expression_aggregate(FERRY_AGG_SUM, axis, squares, out);
    ferry_expression_destroy(squares);
    return status;
}

ferry_status ferry_expression_aggregate(ferry_aggregate aggregate, ferry_axis axis,
                                        const ferry_expression *a, ferry_matrix **out)
{
    TRY(check_computable(a, out));
    TRY(check_aggregate(aggregate, axis));
    if (a->program.step_count > 0 && aggregate == FERRY_AGG_SUM_SQUARES)
        return aggregate_squares(axis, a, out);
    bool zeros_add_nothing = a->is_sparse && aggregate == FERRY_AGG_SUM && axis == FERRY_OVER_ALL;
    if (a->program.step_count > 0 && aggregate_reads_once(aggregate) &&
        (!csr_of(a) || zeros_add_nothing)) {
        demand need;
        fusion chain = fusion_of(a, &need);
        return aggregate_fusion(aggregate, axis, &chain, need, out);
    }

    ferry_matrix *cells;
    TRY(compute(a, &cells));
    ferry_status status = ferry_matrix_aggregate(aggregate, axis, cells, out);
    ferry_matrix_destroy(cells);
    return status;
}
