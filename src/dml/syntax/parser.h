/**
 * What the two halves of the grammar share: a cursor over tokens, and the making of nodes.
 *
 * The first failure sticks. From then on the cursor sees only the end of the text and no node is
 * made, so a rule need not check each step: it runs out of input and returns NULL.
 */
#ifndef DML_SYNTAX_PARSER_H
#define DML_SYNTAX_PARSER_H

#include "dml/syntax/lexer.h"
#include "dml/syntax/tree.h"

typedef struct {
    dml_arena *arena;
    dml_module *module;
    dml_token token;          /**< The next to be consumed. */
    dml_function *function;   /**< The one being parsed. */
    unsigned depth;           /**< Rules that have been entered and not left. */
    const char *directory;    /**< From the latest setwd(). */
    dml_import **next_import; /**< The end of the module's list. */
    ferry_status status;
    dml_place failure;
} dml_parser;

typedef struct {
    dml_expr **items;
    size_t count;
} dml_expr_list;

/* The cursor */

dml_place dml_parser_place(const dml_parser *parser);
bool dml_parser_at(const dml_parser *parser, const char *spelling);
bool dml_parser_at_end(const dml_parser *parser);
void dml_parser_seek(dml_parser *parser, dml_token token);
void dml_parser_advance(dml_parser *parser);

/** Consumes the next token if it is `spelling`. */
bool dml_parser_accept(dml_parser *parser, const char *spelling);
void dml_parser_expect(dml_parser *parser, const char *spelling);
void dml_parser_skip_semicolons(dml_parser *parser);

/** These consume a token, and return its text. `role` says what was expected, if it is not there.
 */
const char *dml_parser_name(dml_parser *parser, const char *role);
dml_text *dml_parser_string(dml_parser *parser, const char *role);

/**
 * Steps through a list separated by commas: whether another item follows the `count` parsed so
 * far. If not, consumes `closer`.
 */
bool dml_parser_more(dml_parser *parser, size_t count, const char *closer);

/* Failure */

void dml_parser_fail(dml_parser *parser, dml_place place, const char *format, ...)
    FERRY_PRINTF(3, 4);

/** Fails with "expected `wanted`, but found" the next token. */
void dml_parser_fail_expecting(dml_parser *parser, const char *wanted);

/** Fails if `memory`, fresh from the arena, is NULL. Returns it, or NULL after any failure. */
void *dml_parser_check(dml_parser *parser, void *memory);

/** Brackets a rule that may recurse. Entering too many is a failure. */
void dml_parser_enter(dml_parser *parser);
void dml_parser_leave(dml_parser *parser);

/* Nodes */

/** A lasting copy of `node`, and of its list of operands. */
dml_expr *dml_parser_make(dml_parser *parser, dml_expr node);

void dml_parser_add(dml_parser *parser, dml_expr_list *list, dml_expr *item);

#endif
