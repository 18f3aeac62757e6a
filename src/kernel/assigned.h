/* Which of a kernel's arrays it only ever assigns to, so that FERRY_OVERWRITE might do for them. */
#ifndef FERRY_KERNEL_ASSIGNED_H
#define FERRY_KERNEL_ASSIGNED_H

#include "kernel/signature.h"

/* Sets `is_only_assigned` where every use of a parameter is `name[...] =`. Errs toward no. */
void ferry_find_only_assigned(const ferry_tokens *tokens, const char *name,
                              ferry_signature *signature);

#endif
