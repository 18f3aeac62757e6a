#include "dml/passes/bind.h"

#include "dml/builtins/lists.h"

#include <string.h>

static ferry_status bind_by_name(const dml_signature *signature, const char *callee,
                                 dml_expr *argument, dml_expr **bound)
{
    dml_suggestion suggestion = {.typed = argument->label};
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const char *name = signature->parameters[i].name;
        if (strcmp(name, argument->label) != 0) {
            dml_suggestion_offer(&suggestion, name);
        } else if (bound[i]) {
            return DML_MISTAKE("%s() is given '%s' twice", callee, name);
        } else {
            bound[i] = argument;
            return FERRY_OK;
        }
    }
    dml_suggestion_explain(&suggestion, "%s() has no parameter '%s'", callee, argument->label);
    return FERRY_ERR_ARGUMENT;
}

/**
 * Whether every parameter has its argument in its place, with no name or the start of its own.
 * SystemML ignored names, so its scripts have `pad=0, pad=0` for `padh` and `padw`.
 */
static bool is_complete_and_in_order(const dml_signature *signature, const dml_expr *call)
{
    if (call->operand_count != signature->parameter_count)
        return false;
    for (size_t i = 0; i < call->operand_count; i++) {
        const char *label = call->operands[i]->label;
        if (!label)
            continue;
        if (strncmp(label, signature->parameters[i].name, strlen(label)) != 0)
            return false;
        for (size_t other = 0; other < signature->parameter_count; other++)
            if (other != i && strcmp(label, signature->parameters[other].name) == 0)
                return false;
    }
    return true;
}

ferry_status dml_bind_arguments(dml_arena *arena, const dml_signature *signature, dml_expr *call,
                                dml_place *blame)
{
    if (is_complete_and_in_order(signature, call))
        return FERRY_OK;
    size_t count = signature->parameter_count;
    if (call->operand_count > count && !signature->variadic)
        return DML_MISTAKE("%s() has %zu parameter%s, but is given %zu argument%s", call->name,
                           count, dml_plural(count), call->operand_count,
                           dml_plural(call->operand_count));
    if (call->operand_count > count)
        count = call->operand_count;
    dml_expr **bound = dml_arena_alloc(arena, count, sizeof(dml_expr *));
    if (!bound)
        return DML_OUT_OF_MEMORY();

    for (size_t i = 0; i < call->operand_count; i++) {
        dml_expr *argument = call->operands[i];
        if (argument->label && bind_by_name(signature, call->name, argument, bound) != FERRY_OK) {
            *blame = argument->place;
            return FERRY_ERR_ARGUMENT;
        }
    }
    for (size_t i = 0, vacant = 0; i < call->operand_count; i++) {
        if (call->operands[i]->label)
            continue;
        while (bound[vacant])
            vacant++;
        bound[vacant] = call->operands[i];
    }
    for (size_t i = 0; i < signature->parameter_count; i++)
        if (!bound[i] && signature->parameters[i].presence == DML_REQUIRED)
            return DML_MISTAKE("%s() needs a value for '%s'", call->name,
                               signature->parameters[i].name);

    call->operands = bound;
    call->operand_count = count;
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

ferry_status dml_bind_entries(dml_arena *arena, dml_expr *call, dml_place *blame)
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
        *blame = entry->place;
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
