/** The grammar of the command line: which words are options, and which are their values. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include <ferry/status.h>

/** Whatever the options are collected in. */
typedef struct cli_parser cli_parser;

typedef enum { CLI_NO_VALUE, CLI_OPTIONAL_VALUE, CLI_ONE_VALUE, CLI_MANY_VALUES } cli_arity;

typedef struct {
    const char *name;
    /** Is given each value, or NULL if there is none. */
    ferry_status (*take)(cli_parser *parser, const char *value);
    cli_arity values;
} cli_flag;

/**
 * `known` ends with a zeroed flag, and `words` with NULL. A flag that only SystemDS has is refused
 * by name or, if it cannot change a result, skipped with a note on stderr.
 */
ferry_status cli_flags_parse(const cli_flag *known, char **words, cli_parser *parser);

#endif
