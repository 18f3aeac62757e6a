/* Building a kernel from its own source, after the start that all of the library's share. */
#ifndef FERRY_MATRIX_KERNEL_TEXT_H
#define FERRY_MATRIX_KERNEL_TEXT_H

#include "matrix/routines.h"

#include <stdio.h>

typedef struct {
    const char *name;
    tile tile;
    void (*write)(FILE *stream, const void *user);
    const void *user;
} kernel_text;

ferry_status kernel_build(const kernel_text *text, ferry_type type, bool gpu_shape,
                          ferry_context *context, ferry_kernel **out);

#endif
