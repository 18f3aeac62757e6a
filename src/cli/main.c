/* ferry: runs a DML script. */
#include "cli/config.h"
#include "cli/devices.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "cli/statistics.h"
#include "dml/support/clock.h"
#include "dml/support/failure.h"
#include "report/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

/** Passes `status` on, explaining a failure. The interpreter explains its own. */
static ferry_status explain(ferry_status status)
{
    if (status != FERRY_OK)
        fprintf(stderr, "ferry: error: %s\n", ferry_error_message());
    return status;
}

static uint64_t first_seed(const cli_options *options)
{
    if (options->seed != CLI_FRESH_SEED)
        return (uint64_t)options->seed;
    uint64_t seed;
    if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) == sizeof seed)
        return seed;
    return (uint64_t)dml_clock_nanoseconds() ^ (uint64_t)getpid() << 40;
}

static ferry_status run_on_engine(const cli_options *options, const dml_program *program,
                                  ferry_engine *engine, int64_t started)
{
    dml_profile profile = {0};
    cli_progress progress;
    uint64_t seeds = first_seed(options);
    dml_environment environment = {
        .engine = engine,
        .cell_type = options->cell_type,
        .seeds = &seeds,
        .output = stdout,
        .errors = stderr,
        .profile = options->stats ? &profile : NULL,
        .progress = cli_progress_init(&progress, stderr),
    };
    ferry_status status = dml_program_run(program, &environment);
    if (status == FERRY_OK && options->stats) {
        double seconds = (double)(dml_clock_nanoseconds() - started) * 1e-9;
        cli_statistics_print(engine, &profile, options->heaviest, seconds, stdout);
    }
    if (status == FERRY_OK && options->report)
        status = explain(cli_statistics_write(engine, options->report));
    dml_profile_deinit(&profile);
    return status;
}

static ferry_status run_program(const cli_options *options, const dml_program *program,
                                int64_t started)
{
    ferry_context *context = NULL;
    ferry_engine *engine = NULL;
    ferry_engine_options engine_options = {.placement = options->placement};

    ferry_status status = explain(cli_context_create(options, &context));
    if (status == FERRY_OK)
        status = explain(ferry_engine_create(context, &engine_options, &engine));
    if (status == FERRY_OK)
        status = run_on_engine(options, program, engine, started);

    ferry_engine_destroy(engine);
    ferry_context_destroy(context);
    return status;
}

static ferry_status run(const cli_options *options)
{
    int64_t started = dml_clock_nanoseconds();
    dml_program *program;

    /* The script comes first: a mistake in it should not have to wait for a driver to start. */
    DML_TRY(dml_program_load(&options->script, stderr, &program));
    ferry_status status = FERRY_OK;
    if (options->shows_plan)
        status = explain(dml_program_print_plan(program, stdout));
    if (status == FERRY_OK && !options->script.is_dry_run)
        status = run_program(options, program, started);
    dml_program_destroy(program);
    return status;
}

static ferry_status configure_and_run(cli_options *options)
{
    ferry_type *cell_type = options->has_precision ? NULL : &options->cell_type;
    if (options->config)
        DML_TRY(explain(cli_config_read(options->config, stderr, cell_type)));
    DML_TRY(explain(cli_interrupt_start()));
    ferry_status status = run(options);
    cli_interrupt_stop();
    return status;
}

static ferry_status act(cli_options *options)
{
    switch (options->action) {
    case CLI_RUN:
        DML_TRY(configure_and_run(options));
        break;
    case CLI_REPORT:
        DML_TRY(report_write(options->trace, options->page, stderr));
        break;
    case CLI_LIST_DEVICES:
        DML_TRY(explain(cli_devices_print(stdout)));
        break;
    case CLI_SHOW_HELP:
        fputs(cli_help, stdout);
        break;
    case CLI_SHOW_VERSION:
        printf("ferry %s\n", ferry_version());
        break;
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        return explain(DML_FAIL(FERRY_ERR_IO, "cannot print: %s", strerror(errno)));
    return FERRY_OK;
}

int main(int argc, char **argv)
{
    cli_options options;
    int exit_status = EXIT_USAGE;
    if (explain(cli_options_parse(argc, argv, &options)) == FERRY_OK)
        exit_status = act(&options) == FERRY_OK ? EXIT_SUCCESS : EXIT_FAILURE;
    else
        fputs("ferry --help lists the options.\n", stderr);
    cli_options_deinit(&options);
    return exit_status;
}
