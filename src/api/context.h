#ifndef FERRY_API_CONTEXT_H
#define FERRY_API_CONTEXT_H

#include "backend/backend.h"

#include <ferry/context.h>

/* ferry_context_create() over other back ends, listed as in ferry_backends. */
ferry_status ferry_context_create_on(const ferry_backend *const *backends,
                                     const ferry_options *options, ferry_context **out);

/* The same, with no regard to the environment, and so with no defaults from it. */
ferry_status ferry_context_create_exactly(const ferry_backend *const *backends,
                                          const ferry_options *options, ferry_context **out);

#endif
