/**
 * The state of a running script: its stack of values, its unfinished calls, and how it fails.
 *
 * Variables, arguments and results live on the stack. A failure ends the run, so whoever meets one
 * may leave them there: dml_machine_deinit() releases them.
 */
#ifndef DML_RUN_MACHINE_H
#define DML_RUN_MACHINE_H

#include "dml/dml.h"
#include "dml/support/limits.h"
#include "dml/syntax/tree.h"

/** An unfinished call of one of the script's functions. */
typedef struct dml_frame {
    const struct dml_frame *caller; /**< NULL if the script itself called. */
    const dml_expr *call;
    unsigned calls, levels; /**< With those of all its callers. */
} dml_frame;

typedef struct {
    const dml_environment *environment;
    dml_value *stack, *top; /**< All from `top` on are unset. */
    dml_value *variables;   /**< Of the function that is running. */
    const dml_frame *frame;
    const dml_statement *assignment; /**< The innermost that is under way. */
    ferry_context *traced;           /**< NULL unless it wants labels. */
    bool reported;
} dml_machine;

ferry_status dml_machine_init(dml_machine *machine, const dml_environment *environment);
void dml_machine_deinit(dml_machine *machine);

/** Points `*out` at `count` new unset values, which never move. */
static inline ferry_status dml_machine_push(dml_machine *machine, size_t count, dml_value **out)
{
    if (count > (size_t)(machine->stack + DML_MAX_VALUES - machine->top))
        return DML_MISTAKE("unfinished calls hold more than %d variables and arguments",
                           DML_MAX_VALUES);
    *out = machine->top;
    machine->top += count;
    return FERRY_OK;
}

/** Releases the values from `first` on. */
static inline void dml_machine_pop(dml_machine *machine, dml_value *first)
{
    for (dml_value *value = first; value < machine->top; value++)
        dml_value_release(value);
    machine->top = first;
}

/** Makes `*frame` the innermost call, unless that would go too deep. */
ferry_status dml_machine_enter(dml_machine *machine, const dml_expr *call,
                               const dml_function *callee, dml_frame *frame);

/** Prints ferry_error_message() with `place` and the calls that led there, the first time only. */
void dml_machine_report(dml_machine *machine, dml_place place);

/** Passes `status` on. The innermost place that sees a failure is the one to be blamed. */
static inline ferry_status dml_machine_blame(dml_machine *machine, const dml_expr *expr,
                                             ferry_status status)
{
    if (status != FERRY_OK)
        dml_machine_report(machine, expr->place);
    return status;
}

#endif
