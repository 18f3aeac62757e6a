/* The walk goes backwards, with the set of variables that may still be read: the live ones. */
#include "dml/passes/liveness.h"

#include <stdlib.h>
#include <string.h>

typedef uint64_t word;
enum { WORD_BITS = 64 };

typedef struct {
    dml_arena *arena;
    size_t words;  /* in a set */
    bool is_final; /* or else the walk only learns what a loop's next turn needs */
} analysis;

static bool has(const word *set, size_t slot)
{
    return set[slot / WORD_BITS] >> slot % WORD_BITS & 1;
}

static void put(word *set, size_t slot, bool is_member)
{
    word bit = (word)1 << slot % WORD_BITS;
    set[slot / WORD_BITS] = is_member ? set[slot / WORD_BITS] | bit : set[slot / WORD_BITS] & ~bit;
}

static void unite(const analysis *self, word *set, const word *other)
{
    for (size_t i = 0; i < self->words; i++)
        set[i] |= other[i];
}

static ferry_status copy_set(const analysis *self, const word *set, word **out)
{
    *out = malloc(self->words * sizeof *set);
    if (!*out)
        return DML_OUT_OF_MEMORY();
    memcpy(*out, set, self->words * sizeof *set);
    return FERRY_OK;
}

/* Expressions */

/** For a variable that is used where it is, and not evaluated. */
static void keep(const dml_expr *variable, word *live)
{
    if (dml_expr_is_variable(variable))
        put(live, variable->slot, true);
}

static void walk_expr(dml_expr *expr, word *live)
{
    if (!expr)
        return;
    if (dml_expr_is_variable(expr)) {
        expr->kind = has(live, expr->slot) ? DML_EXPR_VARIABLE : DML_EXPR_LAST_USE;
        put(live, expr->slot, true);
    } else if (expr->kind == DML_EXPR_EXISTS) {
        keep(expr->operands[0], live);
    } else {
        for (size_t i = expr->operand_count; i-- > 0;)
            walk_expr(expr->operands[i], live);
    }
}

/* Statements */

static ferry_status add_dead(const analysis *self, dml_statement *statement, size_t slot)
{
    if (!self->is_final)
        return FERRY_OK;
    statement->dead =
        dml_arena_extend(self->arena, statement->dead, statement->dead_count, sizeof slot);
    if (!statement->dead)
        return DML_OUT_OF_MEMORY();
    statement->dead[statement->dead_count++] = slot;
    return FERRY_OK;
}

static ferry_status walk_assignment(const analysis *self, dml_statement *assignment, word *live)
{
    for (size_t i = 0; i < assignment->target_count; i++) {
        const dml_expr *target = assignment->targets[i];
        target = target->kind == DML_EXPR_INDEX ? target->operands[0] : target;
        if (target->kind == DML_EXPR_VARIABLE && !has(live, target->slot))
            DML_TRY(add_dead(self, assignment, target->slot));
    }
    for (size_t i = assignment->target_count; i-- > 0;) {
        dml_expr *target = assignment->targets[i];
        if (target->kind == DML_EXPR_VARIABLE) {
            put(live, target->slot, false);
        } else if (target->kind == DML_EXPR_INDEX) {
            keep(target->operands[0], live);
            for (size_t bound = target->operand_count - 1; bound > 0; bound--)
                walk_expr(target->operands[bound], live);
        }
    }
    walk_expr(assignment->value, live);
    return FERRY_OK;
}

static ferry_status walk_block(const analysis *self, dml_statement *block, word *live);

static ferry_status walk_branches(const analysis *self, dml_statement *branch, word *live)
{
    word *otherwise;
    DML_TRY(copy_set(self, live, &otherwise));
    ferry_status status = walk_block(self, branch->body, live);
    if (status == FERRY_OK)
        status = walk_block(self, branch->otherwise, otherwise);
    unite(self, live, otherwise);
    free(otherwise);
    return status;
}

/** From what is live where the loop decides whether to go on, adds what one turn needs. */
static ferry_status walk_turn(const analysis *self, dml_statement *loop, word *live)
{
    word *inside;
    DML_TRY(copy_set(self, live, &inside));
    if (loop->kind == DML_STATEMENT_WHILE)
        walk_expr(loop->value, inside);
    ferry_status status = walk_block(self, loop->body, inside);
    if (loop->kind == DML_STATEMENT_FOR)
        put(inside, loop->targets[0]->slot, false);
    unite(self, live, inside);
    free(inside);
    return status;
}

/** A second turn can need nothing that the first does not, so one is enough to learn from. */
static ferry_status walk_loop(const analysis *self, dml_statement *loop, word *live)
{
    DML_TRY(walk_turn(&(analysis){self->arena, self->words, false}, loop, live));
    return self->is_final ? walk_turn(self, loop, live) : FERRY_OK;
}

/** Some path through it may pass by the last read of what is live within it, and not after. */
static ferry_status walk_compound(const analysis *self, dml_statement *statement, word *live)
{
    word *after;
    DML_TRY(copy_set(self, live, &after));
    ferry_status status =
        (statement->kind == DML_STATEMENT_IF ? walk_branches : walk_loop)(self, statement, live);
    for (size_t i = 0; i < self->words; i++)
        for (word ended = live[i] & ~after[i]; ended && status == FERRY_OK; ended &= ended - 1)
            status = add_dead(self, statement, i * WORD_BITS + (size_t)__builtin_ctzll(ended));
    free(after);
    walk_expr(statement->step, live);
    walk_expr(statement->last, live);
    walk_expr(statement->value, live);
    return status;
}

static ferry_status walk_block(const analysis *self, dml_statement *block, word *live)
{
    ferry_status status = FERRY_OK;
    dml_backwards walk = dml_backwards_from_end(block);
    for (dml_statement *statement; (statement = dml_backwards_next(&walk));) {
        bool assigns = statement->kind == DML_STATEMENT_ASSIGN;
        if (status == FERRY_OK)
            status = (assigns ? walk_assignment : walk_compound)(self, statement, live);
    }
    return status;
}

ferry_status dml_mark_last_uses(dml_arena *arena, dml_function *function)
{
    analysis self = {arena, function->slot_count / WORD_BITS + 1, true};
    word *live = calloc(self.words, sizeof *live);
    if (!live)
        return DML_OUT_OF_MEMORY();
    for (size_t i = function->signature.result_count; i-- > 0;)
        walk_expr(function->results[i], live);
    ferry_status status = walk_block(&self, function->body, live);
    free(live);
    return status;
}
