#include "dml/syntax/statements.h"

#include "dml/syntax/expressions.h"

#include <string.h>
#include <strings.h>

static dml_statement *parse_statement(dml_parser *parser);

static dml_statement *make(dml_parser *parser, dml_statement statement)
{
    dml_statement *made = dml_parser_check(parser, dml_arena_alloc(parser->arena, 1, sizeof *made));
    if (made)
        *made = statement;
    return made;
}

static void set_targets(dml_statement *statement, dml_expr_list targets)
{
    statement->targets = targets.items;
    statement->target_count = targets.count;
}

/* Blocks and control flow */

/** Up to a closing brace or the end of the text. */
static dml_statement *parse_statements(dml_parser *parser)
{
    dml_statement *first = NULL, **link = &first;
    dml_parser_skip_semicolons(parser);
    while (!dml_parser_at_end(parser) && !dml_parser_at(parser, "}")) {
        *link = parse_statement(parser);
        if (*link)
            link = &(*link)->next;
    }
    return first;
}

static dml_statement *parse_braces(dml_parser *parser)
{
    dml_place opening = dml_parser_place(parser);
    dml_parser_expect(parser, "{");
    dml_statement *body = parse_statements(parser);
    if (!dml_parser_accept(parser, "}"))
        dml_parser_fail(parser, opening, "this '{' is never closed");
    return body;
}

static dml_statement *parse_body(dml_parser *parser)
{
    dml_parser_enter(parser);
    dml_statement *body =
        dml_parser_at(parser, "{") ? parse_braces(parser) : parse_statement(parser);
    dml_parser_leave(parser);
    return body;
}

/** An if or a while, after its keyword. */
static dml_statement *parse_conditional(dml_parser *parser, dml_statement_kind kind)
{
    dml_statement statement = {.kind = kind};
    dml_parser_expect(parser, "(");
    statement.value = dml_parse_expression(parser);
    dml_parser_expect(parser, ")");
    statement.body = parse_body(parser);
    if (kind == DML_STATEMENT_IF && dml_parser_accept(parser, "else"))
        statement.otherwise = parse_body(parser);
    return make(parser, statement);
}

/** `name = value, ...)`: advice for SystemDS's optimiser, or about Java. Neither applies here. */
static void skip_settings(dml_parser *parser, size_t items_before)
{
    for (size_t count = items_before; dml_parser_more(parser, count, ")"); count++) {
        dml_parser_name(parser, "the name of a setting");
        dml_parser_expect(parser, "=");
        dml_parse_expression(parser);
    }
}

/** `first:last`, or `seq(first, last)` with or without a step. */
static void parse_loop_range(dml_parser *parser, dml_statement *loop)
{
    dml_expr *range = dml_parse_expression(parser);
    if (dml_parser_accept(parser, ":")) {
        loop->value = range;
        loop->last = dml_parse_expression(parser);
    } else if (range && range->kind == DML_EXPR_CALL && strcmp(range->name, "seq") == 0 &&
               (range->operand_count == 2 || range->operand_count == 3)) {
        loop->value = range->operands[0];
        loop->last = range->operands[1];
        loop->step = range->operand_count == 3 ? range->operands[2] : NULL;
    } else if (range) {
        dml_parser_fail(parser, range->place, "a loop runs over from:to or seq(from, to, step)");
    }
}

static dml_statement *parse_for(dml_parser *parser)
{
    dml_statement loop = {.kind = DML_STATEMENT_FOR};
    dml_expr_list variable = {0};
    dml_parser_expect(parser, "(");
    dml_parser_add(parser, &variable, dml_parse_variable(parser, "the loop's variable"));
    set_targets(&loop, variable);
    dml_parser_expect(parser, "in");
    parse_loop_range(parser, &loop);
    skip_settings(parser, 1);
    loop.body = parse_body(parser);
    return make(parser, loop);
}

/* Assignments */

static bool is_assignment_sign(dml_token token)
{
    return dml_token_is(token, "=") || dml_token_is(token, "<-");
}

static void expect_assignment_sign(dml_parser *parser)
{
    if (!is_assignment_sign(parser->token))
        dml_parser_fail_expecting(parser, "'='");
    dml_parser_advance(parser);
}

/** `[a, b] = f()`, after its bracket. */
static dml_statement *parse_multiple_assignment(dml_parser *parser)
{
    dml_statement statement = {.kind = DML_STATEMENT_ASSIGN};
    dml_expr_list targets = {0};
    while (dml_parser_more(parser, targets.count, "]"))
        dml_parser_add(parser, &targets, dml_parse_target(parser, "a variable"));
    set_targets(&statement, targets);
    expect_assignment_sign(parser);
    statement.value = dml_parse_call(parser);
    return make(parser, statement);
}

static dml_statement *parse_assignment(dml_parser *parser)
{
    dml_statement statement = {.kind = DML_STATEMENT_ASSIGN};
    dml_token start = parser->token;
    dml_expr_list target = {0};
    dml_parser_add(parser, &target, dml_parse_target(parser, "a statement"));
    set_targets(&statement, target);

    if (dml_parser_at(parser, "+=")) {
        /* x += y is x = x + y. Parsing x again gives the sum a node of its own. */
        dml_place place = dml_parser_place(parser);
        dml_parser_seek(parser, start);
        dml_expr *old = dml_parse_target(parser, "a statement");
        dml_parser_advance(parser);
        statement.value =
            dml_make_binary(parser, place, FERRY_OP_ADD, old, dml_parse_expression(parser));
    } else {
        expect_assignment_sign(parser);
        statement.value = dml_parse_expression(parser);
    }
    return make(parser, statement);
}

/* Functions */

static dml_type parse_scalar_type(dml_parser *parser)
{
    static const struct {
        const char *name, *capitalised;
        dml_type type;
    } types[] = {
        {"double", "Double", DML_TYPE_DOUBLE},    {"int", "Int", DML_TYPE_INT},
        {"integer", "Integer", DML_TYPE_INT},     {"string", "String", DML_TYPE_STRING},
        {"boolean", "Boolean", DML_TYPE_BOOLEAN}, {"unknown", "Unknown", DML_TYPE_ANY},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (dml_parser_accept(parser, types[i].name) ||
            dml_parser_accept(parser, types[i].capitalised))
            return types[i].type;
    dml_parser_fail_expecting(parser, "a type, such as double, int or matrix[double]");
    return DML_TYPE_ANY;
}

/** Lists and frames are not checked as they are passed, as in SystemDS. */
static dml_type parse_type(dml_parser *parser, bool *out_is_frame)
{
    if (!dml_token_is(dml_token_next(parser->token), "["))
        return parse_scalar_type(parser);

    dml_place place = dml_parser_place(parser);
    const char *container = dml_parser_name(parser, "a type");
    dml_parser_expect(parser, "[");
    dml_type element = parse_scalar_type(parser);
    dml_parser_expect(parser, "]");
    if (!container || strcasecmp(container, "scalar") == 0)
        return element;
    if (strcasecmp(container, "matrix") == 0)
        return DML_TYPE_MATRIX;
    *out_is_frame = strcasecmp(container, "frame") == 0;
    if (strcasecmp(container, "list") != 0 && !*out_is_frame)
        dml_parser_fail(parser, place, "expected matrix, list or frame, but found '%s'", container);
    return DML_TYPE_ANY;
}

/** A type and a name. */
static dml_expr *parse_declaration(dml_parser *parser, const char *role, dml_type *out_type)
{
    bool is_frame = false;
    *out_type = parse_type(parser, &is_frame);
    dml_expr *variable = dml_parse_variable(parser, role);
    if (variable && is_frame && !parser->function->frame)
        parser->function->frame = variable->name;
    return variable;
}

static void parse_parameters(dml_parser *parser, dml_function *function)
{
    dml_parameter *parameters = NULL;
    dml_expr_list defaults = {0};
    dml_parser_expect(parser, "(");
    while (dml_parser_more(parser, defaults.count, ")")) {
        size_t index = defaults.count;
        dml_type type;
        const dml_expr *variable = parse_declaration(parser, "the name of a parameter", &type);
        dml_expr *fallback = dml_parser_accept(parser, "=") ? dml_parse_expression(parser) : NULL;
        dml_parser_add(parser, &defaults, fallback);
        parameters = dml_parser_check(
            parser, dml_arena_extend(parser->arena, parameters, index, sizeof *parameters));
        if (!parameters)
            return;
        parameters[index] =
            (dml_parameter){variable->name, type, fallback ? DML_OPTIONAL : DML_REQUIRED};
        for (size_t i = 0; i < index; i++)
            if (strcmp(parameters[i].name, variable->name) == 0)
                dml_parser_fail(parser, variable->place, "there are two parameters named '%s'",
                                variable->name);
    }
    function->signature.parameters = parameters;
    function->signature.parameter_count = defaults.count;
    function->defaults = defaults.items;
}

static void parse_results(dml_parser *parser, dml_function *function)
{
    dml_expr_list results = {0};
    dml_parser_expect(parser, "(");
    while (dml_parser_more(parser, results.count, ")")) {
        dml_type ignored; /* SystemDS neither converts nor rejects a result of another type */
        dml_parser_add(parser, &results,
                       parse_declaration(parser, "the name of a result", &ignored));
    }
    function->results = results.items;
    function->signature.result_count = results.count;
}

static bool at_function(const dml_parser *parser)
{
    dml_token sign = dml_token_next(parser->token), keyword = dml_token_next(sign);
    return is_assignment_sign(sign) &&
           (dml_token_is(keyword, "function") || dml_token_is(keyword, "externalFunction"));
}

static void define_function(dml_parser *parser, dml_place place, dml_function *function)
{
    dml_module *module = parser->module;
    if (dml_names_find(&module->functions, function->name))
        dml_parser_fail(parser, place, "%s() is already defined in this file", function->name);
    else if (dml_names_add(&module->functions, parser->arena, function->name, function) != FERRY_OK)
        dml_parser_check(parser, NULL);
    function->module = module;
}

static void parse_function(dml_parser *parser)
{
    dml_place place = dml_parser_place(parser);
    if (parser->depth > 0)
        dml_parser_fail(parser, place, "a function can be defined only at the top level of a file");
    const char *name = dml_parser_name(parser, "the name of a function");
    dml_function *function =
        dml_parser_check(parser, dml_arena_alloc(parser->arena, 1, sizeof *function));
    if (!function)
        return;
    expect_assignment_sign(parser);
    *function = (dml_function){.name = name, .external = !dml_parser_at(parser, "function")};
    dml_parser_advance(parser);
    define_function(parser, place, function);

    parser->function = function;
    dml_parser_enter(parser);
    parse_parameters(parser, function);
    if (dml_parser_accept(parser, "return"))
        parse_results(parser, function);
    if (function->external) {
        dml_parser_expect(parser, "implemented");
        dml_parser_expect(parser, "in");
        dml_parser_expect(parser, "(");
        skip_settings(parser, 0);
    } else {
        function->body = parse_braces(parser);
    }
    dml_parser_leave(parser);
    parser->function = &parser->module->main;
}

/* Other files */

static const char *parse_path(dml_parser *parser)
{
    dml_parser_expect(parser, "(");
    const dml_text *path = dml_parser_string(parser, "a path in quotes");
    dml_parser_expect(parser, ")");
    return path ? path->chars : NULL;
}

static void parse_import(dml_parser *parser, dml_place place)
{
    const char *path = parse_path(parser);
    dml_parser_expect(parser, "as");
    const char *space = dml_parser_name(parser, "a name for the file's functions");
    dml_import *import =
        dml_parser_check(parser, dml_arena_alloc(parser->arena, 1, sizeof *import));
    if (!import)
        return;
    *import =
        (dml_import){.place = place, .directory = parser->directory, .path = path, .space = space};

    *parser->next_import = import;
    parser->next_import = &import->next;
    dml_names *spaces = &parser->module->spaces;
    if (!dml_names_find(spaces, space) &&
        dml_names_add(spaces, parser->arena, space, import) != FERRY_OK)
        dml_parser_check(parser, NULL);
}

/* Statements */

/** Programmers from other languages try these. `break = 1` is an assignment like any other. */
static bool at_jump(const dml_parser *parser)
{
    dml_token next = dml_token_next(parser->token);
    bool assigned = is_assignment_sign(next) || dml_token_is(next, "+=") || dml_token_is(next, "[");
    return dml_parser_at(parser, "return") ||
           ((dml_parser_at(parser, "break") || dml_parser_at(parser, "continue")) && !assigned);
}

/** NULL for a definition or an import, which leave nothing to run. */
static dml_statement *parse_statement(dml_parser *parser)
{
    dml_statement *statement = NULL;
    dml_place place = dml_parser_place(parser);
    bool is_call = dml_parser_at_call(parser);
    if (dml_parser_accept(parser, "if"))
        statement = parse_conditional(parser, DML_STATEMENT_IF);
    else if (dml_parser_accept(parser, "while"))
        statement = parse_conditional(parser, DML_STATEMENT_WHILE);
    else if (dml_parser_accept(parser, "for") || dml_parser_accept(parser, "parfor"))
        statement = parse_for(parser);
    else if (dml_parser_accept(parser, "["))
        statement = parse_multiple_assignment(parser);
    else if (at_jump(parser))
        dml_parser_fail(parser, place, "DML has no break, continue or return statement");
    else if (is_call && dml_parser_accept(parser, "source"))
        parse_import(parser, place);
    else if (is_call && dml_parser_accept(parser, "setwd"))
        parser->directory = parse_path(parser);
    else if (is_call)
        statement = make(
            parser, (dml_statement){.kind = DML_STATEMENT_ASSIGN, .value = dml_parse_call(parser)});
    else if (at_function(parser))
        parse_function(parser);
    else
        statement = parse_assignment(parser);
    if (statement)
        statement->place = place;
    dml_parser_skip_semicolons(parser);
    return statement;
}

ferry_status dml_parse_module(dml_arena *arena, dml_module *module, dml_place *out_failure)
{
    dml_parser parser = {
        .arena = arena,
        .module = module,
        .token = dml_token_first(module->source.text),
        .function = &module->main,
        .next_import = &module->imports,
    };
    module->main.module = module;
    module->main.body = parse_statements(&parser);
    if (!dml_parser_at_end(&parser))
        dml_parser_fail_expecting(&parser, "a statement");
    if (parser.status != FERRY_OK)
        *out_failure = parser.failure;
    return parser.status;
}
