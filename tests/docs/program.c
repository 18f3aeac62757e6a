/* The manual's "./program". Given an argument, it launches one item too many. */
#include <ferry/ferry.h>

#include <stdio.h>

static const char source[] = "__kernel void blur(int level, __global int *out) {\n"
                             "    out[get_global_id(0)] = level;\n"
                             "}\n";

static ferry_status blur(ferry_context *context, size_t items)
{
    ferry_queue *queue = ferry_context_queue(context, 0);
    ferry_kernel *kernel;
    ferry_array *image;
    ferry_status status = ferry_kernel_create(context, source, "blur", &kernel);
    if (status == FERRY_OK)
        status = ferry_array_create(context, FERRY_I32, 100, &image);
    if (status != FERRY_OK)
        return status;

    ferry_array_set_name(image, "image");
    ferry_trace_label(context, "smooth", "filter.c", 12);
    status = ferry_launch(queue, kernel, (ferry_grid){.global = {items}},
                          FERRY_ARGS(ferry_i32(1), ferry_whole(image, FERRY_OVERWRITE)), NULL);
    return status == FERRY_OK ? ferry_queue_wait(queue) : status;
}

int main(int argc, char **argv)
{
    (void)argv;
    ferry_context *context;
    ferry_status status = ferry_context_create(NULL, &context);
    if (status == FERRY_OK)
        status = blur(context, argc > 1 ? 101 : 100);
    if (status != FERRY_OK)
        fprintf(stderr, "%s\n", ferry_error_message());
    ferry_context_destroy(context);
    return status != FERRY_OK;
}
