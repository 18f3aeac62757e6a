#include "cli/search_path.h"

#include "dml/support/failure.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_set(const char *value)
{
    return value && *value;
}

static ferry_status append(cli_search_path *path, const char *base, const char *below)
{
    if (!is_set(base))
        return FERRY_OK;
    char *folder;
    if (asprintf(&folder, "%s%s", base, below) < 0)
        return DML_OUT_OF_MEMORY();
    char **end = path->folders;
    while (*end)
        end++;
    *end = folder;
    return FERRY_OK;
}

ferry_status cli_search_path_init(cli_search_path *path, const char *first)
{
    *path = (cli_search_path){0};
    DML_TRY(append(path, first, ""));
    DML_TRY(append(path, getenv("FERRY_SCRIPTS"), ""));
    DML_TRY(append(path, getenv("SYSTEMDS_ROOT"), "/scripts"));

    /* Where ferry-fetch-scripts puts them. */
    const char *data = getenv("XDG_DATA_HOME");
    return is_set(data) ? append(path, data, "/ferry/scripts")
                        : append(path, getenv("HOME"), "/.local/share/ferry/scripts");
}

void cli_search_path_deinit(cli_search_path *path)
{
    for (char **folder = path->folders; *folder; folder++)
        free(*folder);
}
