/* The passes and the evaluator all recurse over trees, so both run on the deep stack. */
#include "dml/dml.h"

#include "dml/passes/load.h"
#include "dml/run/evaluate.h"
#include "dml/support/limits.h"

#include <stdlib.h>

static const dml_place nowhere = {0};

typedef struct {
    dml_program *program;
    ferry_status status;
} loading;

typedef struct {
    const dml_program *program;
    const dml_environment *environment;
    ferry_status status;
} running;

static void load(void *user)
{
    loading *job = user;
    job->status = dml_load(job->program);
    if (job->status != FERRY_OK)
        dml_place_print_error(job->program->failure, job->program->errors);
}

static void run(void *user)
{
    running *job = user;
    job->status = dml_evaluate_main(&job->program->modules->main, job->environment);
}

ferry_status dml_program_load(const dml_script *script, FILE *errors, dml_program **out)
{
    loading job = {.program = calloc(1, sizeof(dml_program))};
    if (job.program)
        *job.program = (dml_program){.script = *script, .errors = errors};
    ferry_status status = job.program ? dml_call_on_deep_stack(load, &job) : DML_OUT_OF_MEMORY();
    if (status != FERRY_OK)
        dml_place_print_error(nowhere, errors);
    else
        status = job.status;

    *out = status == FERRY_OK ? job.program : NULL;
    if (status != FERRY_OK)
        dml_program_destroy(job.program);
    return status;
}

void dml_program_destroy(dml_program *program)
{
    if (program)
        dml_arena_deinit(&program->arena);
    free(program);
}

ferry_status dml_program_run(const dml_program *program, const dml_environment *environment)
{
    running job = {.program = program, .environment = environment};
    ferry_status status = dml_call_on_deep_stack(run, &job);
    if (status == FERRY_OK)
        return job.status;
    dml_place_print_error(nowhere, environment->errors);
    return status;
}
