#include "dml/run/evaluate.h"

#include "dml/builtins/builtin.h"
#include "dml/run/defer.h"
#include "dml/run/label.h"
#include "dml/run/profile.h"
#include "dml/values/indexing.h"
#include "dml/values/operators.h"

#include <ctype.h>

__attribute__((always_inline)) static inline ferry_status
evaluate(dml_machine *machine, const dml_expr *expr, dml_value *out);
static ferry_status execute(dml_machine *machine, const dml_statement *statement);

/** Its operands are ready. The result is for dml_profile_end(). */
static inline int64_t begin_operation(const dml_machine *machine, const dml_expr *expr,
                                      const char *operation)
{
    if (machine->traced)
        dml_label(machine, expr, operation);
    return dml_profile_begin(machine->environment);
}

/** Runs it as part of a pass if it can be one. Otherwise `*out` is still unset. */
static inline ferry_status try_fused(const dml_machine *machine, const dml_expr *expr,
                                     dml_value *operands, dml_value *out)
{
    size_t numbers = 0, count = dml_fusion_arity(expr->fusion);
    while (numbers < count && dml_is_number(&operands[numbers]))
        numbers++;
    if (numbers == count)
        return FERRY_OK;
    bool may_defer = expr->may_defer || (expr->is_result && machine->frame->call->may_defer);
    return dml_apply_fused(expr->fusion, may_defer, operands, out);
}

static ferry_status end_operation(const dml_machine *machine, const char *operation, int64_t begun,
                                  dml_kind result)
{
    return (result == DML_DEFERRED ? dml_profile_end_deferred
                                   : dml_profile_end)(machine->environment, operation, begun);
}

/* Expressions */

static ferry_status find_variable(dml_machine *machine, const dml_expr *expr, dml_value **out)
{
    if (expr->kind == DML_EXPR_REFUSAL)
        return DML_MISTAKE("%s", expr->refusal);
    *out = &machine->variables[expr->slot];
    if ((*out)->kind == DML_UNSET)
        return DML_MISTAKE("'%s' has not been given a value", expr->name);
    return FERRY_OK;
}

static ferry_status evaluate_literal(dml_machine *machine, const dml_expr *expr, dml_value *out)
{
    (void)machine;
    return dml_value_copy(&expr->literal, out);
}

static ferry_status evaluate_variable(dml_machine *machine, const dml_expr *expr, dml_value *out)
{
    dml_value *variable;
    DML_TRY(find_variable(machine, expr, &variable));
    return dml_value_copy(variable, out);
}

static ferry_status evaluate_last_use(dml_machine *machine, const dml_expr *expr, dml_value *out)
{
    dml_value *variable;
    DML_TRY(find_variable(machine, expr, &variable));
    *out = dml_value_take(variable);
    return FERRY_OK;
}

static ferry_status evaluate_exists(dml_machine *machine, const dml_expr *expr, dml_value *out)
{
    *out = dml_boolean(machine->variables[expr->operands[0]->slot].kind != DML_UNSET);
    return FERRY_OK;
}

static ferry_status evaluate_refusal(dml_machine *machine, const dml_expr *expr, dml_value *out)
{
    (void)machine;
    (void)out;
    return DML_MISTAKE("%s", expr->refusal);
}

/** Pushes `count` values, and evaluates the operands of `expr` into the first of them. */
static ferry_status push_operands(dml_machine *machine, const dml_expr *expr, size_t count,
                                  dml_value **out)
{
    DML_TRY(dml_machine_push(machine, count, out));
    for (size_t i = 0; i < expr->operand_count; i++)
        if (expr->operands[i])
            DML_TRY(evaluate(machine, expr->operands[i], *out + i));
    return FERRY_OK;
}

/** Pushes the value of `expr`, converted to `type`. */
static ferry_status push_as(dml_machine *machine, const dml_expr *expr, dml_type type,
                            dml_value **out)
{
    DML_TRY(dml_machine_blame(machine, expr, dml_machine_push(machine, 1, out)));
    DML_TRY(evaluate(machine, expr, *out));
    if (dml_value_is(*out, type))
        return FERRY_OK;
    return dml_machine_blame(machine, expr, dml_value_convert(*out, type));
}

/** For a condition or the bound of a loop: an int or a boolean. */
static inline ferry_status evaluate_integer(dml_machine *machine, const dml_expr *expr,
                                            dml_type type, int64_t *out)
{
    dml_value value = {0};
    ferry_status status = evaluate(machine, expr, &value);
    if (status == FERRY_OK && !dml_value_is(&value, type))
        status = dml_machine_blame(machine, expr, dml_value_convert(&value, type));
    *out = value.integer;
    dml_value_release(&value);
    return status;
}

static ferry_status evaluate_unary(dml_machine *machine, const dml_expr *expr, dml_value *out)
{
    dml_value *operand;
    DML_TRY(push_operands(machine, expr, 1, &operand));
    const char *name = expr->unary == FERRY_OP_NOT ? "!X" : "-X";
    int64_t begun = begin_operation(machine, expr, name);
    DML_TRY(try_fused(machine, expr, operand, out));
    if (out->kind == DML_UNSET)
        DML_TRY(dml_apply_unary(expr->unary, operand, out));
    dml_machine_pop(machine, operand);
    return dml_is_number(out) ? FERRY_OK : end_operation(machine, name, begun, out->kind);
}

static ferry_status apply_and_release(dml_machine *machine, const dml_expr *expr, dml_value pair[2],
                                      dml_value *out)
{
    const char *name = dml_operator_name(expr->binary);
    int64_t begun = begin_operation(machine, expr, name);
    ferry_status status = try_fused(machine, expr, pair, out);
    if (status == FERRY_OK && out->kind == DML_UNSET)
        status = dml_apply_binary(expr->binary, &pair[0], &pair[1], out);
    dml_value_release(&pair[0]);
    dml_value_release(&pair[1]);
    if (status != FERRY_OK || (out->kind != DML_MATRIX && out->kind != DML_DEFERRED))
        return status;
    return end_operation(machine, name, begun, out->kind);
}

/** The heart of every scalar loop, so its operands stay off the machine's stack. */
static ferry_status evaluate_binary(dml_machine *machine, const dml_expr *expr, dml_value *out)
{
    dml_value pair[2] = {{0}};
    ferry_status status = evaluate(machine, expr->operands[0], &pair[0]);
    if (status == FERRY_OK)
        status = evaluate(machine, expr->operands[1], &pair[1]);

    if (status != FERRY_OK) {
        dml_value_release(&pair[0]);
        dml_value_release(&pair[1]);
        return status;
    }
    if (dml_is_number(&pair[0]) && dml_is_number(&pair[1]))
        return dml_apply_to_numbers(expr->binary, &pair[0], &pair[1], out);
    return apply_and_release(machine, expr, pair, out);
}

/** Pushes DML_BOUND_COUNT values: ints, or for a list names too. */
static ferry_status push_bounds(dml_machine *machine, const dml_expr *index,
                                const dml_value *subject, dml_value **out)
{
    DML_TRY(dml_machine_push(machine, DML_BOUND_COUNT, out));
    for (size_t i = 0; i < DML_BOUND_COUNT; i++) {
        const dml_expr *bound = index->operands[1 + i];
        if (!bound)
            continue;
        dml_value *value = *out + i;
        DML_TRY(evaluate(machine, bound, value));
        bool is_name = value->kind == DML_STRING && subject->kind == DML_LIST && i <= DML_LAST_ROW;
        if (value->kind != DML_INT && !is_name)
            DML_TRY(dml_machine_blame(machine, bound, dml_value_convert(value, DML_TYPE_INT)));
    }
    return FERRY_OK;
}

static ferry_status evaluate_index(dml_machine *machine, const dml_expr *index, dml_value *out)
{
    dml_value *subject, *bounds;
    DML_TRY(push_as(machine, index->operands[0], DML_TYPE_ANY, &subject));
    DML_TRY(push_bounds(machine, index, subject, &bounds));
    int64_t begun = begin_operation(machine, index, "X[...]");
    DML_TRY(dml_index_read(subject, bounds, out));
    dml_machine_pop(machine, subject);
    return dml_profile_end(machine->environment, "X[...]", begun);
}

/* Calls. Each gives its first `wanted` results. */

static ferry_status convert_argument(const char *callee, const dml_parameter *parameter,
                                     dml_value *argument)
{
    if (dml_value_is(argument, parameter->type) || argument->kind == DML_DEFERRED)
        return FERRY_OK;
    ferry_status status = dml_value_convert(argument, parameter->type);
    if (status == FERRY_OK)
        return FERRY_OK;
    if (!callee || !isalpha((unsigned char)*callee)) /* an operator, or a rewritten pattern */
        return status;
    return DML_FAIL(status, "for '%s', %s() %s", parameter->name, callee, ferry_error_message());
}

static ferry_status convert_arguments(dml_machine *machine, const dml_expr *call,
                                      const dml_signature *signature, dml_value *arguments)
{
    for (size_t i = 0; i < call->operand_count; i++) {
        size_t last = signature->parameter_count - 1;
        const dml_parameter *parameter = &signature->parameters[i < last ? i : last];
        if (call->operands[i])
            DML_TRY(dml_machine_blame(machine, call->operands[i],
                                      convert_argument(call->name, parameter, &arguments[i])));
    }
    return FERRY_OK;
}

static ferry_status call_builtin(dml_machine *machine, const dml_expr *expr, size_t wanted,
                                 dml_value *out)
{
    const dml_builtin *builtin = expr->builtin;
    dml_call call = {machine->environment, builtin, NULL, expr->operand_count};
    DML_TRY(push_operands(machine, expr, call.argument_count + builtin->signature->result_count,
                          &call.arguments));

    dml_value *results = call.arguments + call.argument_count;
    int64_t begun = begin_operation(machine, expr, builtin->name);
    DML_TRY(try_fused(machine, expr, call.arguments, results));
    dml_kind fused = expr->fusion.form == DML_FUSES_NOT ? DML_UNSET : results->kind;
    if (fused == DML_UNSET) {
        DML_TRY(convert_arguments(machine, expr, builtin->signature, call.arguments));
        DML_TRY(builtin->run(&call, results));
    }
    for (size_t i = 0; i < wanted; i++)
        out[i] = dml_value_take(&results[i]);
    dml_machine_pop(machine, call.arguments);
    return end_operation(machine, builtin->name, begun, fused);
}

/** In the callee's scope, so that a default may use the parameters before it. */
static ferry_status fill_defaults(dml_machine *machine, const dml_function *function)
{
    for (size_t i = 0; i < function->signature.parameter_count; i++) {
        if (machine->variables[i].kind != DML_UNSET)
            continue;
        dml_value *value;
        DML_TRY(push_as(machine, function->defaults[i], function->signature.parameters[i].type,
                        &value));
        machine->variables[i] = dml_value_take(value);
        dml_machine_pop(machine, value);
    }
    return FERRY_OK;
}

static ferry_status run_function(dml_machine *machine, const dml_function *function, size_t wanted,
                                 dml_value *out)
{
    DML_TRY(fill_defaults(machine, function));
    DML_TRY(execute(machine, function->body));
    for (size_t i = 0; i < wanted; i++)
        DML_TRY(evaluate(machine, function->results[i], &out[i]));
    return FERRY_OK;
}

static ferry_status call_function(dml_machine *machine, const dml_expr *call, size_t wanted,
                                  dml_value *out)
{
    const dml_function *function = call->function;
    dml_value *callers_variables = machine->variables, *variables;
    DML_TRY(push_operands(machine, call, function->slot_count, &variables));
    if (call->unless_matrix && variables[0].kind != DML_MATRIX) {
        function = call->unless_matrix;
        dml_value *more_variables;
        DML_TRY(dml_machine_push(machine, function->slot_count, &more_variables));
    }
    DML_TRY(convert_arguments(machine, call, &function->signature, variables));

    dml_frame frame;
    DML_TRY(dml_machine_enter(machine, call, function, &frame));
    const dml_statement *callers_assignment = machine->assignment;
    machine->variables = variables;
    ferry_status status = run_function(machine, function, wanted, out);
    machine->variables = callers_variables;
    machine->frame = frame.caller;
    machine->assignment = callers_assignment;
    dml_machine_pop(machine, variables);
    return status;
}

static ferry_status evaluate_builtin(dml_machine *machine, const dml_expr *call, dml_value *out)
{
    return call_builtin(machine, call, 1, out);
}

static ferry_status evaluate_function(dml_machine *machine, const dml_expr *call, dml_value *out)
{
    return call_function(machine, call, 1, out);
}

/** NULL unless `expr` is a literal number, or a variable that holds one. */
static inline const dml_value *plain_number(const dml_machine *machine, const dml_expr *expr)
{
    if (dml_expr_is_variable(expr))
        return dml_is_number(&machine->variables[expr->slot]) ? &machine->variables[expr->slot]
                                                              : NULL;
    return expr->kind == DML_EXPR_LITERAL && dml_is_number(&expr->literal) ? &expr->literal : NULL;
}

/** Most operands are plain numbers, or an operator on two, and are worth taking in place. */
__attribute__((always_inline)) static inline ferry_status
evaluate(dml_machine *machine, const dml_expr *expr, dml_value *out)
{
    static ferry_status (*const evaluators[])(dml_machine *, const dml_expr *, dml_value *) = {
        [DML_EXPR_LITERAL] = evaluate_literal,   [DML_EXPR_VARIABLE] = evaluate_variable,
        [DML_EXPR_LAST_USE] = evaluate_last_use, [DML_EXPR_UNARY] = evaluate_unary,
        [DML_EXPR_BINARY] = evaluate_binary,     [DML_EXPR_INDEX] = evaluate_index,
        [DML_EXPR_BUILTIN] = evaluate_builtin,   [DML_EXPR_FUNCTION] = evaluate_function,
        [DML_EXPR_EXISTS] = evaluate_exists,     [DML_EXPR_REFUSAL] = evaluate_refusal,
    };
    const dml_value *a, *b;
    if (expr->kind == DML_EXPR_BINARY && (a = plain_number(machine, expr->operands[0])) &&
        (b = plain_number(machine, expr->operands[1])))
        return dml_machine_blame(machine, expr, dml_apply_to_numbers(expr->binary, a, b, out));
    if ((a = plain_number(machine, expr))) {
        *out = dml_value_load(a);
        return FERRY_OK;
    }
    return dml_machine_blame(machine, expr, evaluators[expr->kind](machine, expr, out));
}

/** Only a call can be asked for any number of values but one. */
static ferry_status evaluate_results(dml_machine *machine, const dml_expr *expr, size_t wanted,
                                     dml_value *out)
{
    if (expr->kind == DML_EXPR_BUILTIN)
        return dml_machine_blame(machine, expr, call_builtin(machine, expr, wanted, out));
    if (expr->kind == DML_EXPR_FUNCTION)
        return dml_machine_blame(machine, expr, call_function(machine, expr, wanted, out));
    return evaluate(machine, expr, out);
}

/* Statements */

static void set_variable(dml_machine *machine, const dml_expr *variable, dml_value value)
{
    dml_value_release(&machine->variables[variable->slot]);
    machine->variables[variable->slot] = value;
}

static ferry_status set_cells(dml_machine *machine, const dml_expr *index, const dml_value *cells)
{
    const dml_expr *variable = index->operands[0];
    dml_value *subject, *bounds;
    DML_TRY(dml_machine_blame(machine, variable, find_variable(machine, variable, &subject)));
    DML_TRY(push_bounds(machine, index, subject, &bounds));
    int64_t begun = begin_operation(machine, index, "X[...]=");
    DML_TRY(dml_index_write(machine->environment->engine, subject, bounds, cells));
    dml_machine_pop(machine, bounds);
    return dml_profile_end(machine->environment, "X[...]=", begun);
}

static ferry_status assign_to_all(dml_machine *machine, const dml_statement *assignment)
{
    const dml_expr *source = assignment->value;
    size_t count = assignment->target_count;
    dml_value *values;
    DML_TRY(dml_machine_blame(machine, source, dml_machine_push(machine, count, &values)));
    DML_TRY(evaluate_results(machine, source, count, values));
    for (size_t i = 0; i < count; i++) {
        const dml_expr *target = assignment->targets[i];
        if (target->kind == DML_EXPR_VARIABLE)
            set_variable(machine, target, dml_value_take(&values[i]));
        else
            DML_TRY(dml_machine_blame(machine, target, set_cells(machine, target, &values[i])));
    }
    dml_machine_pop(machine, values);
    return FERRY_OK;
}

static ferry_status execute_assignment(dml_machine *machine, const dml_statement *assignment)
{
    machine->assignment = assignment;
    if (assignment->target_count != 1 || assignment->targets[0]->kind != DML_EXPR_VARIABLE)
        return assign_to_all(machine, assignment);
    dml_value value = {0};
    ferry_status status = evaluate(machine, assignment->value, &value);
    if (status == FERRY_OK)
        set_variable(machine, assignment->targets[0], dml_value_load(&value));
    else
        dml_value_release(&value);
    return status;
}

static ferry_status execute_if(dml_machine *machine, const dml_statement *branch)
{
    int64_t holds;
    DML_TRY(evaluate_integer(machine, branch->value, DML_TYPE_BOOLEAN, &holds));
    return execute(machine, holds ? branch->body : branch->otherwise);
}

static ferry_status execute_while(dml_machine *machine, const dml_statement *loop)
{
    for (;;) {
        int64_t holds;
        DML_TRY(evaluate_integer(machine, loop->value, DML_TYPE_BOOLEAN, &holds));
        if (!holds)
            return FERRY_OK;
        DML_TRY(execute(machine, loop->body));
    }
}

static ferry_status execute_for(dml_machine *machine, const dml_statement *loop)
{
    int64_t i, last;
    DML_TRY(evaluate_integer(machine, loop->value, DML_TYPE_INT, &i));
    DML_TRY(evaluate_integer(machine, loop->last, DML_TYPE_INT, &last));
    int64_t step = i <= last ? 1 : -1;
    if (loop->step) {
        DML_TRY(evaluate_integer(machine, loop->step, DML_TYPE_INT, &step));
        if (step == 0)
            return dml_machine_blame(
                machine, loop->step,
                DML_MISTAKE("a loop counts in ints, and its step cannot be 0"));
    }

    for (bool overflowed = false; !overflowed && (step > 0 ? i <= last : i >= last);) {
        set_variable(machine, loop->targets[0], dml_int(i));
        DML_TRY(execute(machine, loop->body));
        overflowed = __builtin_add_overflow(i, step, &i);
    }
    return FERRY_OK;
}

static ferry_status execute(dml_machine *machine, const dml_statement *statement)
{
    static ferry_status (*const executors[])(dml_machine *, const dml_statement *) = {
        [DML_STATEMENT_ASSIGN] = execute_assignment,
        [DML_STATEMENT_IF] = execute_if,
        [DML_STATEMENT_WHILE] = execute_while,
        [DML_STATEMENT_FOR] = execute_for,
    };
    for (; statement; statement = statement->next) {
        DML_TRY(executors[statement->kind](machine, statement));
        for (size_t i = 0; i < statement->dead_count; i++)
            dml_value_release(&machine->variables[statement->dead[i]]);
    }
    return FERRY_OK;
}

ferry_status dml_evaluate_main(const dml_function *script, const dml_environment *environment)
{
    dml_machine machine;
    ferry_status status = dml_machine_init(&machine, environment);
    if (status == FERRY_OK)
        status = dml_machine_push(&machine, script->slot_count, &machine.variables);
    if (status == FERRY_OK)
        status = execute(&machine, script->body);
    dml_label_end(&machine);
    /* An operation whose result nothing looked at can still fail, and only now say so. */
    if (status == FERRY_OK)
        status = dml_wait_for_matrices(environment->engine);
    if (status != FERRY_OK)
        dml_machine_report(&machine, (dml_place){0});
    dml_machine_deinit(&machine);
    return status;
}
