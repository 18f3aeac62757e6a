/**
 * A script as a tree. The parser builds it from names; the resolver turns those into slots and
 * callees, and the rewriter changes nodes in place. All of it lives in the program's arena.
 */
#ifndef DML_SYNTAX_TREE_H
#define DML_SYNTAX_TREE_H

#include "dml/builtins/fusible.h"
#include "dml/support/names.h"
#include "dml/support/source.h"
#include "dml/values/types.h"

typedef struct dml_expr dml_expr;
typedef struct dml_function dml_function;
typedef struct dml_module dml_module;
typedef struct dml_statement dml_statement;

typedef enum {
    DML_EXPR_LITERAL,
    DML_EXPR_VARIABLE,
    DML_EXPR_UNARY,
    DML_EXPR_BINARY,
    DML_EXPR_INDEX, /**< A variable, then DML_BOUND_COUNT bounds. */

    /* Only before resolving */
    DML_EXPR_ARGUMENT, /**< $name. */
    DML_EXPR_CALL,     /**< Arguments as they were written. %*% is a call too. */
    DML_EXPR_VECTOR,   /**< [a, b, ...], which is list(a, b, ...). */

    /* Only after it */
    DML_EXPR_BUILTIN,  /**< Arguments in the order of the parameters. */
    DML_EXPR_FUNCTION, /**< Likewise, for one of the script's own functions. */
    DML_EXPR_EXISTS,   /**< Whether its operand, a variable, has been given a value. */
    DML_EXPR_LAST_USE, /**< A variable whose value is not read again, so need not be copied. */
    DML_EXPR_REFUSAL,  /**< What could not be resolved. It is an error to reach it. */
} dml_expr_kind;

struct dml_expr {
    dml_expr_kind kind;
    unsigned height; /**< Levels from here to the deepest leaf, as parsed. */
    dml_place place;
    const char *name;    /**< Of a variable, a $argument or a callee. */
    const char *label;   /**< The parameter that this argument was written for, or NULL. */
    dml_expr **operands; /**< NULL for a bound or an argument that was left out. */
    size_t operand_count;
    union {
        dml_value literal;
        size_t slot;
        ferry_unary_op unary;
        ferry_binary_op binary;
        const char *space; /**< A call's namespace, or NULL. */
        const dml_builtin *builtin;
        const dml_function *function;
        const char *refusal;
    };
    /** NULL, or what is called in place of `function` unless the first argument is a matrix. */
    const dml_function *unless_matrix;

    /* Set by passes/fuse.h */
    dml_fusion fusion;
    bool may_defer;   /**< Whatever reads its value can take a deferred one. */
    bool is_repeated; /**< A deferred value of it joins more than one pass. */
    bool is_result; /**< A function ends by computing it, so it may be deferred if the call may. */
};

static inline bool dml_expr_is_variable(const dml_expr *expr)
{
    return expr->kind == DML_EXPR_VARIABLE || expr->kind == DML_EXPR_LAST_USE;
}

typedef enum {
    DML_STATEMENT_ASSIGN, /**< Also `x += y`, and with no targets a call for its effects. */
    DML_STATEMENT_IF,
    DML_STATEMENT_WHILE,
    DML_STATEMENT_FOR, /**< Also parfor. */
} dml_statement_kind;

struct dml_statement {
    dml_statement_kind kind;
    dml_place place; /**< Where it starts. */
    dml_statement *next;
    dml_expr **targets; /**< Variables or indexes to assign; a for loop's variable. */
    size_t target_count;
    dml_expr *value;       /**< What is assigned, a condition, or where a for loop starts. */
    dml_expr *last, *step; /**< Of a for loop. Without a step it counts up or down by 1. */
    dml_statement *body, *otherwise;
    size_t *dead; /**< Slots that may still hold a value after it, which nothing will read. */
    size_t dead_count;
};

/** A walk from a block's last statement to its first. It turns links, so it must be finished. */
typedef struct {
    dml_statement *earlier, *later;
} dml_backwards;

static inline dml_backwards dml_backwards_from_end(dml_statement *block)
{
    dml_backwards walk = {0};
    while (block) {
        dml_statement *next = block->next;
        block->next = walk.earlier;
        walk.earlier = block;
        block = next;
    }
    return walk;
}

/** NULL after the first statement. The links from the one that it gives are as they were. */
static inline dml_statement *dml_backwards_next(dml_backwards *walk)
{
    dml_statement *statement = walk->earlier;
    if (statement) {
        walk->earlier = statement->next;
        statement->next = walk->later;
        walk->later = statement;
    }
    return statement;
}

struct dml_function {
    const char *name;
    dml_module *module;
    dml_signature signature; /**< Parameter i lives in slot i. */
    dml_expr **defaults;     /**< For each parameter; NULL where it has none. */
    dml_expr **results;      /**< Variables. */
    dml_statement *body;
    bool external;     /**< Implemented in Java, so it has no body. */
    const char *frame; /**< A parameter or result that is declared as a frame, or NULL. */
    unsigned nesting;
    size_t slot_count;
    uint64_t takes_deferred; /**< Bit i says that argument i may be deferred. */

    /** The first call of it that the resolver met. One that has none is never resolved. */
    struct {
        const dml_function *caller;
        const char *name;
        dml_place place;
        dml_function *next; /**< The function that was reached after it, in any file. */
    } reached;
    dml_function *next; /**< Another of its file's that has been reached. */
};

/** source("path") as space. */
typedef struct dml_import {
    dml_place place;
    const char *directory; /**< From the latest setwd(), or NULL. */
    const char *path, *space;
    dml_module *module; /**< Set when it has been loaded. */
    struct dml_import *next;
} dml_import;

/** One file. */
struct dml_module {
    dml_source source;
    dml_function main; /**< The statements outside functions. They count only in the script. */
    dml_names functions;
    dml_import *imports;
    dml_names spaces; /**< The first import under each name. */
    dml_module *next;
};

#endif
