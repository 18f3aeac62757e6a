/* Rewrites a kernel so that it can run as one piece of a launch, on windows of its arrays.
 *
 * A window may start at any element, which a sub-buffer cannot, so each array parameter becomes a
 * buffer and a signed offset in bytes, and the original is declared at the top of the body. A
 * wrapper kernel would be simpler, but silently corrupts __local arrays on PoCL. The offsets come,
 * with the piece's bounds, in one more parameter; see ferry_piece_vector in backend.h.
 *
 * Lines are added only ahead of the source, so its #line still holds in the compiler's log. */
#ifndef FERRY_KERNEL_REWRITE_H
#define FERRY_KERNEL_REWRITE_H

#include "kernel/signature.h"

/* The caller frees `*out_source`. */
ferry_status ferry_rewrite(const char *source, const ferry_tokens *tokens, const char *name,
                           const ferry_signature *signature, char **out_source);

/* Whether the kernel was given a guard, so that its last work-group may overhang the piece. */
static inline bool ferry_rewrite_guards(const ferry_signature *signature)
{
    return !signature->sees_groups && !signature->hides_size_query;
}

#endif
