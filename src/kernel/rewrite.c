#include "kernel/rewrite.h"

#include "backend/backend.h"
#include "base/text.h"
#include "kernel/outline.h"

#include <stdlib.h>
#include <string.h>

/* Pieces are placed by the global offset, which get_global_id() includes and the other functions do
 * not. ferry_whole is the kernel's variable, so a size query that hides in an included file fails
 * to compile rather than answering for one piece. */
static const char prelude[] =
    "static inline bool ferry_is_past(ulong4 end)\n"
    "{ return get_global_id(0) >= end.x || get_global_id(1) >= end.y\n"
    "      || get_global_id(2) >= end.z; }\n"
    "static inline size_t ferry_group_id(uint d)\n"
    "{ return get_group_id(d) + get_global_offset(d) / get_local_size(d); }\n"
    "static inline size_t ferry_global_size(ulong4 whole, uint d)\n"
    "{ return !whole.w ? get_global_size(d)\n"
    "      : d == 0 ? whole.x : d == 1 ? whole.y : d == 2 ? whole.z : 1; }\n"
    "static inline size_t ferry_num_groups(ulong4 whole, uint d)\n"
    "{ return ferry_global_size(whole, d) / get_local_size(d); }\n"
    "#undef get_group_id\n"
    "#undef get_global_size\n"
    "#undef get_num_groups\n"
    "#undef get_global_offset\n"
    "#define get_group_id(d) ferry_group_id(d)\n"
    "#define get_global_size(d) ferry_global_size(ferry_whole, d)\n"
    "#define get_num_groups(d) ferry_num_groups(ferry_whole, d)\n"
    "#define get_global_offset(d) ((size_t)0)\n";

/* For helpers, in a kernel that is never cut or padded: with these zeros they ask the driver. */
static const char driver_sizes[] = "__constant ulong4 ferry_whole = (ulong4)(0);\n";

typedef struct {
    ferry_text text;
    const char *copied; /* how far into the source */
} editor;

static void copy_up_to(editor *edit, const char *position)
{
    ferry_text_add(&edit->text, edit->copied, (size_t)(position - edit->copied));
    edit->copied = position;
}

static bool is_array(const ferry_param_tokens *param)
{
    return param->kind == FERRY_PARAM_GLOBAL || param->kind == FERRY_PARAM_CONSTANT;
}

static void rewrite_params(editor *edit, const ferry_declaration *declaration)
{
    size_t count = 0, arrays = 0;
    for (ferry_param_tokens param = {0}; ferry_next_param(declaration, &param); count++) {
        if (!is_array(&param))
            continue;
        if (declaration->body) { /* a prototype's need not have names */
            copy_up_to(edit, param.name->text);
            ferry_text_print(&edit->text, "ferry_base_");
        }
        copy_up_to(edit, param.end->text);
        if (arrays >= FERRY_VECTOR_OFFSETS)
            ferry_text_print(&edit->text, ", long ferry_offset_%zu", arrays);
        arrays++;
    }
    const ferry_token *first = ferry_token_next(declaration->open);
    if (!count && first != declaration->close) {
        copy_up_to(edit, first->text);
        edit->copied += first->length; /* "void" */
    }
    copy_up_to(edit, declaration->close->text);
    ferry_text_print(&edit->text, "%sulong16 ferry_bounds", count ? ", " : "");
}

/* `index` is among the arrays. */
static void redeclare(ferry_text *text, const ferry_param_tokens *param, size_t index)
{
    if (index < FERRY_VECTOR_OFFSETS)
        ferry_text_print(text, " long ferry_offset_%zu = (long)ferry_bounds.s%zX;", index,
                         offsetof(ferry_piece_vector, offsets) / sizeof(uint64_t) + index);
    for (const ferry_token *token = param->first; token < param->end; token++) {
        if (token == param->name && ferry_token_is(token + 1, "[")) {
            ferry_text_print(text, " (*%.*s)", (int)token->length, token->text);
            token = ferry_token_closer(token + 1);
        } else {
            ferry_text_print(text, " %.*s", (int)token->length, token->text);
        }
    }
    const char *space = param->kind == FERRY_PARAM_CONSTANT ? "__constant" : "__global";
    ferry_text_print(text, " = (%s void *)((%s char *)ferry_base_%.*s + ferry_offset_%zu);", space,
                     space, (int)param->name->length, param->name->text, index);
}

/* After any "#pragma OPENCL FP_CONTRACT", which must come first in its block. */
static const char *first_statement(const ferry_declaration *definition)
{
    const ferry_token *brace = definition->body, *code = ferry_token_next(brace);
    bool has_pragma = code - brace > 3 && ferry_token_is(brace + 2, "pragma") &&
                      ferry_token_is(brace + 3, "OPENCL") &&
                      code[-1].directive == brace[1].directive;
    return has_pragma ? code->text : brace->text + 1;
}

static void open_body(editor *edit, const ferry_declaration *definition, bool is_guarded)
{
    copy_up_to(edit, first_statement(definition));
    ferry_text_print(&edit->text, " ulong4 ferry_whole = ferry_bounds.s0123;");
    size_t arrays = 0;
    for (ferry_param_tokens param = {0}; ferry_next_param(definition, &param);)
        if (is_array(&param))
            redeclare(&edit->text, &param, arrays++);
    if (is_guarded)
        ferry_text_print(&edit->text, " if (ferry_is_past(ferry_bounds.s4567)) return;");
}

ferry_status ferry_rewrite(const char *source, const ferry_tokens *tokens, const char *name,
                           const ferry_signature *signature, char **out_source)
{
    editor edit = {.copied = source};
    ferry_text_print(&edit.text, "%s%s", signature->hides_size_query ? driver_sizes : "", prelude);
    for (ferry_declaration found = {0}; ferry_next_declaration(tokens, name, &found);) {
        rewrite_params(&edit, &found);
        if (found.body)
            open_body(&edit, &found, ferry_rewrite_guards(signature));
    }
    copy_up_to(&edit, source + strlen(source));
    return ferry_text_finish(&edit.text, out_source);
}
