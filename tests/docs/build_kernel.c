/* docs-build_kernel opencl|cuda NAME SOURCE: builds a kernel that is written in that language. */
#include <ferry/ferry.h>

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    ferry_context *context;
    ferry_program *program = NULL;
    ferry_kernel *kernel;

    ferry_status status = ferry_context_create(NULL, &context);
    if (status == FERRY_OK)
        status = strcmp(argv[1], "cuda") == 0
                     ? ferry_program_create_cuda(context, argv[3], NULL, &program)
                     : ferry_program_create(context, argv[3], NULL, &program);
    if (status == FERRY_OK)
        status = ferry_program_kernel(program, argv[2], &kernel);
    if (status != FERRY_OK)
        fprintf(stderr, "%s\n", ferry_error_message());

    ferry_program_destroy(program);
    ferry_context_destroy(context);
    return status != FERRY_OK;
}
