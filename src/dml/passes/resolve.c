#include "dml/passes/resolve.h"

#include "dml/builtins/builtin.h"
#include "dml/passes/calls.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    dml_program *program;
    const dml_function *function;
    dml_names slots; /* each variable's number */
    bool certain;    /* whether every run that gets so far reaches what is being resolved */
} resolver;

/* Variables. There is one scope for a whole function, so they are all declared first. */

static ferry_status declare(resolver *self, const char *name)
{
    if (dml_names_find(&self->slots, name))
        return FERRY_OK;
    size_t *slot = dml_arena_alloc(&self->program->arena, 1, sizeof *slot);
    if (!slot)
        return DML_OUT_OF_MEMORY();
    *slot = self->slots.count;
    return dml_names_add(&self->slots, &self->program->arena, name, slot);
}

static ferry_status declare_assigned(resolver *self, const dml_statement *statement)
{
    for (; statement; statement = statement->next) {
        for (size_t i = 0; i < statement->target_count; i++)
            if (statement->targets[i]->kind == DML_EXPR_VARIABLE)
                DML_TRY(declare(self, statement->targets[i]->name));
        DML_TRY(declare_assigned(self, statement->body));
        DML_TRY(declare_assigned(self, statement->otherwise));
    }
    return FERRY_OK;
}

static ferry_status resolve_variable(const resolver *self, dml_expr *variable)
{
    const size_t *slot = dml_names_find(&self->slots, variable->name);
    if (slot) {
        variable->slot = *slot;
        return FERRY_OK;
    }
    dml_suggestion suggestion = {.typed = variable->name};
    dml_suggestion_offer_all(&suggestion, &self->slots);
    dml_suggestion_offer(&suggestion, "TRUE");
    dml_suggestion_offer(&suggestion, "FALSE");
    dml_suggestion_explain(&suggestion, "there is no variable '%s'", variable->name);
    return FERRY_ERR_ARGUMENT;
}

/* $arguments */

static const char *find_argument(const resolver *self, const char *name)
{
    const dml_script *script = &self->program->script;
    for (size_t i = 0; i < script->argument_count; i++)
        if (strcmp(script->arguments[i].name, name) == 0)
            return script->arguments[i].value;
    return NULL;
}

static ferry_status resolve_argument(resolver *self, dml_expr *argument)
{
    const char *name = argument->name, *chars = find_argument(self, name);
    if (!chars && isdigit((unsigned char)*name))
        return DML_MISTAKE("the script needs $%s; give it with -args", name);
    if (!chars)
        return DML_MISTAKE("the script needs $%s; give it with -nvargs %s=VALUE", name, name);

    dml_value value = dml_parse_scalar(chars);
    if (value.kind == DML_UNSET) {
        *dml_new_string(&value) = dml_text_in_arena(&self->program->arena, chars, strlen(chars));
        if (!value.string)
            return DML_OUT_OF_MEMORY();
    }
    argument->kind = DML_EXPR_LITERAL;
    argument->literal = value;
    return FERRY_OK;
}

/* ifdef() and exists(), which look like calls but take names */

static bool is_call_of(const dml_expr *expr, const char *name, size_t argument_count)
{
    return expr->kind == DML_EXPR_CALL && !expr->space && strcmp(expr->name, name) == 0 &&
           expr->operand_count == argument_count;
}

static bool is_ifdef(const dml_expr *expr)
{
    return is_call_of(expr, "ifdef", 2) && expr->operands[0]->kind == DML_EXPR_ARGUMENT;
}

/** The x of exists(x) or exists("x"). NULL if `expr` is anything else. */
static const char *name_tested(const resolver *self, const dml_expr *expr)
{
    if (!is_call_of(expr, "exists", 1) ||
        dml_names_find(&self->function->module->functions, expr->name))
        return NULL;
    const dml_expr *operand = expr->operands[0];
    if (operand->kind == DML_EXPR_LITERAL && operand->literal.kind == DML_STRING)
        return operand->literal.string->chars;
    return operand->kind == DML_EXPR_VARIABLE ? operand->name : NULL;
}

static void resolve_exists(const resolver *self, dml_expr *expr, const char *name)
{
    if (dml_names_find(&self->slots, name)) {
        expr->kind = DML_EXPR_EXISTS;
        *expr->operands[0] =
            (dml_expr){.kind = DML_EXPR_VARIABLE, .place = expr->place, .name = name};
    } else {
        *expr = (dml_expr){
            .kind = DML_EXPR_LITERAL, .place = expr->place, .literal = dml_boolean(false)};
    }
}

/* The walk */

static ferry_status resolve_node(resolver *self, dml_expr *expr, size_t results_wanted)
{
    while (results_wanted == 1 && is_ifdef(expr))
        *expr = *expr->operands[find_argument(self, expr->operands[0]->name) ? 0 : 1];

    const char *tested = results_wanted == 1 ? name_tested(self, expr) : NULL;
    if (tested)
        resolve_exists(self, expr, tested);

    self->program->failure = expr->place;
    switch (expr->kind) {
    case DML_EXPR_VARIABLE:
        return resolve_variable(self, expr);
    case DML_EXPR_ARGUMENT:
        return resolve_argument(self, expr);
    case DML_EXPR_CALL:
        return dml_resolve_call(self->program, self->function, expr, results_wanted);
    case DML_EXPR_VECTOR:
        expr->kind = DML_EXPR_BUILTIN;
        expr->builtin = dml_builtin_find("list");
        return FERRY_OK;
    default:
        return FERRY_OK;
    }
}

static ferry_status check_literals(const resolver *self, const dml_expr *expr)
{
    if (!self->program->script.is_dry_run || expr->kind != DML_EXPR_BUILTIN ||
        !expr->builtin->signature->check_literal)
        return FERRY_OK;
    self->program->failure = expr->place;
    for (size_t i = 0; i < expr->operand_count; i++)
        if (expr->operands[i] && expr->operands[i]->kind == DML_EXPR_LITERAL)
            DML_TRY(expr->builtin->signature->check_literal(i, &expr->operands[i]->literal));
    return FERRY_OK;
}

/** Turns `expr` into the error that has just been raised about it, unless that cannot wait. */
static ferry_status refuse(const resolver *self, dml_expr *expr, ferry_status status)
{
    dml_program *program = self->program;
    if (status == FERRY_ERR_HOST_MEMORY || (self->certain && !program->script.is_dry_run))
        return status;
    if (program->script.is_dry_run)
        DML_TRY(dml_program_list_failure(program, self->function));

    const char *message = ferry_error_message();
    *expr = (dml_expr){
        .kind = DML_EXPR_REFUSAL,
        .place = program->failure,
        .refusal = dml_arena_copy(&program->arena, message, strlen(message)),
    };
    return expr->refusal ? FERRY_OK : DML_OUT_OF_MEMORY();
}

static ferry_status resolve_expr(resolver *self, dml_expr *expr, size_t results_wanted)
{
    if (!expr)
        return FERRY_OK;
    ferry_status status = resolve_node(self, expr, results_wanted);
    dml_expr **operands = expr->operands;
    size_t operand_count = expr->operand_count;
    if (status != FERRY_OK)
        DML_TRY(refuse(self, expr, status));

    /* A refusal's former operands never run, but a dry run must not overlook what is in them. */
    for (size_t i = 0; i < operand_count; i++)
        DML_TRY(resolve_expr(self, operands[i], 1));
    status = check_literals(self, expr);
    return status == FERRY_OK ? FERRY_OK : refuse(self, expr, status);
}

static ferry_status resolve_block(resolver *self, dml_statement *statement, bool certain)
{
    for (; statement; statement = statement->next) {
        self->certain = certain;
        bool assigns = statement->kind == DML_STATEMENT_ASSIGN;
        DML_TRY(resolve_expr(self, statement->value, assigns ? statement->target_count : 1));
        DML_TRY(resolve_expr(self, statement->last, 1));
        DML_TRY(resolve_expr(self, statement->step, 1));
        for (size_t i = 0; i < statement->target_count; i++)
            DML_TRY(resolve_expr(self, statement->targets[i], 1));
        DML_TRY(resolve_block(self, statement->body, false));
        DML_TRY(resolve_block(self, statement->otherwise, false));
    }
    return FERRY_OK;
}

ferry_status dml_resolve(dml_program *program, dml_function *function)
{
    resolver self = {.program = program, .function = function};
    const dml_signature *signature = &function->signature;
    for (size_t i = 0; i < signature->parameter_count; i++)
        DML_TRY(declare(&self, signature->parameters[i].name));
    for (size_t i = 0; i < signature->result_count; i++)
        DML_TRY(declare(&self, function->results[i]->name));
    DML_TRY(declare_assigned(&self, function->body));
    function->slot_count = self.slots.count;

    for (size_t i = 0; i < signature->parameter_count; i++)
        DML_TRY(resolve_expr(&self, function->defaults[i], 1));
    for (size_t i = 0; i < signature->result_count; i++)
        DML_TRY(resolve_expr(&self, function->results[i], 1));
    return resolve_block(&self, function->body, function == &program->modules->main);
}
