#include "kernel/assigned.h"

static bool is_assignment(const ferry_token *name)
{
    if (name->directive || !ferry_token_is(name + 1, "[") || ferry_token_is(name - 1, "*"))
        return false;
    const ferry_token *after = ferry_token_next(ferry_token_closer(name + 1));
    return ferry_token_is(after, "=") && !ferry_token_is(after + 1, "=");
}

/* A macro anywhere may read it, so those outside the body count too. */
static bool is_only_assigned(const ferry_declaration *kernel, const ferry_token *name)
{
    const ferry_token *end = ferry_body_end(kernel);
    size_t assignments = 0;
    for (const ferry_token *token = kernel->source->items; end && token < end; token++) {
        if ((token < kernel->body && !token->directive) || !ferry_tokens_match(token, name))
            continue;
        if (!is_assignment(token))
            return false;
        assignments++;
    }
    return assignments > 0;
}

void ferry_find_only_assigned(const ferry_tokens *tokens, const char *name,
                              ferry_signature *signature)
{
    ferry_declaration kernel = {0}, next = {0};
    size_t definitions = 0;
    while (ferry_next_declaration(tokens, name, &next)) {
        definitions += next.body != NULL;
        kernel = next.body ? next : kernel;
    }
    if (definitions != 1 || signature->includes_files)
        return;
    ferry_param_tokens param = {0};
    for (size_t i = 0; i < signature->param_count && ferry_next_param(&kernel, &param); i++)
        signature->params[i].is_only_assigned = param.name && is_only_assigned(&kernel, param.name);
}
