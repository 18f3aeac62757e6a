#include "dml/passes/fuse.h"

#include "dml/builtins/fusible.h"
#include "dml/passes/patterns.h"

#include <stdlib.h>

enum {
    /* A deferred value keeps its operands alive, so it does not wait long. */
    MOST_STATEMENTS = 16,
    /* To compute a cheap chain twice moves fewer bytes than to store it, and read it twice. */
    MOST_PASSES = 2,
    MOST_PARAMETERS = 64,
};

/* Within an expression */

static dml_fusion fusion_of(const dml_expr *expr)
{
    if (expr->kind == DML_EXPR_UNARY)
        return (dml_fusion){.form = DML_FUSES_UNARY, .op = expr->unary};
    if (expr->kind == DML_EXPR_BINARY)
        return (dml_fusion){.form = DML_FUSES_BINARY, .op = expr->binary};
    if (expr->kind != DML_EXPR_BUILTIN)
        return (dml_fusion){0};
    if (is_builtin(expr, "%*%") && expr->operand_count == 2) /* with more, it has masks */
        return (dml_fusion){.form = DML_FUSES_OUTER_PRODUCT};

    size_t given = 0;
    for (size_t i = 0; i < expr->operand_count; i++)
        given += expr->operands[i] != NULL;
    dml_fusion fusion = dml_cellwise_fusion(expr->builtin);
    if (fusion.form == DML_FUSES_NOT)
        fusion = dml_aggregate_fusion(expr->builtin, given);
    return given == dml_fusion_arity(fusion) ? fusion : (dml_fusion){0};
}

/** Whether its operands go on into the pass of whatever reads it. */
static bool is_cellwise(const dml_expr *expr)
{
    dml_fusion_form form = expr->fusion.form;
    return form == DML_FUSES_UNARY || form == DML_FUSES_BINARY || form == DML_FUSES_SELECT;
}

static bool takes_deferred_at(const dml_expr *expr, size_t operand)
{
    if (expr->kind == DML_EXPR_FUNCTION)
        return !expr->unless_matrix && operand < MOST_PARAMETERS &&
               expr->function->takes_deferred >> operand & 1;
    return expr->fusion.form != DML_FUSES_NOT && expr->fusion.form != DML_FUSES_OUTER_PRODUCT;
}

static void mark_expr(dml_expr *expr, bool may_defer)
{
    if (!expr)
        return;
    expr->fusion = fusion_of(expr);
    expr->may_defer = may_defer;
    for (size_t i = 0; i < expr->operand_count; i++)
        mark_expr(expr->operands[i], takes_deferred_at(expr, i));
}

static bool is_cheap_operator(const dml_expr *expr)
{
    int op = expr->fusion.op;
    if (expr->fusion.form == DML_FUSES_UNARY)
        return op == FERRY_OP_NEGATE || op == FERRY_OP_NOT || op == FERRY_OP_ABS;
    if (expr->fusion.form == DML_FUSES_SELECT)
        return true;
    if (op != FERRY_OP_POWER)
        return op != FERRY_OP_DIVIDE && op != FERRY_OP_QUOTIENT && op != FERRY_OP_REMAINDER;
    const dml_expr *exponent = expr->operands[1];
    return exponent->kind == DML_EXPR_LITERAL && dml_is_number(&exponent->literal) &&
           dml_number(&exponent->literal) == 2;
}

/** Whether the pass that ends in `expr` takes less time to compute than to read. */
static bool is_cheap(const dml_expr *expr)
{
    if (!expr || !is_cellwise(expr))
        return !expr || expr->kind != DML_EXPR_FUNCTION;
    for (size_t i = 0; i < expr->operand_count; i++)
        if (!is_cheap(expr->operands[i]))
            return false;
    return is_cheap_operator(expr);
}

/* Across statements */

/** What becomes of the value that a variable has been given. */
typedef struct {
    size_t slot;
    const dml_expr *pass; /* where the last pass that read it ends */
    size_t passes;
    bool is_repeated; /* in one of those */
    bool has_ended, must_be_stored;
} fate;

/** `pass` is where the pass that `expr` belongs to ends. */
static void follow_expr(fate *value, const dml_expr *expr, const dml_expr *pass)
{
    if (!expr)
        return;
    if (dml_expr_is_variable(expr) && expr->slot == value->slot) {
        value->must_be_stored |= !expr->may_defer;
        value->has_ended |= expr->kind == DML_EXPR_LAST_USE;
        value->passes += pass != value->pass;
        value->is_repeated |= pass->is_repeated;
        value->pass = pass;
    }
    for (size_t i = 0; i < expr->operand_count; i++) {
        const dml_expr *operand = expr->operands[i];
        bool joins = operand && operand->may_defer &&
                     (is_cellwise(operand) || dml_expr_is_variable(operand));
        follow_expr(value, operand, joins ? pass : operand);
    }
}

/** It may pass branches that leave it alone, but no loop, which could last any time. */
static void follow_statement(fate *value, const dml_statement *statement, size_t *statements)
{
    ++*statements;
    value->must_be_stored |= *statements > MOST_STATEMENTS ||
                             statement->kind == DML_STATEMENT_WHILE ||
                             statement->kind == DML_STATEMENT_FOR;
    if (value->must_be_stored)
        return;
    follow_expr(value, statement->value, statement->value);
    for (size_t i = 0; i < statement->target_count && !value->has_ended; i++)
        follow_expr(value, statement->targets[i], statement->targets[i]);

    const dml_statement *branches[] = {statement->body, statement->otherwise};
    for (size_t i = 0; i < 2 && !value->has_ended; i++) {
        fate within = {.slot = value->slot};
        for (const dml_statement *s = branches[i]; s && !within.must_be_stored; s = s->next)
            follow_statement(&within, s, statements);
        value->must_be_stored |= within.must_be_stored || within.passes > 0;
    }
}

/** Whether it can stay deferred through the statements from `first`, which have been marked. */
static bool can_wait(fate *value, const dml_statement *first)
{
    size_t statements = 0;
    for (; first && !value->has_ended && !value->must_be_stored; first = first->next)
        follow_statement(value, first, &statements);
    value->is_repeated |= value->passes > 1;
    return value->has_ended && !value->must_be_stored && value->passes <= MOST_PASSES;
}

/** NULL unless the statement gives one variable a value that could be deferred. */
static const dml_expr *deferrable_target(const dml_statement *statement)
{
    if (statement->kind != DML_STATEMENT_ASSIGN || statement->target_count != 1)
        return NULL;
    const dml_expr *source = statement->value, *target = statement->targets[0];
    bool can_defer = is_cellwise(source) || source->fusion.form == DML_FUSES_OUTER_PRODUCT ||
                     source->kind == DML_EXPR_FUNCTION;
    return can_defer && target->kind == DML_EXPR_VARIABLE ? target : NULL;
}

static void defer_assignment(const dml_statement *statement)
{
    const dml_expr *target = deferrable_target(statement);
    if (!target)
        return;
    dml_expr *source = statement->value;
    fate value = {.slot = target->slot};
    source->may_defer =
        can_wait(&value, statement->next) && (!value.is_repeated || is_cheap(source));
    source->is_repeated = source->may_defer && value.is_repeated;
}

static void mark_block(dml_statement *block)
{
    dml_backwards walk = dml_backwards_from_end(block);
    for (dml_statement *statement; (statement = dml_backwards_next(&walk));) {
        mark_expr(statement->value, false);
        mark_expr(statement->last, false);
        mark_expr(statement->step, false);
        for (size_t i = 0; i < statement->target_count; i++)
            mark_expr(statement->targets[i], false);
        mark_block(statement->body);
        mark_block(statement->otherwise);
        defer_assignment(statement);
    }
}

/* Across calls. What a value costs is not known there, so it may join only one pass. */

static void defer_result(const dml_function *function)
{
    const dml_statement *last = function->body;
    if (!last || function->signature.result_count != 1)
        return;
    while (last->next)
        last = last->next;
    const dml_expr *target = deferrable_target(last);
    last->value->is_result = target && target->slot == function->results[0]->slot;
}

static void defer_parameters(dml_function *function)
{
    size_t count = function->signature.parameter_count;
    for (size_t slot = 0; slot < count && slot < MOST_PARAMETERS; slot++) {
        fate value = {.slot = slot};
        for (size_t i = 0; i < count; i++)
            follow_expr(&value, function->defaults[i], function->defaults[i]);
        if (function->signature.parameters[slot].type == DML_TYPE_MATRIX &&
            can_wait(&value, function->body) && !value.is_repeated)
            function->takes_deferred |= (uint64_t)1 << slot;
    }
}

ferry_status dml_mark_fusion(dml_function *script)
{
    size_t count = 1;
    for (const dml_function *callee = script->reached.next; callee; callee = callee->reached.next)
        count++;
    dml_function **functions = malloc(count * sizeof(dml_function *));
    if (!functions)
        return DML_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++, script = script->reached.next)
        functions[i] = script;

    /* Callees mostly come after their callers. One that is not yet marked takes nothing deferred.
     */
    while (count-- > 0) {
        mark_block(functions[count]->body);
        defer_result(functions[count]);
        defer_parameters(functions[count]);
    }
    free(functions);
    return FERRY_OK;
}
