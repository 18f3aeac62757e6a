#include "dml/run/machine.h"

#include <ferry/trace.h>

#include <stdlib.h>

/* Of a longer call stack, only the two ends are printed. */
enum { INNER_CALLS_SHOWN = 8, OUTER_CALLS_SHOWN = 4 };

ferry_status dml_machine_init(dml_machine *machine, const dml_environment *environment)
{
    dml_value *stack = calloc(DML_MAX_VALUES, sizeof *stack); /* untouched pages cost nothing */
    ferry_context *context = ferry_engine_context(environment->engine);
    *machine = (dml_machine){.environment = environment,
                             .stack = stack,
                             .top = stack,
                             .traced = ferry_is_tracing(context) ? context : NULL};
    return stack ? FERRY_OK : DML_OUT_OF_MEMORY();
}

void dml_machine_deinit(dml_machine *machine)
{
    if (machine->stack)
        dml_machine_pop(machine, machine->stack);
    free(machine->stack);
}

ferry_status dml_machine_enter(dml_machine *machine, const dml_expr *call,
                               const dml_function *callee, dml_frame *frame)
{
    const dml_frame *caller = machine->frame;
    *frame = (dml_frame){
        .caller = caller,
        .call = call,
        .calls = (caller ? caller->calls : 0) + 1,
        .levels = (caller ? caller->levels : 0) + callee->nesting,
    };
    if (frame->calls > DML_MAX_CALLS)
        return DML_MISTAKE("calls nest more than %d deep; does this recursion end?", DML_MAX_CALLS);
    if (frame->levels > DML_MAX_LEVELS)
        return DML_MISTAKE("the unfinished calls nest more than %d levels of blocks and operators "
                           "between them",
                           DML_MAX_LEVELS);
    machine->frame = frame;
    return FERRY_OK;
}

void dml_machine_report(dml_machine *machine, dml_place place)
{
    if (machine->reported)
        return;
    machine->reported = true;

    FILE *stream = machine->environment->errors;
    dml_place_print_error(place, stream);
    unsigned shown = 0;
    for (const dml_frame *frame = machine->frame; frame; frame = frame->caller) {
        if (shown < INNER_CALLS_SHOWN || frame->calls <= OUTER_CALLS_SHOWN)
            dml_place_print_call(frame->call->name, frame->call->place, stream);
        else if (shown == INNER_CALLS_SHOWN)
            fprintf(stream, "  ... and %u more ...\n", frame->calls - OUTER_CALLS_SHOWN);
        shown++;
    }
}
