/* -explain: a program's statements as they will run, after resolving and rewriting. */
#include "dml/passes/program.h"
#include "dml/passes/spell.h"
#include "dml/support/limits.h"

#include <errno.h>
#include <string.h>

enum { MARGIN = 5, INDENT = 2 };

typedef struct {
    const dml_program *program;
    FILE *stream;
    const dml_module *module;
    const char *at; /* The last place whose line was needed. The next is seldom far off. */
    size_t line;
} listing;

static size_t line_of(listing *self, dml_place place)
{
    for (; self->at < place.at; self->at++)
        self->line += dml_ends_line(self->at);
    for (; self->at > place.at; self->at--)
        self->line -= dml_ends_line(self->at - 1);
    return self->line;
}

static void put(const listing *self, const char *before, const dml_expr *expr)
{
    fputs(before, self->stream);
    dml_expr_print(expr, self->module, self->stream);
}

static void put_list(const listing *self, dml_expr *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(self, i ? ", " : "", items[i]);
}

static void put_assignment(const listing *self, const dml_statement *assignment)
{
    size_t count = assignment->target_count;
    fputs(count > 1 ? "[" : "", self->stream);
    put_list(self, assignment->targets, count);
    put(self, count > 1 ? "] = " : count == 1 ? " = " : "", assignment->value);
}

static void put_header(const listing *self, const dml_statement *header)
{
    if (header->kind == DML_STATEMENT_FOR) {
        put(self, "for (", header->targets[0]);
        put(self, header->step ? " in seq(" : " in ", header->value);
        put(self, header->step ? ", " : ":", header->last);
    } else {
        put(self, header->kind == DML_STATEMENT_IF ? "if (" : "while (", header->value);
    }
    if (header->step)
        put(self, ", ", header->step);
    fputs(header->step ? "))" : ")", self->stream);
}

static void list_block(listing *self, const dml_statement *statement, int indent)
{
    for (; statement; statement = statement->next) {
        fprintf(self->stream, "%*zu%*s", MARGIN, line_of(self, statement->place), indent, "");
        (statement->kind == DML_STATEMENT_ASSIGN ? put_assignment : put_header)(self, statement);
        fputc('\n', self->stream);

        list_block(self, statement->body, indent + INDENT);
        if (statement->otherwise)
            fprintf(self->stream, "%*selse\n", MARGIN + indent, "");
        list_block(self, statement->otherwise, indent + INDENT);
    }
}

static void put_signature(const listing *self, const dml_function *function)
{
    const dml_signature *signature = &function->signature;
    fputs("Function ", self->stream);
    dml_function_print_name(function, self->program->modules, self->stream);
    fputc('(', self->stream);
    for (size_t i = 0; i < signature->parameter_count; i++) {
        fprintf(self->stream, "%s%s", i ? ", " : "", signature->parameters[i].name);
        if (function->defaults[i])
            put(self, "=", function->defaults[i]);
    }
    fputs(signature->result_count ? ") return (" : "", self->stream);
    put_list(self, function->results, signature->result_count);
    fputs("), in ", self->stream);
}

static void list_program(void *user)
{
    listing *self = user;
    const dml_function *script = &self->program->modules->main;
    for (const dml_function *function = script; function; function = function->reached.next) {
        self->module = function == script ? self->program->modules : function->module;
        self->at = self->module->source.text;
        self->line = 1;
        if (function == script)
            fputs("Script ", self->stream);
        else
            put_signature(self, function);
        fprintf(self->stream, "%s\n", self->module->source.name);
        list_block(self, function->body, INDENT);
        fputc('\n', self->stream);
    }
}

ferry_status dml_program_print_plan(const dml_program *program, FILE *stream)
{
    DML_TRY(dml_call_on_deep_stack(list_program, &(listing){.program = program, .stream = stream}));
    if (fflush(stream) != 0 || ferror(stream))
        return DML_FAIL(FERRY_ERR_IO, "cannot print: %s", strerror(errno));
    return FERRY_OK;
}
