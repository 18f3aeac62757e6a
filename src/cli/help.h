/** What --help prints. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

extern const char cli_help[];

#endif
