/** What the rules of the rewriter share: recognising nodes, and putting a builtin in their place.
 */
#ifndef DML_PASSES_PATTERNS_H
#define DML_PASSES_PATTERNS_H

#include "dml/builtins/fused.h"
#include "dml/syntax/tree.h"

#include <string.h>

static inline bool is_builtin(const dml_expr *expr, const char *name)
{
    return expr->kind == DML_EXPR_BUILTIN && strcmp(expr->builtin->name, name) == 0;
}

static inline bool is_fused(const dml_expr *expr, const dml_builtin *builtin)
{
    return expr->kind == DML_EXPR_BUILTIN && expr->builtin == builtin;
}

/** Of two factors. Its builtin's variant is a dml_transposes. */
static inline bool is_product(const dml_expr *expr)
{
    return expr->kind == DML_EXPR_BUILTIN && dml_is_product(expr->builtin);
}

static inline bool is_binary(const dml_expr *expr, ferry_binary_op op)
{
    return expr->kind == DML_EXPR_BINARY && expr->binary == op;
}

static inline bool is_number(const dml_expr *expr, double number)
{
    return expr->kind == DML_EXPR_LITERAL &&
           dml_value_is(&expr->literal, DML_TYPE_INT | DML_TYPE_DOUBLE) &&
           dml_number(&expr->literal) == number;
}

static inline bool is_square(const dml_expr *expr)
{
    return is_binary(expr, FERRY_OP_POWER) && is_number(expr->operands[1], 2);
}

static inline bool are_one_variable(const dml_expr *a, const dml_expr *b)
{
    return a->kind == DML_EXPR_VARIABLE && b->kind == DML_EXPR_VARIABLE && a->slot == b->slot;
}

/** Makes `expr` a call of `builtin` on the leading operands of `donor`, and blames that one. */
static inline void fuse(dml_expr *expr, const dml_builtin *builtin, const dml_expr *donor)
{
    *expr = (dml_expr){
        .kind = DML_EXPR_BUILTIN,
        .place = donor->place,
        .builtin = builtin,
        .operands = donor->operands,
        .operand_count = builtin->signature->parameter_count,
    };
}

#endif
