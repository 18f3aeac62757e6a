#include "cli/flags.h"

#include "dml/support/failure.h"
#include "dml/support/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char no_federation[] = "Ferry has no federated data";
static const char no_such_statistics[] = "-stats shows all that Ferry measures";

static const struct foreign_flag {
    const char *name;
    bool is_harmless;
    const char *reason;
} foreign_flags[] = {
    {"checkPrivacy", false, no_federation},
    {"clean", false, "Ferry keeps no working folders"},
    {"debug", true, "every error shows its place and its calls"},
    {"federatedCompilation", false, no_federation},
    {"fedMonitoring", false, no_federation},
    {"fedMonitoringAddress", false, no_federation},
    {"fedStats", true, no_federation},
    {"lineage", true, "Ferry traces no lineage, and reuses no results"},
    {"mem", true, no_such_statistics},
    {"monitorId", false, no_federation},
    {"ngrams", true, no_such_statistics},
    {"noFedRuntimeConversion", true, no_federation},
    {"ooc", true, "--host-memory makes Ferry spill to disk"},
    {"oocLogEvents", true, no_such_statistics},
    {"oocStats", true, no_such_statistics},
    {"python", false, "Ferry does not serve SystemDS's Python package"},
    {"sparseIntermediate", true, "Ferry chooses each matrix's form itself"},
    {"w", false, no_federation},
};

/** Anything else is a value, negative numbers included. */
static bool is_option(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1])) &&
           strcmp(word, "-Infinity") != 0;
}

static bool has_value(char **words)
{
    return *words && !is_option(*words);
}

static ferry_status skip_foreign(const struct foreign_flag *flag, char ***words)
{
    if (!flag->is_harmless)
        return DML_FAIL(FERRY_ERR_UNSUPPORTED, "SystemDS's -%s is not supported: %s", flag->name,
                        flag->reason);
    fprintf(stderr, "ferry: note: ignoring -%s: %s\n", flag->name, flag->reason);
    while (has_value(*words))
        ++*words;
    return FERRY_OK;
}

static ferry_status take_values(const cli_flag *flag, const char *word, char ***words,
                                cli_parser *parser)
{
    const char *attached = strchr(word, '=');
    if (flag->values == CLI_NO_VALUE)
        return attached ? DML_MISTAKE("--%s takes no value", flag->name) : flag->take(parser, NULL);
    if (!attached && !has_value(*words))
        return flag->values == CLI_OPTIONAL_VALUE ? flag->take(parser, NULL)
                                                  : DML_MISTAKE("%s needs a value", word);

    DML_TRY(flag->take(parser, attached ? attached + 1 : *(*words)++));
    while (flag->values == CLI_MANY_VALUES && has_value(*words))
        DML_TRY(flag->take(parser, *(*words)++));
    return FERRY_OK;
}

/** Consumes an option and its values. */
static ferry_status parse_option(const cli_flag *known, char ***words, cli_parser *parser)
{
    const char *word = *(*words)++;
    if (!is_option(word))
        return DML_MISTAKE("'%s' belongs to no option; a script is given with -f", word);
    const char *start = word + (word[1] == '-' ? 2 : 1);
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);

    dml_suggestion suggestion = {.typed = name};
    for (const cli_flag *flag = known; flag->name; flag++) {
        if (strcmp(flag->name, name) == 0)
            return take_values(flag, word, words, parser);
        dml_suggestion_offer(&suggestion, flag->name);
    }
    for (size_t i = 0; i < sizeof foreign_flags / sizeof *foreign_flags; i++)
        if (strcmp(foreign_flags[i].name, name) == 0)
            return skip_foreign(&foreign_flags[i], words);
    dml_suggestion_explain(&suggestion, "Ferry has no option %s", word);
    return FERRY_ERR_ARGUMENT;
}

ferry_status cli_flags_parse(const cli_flag *known, char **words, cli_parser *parser)
{
    while (*words)
        DML_TRY(parse_option(known, &words, parser));
    return FERRY_OK;
}
