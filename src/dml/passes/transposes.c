#include "dml/passes/transposes.h"

#include "dml/passes/patterns.h"

/** t(t(X)) only checks that X is a matrix. */
static void cancel(dml_expr *expr)
{
    if (is_builtin(expr, "t") && is_builtin(expr->operands[0], "t"))
        fuse(expr, &dml_fused_transposed_twice, expr->operands[0]);
}

/** Takes t() off an operand that must be a matrix anyway. Returns whether it had one. */
static bool strip(dml_expr **operand)
{
    bool is_transposed = false;
    for (; is_builtin(*operand, "t"); *operand = (*operand)->operands[0])
        is_transposed = !is_transposed;
    return is_transposed;
}

static void absorb_in_product(dml_expr *expr)
{
    if (!is_builtin(expr, "%*%"))
        return;
    dml_transposes which = (strip(&expr->operands[0]) ? DML_LEFT_TRANSPOSED : 0) |
                           (strip(&expr->operands[1]) ? DML_RIGHT_TRANSPOSED : 0);
    const dml_expr *x = expr->operands[0], *right = expr->operands[1];
    if (which == DML_LEFT_TRANSPOSED && are_one_variable(x, right))
        fuse(expr, &dml_fused_gram, expr);
    else if (which == DML_LEFT_TRANSPOSED && is_builtin(right, "%*%") &&
             are_one_variable(x, right->operands[0]))
        fuse(expr, &dml_fused_gram_product, right);
    else if (which)
        fuse(expr, dml_fused_product(which), expr);
}

/** t(t(A) %*% B) is t(B) %*% A. That is no gain unless it cancels the t() of a factor. */
static void absorb_around_product(dml_expr *expr)
{
    if (!is_builtin(expr, "t") || !is_builtin(expr->operands[0], "%*%"))
        return;
    dml_expr *product = expr->operands[0];
    if (is_builtin(product->operands[0], "%*%")) /* a chain, whose order is yet to be chosen */
        return;
    absorb_in_product(product);
    if (is_product(product) && product->builtin->variant)
        fuse(expr, dml_fused_product(product->builtin->variant | DML_RESULT_TRANSPOSED), product);
}

/** What gives the same of X as each does of t(X). */
typedef struct {
    const char *name, *other;
} mirror;

static const dml_builtin *mirror_of(const dml_expr *expr, const mirror *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (is_builtin(expr, pairs[i].name))
            return pairs[i].other ? dml_builtin_find(pairs[i].other) : expr->builtin;
        if (pairs[i].other && is_builtin(expr, pairs[i].other))
            return dml_builtin_find(pairs[i].name);
    }
    return NULL;
}

static bool takes_only_a_transpose(const dml_expr *expr)
{
    if (expr->kind != DML_EXPR_BUILTIN || expr->operand_count == 0 || !expr->operands[0])
        return false;
    for (size_t i = 1; i < expr->operand_count; i++)
        if (expr->operands[i])
            return false;
    return is_builtin(expr->operands[0], "t") && !is_builtin(expr->operands[0]->operands[0], "t");
}

static void absorb_in_summary(dml_expr *expr)
{
    static const mirror pairs[] = {
        {"sum", NULL}, {"sum(X^2)", NULL}, {"prod", NULL},   {"mean", NULL},
        {"avg", NULL}, {"var", NULL},      {"sd", NULL},     {"min", NULL},
        {"max", NULL}, {"length", NULL},   {"nrow", "ncol"},
    };
    const dml_builtin *other = mirror_of(expr, pairs, sizeof pairs / sizeof *pairs);
    if (!other)
        return;
    dml_expr *transpose = expr->operands[0];
    expr->builtin = other;
    if (other->signature->parameters[0].type == DML_TYPE_MATRIX)
        expr->operands[0] = transpose->operands[0];
    else /* what is not a matrix must still be refused */
        fuse(transpose, &dml_fused_transposed_twice, transpose);
}

/** rowSums(t(X)) is t(colSums(X)), and transposing a vector costs nothing. */
static void absorb_along_axis(dml_expr *expr)
{
    static const mirror pairs[] = {
        {"rowSums", "colSums"}, {"rowProds", "colProds"}, {"rowMeans", "colMeans"},
        {"rowVars", "colVars"}, {"rowSds", "colSds"},     {"rowMins", "colMins"},
        {"rowMaxs", "colMaxs"},
    };
    const dml_builtin *other = is_fused(expr, &dml_fused_row_sums_of_squares)
                                   ? &dml_fused_col_sums_of_squares
                               : is_fused(expr, &dml_fused_col_sums_of_squares)
                                   ? &dml_fused_row_sums_of_squares
                                   : mirror_of(expr, pairs, sizeof pairs / sizeof *pairs);
    if (!other)
        return;
    dml_expr *inner = expr->operands[0];
    expr->builtin = inner->builtin;
    inner->builtin = other;
}

void dml_absorb_transposes(dml_expr *expr)
{
    cancel(expr);
    absorb_in_product(expr);
    absorb_around_product(expr);
    if (takes_only_a_transpose(expr)) {
        absorb_in_summary(expr);
        absorb_along_axis(expr);
    }
}
