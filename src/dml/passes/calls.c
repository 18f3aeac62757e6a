#include "dml/passes/calls.h"

#include "dml/builtins/absent.h"
#include "dml/builtins/lists.h"
#include "dml/passes/bind.h"
#include "dml/passes/modules.h"

#include <limits.h>
#include <string.h>

typedef struct {
    dml_program *program;
    const dml_function *caller;
    dml_expr *call;
    size_t results_wanted;
} site;

static ferry_status check_results(const site *at, const dml_signature *signature)
{
    size_t results = signature->result_count;
    if (at->results_wanted > results)
        return DML_MISTAKE("%s() returns %zu value%s, not %zu", at->call->name, results,
                           dml_plural(results), at->results_wanted);
    return FERRY_OK;
}

static ferry_status call_builtin(const site *at, const dml_builtin *builtin)
{
    dml_program *program = at->program;
    at->call->kind = DML_EXPR_BUILTIN;
    at->call->builtin = builtin;
    DML_TRY(check_results(at, builtin->signature));
    if (builtin->signature == dml_named_list.signature)
        return dml_bind_entries(&program->arena, at->call, &program->failure);
    return dml_bind_arguments(&program->arena, builtin->signature, at->call, &program->failure);
}

/* Functions written in DML */

static void reach(const site *at, dml_function *function)
{
    if (function->reached.caller)
        return;
    function->reached.caller = at->caller;
    function->reached.name = at->call->name;
    function->reached.place = at->call->place;
    at->program->last_reached->reached.next = function;
    at->program->last_reached = function;
    function->next = function->module->main.next;
    function->module->main.next = function;
}

/** Binds `*call`, which is the site's call or a copy of it. */
static ferry_status bind_function(const site *at, const dml_function *function, dml_expr *call)
{
    if (function->external)
        return DML_FAIL(FERRY_ERR_UNSUPPORTED, "%s() is written in Java, which Ferry cannot run",
                        call->name);
    /* A real run stops where a frame would be made. */
    if (function->frame && at->program->script.is_dry_run)
        return DML_FAIL(FERRY_ERR_UNSUPPORTED,
                        "Ferry does not support frames, and '%s' of %s() is one", function->frame,
                        call->name);
    call->kind = DML_EXPR_FUNCTION;
    call->function = function;
    DML_TRY(check_results(at, &function->signature));
    return dml_bind_arguments(&at->program->arena, &function->signature, call,
                              &at->program->failure);
}

static ferry_status call_function(const site *at, dml_function *function)
{
    reach(at, function); /* even if the call is wrong, so that a dry run looks inside */
    return bind_function(at, function, at->call);
}

static ferry_status call_in_namespace(const site *at)
{
    const dml_module *module = at->caller->module;
    const char *space = at->call->space, *name = at->call->name;
    dml_import *import = dml_names_find(&module->spaces, space);
    if (!import) {
        dml_suggestion suggestion = {.typed = space};
        dml_suggestion_offer_all(&suggestion, &module->spaces);
        dml_suggestion_explain(&suggestion, "no file is sourced as '%s'", space);
        return FERRY_ERR_ARGUMENT;
    }
    DML_TRY(dml_module_load_import(at->program, import));

    dml_function *function = dml_names_find(&import->module->functions, name);
    if (function)
        return call_function(at, function);
    dml_suggestion suggestion = {.typed = name};
    dml_suggestion_offer_all(&suggestion, &import->module->functions);
    dml_suggestion_explain(&suggestion, "%s has no function %s()", import->module->source.name,
                           name);
    return FERRY_ERR_ARGUMENT;
}

/* Builtins that Apache writes in DML */

static dml_function *find_entry_point(const dml_module *module, char kind, const char *name)
{
    char entry_point[NAME_MAX + sizeof "m_"]; /* the name is that of a file too */
    snprintf(entry_point, sizeof entry_point, "%c_%s", kind, name);
    return dml_names_find(&module->functions, entry_point);
}

static bool have_same_operands(const dml_expr *a, const dml_expr *b)
{
    return a->operand_count == b->operand_count &&
           memcmp(a->operands, b->operands, a->operand_count * sizeof(dml_expr *)) == 0;
}

/** If the arguments suit both, the choice waits until the kind of the first one is known. */
static ferry_status call_either(const site *at, dml_function *for_matrix, dml_function *otherwise)
{
    dml_expr first = *at->call, second = *at->call;
    if (bind_function(at, otherwise, &second) != FERRY_OK) {
        at->program->failure = at->call->place;
        return call_function(at, for_matrix);
    }
    if (bind_function(at, for_matrix, &first) != FERRY_OK)
        return call_function(at, otherwise);
    if (first.operand_count == 0 || !have_same_operands(&first, &second))
        return DML_FAIL(FERRY_ERR_UNSUPPORTED,
                        "Ferry cannot choose between %s() and %s(), as their parameters differ",
                        for_matrix->name, otherwise->name);
    reach(at, for_matrix);
    reach(at, otherwise);
    *at->call = first;
    at->call->unless_matrix = otherwise;
    return FERRY_OK;
}

/** SystemDS enters at m_NAME for a matrix, f_NAME for a frame and s_NAME for anything else. */
static ferry_status call_script(const site *at, const dml_module *module, const char *name)
{
    dml_function *for_matrix = find_entry_point(module, 'm', name);
    dml_function *otherwise = find_entry_point(module, 's', name);
    if (for_matrix && otherwise)
        return call_either(at, for_matrix, otherwise);
    if (for_matrix || otherwise)
        return call_function(at, for_matrix ? for_matrix : otherwise);
    if (find_entry_point(module, 'f', name))
        return DML_FAIL(FERRY_ERR_UNSUPPORTED, "Ferry does not support frames, and %s() takes one",
                        name);
    return DML_MISTAKE("%s defines neither m_%s() nor s_%s()", module->source.name, name, name);
}

static ferry_status refuse_name(const site *at, const char *name)
{
    if (*name == '&' || *name == '|')
        return DML_MISTAKE("DML has no '%s'; use '%c'", name, *name);
    if (strcmp(name, "ifdef") == 0)
        return DML_MISTAKE("ifdef() takes a $argument and a default, as in x = ifdef($x, 1)");
    if (strcmp(name, "exists") == 0)
        return DML_MISTAKE("exists() takes the name of one variable, as in if (exists(x))");
    if (dml_builtin_is_script(name))
        return DML_FAIL(FERRY_ERR_IO,
                        "%s() is written in DML, and builtin/%s.dml is not on the search path; %s",
                        name, name, DML_FETCH_ADVICE);

    dml_suggestion suggestion = {.typed = name};
    dml_suggestion_offer_all(&suggestion, &at->caller->module->functions);
    dml_builtin_offer_names(&suggestion);
    dml_builtin_offer_scripts(&suggestion);
    dml_suggestion_explain(&suggestion, "%s() is neither defined here nor a builtin of Ferry's",
                           name);
    return FERRY_ERR_ARGUMENT;
}

ferry_status dml_resolve_call(dml_program *program, const dml_function *caller, dml_expr *call,
                              size_t results_wanted)
{
    const site at = {program, caller, call, results_wanted};
    if (call->space)
        return call_in_namespace(&at);

    /* A file's own functions hide builtins of the same name. */
    dml_function *function = dml_names_find(&caller->module->functions, call->name);
    if (function)
        return call_function(&at, function);

    const dml_builtin *builtin = dml_builtin_find(call->name);
    if (builtin)
        return call_builtin(&at, builtin);
    DML_TRY(dml_builtin_check_supported(call->name));

    const char *name = dml_builtin_script_name(call->name);
    dml_module *script;
    DML_TRY(dml_module_load_builtin(program, name, &script));
    return script ? call_script(&at, script, name) : refuse_name(&at, name);
}
