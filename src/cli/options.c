#include "cli/options.h"

#include "dml/support/failure.h"
#include "dml/support/names.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { DEFAULT_HEAVIEST = 10 };

typedef struct {
    cli_options *options;
    dml_argument *arguments; /* room for one from each word of the command line */
    size_t positional_count;
    const char *scripts;
} parser;

/* What each option does with one of its values, or with NULL if it has none. */

static ferry_status set_script(cli_options *options, const char *name, const char *text)
{
    if (options->script.name)
        return DML_MISTAKE("give one script, with either -f or -s");
    options->script.name = name;
    options->script.text = text;
    return FERRY_OK;
}

static ferry_status take_file(parser *self, const char *path)
{
    return set_script(self->options, path, NULL);
}

static ferry_status take_text(parser *self, const char *text)
{
    return set_script(self->options, "<script>", text);
}

static ferry_status add_argument(parser *self, const char *name, size_t length, const char *value)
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

static ferry_status take_positional(parser *self, const char *value)
{
    char name[24];
    snprintf(name, sizeof name, "%zu", ++self->positional_count);
    return add_argument(self, name, strlen(name), value);
}

static ferry_status take_named(parser *self, const char *pair)
{
    size_t length = 0;
    while (isalnum((unsigned char)pair[length]) || pair[length] == '_')
        length++;
    if (!isalpha((unsigned char)*pair) || pair[length] != '=' || !pair[length + 1])
        return DML_MISTAKE("-nvargs takes NAME=VALUE, not '%s'", pair);
    return add_argument(self, pair, length, pair + length + 1);
}

static ferry_status take_scripts(parser *self, const char *folder)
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

static ferry_status take_dry_run(parser *self, const char *nothing)
{
    (void)nothing;
    self->options->script.is_dry_run = true;
    return FERRY_OK;
}

static ferry_status take_precision(parser *self, const char *mode)
{
    bool is_single = strcasecmp(mode, "single") == 0;
    if (!is_single && strcasecmp(mode, "double") != 0)
        return DML_MISTAKE("--precision takes single or double, not '%s'", mode);
    self->options->cell_type = is_single ? FERRY_F32 : FERRY_F64;
    return FERRY_OK;
}

static ferry_status take_seed(parser *self, const char *number)
{
    char *end;
    errno = 0;
    self->options->seed = strtoll(number, &end, 10);
    if (errno || end == number || *end)
        return DML_MISTAKE("-seed takes an integer of 64 bits, not '%s'", number);
    return FERRY_OK;
}

static ferry_status take_gpu(parser *self, const char *mode)
{
    if (mode && strcasecmp(mode, "force") != 0)
        return DML_MISTAKE("-gpu takes 'force' or nothing, not '%s'", mode);
    if (mode)
        self->options->placement = FERRY_PLACE_DEVICE;
    else if (self->options->placement == FERRY_PLACE_HOST)
        self->options->placement = FERRY_PLACE_CHEAPEST;
    return FERRY_OK;
}

static ferry_status take_exec(parser *self, const char *mode)
{
    (void)self;
    if (strcasecmp(mode, "singlenode") == 0 || strcasecmp(mode, "hybrid") == 0)
        return FERRY_OK;
    return DML_MISTAKE("Ferry runs on one machine: -exec takes singlenode or hybrid, not '%s'",
                       mode);
}

static ferry_status take_stats(parser *self, const char *count)
{
    if (count && (!*count || count[strspn(count, "0123456789")]))
        return DML_MISTAKE("-stats takes a number of operations or nothing, not '%s'", count);
    self->options->stats = true;
    self->options->heaviest = count ? strtoul(count, NULL, 10) : DEFAULT_HEAVIEST;
    return FERRY_OK;
}

static ferry_status take_device(parser *self, const char *spec)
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

static ferry_status take_device_memory(parser *self, const char *size)
{
    return read_budget("--device-memory", size, &self->options->device_memory);
}

static ferry_status take_host_memory(parser *self, const char *size)
{
    return read_budget("--host-memory", size, &self->options->host_memory);
}

static ferry_status take_spill_dir(parser *self, const char *folder)
{
    self->options->spill_dir = folder;
    return FERRY_OK;
}

static ferry_status take_report(parser *self, const char *path)
{
    self->options->report = path;
    return FERRY_OK;
}

typedef enum { NO_VALUE, OPTIONAL_VALUE, ONE_VALUE, MANY_VALUES } arity;

typedef struct {
    const char *name;
    ferry_status (*take)(parser *self, const char *value);
    arity values;
    cli_action action; /* for those that have no `take` */
} option;

static const option known_options[] = {
    {"f", take_file, ONE_VALUE, CLI_RUN},
    {"s", take_text, ONE_VALUE, CLI_RUN},
    {"args", take_positional, MANY_VALUES, CLI_RUN},
    {"nvargs", take_named, MANY_VALUES, CLI_RUN},
    {"scripts", take_scripts, ONE_VALUE, CLI_RUN},
    {"dry-run", take_dry_run, NO_VALUE, CLI_RUN},
    {"precision", take_precision, ONE_VALUE, CLI_RUN},
    {"seed", take_seed, ONE_VALUE, CLI_RUN},
    {"gpu", take_gpu, OPTIONAL_VALUE, CLI_RUN},
    {"exec", take_exec, ONE_VALUE, CLI_RUN},
    {"stats", take_stats, OPTIONAL_VALUE, CLI_RUN},
    {"device", take_device, ONE_VALUE, CLI_RUN},
    {"device-memory", take_device_memory, ONE_VALUE, CLI_RUN},
    {"host-memory", take_host_memory, ONE_VALUE, CLI_RUN},
    {"spill-dir", take_spill_dir, ONE_VALUE, CLI_RUN},
    {"report", take_report, ONE_VALUE, CLI_RUN},
    {"list-devices", NULL, NO_VALUE, CLI_LIST_DEVICES},
    {"help", NULL, NO_VALUE, CLI_SHOW_HELP},
    {"h", NULL, NO_VALUE, CLI_SHOW_HELP},
    {"version", NULL, NO_VALUE, CLI_SHOW_VERSION},
};

/** Anything else is a value, negative numbers included. */
static bool is_option(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1])) &&
           strcmp(word, "-Infinity") != 0;
}

static ferry_status find_option(const char *word, const option **out)
{
    if (!is_option(word))
        return DML_MISTAKE("'%s' belongs to no option; a script is given with -f", word);
    const char *start = word + (word[1] == '-' ? 2 : 1);
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);

    dml_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < sizeof known_options / sizeof *known_options; i++) {
        *out = &known_options[i];
        if (strcmp(known_options[i].name, name) == 0)
            return FERRY_OK;
        dml_suggestion_offer(&suggestion, known_options[i].name);
    }
    dml_suggestion_explain(&suggestion, "Ferry has no option %s", word);
    return FERRY_ERR_ARGUMENT;
}

/** Consumes an option and its values from `*words`, which ends with NULL. */
static ferry_status parse_option(parser *self, char ***words)
{
    const char *word = *(*words)++;
    const option *found;
    DML_TRY(find_option(word, &found));
    const char *attached = strchr(word, '=');
    if (found->values == NO_VALUE && attached)
        return DML_MISTAKE("--%s takes no value", found->name);
    if (!found->take) {
        self->options->action = found->action;
        return FERRY_OK;
    }
    if (found->values == NO_VALUE)
        return found->take(self, NULL);

    size_t count = 0;
    if (attached) {
        DML_TRY(found->take(self, attached + 1));
        count++;
    }
    for (; **words && !is_option(**words) && (count == 0 || found->values == MANY_VALUES); count++)
        DML_TRY(found->take(self, *(*words)++));
    if (count > 0)
        return FERRY_OK;
    return found->values == OPTIONAL_VALUE ? found->take(self, NULL)
                                           : DML_MISTAKE("%s needs a value", word);
}

ferry_status cli_options_parse(int argc, char **argv, cli_options *out)
{
    parser self = {.options = out, .arguments = calloc((size_t)argc + 1, sizeof(dml_argument))};
    *out = (cli_options){
        .script = {.arguments = self.arguments,
                   .folders = (const char *const *)out->search_path.folders},
        .cell_type = FERRY_F64,
        .seed = CLI_FRESH_SEED,
        .placement = FERRY_PLACE_HOST,
    };
    if (!self.arguments)
        return DML_OUT_OF_MEMORY();
    for (char **words = argv + (argc > 0); *words;)
        DML_TRY(parse_option(&self, &words));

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
