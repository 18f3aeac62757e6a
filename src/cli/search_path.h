/** Where Apache's scripts are looked for. */
#ifndef CLI_SEARCH_PATH_H
#define CLI_SEARCH_PATH_H

#include <ferry/status.h>

enum { CLI_MOST_FOLDERS = 4 };

/** Zero is an empty path. */
typedef struct {
    char *folders[CLI_MOST_FOLDERS + 1]; /**< Ends with NULL. */
} cli_search_path;

/**
 * `first`, unless it is NULL; then the folders that the environment names, whether or not they
 * exist. The path needs cli_search_path_deinit() even after a failure.
 */
ferry_status cli_search_path_init(cli_search_path *path, const char *first);

void cli_search_path_deinit(cli_search_path *path);

#endif
