#include "dml/run/label.h"

#include <ferry/trace.h>

#include <string.h>

static unsigned line_of(dml_place place)
{
    unsigned line = 1;
    for (const char *at = place.source->text; (at += strcspn(at, "\r\n")) < place.at; at++)
        line += dml_ends_line(at);
    return line;
}

static const char *variable_for(const dml_statement *assignment, const dml_expr *expr)
{
    if (!assignment || assignment->target_count != 1)
        return NULL;
    const dml_expr *target = assignment->targets[0];
    if (target->kind == DML_EXPR_VARIABLE)
        return expr == assignment->value ? target->name : NULL;
    return expr == target ? target->operands[0]->name : NULL;
}

void dml_label(const dml_machine *machine, const dml_expr *expr, const char *operation)
{
    const char *variable = variable_for(machine->assignment, expr);
    char label[64];
    if (variable)
        snprintf(label, sizeof label, "%.24s (%s)", variable, operation);
    const dml_source *source = expr->place.source;
    ferry_trace_label(machine->traced, variable ? label : operation, source ? source->name : NULL,
                      source ? line_of(expr->place) : 0);
}

void dml_label_end(const dml_machine *machine)
{
    ferry_trace_label(machine->traced, NULL, NULL, 0);
}
