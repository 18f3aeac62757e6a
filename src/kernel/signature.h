/* What a kernel takes, and what it can tell about the launch that it is part of. */
#ifndef FERRY_KERNEL_SIGNATURE_H
#define FERRY_KERNEL_SIGNATURE_H

#include "kernel/outline.h"
#include "kernel/types.h"

#include <ferry/array.h>

typedef struct {
    char name[32]; /* cut short if need be; for messages only */
    enum { FERRY_TAKES_ARRAY, FERRY_TAKES_VALUE, FERRY_TAKES_LOCAL, FERRY_TAKES_ANY } takes;
    bool is_constant;
    bool is_only_assigned;  /* its elements are never read; known only in a traced context */
    ferry_kernel_type type; /* of the value, or of what it points to */
} ferry_param;

typedef struct {
    char name[64]; /* likewise */
    ferry_param *params;
    size_t param_count;
    /* It may notice work-groups, so they must be whole and of one size. */
    bool sees_groups;
    /* It may ask for the launch's size outside its own body, where that cannot be corrected. */
    bool hides_size_query;
    /* Its text alone does not settle what it does, so it cannot be cached. */
    bool includes_files;
    /* It is CUDA's own: it runs as it is, uncut, and has no parameter for local memory. */
    bool is_native;
    /* Of a native kernel: `params` is empty because they could not be read. */
    bool hides_params;
} ferry_signature;

ferry_status ferry_signature_init(ferry_signature *signature, const ferry_tokens *tokens,
                                  const char *name);
void ferry_signature_deinit(ferry_signature *signature);

/* For a signature that has no parameters yet. */
ferry_status ferry_signature_read_params(ferry_signature *signature,
                                         const ferry_declaration *declaration);

/* Whether an array or a value of `type` suits the parameter. Signedness is not compared, and a
 * value's size is left to the caller. */
bool ferry_param_accepts(const ferry_param *param, ferry_type type);

#endif
