/* A whole script, the making of its data included, on the device and on the host. */
#include "dml/dml.h"
#include "gpu/races.h"

#include <stdlib.h>

enum { HOST, DEVICE, PRINTED = 2 };

/* Gradient descent, as conjugate gradients would magnify the two sides' rounding. */
static const char script[] =
    "X = outer(sin(seq(1, $1)), t(cos(seq(1, $2))), '<')\n"
    "y = X %*% sin(seq(1, $2))\n"
    "target = t(X) %*% y\n"
    "step = 1 / sum(X)\n"
    "w = matrix(0, rows = $2, cols = 1)\n"
    "gradient = -target\n"
    "i = 0\n"
    "while (i < 20 & sum(gradient ^ 2) > 0) {\n"
    "    w = w - step * gradient\n"
    "    gradient = t(X) %*% (X %*% w) - target\n"
    "    i = i + 1\n"
    "}\n"
    "print('%.15e %.15e', sum(w ^ 2) * 1000, sum((X %*% w - y) ^ 2) / sum(y ^ 2))\n";

typedef struct {
    const dml_program *program;
    ferry_engine *engine;
    char printed[128];
} entrant;

static void run_script(void *state)
{
    entrant *side = state;
    FILE *output = fmemopen(side->printed, sizeof side->printed, "w");
    if (!output)
        require(ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory for a script's output"));
    dml_environment environment = {.engine = side->engine,
                                   .cell_type = FERRY_F64,
                                   .seeds = &(uint64_t){0},
                                   .output = output,
                                   .errors = stderr};
    require(dml_program_run(side->program, &environment));
    fclose(output);
}

static void answer(void *state, double *out)
{
    char *rest = ((entrant *)state)->printed;
    for (size_t i = 0; i < PRINTED; i++) {
        out[i] = strtod(rest, &rest);
        if (!(out[i] > 0))
            require(ferry_error_set(FERRY_ERR_DEVICE, "the script printed no result"));
    }
}

static void race_at(const track *on, const char *title, size_t size)
{
    size_t cols = on->is_tiny ? 64 : 1024;
    char shape[2][32];
    snprintf(shape[0], sizeof *shape, "%zu", size / sizeof(double) / cols);
    snprintf(shape[1], sizeof *shape, "%zu", cols);
    dml_argument arguments[] = {{"1", shape[0]}, {"2", shape[1]}};
    dml_script source = {
        .name = title, .text = script, .arguments = arguments, .argument_count = 2};
    dml_program *program;
    require(dml_program_load(&source, stderr, &program));

    /* As the command does without a device. */
    ferry_context *host_alone;
    entrant host = {.program = program};
    require(ferry_context_create(&(ferry_options){.devices = "cpu"}, &host_alone));
    require(ferry_engine_create(host_alone, NULL, &host.engine));
    entrant device = {.program = program, .engine = track_engine(on, FERRY_LIBRARIES_AUTO)};

    race r = {.title = title,
              .runners = {{HAS_OPENBLAS ? "host" : "host, no OpenBLAS", run_script, answer, &host},
                          {"the device", run_script, answer, &device}},
              .answer_length = PRINTED};
    race_times times = track_measure(on, &r);
    table_print_row(on, &r, &times,
                    (table_row){title, DEVICE, HOST, SECONDS, 1, .form = TIMES_AS_FAST});

    ferry_engine_destroy(device.engine);
    ferry_engine_destroy(host.engine);
    ferry_context_destroy(host_alone);
    dml_program_destroy(program);
}

void race_regression(const track *on)
{
    race_at(on, "regression, 0.5x budget", on->budget / 2);
    race_at(on, "regression, 1.5x budget", on->budget / 2 * 3);
}
