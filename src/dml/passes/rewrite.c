#include "dml/passes/rewrite.h"

#include "dml/passes/masks.h"
#include "dml/passes/patterns.h"
#include "dml/passes/transposes.h"
#include "dml/values/indexing.h"

/* Rules. Each is offered every node, parents before their children. */

/**
 * -t(X) %*% Y, which parses as (-t(X)) %*% Y, becomes 0 - t(X) %*% Y. Subtracting, unlike
 * negating, leaves a zero positive, as the product would have.
 */
static void hoist_negation(dml_expr *expr)
{
    if (!is_builtin(expr, "%*%"))
        return;
    dml_expr *sign = expr->operands[0];
    if (sign->kind != DML_EXPR_UNARY || sign->unary != FERRY_OP_NEGATE ||
        !is_builtin(sign->operands[0], "t"))
        return;

    /* The two nodes change places. */
    dml_expr product = *expr, **minus_operands = sign->operands;
    product.operands[0] = minus_operands[0];
    minus_operands[0] = sign;
    fuse(expr, &dml_fused_zero_minus, sign);
    *sign = product;
}

static void fuse_sum(dml_expr *expr)
{
    static const struct {
        const char *name;
        const dml_builtin *of_squares;
    } sums[] = {
        {"sum", &dml_fused_sum_of_squares},
        {"rowSums", &dml_fused_row_sums_of_squares},
        {"colSums", &dml_fused_col_sums_of_squares},
    };
    for (size_t i = 0; i < sizeof sums / sizeof *sums; i++)
        if (is_builtin(expr, sums[i].name) && is_square(expr->operands[0]))
            fuse(expr, sums[i].of_squares, expr->operands[0]);
    if (is_builtin(expr, "sum") && is_binary(expr->operands[0], FERRY_OP_MULTIPLY))
        fuse(expr, &dml_fused_sum_of_products, expr->operands[0]);
}

/** as.scalar(X[i, j]) needs no 1 x 1 matrix. */
static void fuse_cell(dml_expr *expr)
{
    if (!is_builtin(expr, "as.scalar") || expr->operands[0]->kind != DML_EXPR_INDEX)
        return;
    dml_expr *index = expr->operands[0], **bounds = index->operands + 1;
    if (!bounds[DML_FIRST_ROW] || bounds[DML_LAST_ROW] || !bounds[DML_FIRST_COL] ||
        bounds[DML_LAST_COL])
        return;
    index->operands[2] = bounds[DML_FIRST_COL];
    fuse(expr, &dml_fused_cell, index);
}

/**
 * (A < B) == 0 becomes A >= B, as in SystemDS. That changes the answer for NaN, and Apache's
 * imputeByMode() depends on the change.
 */
static void invert_comparison(dml_expr *expr)
{
    static const ferry_binary_op opposites[][2] = {
        {FERRY_OP_LESS, FERRY_OP_GREATER_EQUAL},
        {FERRY_OP_LESS_EQUAL, FERRY_OP_GREATER},
        {FERRY_OP_GREATER, FERRY_OP_LESS_EQUAL},
        {FERRY_OP_GREATER_EQUAL, FERRY_OP_LESS},
    };
    if (!is_binary(expr, FERRY_OP_EQUAL) || !is_number(expr->operands[1], 0))
        return;
    const dml_expr *inner = expr->operands[0];
    for (size_t i = 0; i < sizeof opposites / sizeof *opposites; i++)
        if (is_binary(inner, opposites[i][0])) {
            expr->binary = opposites[i][1];
            expr->operands = inner->operands;
            expr->place = inner->place;
        }
}

static void (*const rules[])(dml_expr *expr) = {
    hoist_negation, fuse_sum, dml_absorb_transposes, fuse_cell, invert_comparison,
};

/** Products written one after another, without brackets on the right, are ordered as they run. */
static ferry_status fuse_chain(dml_arena *arena, dml_expr *expr)
{
    size_t count = 1;
    dml_expr *link = expr;
    for (; count < DML_LONGEST_CHAIN; link = link->operands[0], count++) {
        hoist_negation(link);
        if (!is_builtin(link, "%*%"))
            break;
    }
    if (count < 3)
        return FERRY_OK;

    dml_expr **operands = dml_arena_alloc(arena, count + 1, sizeof(dml_expr *));
    dml_expr *mask = dml_arena_alloc(arena, 1, sizeof *mask);
    if (!operands || !mask)
        return DML_OUT_OF_MEMORY();
    *mask = (dml_expr){.kind = DML_EXPR_LITERAL, .place = expr->place, .literal = dml_int(0)};
    operands[0] = mask;
    link = expr;
    for (size_t i = count; i-- > 0;) {
        dml_expr *factor = i > 0 ? link->operands[1] : link;
        link = i > 0 ? link->operands[0] : NULL;
        mask->literal.integer |= (int64_t)is_builtin(factor, "t") << i;
        operands[i + 1] = is_builtin(factor, "t") ? factor->operands[0] : factor;
    }
    fuse(expr, &dml_fused_chain, expr);
    expr->operands = operands;
    expr->operand_count = count + 1;
    return FERRY_OK;
}

/** Unlike the rules, this comes after the operand has been rewritten. */
static void fuse_total(dml_expr *expr)
{
    if (!is_builtin(expr, "sum"))
        return;
    const dml_expr *product = expr->operands[0];
    if (is_builtin(product, "%*%"))
        fuse(expr, &dml_fused_total, product);
    else if (is_fused(product, dml_fused_product(DML_RIGHT_TRANSPOSED)))
        fuse(expr, &dml_fused_total_transposed, product);
}

static ferry_status apply_rules(dml_arena *arena, dml_expr *expr)
{
    if (!expr)
        return FERRY_OK;
    DML_TRY(fuse_chain(arena, expr));
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        rules[i](expr);
    for (size_t i = 0; i < expr->operand_count; i++)
        DML_TRY(apply_rules(arena, expr->operands[i]));
    fuse_total(expr);
    return FERRY_OK;
}

static ferry_status rewrite_expr(dml_arena *arena, dml_expr *expr)
{
    DML_TRY(apply_rules(arena, expr));
    return dml_find_masks(arena, expr);
}

static ferry_status rewrite_block(dml_arena *arena, const dml_statement *statement)
{
    for (; statement; statement = statement->next) {
        DML_TRY(rewrite_expr(arena, statement->value));
        DML_TRY(rewrite_expr(arena, statement->last));
        DML_TRY(rewrite_expr(arena, statement->step));
        DML_TRY(rewrite_block(arena, statement->body));
        DML_TRY(rewrite_block(arena, statement->otherwise));
    }
    return FERRY_OK;
}

ferry_status dml_rewrite(dml_arena *arena, dml_function *function)
{
    return rewrite_block(arena, function->body);
}
