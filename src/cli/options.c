#include "cli/options.h"

#include "cli/config.h"
#include "cli/flags.h"
#include "dml/support/failure.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { DEFAULT_HEAVIEST = 10 };

struct cli_parser {
    cli_options *options;
    dml_argument *arguments; /* room for one from each word of the command line */
    size_t positional_count;
    const char *scripts;
};

/* What each option does with one of its values, or with NULL if it has none. */

static ferry_status set_script(cli_options *options, const char *name, const char *text)
{
    if (options->script.name)
        return DML_MISTAKE("give one script, with either -f or -s");
    options->script.name = name;
    options->script.text = text;
    return FERRY_OK;
}

static ferry_status take_file(cli_parser *self, const char *path)
{
    return set_script(self->options, path, NULL);
}

static ferry_status take_text(cli_parser *self, const char *text)
{
    return set_script(self->options, "<script>", text);
}

static ferry_status add_argument(cli_parser *self, const char *name, size_t length,
                                 const char *value)
{
    char *copy = strndup(name, length);
    if (!copy)
        return DML_OUT_OF_MEMORY();
    size_t earlier = self->options->script.argument_count++;
    self->arguments[earlier] = (dml_argument){copy, value};
    for (size_t i = 0; i < earlier; i++)
        if (strcmp(self->arguments[i].name, copy) == 0)
            return DML_MISTAKE("$%s is given twice", copy);
    return FERRY_OK;
}

static ferry_status take_positional(cli_parser *self, const char *value)
{
    char name[24];
    snprintf(name, sizeof name, "%zu", ++self->positional_count);
    return add_argument(self, name, strlen(name), value);
}

static ferry_status take_named(cli_parser *self, const char *pair)
{
    size_t length = 0;
    while (isalnum((unsigned char)pair[length]) || pair[length] == '_')
        length++;
    if (!isalpha((unsigned char)*pair) || pair[length] != '=' || !pair[length + 1])
        return DML_MISTAKE("-nvargs takes NAME=VALUE, not '%s'", pair);
    return add_argument(self, pair, length, pair + length + 1);
}

static ferry_status take_scripts(cli_parser *self, const char *folder)
{
    struct stat found;
    if (stat(folder, &found) != 0)
        return DML_MISTAKE("--scripts: cannot open %s: %s", folder, strerror(errno));
    if (!S_ISDIR(found.st_mode))
        return DML_MISTAKE("--scripts takes a folder that holds builtin/ and nn/; %s is a file",
                           folder);
    self->scripts = folder;
    return FERRY_OK;
}

static ferry_status take_dry_run(cli_parser *self, const char *nothing)
{
    (void)nothing;
    self->options->script.is_dry_run = true;
    return FERRY_OK;
}

static ferry_status take_precision(cli_parser *self, const char *mode)
{
    self->options->has_precision = true;
    return cli_precision_parse("--precision", mode, &self->options->cell_type);
}

static ferry_status take_config(cli_parser *self, const char *path)
{
    if (self->options->config)
        return DML_MISTAKE("-config takes one file");
    self->options->config = path;
    return FERRY_OK;
}

static ferry_status take_seed(cli_parser *self, const char *number)
{
    char *end;
    errno = 0;
    self->options->seed = strtoll(number, &end, 10);
    if (errno || end == number || *end)
        return DML_MISTAKE("-seed takes an integer of 64 bits, not '%s'", number);
    return FERRY_OK;
}

static ferry_status take_gpu(cli_parser *self, const char *mode)
{
    if (mode && strcasecmp(mode, "force") != 0)
        return DML_MISTAKE("-gpu takes 'force' or nothing, not '%s'", mode);
    if (mode)
        self->options->placement = FERRY_PLACE_DEVICE;
    else if (self->options->placement == FERRY_PLACE_HOST)
        self->options->placement = FERRY_PLACE_CHEAPEST;
    return FERRY_OK;
}

static ferry_status take_exec(cli_parser *self, const char *mode)
{
    (void)self;
    if (strcasecmp(mode, "singlenode") == 0 || strcasecmp(mode, "hybrid") == 0)
        return FERRY_OK;
    if (strcasecmp(mode, "spark") == 0)
        return DML_FAIL(
            FERRY_ERR_UNSUPPORTED,
            "-exec spark is not supported: Ferry runs on one machine, as singlenode and hybrid do");
    return DML_MISTAKE("-exec takes singlenode or hybrid, not '%s'", mode);
}

/** Ferry has one plan, which serves for each of SystemDS's levels. */
static ferry_status take_explain(cli_parser *self, const char *level)
{
    static const char *const levels[] = {
        "hops", "runtime", "recompile_hops", "recompile_runtime", "codegen", "codegen_recompile"};
    self->options->shows_plan = true;
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++)
        if (!level || strcasecmp(level, levels[i]) == 0)
            return FERRY_OK;
    return DML_MISTAKE("-explain takes nothing, or a level such as hops or runtime, not '%s'",
                       level);
}

static ferry_status take_stats(cli_parser *self, const char *count)
{
    if (count && (!*count || count[strspn(count, "0123456789")]))
        return DML_MISTAKE("-stats takes a number of operations or nothing, not '%s'", count);
    self->options->stats = true;
    self->options->heaviest = count ? strtoul(count, NULL, 10) : DEFAULT_HEAVIEST;
    return FERRY_OK;
}

static ferry_status take_device(cli_parser *self, const char *spec)
{
    self->options->device = spec;
    return take_gpu(self, NULL);
}

static ferry_status read_budget(const char *flag, const char *size, size_t *out)
{
    if (ferry_size_parse(size, out) != FERRY_OK)
        return DML_MISTAKE("%s: %s", flag, ferry_error_message());
    return *out ? FERRY_OK : DML_MISTAKE("%s cannot be 0", flag);
}

static ferry_status take_device_memory(cli_parser *self, const char *size)
{
    return read_budget("--device-memory", size, &self->options->device_memory);
}

static ferry_status take_host_memory(cli_parser *self, const char *size)
{
    return read_budget("--host-memory", size, &self->options->host_memory);
}

static ferry_status take_spill_dir(cli_parser *self, const char *folder)
{
    self->options->spill_dir = folder;
    return FERRY_OK;
}

static ferry_status take_report(cli_parser *self, const char *path)
{
    self->options->report = path;
    return FERRY_OK;
}

static ferry_status take_trace(cli_parser *self, const char *path)
{
    self->options->trace = path;
    return FERRY_OK;
}

static ferry_status take_list_devices(cli_parser *self, const char *nothing)
{
    (void)nothing;
    self->options->action = CLI_LIST_DEVICES;
    return FERRY_OK;
}

static ferry_status take_help(cli_parser *self, const char *nothing)
{
    (void)nothing;
    self->options->action = CLI_SHOW_HELP;
    return FERRY_OK;
}

static ferry_status take_version(cli_parser *self, const char *nothing)
{
    (void)nothing;
    self->options->action = CLI_SHOW_VERSION;
    return FERRY_OK;
}

static const cli_flag known_options[] = {
    {"f", take_file, CLI_ONE_VALUE},
    {"s", take_text, CLI_ONE_VALUE},
    {"args", take_positional, CLI_MANY_VALUES},
    {"nvargs", take_named, CLI_MANY_VALUES},
    {"scripts", take_scripts, CLI_ONE_VALUE},
    {"dry-run", take_dry_run, CLI_NO_VALUE},
    {"precision", take_precision, CLI_ONE_VALUE},
    {"config", take_config, CLI_ONE_VALUE},
    {"seed", take_seed, CLI_ONE_VALUE},
    {"gpu", take_gpu, CLI_OPTIONAL_VALUE},
    {"exec", take_exec, CLI_ONE_VALUE},
    {"explain", take_explain, CLI_OPTIONAL_VALUE},
    {"stats", take_stats, CLI_OPTIONAL_VALUE},
    {"device", take_device, CLI_ONE_VALUE},
    {"device-memory", take_device_memory, CLI_ONE_VALUE},
    {"host-memory", take_host_memory, CLI_ONE_VALUE},
    {"spill-dir", take_spill_dir, CLI_ONE_VALUE},
    {"report", take_report, CLI_ONE_VALUE},
    {"trace", take_trace, CLI_ONE_VALUE},
    {"list-devices", take_list_devices, CLI_NO_VALUE},
    {"help", take_help, CLI_NO_VALUE},
    {"h", take_help, CLI_NO_VALUE},
    {"version", take_version, CLI_NO_VALUE},
    {0},
};

/** What follows `ferry report`. The trace may come before the options or after them. */
static ferry_status parse_report(cli_parser *self, char **words)
{
    cli_options *options = self->options;
    options->action = CLI_REPORT;
    options->page = "report.html";
    for (; *words; words++) {
        if (strcmp(*words, "-o") == 0 && words[1])
            options->page = *++words;
        else if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            return take_help(self, NULL);
        else if (**words != '-' && !options->trace)
            options->trace = *words;
        else
            return DML_MISTAKE("ferry report takes a trace and -o FILE, and not '%s'", *words);
    }
    return options->trace ? FERRY_OK : DML_MISTAKE("ferry report needs a trace, as --trace writes");
}

ferry_status cli_options_parse(int argc, char **argv, cli_options *out)
{
    cli_parser self = {.options = out, .arguments = calloc((size_t)argc + 1, sizeof(dml_argument))};
    *out = (cli_options){
        .script = {.arguments = self.arguments,
                   .folders = (const char *const *)out->search_path.folders},
        .cell_type = FERRY_F64,
        .seed = CLI_FRESH_SEED,
        .placement = FERRY_PLACE_HOST,
    };
    if (!self.arguments)
        return DML_OUT_OF_MEMORY();
    if (argc > 1 && strcmp(argv[1], "report") == 0)
        return parse_report(&self, argv + 2);
    DML_TRY(cli_flags_parse(known_options, argv + (argc > 0), &self));

    if (out->action != CLI_RUN)
        return FERRY_OK;
    if (!out->script.name)
        return DML_MISTAKE("give a script to run, with -f FILE or -s TEXT");
    if (out->device_memory && out->placement == FERRY_PLACE_HOST)
        return DML_MISTAKE("--device-memory needs a device; add -gpu");
    return cli_search_path_init(&out->search_path, self.scripts);
}

void cli_options_deinit(cli_options *options)
{
    for (size_t i = 0; i < options->script.argument_count; i++)
        free((void *)options->script.arguments[i].name);
    free((void *)options->script.arguments);
    cli_search_path_deinit(&options->search_path);
}
