#include "dml/passes/spell.h"

#include "dml/builtins/fused.h"
#include "dml/builtins/lists.h"
#include "dml/values/indexing.h"
#include "dml/values/operators.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const dml_module *module;
    FILE *stream;
} printer;

static void print(const printer *p, const dml_expr *expr);

static void print_string(const printer *p, const char *chars)
{
    static const char escaped[] = "\b\t\n\f\r\"", letters[] = "btnfr\"";
    fputc('"', p->stream);
    for (; *chars; chars++) {
        const char *found = strchr(escaped, *chars);
        if (found)
            fputc('\\', p->stream);
        fputc(found ? letters[found - escaped] : *chars, p->stream);
    }
    fputc('"', p->stream);
}

static void print_literal(const printer *p, const dml_value *value)
{
    char spelling[FERRY_DOUBLE_TEXT_SIZE];
    if (value->kind == DML_STRING) {
        print_string(p, value->string->chars);
    } else if (value->kind == DML_DOUBLE) {
        ferry_double_format(value->real, spelling);
        fputs(spelling, p->stream);
    } else if (value->kind == DML_BOOLEAN) {
        fputs(value->integer ? "TRUE" : "FALSE", p->stream);
    } else {
        fprintf(p->stream, "%" PRId64, value->integer);
    }
}

/* Operators */

/** NULL if `expr` is not written between two operands. */
static const char *infix_of(const dml_expr *expr)
{
    if (expr->kind == DML_EXPR_BINARY)
        return dml_operator_name(expr->binary);
    bool is_product = expr->kind == DML_EXPR_BUILTIN && strcmp(expr->builtin->name, "%*%") == 0;
    return is_product && expr->operand_count == 2 ? expr->builtin->name : NULL;
}

static void print_operand(const printer *p, const dml_expr *operand)
{
    bool is_negative = operand->kind == DML_EXPR_LITERAL && dml_is_number(&operand->literal) &&
                       dml_number(&operand->literal) < 0;
    bool needs_brackets = infix_of(operand) || operand->kind == DML_EXPR_UNARY || is_negative;
    fputs(needs_brackets ? "(" : "", p->stream);
    print(p, operand);
    fputs(needs_brackets ? ")" : "", p->stream);
}

static void print_infix(const printer *p, const dml_expr *expr)
{
    const dml_expr *left = expr->operands[0];
    bool continues_left = infix_of(left) == infix_of(expr) && strcmp(infix_of(expr), "^") != 0;
    (continues_left ? print : print_operand)(p, left);
    fprintf(p->stream, " %s ", infix_of(expr));
    print_operand(p, expr->operands[1]);
}

static void print_range(const printer *p, const dml_expr *first, const dml_expr *last)
{
    if (first)
        print(p, first);
    if (last) {
        fputc(':', p->stream);
        print(p, last);
    }
}

static void print_index(const printer *p, const dml_expr *index)
{
    dml_expr *const *bounds = index->operands + 1;
    print(p, index->operands[0]);
    fputc('[', p->stream);
    print_range(p, bounds[DML_FIRST_ROW], bounds[DML_LAST_ROW]);
    fputs(", ", p->stream);
    print_range(p, bounds[DML_FIRST_COL], bounds[DML_LAST_COL]);
    fputc(']', p->stream);
}

/* Calls */

/** From the first that may be left out, arguments are shown with their parameters' names. */
static void print_arguments(const printer *p, const dml_expr *call, const dml_signature *signature)
{
    bool are_named = false;
    fputc('(', p->stream);
    for (size_t i = 0, shown = 0; i < call->operand_count; i++) {
        const dml_expr *argument = call->operands[i];
        are_named |= !signature->variadic && signature->parameters[i].presence == DML_OPTIONAL;
        if (!argument)
            continue;
        fputs(shown++ ? ", " : "", p->stream);
        if (are_named)
            fprintf(p->stream, "%s=", signature->parameters[i].name);
        print(p, argument);
    }
    fputc(')', p->stream);
}

static void print_factors(const printer *p, const dml_expr *chain)
{
    uint64_t transposed = (uint64_t)chain->operands[0]->literal.integer;
    for (size_t i = 1; i < chain->operand_count; i++, transposed >>= 1) {
        fprintf(p->stream, "%s%s", i == 1 ? "(" : ", ", transposed & 1 ? "t(" : "");
        print(p, chain->operands[i]);
        fputs(transposed & 1 ? ")" : "", p->stream);
    }
    fputc(')', p->stream);
}

static void print_masked(const printer *p, const dml_expr *product)
{
    for (size_t i = 0; i < product->operand_count; i++) {
        static const char *const before[] = {"(", ", ", ", offset=", ", mask="};
        if (!product->operands[i])
            continue;
        fputs(before[i < DML_FIRST_MASK ? i : DML_FIRST_MASK], p->stream);
        print(p, product->operands[i]);
    }
    fputc(')', p->stream);
}

static void print_entries(const printer *p, const dml_expr *list)
{
    for (size_t i = 0; i < list->operand_count; i += 2) {
        fprintf(p->stream, "%s%s=", i ? ", " : "(", list->operands[i]->literal.string->chars);
        print(p, list->operands[i + 1]);
    }
    fputc(')', p->stream);
}

static void print_builtin(const printer *p, const dml_expr *call)
{
    const dml_builtin *builtin = call->builtin;
    bool is_fused = !dml_builtin_find(builtin->name) || dml_is_masked_product(builtin);
    fprintf(p->stream, is_fused ? "`%s`" : "%s", builtin->name);
    if (builtin == &dml_fused_chain)
        print_factors(p, call);
    else if (dml_is_masked_product(builtin))
        print_masked(p, call);
    else if (builtin == &dml_named_list)
        print_entries(p, call);
    else
        print_arguments(p, call, builtin->signature);
}

void dml_function_print_name(const dml_function *function, const dml_module *module, FILE *stream)
{
    if (function->module != module) {
        const char *path = function->module->source.name, *slash = strrchr(path, '/');
        const char *file = slash ? slash + 1 : path;
        fprintf(stream, "%.*s::", (int)strcspn(file, "."), file);
    }
    fputs(function->name, stream);
}

static void print_call(const printer *p, const dml_expr *call)
{
    dml_function_print_name(call->function, p->module, p->stream);
    if (call->unless_matrix)
        fprintf(p->stream, "|%s", call->unless_matrix->name);
    print_arguments(p, call, &call->function->signature);
}

static void print(const printer *p, const dml_expr *expr)
{
    if (infix_of(expr)) {
        print_infix(p, expr);
        return;
    }
    switch (expr->kind) {
    case DML_EXPR_LITERAL:
        print_literal(p, &expr->literal);
        break;
    case DML_EXPR_UNARY:
        fputc(expr->unary == FERRY_OP_NOT ? '!' : '-', p->stream);
        print_operand(p, expr->operands[0]);
        break;
    case DML_EXPR_INDEX:
        print_index(p, expr);
        break;
    case DML_EXPR_BUILTIN:
        print_builtin(p, expr);
        break;
    case DML_EXPR_FUNCTION:
        print_call(p, expr);
        break;
    case DML_EXPR_EXISTS:
        fprintf(p->stream, "exists(%s)", expr->operands[0]->name);
        break;
    case DML_EXPR_REFUSAL:
        fputs("`error`(", p->stream);
        print_string(p, expr->refusal);
        fputc(')', p->stream);
        break;
    default:
        fputs(expr->name, p->stream);
    }
}

void dml_expr_print(const dml_expr *expr, const dml_module *module, FILE *stream)
{
    print(&(printer){module, stream}, expr);
}
