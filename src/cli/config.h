/** SystemDS's file of settings, of which Ferry has a use for one. */
#ifndef CLI_CONFIG_H
#define CLI_CONFIG_H

#include <ferry/ferry.h>

#include <stdio.h>

/** The type that `mode` stands for. `setting` is what a failure blames. */
ferry_status cli_precision_parse(const char *setting, const char *mode, ferry_type *out);

/**
 * Sets `*cell_type` if the file has a precision; with NULL, that is ignored as the rest are. One
 * line on `notes` names the settings that were ignored.
 */
ferry_status cli_config_read(const char *path, FILE *notes, ferry_type *cell_type);

#endif
