#include "matrix/kernel_text.h"

#include "kernel_sources.h"

#include <stdlib.h>

/* Returns NULL if the host is out of memory. */
static char *assemble_source(const kernel_text *text, ferry_type type, bool gpu_shape)
{
    char *source = NULL;
    size_t length;
    FILE *stream = open_memstream(&source, &length);
    if (!stream)
        return NULL;

    fprintf(stream, "#define DOUBLES %d\n#define GROUP %d\n", type == FERRY_F64,
            gpu_shape ? GPU_GROUP : 1);
    fprintf(stream, "#define TILE_ROWS %zu\n#define TILE_COLS %zu\n", text->tile.rows,
            text->tile.cols);
    fprintf(stream, "%s%s%s%s", prelude_cl, plans_h, operators_h,
            gpu_shape ? shape_gpu_cl : shape_cpu_cl);
    text->write(stream, text->user);

    bool failed = ferror(stream);
    if (fclose(stream) == 0 && !failed)
        return source;
    free(source);
    return NULL;
}

ferry_status kernel_build(const kernel_text *text, ferry_type type, bool gpu_shape,
                          ferry_context *context, ferry_kernel **out)
{
    char *source = assemble_source(text, type, gpu_shape);
    if (!source)
        return ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory for the source of the kernel %s",
                               text->name);
    ferry_status status = ferry_kernel_create(context, source, text->name, out);
    free(source);
    return status;
}
