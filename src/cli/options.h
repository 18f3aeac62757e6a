/** The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/search_path.h"
#include "dml/dml.h"

typedef enum { CLI_RUN, CLI_REPORT, CLI_LIST_DEVICES, CLI_SHOW_HELP, CLI_SHOW_VERSION } cli_action;

/** As in rand(). */
enum { CLI_FRESH_SEED = -1 };

typedef struct {
    cli_action action;
    dml_script script;
    cli_search_path search_path; /**< Holds the script's folders. */
    ferry_type cell_type;
    bool has_precision; /**< So the file of settings has no say. */
    const char *config; /**< A path, or NULL. */
    int64_t seed;       /**< Or CLI_FRESH_SEED. */
    ferry_placement placement;
    const char *device;   /**< NULL for the best there is. */
    size_t device_memory; /**< 0 for the default. */
    size_t host_memory;   /**< Likewise. */
    const char *spill_dir;
    bool shows_plan;
    bool stats;
    size_t heaviest;    /**< How many operations -stats lists. */
    const char *report; /**< A path, or NULL. */
    const char *trace;  /**< Likewise: to be written by a run, or read by `ferry report`. */
    const char *page;   /**< What `ferry report` writes. */
} cli_options;

/** The options point into `argv`. They need cli_options_deinit() even after a failure. */
ferry_status cli_options_parse(int argc, char **argv, cli_options *out);

void cli_options_deinit(cli_options *options);

#endif
