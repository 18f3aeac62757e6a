#include "dml/passes/masks.h"

#include "dml/passes/patterns.h"

enum { MOST_MASKS = 4 };

/** Variables at whose zeros a value will be multiplied by zero. */
typedef struct {
    const dml_expr *variables[MOST_MASKS];
    size_t count;
} masks;

static bool multiplies_cells(const dml_expr *expr)
{
    return is_binary(expr, FERRY_OP_MULTIPLY) || is_fused(expr, &dml_fused_sum_of_products);
}

static bool is_false_of_zero(const dml_expr *expr)
{
    return (is_binary(expr, FERRY_OP_NOT_EQUAL) || is_binary(expr, FERRY_OP_GREATER) ||
            is_binary(expr, FERRY_OP_LESS)) &&
           is_number(expr->operands[1], 0);
}

/** Adds the variables at whose zeros `factor` is zero, or else NaN. */
static void add_masks(masks *found, const dml_expr *factor)
{
    if (found->count == MOST_MASKS)
        return;
    if (is_false_of_zero(factor) && factor->operands[0]->kind == DML_EXPR_VARIABLE)
        factor = factor->operands[0];
    if (factor->kind == DML_EXPR_VARIABLE) {
        found->variables[found->count++] = factor;
    } else if (is_binary(factor, FERRY_OP_MULTIPLY)) {
        add_masks(found, factor->operands[1]);
        add_masks(found, factor->operands[0]);
    }
}

/** Short of overflow, each cell is finite if its operands' are, so a mask hides any number there.
 */
static bool is_seen_through(const dml_expr *expr)
{
    return is_binary(expr, FERRY_OP_MULTIPLY) || is_binary(expr, FERRY_OP_ADD) ||
           is_binary(expr, FERRY_OP_SUBTRACT) || is_square(expr) || is_builtin(expr, "abs") ||
           (expr->kind == DML_EXPR_UNARY && expr->unary == FERRY_OP_NEGATE);
}

/** `offset` may be NULL. */
static ferry_status give_masks(dml_arena *arena, dml_expr *product, const dml_expr *offset,
                               const masks *given)
{
    size_t count = DML_FIRST_MASK + given->count;
    dml_expr **operands = dml_arena_alloc(arena, count, sizeof(dml_expr *));
    dml_expr *reads = dml_arena_alloc(arena, count, sizeof *reads);
    if (!operands || !reads)
        return DML_OUT_OF_MEMORY();
    operands[0] = product->operands[0];
    operands[1] = product->operands[1];
    for (size_t i = DML_MASKED_OFFSET; i < count; i++) {
        const dml_expr *read =
            i == DML_MASKED_OFFSET ? offset : given->variables[i - DML_FIRST_MASK];
        operands[i] = read ? memcpy(&reads[i], read, sizeof *read) : NULL;
    }
    product->builtin = dml_fused_masked_product(product->builtin->variant);
    product->operands = operands;
    product->operand_count = count;
    return FERRY_OK;
}

/** Zeros hide the logarithm of A %*% B + offset, or a division by it, if it proves positive. */
static ferry_status mask_positive(dml_arena *arena, const dml_expr *expr, const masks *outer)
{
    masks given = {0};
    const dml_expr *sum = NULL;
    if (is_binary(expr, FERRY_OP_DIVIDE)) {
        add_masks(&given, expr->operands[0]);
        sum = expr->operands[1];
    } else if (is_builtin(expr, "log") && !expr->operands[1]) {
        given = *outer;
        sum = expr->operands[0];
    }
    if (given.count == 0 || !is_binary(sum, FERRY_OP_ADD))
        return FERRY_OK;
    size_t side = is_product(sum->operands[1]);
    const dml_expr *offset = sum->operands[1 - side];
    bool is_plain = offset->kind == DML_EXPR_VARIABLE || offset->kind == DML_EXPR_LITERAL;
    return is_plain && is_product(sum->operands[side])
               ? give_masks(arena, sum->operands[side], offset, &given)
               : FERRY_OK;
}

/** W * (U %*% t(V)), of which `*out` becomes W, U and V. */
static bool is_weighted_product(const dml_expr *expr, dml_expr *out[3])
{
    if (!is_binary(expr, FERRY_OP_MULTIPLY) ||
        !is_fused(expr->operands[1], dml_fused_product(DML_RIGHT_TRANSPOSED)))
        return false;
    out[0] = expr->operands[0];
    out[1] = expr->operands[1]->operands[0];
    out[2] = expr->operands[1]->operands[1];
    return true;
}

/** A weighted product that is multiplied by one of its own factors need not be stored. */
static ferry_status fuse_weighted(dml_arena *arena, dml_expr *expr)
{
    enum { W, U, V, OPERANDS };
    static const struct {
        dml_transposes which;
        size_t weighted_side, repeated;
        const dml_builtin *builtin;
    } forms[] = {
        {0, 0, V, &dml_fused_weighted_rows},
        {DML_LEFT_TRANSPOSED, 0, U, &dml_fused_weighted_columns},
        {DML_LEFT_TRANSPOSED | DML_RESULT_TRANSPOSED, 1, U, &dml_fused_weighted_columns},
        {DML_LEFT_TRANSPOSED, 1, U, &dml_fused_weighted_columns_transposed},
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms && is_product(expr); i++) {
        dml_expr *found[OPERANDS], *weighted = expr->operands[forms[i].weighted_side];
        if (expr->builtin->variant != (int)forms[i].which ||
            !is_weighted_product(weighted, found) ||
            !are_one_variable(found[forms[i].repeated], expr->operands[!forms[i].weighted_side]))
            continue;
        dml_expr **operands = dml_arena_alloc(arena, OPERANDS, sizeof(dml_expr *));
        if (!operands)
            return DML_OUT_OF_MEMORY();
        fuse(expr, forms[i].builtin, weighted->operands[1]);
        expr->operands = memcpy(operands, found, sizeof found);
    }
    return FERRY_OK;
}

static ferry_status visit(dml_arena *arena, dml_expr *expr, const masks *outer)
{
    if (!expr)
        return FERRY_OK;
    DML_TRY(fuse_weighted(arena, expr));
    size_t inherited = is_seen_through(expr) ? outer->count : 0;
    for (size_t i = 0; i < expr->operand_count; i++) {
        masks inner = {0};
        if (multiplies_cells(expr))
            add_masks(&inner, expr->operands[1 - i]);
        for (size_t j = 0; j < inherited; j++)
            add_masks(&inner, outer->variables[j]);
        DML_TRY(visit(arena, expr->operands[i], &inner));
    }
    if (is_product(expr) && outer->count > 0)
        return give_masks(arena, expr, NULL, outer);
    return mask_positive(arena, expr, outer);
}

ferry_status dml_find_masks(dml_arena *arena, dml_expr *expr)
{
    return visit(arena, expr, &(masks){0});
}
