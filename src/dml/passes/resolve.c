#include "dml/passes/resolve.h"

#include "dml/builtins/lists.h"
#include "dml/passes/bind.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    dml_program *program;
    const dml_module *module;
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

static bool is_ifdef(const dml_expr *expr)
{
    return expr->kind == DML_EXPR_CALL && !expr->space && strcmp(expr->name, "ifdef") == 0 &&
           expr->operand_count == 2 && expr->operands[0]->kind == DML_EXPR_ARGUMENT;
}

/* Calls */

static ferry_status find_namespace(const resolver *self, const char *space, const dml_module **out)
{
    dml_suggestion suggestion = {.typed = space};
    for (const dml_import *import = self->module->imports; import; import = import->next) {
        *out = import->module;
        if (strcmp(import->space, space) == 0)
            return FERRY_OK;
        dml_suggestion_offer(&suggestion, import->space);
    }
    dml_suggestion_explain(&suggestion, "no file is sourced as '%s'", space);
    return FERRY_ERR_ARGUMENT;
}

static ferry_status refuse_callee(const dml_module *module, const dml_expr *call)
{
    const char *name = call->name;
    if (*name == '&' || *name == '|')
        return DML_MISTAKE("DML has no '%s'; use '%c'", name, *name);
    if (strcmp(name, "ifdef") == 0)
        return DML_MISTAKE("ifdef() takes a $argument and a default, as in x = ifdef($x, 1)");
    if (!call->space && dml_builtin_is_unsupported(name))
        return DML_FAIL(FERRY_ERR_UNSUPPORTED, "Ferry does not support the builtin %s()", name);

    dml_suggestion suggestion = {.typed = name};
    dml_suggestion_offer_all(&suggestion, &module->functions);
    if (call->space) {
        dml_suggestion_explain(&suggestion, "%s has no function %s()", module->source.name, name);
    } else {
        dml_builtin_offer_names(&suggestion);
        dml_suggestion_explain(&suggestion, "%s() is neither defined here nor a builtin of Ferry's",
                               name);
    }
    return FERRY_ERR_ARGUMENT;
}

/** A file's own functions hide builtins of the same name. */
static ferry_status resolve_callee(const resolver *self, dml_expr *call, const dml_signature **out)
{
    const dml_module *module = self->module;
    if (call->space)
        DML_TRY(find_namespace(self, call->space, &module));

    const dml_function *function = dml_names_find(&module->functions, call->name);
    const dml_builtin *builtin = call->space ? NULL : dml_builtin_find(call->name);
    if (function && function->external)
        return DML_FAIL(FERRY_ERR_UNSUPPORTED, "%s() is written in Java, which Ferry cannot run",
                        call->name);
    if (function) {
        call->kind = DML_EXPR_FUNCTION;
        call->function = function;
        *out = &function->signature;
    } else if (builtin) {
        call->kind = DML_EXPR_BUILTIN;
        call->builtin = builtin;
        *out = builtin->signature;
    } else {
        return refuse_callee(module, call);
    }
    return FERRY_OK;
}

/** Whether `call` has arguments, and a name for each. */
static bool names_all_arguments(const dml_expr *call)
{
    for (size_t i = 0; i < call->operand_count; i++)
        if (!call->operands[i]->label)
            return false;
    return call->operand_count > 0;
}

/** The names in list(a = x) are data. As in SystemDS, they count only if every entry has one. */
static ferry_status bind_entries(dml_arena *arena, dml_expr *call)
{
    if (!names_all_arguments(call))
        return FERRY_OK;
    size_t count = call->operand_count;
    dml_expr **operands = dml_arena_alloc(arena, 2 * count, sizeof(dml_expr *));
    dml_expr *names = dml_arena_alloc(arena, count, sizeof *names);
    if (!operands || !names)
        return DML_OUT_OF_MEMORY();
    dml_names seen = {0};
    for (size_t i = 0; i < count; i++) {
        dml_expr *entry = call->operands[i];
        if (dml_names_find(&seen, entry->label))
            return DML_MISTAKE("list() is given '%s' twice", entry->label);
        DML_TRY(dml_names_add(&seen, arena, entry->label, entry));
        names[i] = (dml_expr){.kind = DML_EXPR_LITERAL, .place = entry->place};
        *dml_new_string(&names[i].literal) =
            dml_text_in_arena(arena, entry->label, strlen(entry->label));
        if (!names[i].literal.string)
            return DML_OUT_OF_MEMORY();
        operands[2 * i] = &names[i];
        operands[2 * i + 1] = entry;
    }
    call->builtin = &dml_named_list;
    call->operands = operands;
    call->operand_count = 2 * count;
    return FERRY_OK;
}

static ferry_status resolve_call(resolver *self, dml_expr *call, size_t results_wanted)
{
    const dml_signature *signature;
    DML_TRY(resolve_callee(self, call, &signature));
    size_t results = signature->result_count;
    if (results_wanted > results)
        return DML_MISTAKE("%s() returns %zu value%s, not %zu", call->name, results,
                           dml_plural(results), results_wanted);
    if (signature == dml_named_list.signature)
        return bind_entries(&self->program->arena, call);
    return dml_bind_arguments(&self->program->arena, signature, call, &self->program->failure);
}

/* The walk */

static ferry_status resolve_node(resolver *self, dml_expr *expr, size_t results_wanted)
{
    while (results_wanted == 1 && is_ifdef(expr))
        *expr = *expr->operands[find_argument(self, expr->operands[0]->name) ? 0 : 1];

    self->program->failure = expr->place;
    switch (expr->kind) {
    case DML_EXPR_VARIABLE:
        return resolve_variable(self, expr);
    case DML_EXPR_ARGUMENT:
        return resolve_argument(self, expr);
    case DML_EXPR_CALL:
        return resolve_call(self, expr, results_wanted);
    case DML_EXPR_VECTOR:
        expr->kind = DML_EXPR_BUILTIN;
        expr->builtin = dml_builtin_find("list");
        return FERRY_OK;
    default:
        return FERRY_OK;
    }
}

/** Turns `expr` into the error that has just been raised about it. */
static ferry_status postpone_failure(resolver *self, dml_expr *expr)
{
    const char *message = ferry_error_message();
    *expr = (dml_expr){
        .kind = DML_EXPR_REFUSAL,
        .place = self->program->failure,
        .refusal = dml_arena_copy(&self->program->arena, message, strlen(message)),
    };
    return expr->refusal ? FERRY_OK : DML_OUT_OF_MEMORY();
}

static ferry_status resolve_expr(resolver *self, dml_expr *expr, size_t results_wanted)
{
    if (!expr)
        return FERRY_OK;
    ferry_status status = resolve_node(self, expr, results_wanted);
    if (status != FERRY_OK)
        return self->certain || status == FERRY_ERR_HOST_MEMORY ? status
                                                                : postpone_failure(self, expr);
    for (size_t i = 0; i < expr->operand_count; i++)
        DML_TRY(resolve_expr(self, expr->operands[i], 1));
    return FERRY_OK;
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

ferry_status dml_resolve(dml_program *program, const dml_module *module, dml_function *function)
{
    resolver self = {.program = program, .module = module};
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
    return resolve_block(&self, function->body, function == &module->main);
}
