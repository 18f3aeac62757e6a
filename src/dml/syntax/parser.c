#include "dml/syntax/parser.h"

#include "dml/support/limits.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum { LONGEST_QUOTED = 40 };

static const char *const keywords[] = {
    "if", "else", "while", "for", "parfor", "function", "return", "TRUE", "FALSE",
};

static void stop(dml_parser *parser, dml_place place, ferry_status status)
{
    parser->status = status;
    parser->failure = place;
    parser->token = (dml_token){.kind = DML_TOKEN_END, .start = place.at};
}

void dml_parser_fail(dml_parser *parser, dml_place place, const char *format, ...)
{
    if (parser->status != FERRY_OK)
        return;
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(message, sizeof message, format, arguments) < 0)
        message[0] = '\0';
    va_end(arguments);
    stop(parser, place, DML_MISTAKE("%s", message));
}

void dml_parser_fail_expecting(dml_parser *parser, const char *wanted)
{
    dml_token token = parser->token;
    dml_place place = dml_parser_place(parser);
    int shown = token.length < LONGEST_QUOTED ? (int)token.length : LONGEST_QUOTED;
    if (token.kind == DML_TOKEN_UNCLOSED)
        dml_parser_fail(parser, place, "this %s is never closed",
                        *token.start == '/' ? "comment" : "string");
    else if (token.kind == DML_TOKEN_END || token.kind == DML_TOKEN_STRING)
        dml_parser_fail(parser, place, "expected %s, but found %s", wanted,
                        token.kind == DML_TOKEN_END ? "the end of the script" : "a string");
    else if (iscntrl((unsigned char)*token.start))
        dml_parser_fail(parser, place, "expected %s, but found the control character 0x%02X",
                        wanted, (unsigned)*token.start);
    else
        dml_parser_fail(parser, place, "expected %s, but found '%.*s'", wanted, shown, token.start);
}

void *dml_parser_check(dml_parser *parser, void *memory)
{
    if (!memory && parser->status == FERRY_OK)
        stop(parser, dml_parser_place(parser), DML_OUT_OF_MEMORY());
    return parser->status == FERRY_OK ? memory : NULL;
}

dml_place dml_parser_place(const dml_parser *parser)
{
    return (dml_place){&parser->module->source, parser->token.start};
}

bool dml_parser_at(const dml_parser *parser, const char *spelling)
{
    return dml_token_is(parser->token, spelling);
}

bool dml_parser_at_end(const dml_parser *parser)
{
    return parser->token.kind == DML_TOKEN_END;
}

void dml_parser_seek(dml_parser *parser, dml_token token)
{
    if (parser->status == FERRY_OK)
        parser->token = token;
}

void dml_parser_advance(dml_parser *parser)
{
    dml_parser_seek(parser, dml_token_next(parser->token));
}

bool dml_parser_accept(dml_parser *parser, const char *spelling)
{
    bool found = dml_parser_at(parser, spelling);
    if (found)
        dml_parser_advance(parser);
    return found;
}

void dml_parser_expect(dml_parser *parser, const char *spelling)
{
    if (dml_parser_accept(parser, spelling))
        return;
    char quoted[LONGEST_QUOTED];
    snprintf(quoted, sizeof quoted, "'%s'", spelling);
    dml_parser_fail_expecting(parser, quoted);
}

void dml_parser_skip_semicolons(dml_parser *parser)
{
    while (dml_parser_at(parser, ";"))
        dml_parser_advance(parser);
}

const char *dml_parser_name(dml_parser *parser, const char *role)
{
    dml_token token = parser->token;
    bool is_name = token.kind == DML_TOKEN_NAME;
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        is_name = is_name && !dml_token_is(token, keywords[i]);
    if (!is_name)
        dml_parser_fail_expecting(parser, role);
    dml_parser_advance(parser);
    return dml_parser_check(parser, dml_arena_copy(parser->arena, token.start, token.length));
}

dml_text *dml_parser_string(dml_parser *parser, const char *role)
{
    dml_token token = parser->token;
    if (token.kind != DML_TOKEN_STRING)
        dml_parser_fail_expecting(parser, role);
    dml_parser_advance(parser);
    dml_text *text =
        dml_parser_check(parser, dml_text_in_arena(parser->arena, token.start, token.length));
    if (text) {
        text->length = dml_token_unquote(token, text->chars);
        text->chars[text->length] = '\0';
    }
    return text;
}

bool dml_parser_more(dml_parser *parser, size_t count, const char *closer)
{
    if (dml_parser_accept(parser, closer))
        return false;
    if (count > 0 && !dml_parser_accept(parser, ",")) {
        char wanted[LONGEST_QUOTED];
        snprintf(wanted, sizeof wanted, "',' or '%s'", closer);
        dml_parser_fail_expecting(parser, wanted);
    }
    return parser->status == FERRY_OK;
}

static void reach_level(dml_parser *parser, dml_place place, unsigned level)
{
    if (level > DML_MAX_NESTING)
        dml_parser_fail(parser, place,
                        "blocks, brackets and operators nest more than %d levels deep here; "
                        "split this into several statements",
                        DML_MAX_NESTING);
    else if (level > parser->function->nesting)
        parser->function->nesting = level;
}

void dml_parser_enter(dml_parser *parser)
{
    reach_level(parser, dml_parser_place(parser), ++parser->depth);
}

void dml_parser_leave(dml_parser *parser)
{
    parser->depth--;
}

dml_expr *dml_parser_make(dml_parser *parser, dml_expr node)
{
    dml_expr *made = dml_parser_check(parser, dml_arena_alloc(parser->arena, 1, sizeof *made));
    dml_expr **operands = dml_parser_check(
        parser, dml_arena_alloc(parser->arena, node.operand_count, sizeof(dml_expr *)));
    if (!made || !operands)
        return NULL;

    *made = node;
    made->operands = operands;
    for (size_t i = 0; i < node.operand_count; i++) {
        operands[i] = node.operands[i];
        if (operands[i] && operands[i]->height >= made->height)
            made->height = operands[i]->height + 1;
    }
    /* a + b + c + ... is parsed by a loop, but is as deep for those who walk it as it is long. */
    reach_level(parser, node.place, parser->depth + made->height);
    return dml_parser_check(parser, made);
}

void dml_parser_add(dml_parser *parser, dml_expr_list *list, dml_expr *item)
{
    dml_expr **items = dml_parser_check(
        parser, dml_arena_extend(parser->arena, list->items, list->count, sizeof(dml_expr *)));
    if (items) {
        items[list->count] = item;
        *list = (dml_expr_list){items, list->count + 1};
    }
}
