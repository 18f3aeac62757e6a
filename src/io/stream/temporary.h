/*
 * A file or a folder of parts under its temporary name. The process keeps a list of them, from
 * which ferry_files_abandon() removes them. Whoever creates, adds to or renames one holds the lock.
 */
#ifndef FERRY_IO_TEMPORARY_H
#define FERRY_IO_TEMPORARY_H

#include "base/list.h"

#include <limits.h>
#include <sys/types.h>

/* All zeros if there is none. */
typedef struct {
    ferry_link link;
    char path[PATH_MAX];
} ferry_temporary;

/* Neither changes errno. */
void ferry_temporaries_lock(void);
void ferry_temporaries_unlock(void);

static inline bool ferry_temporary_exists(const ferry_temporary *temporary)
{
    return temporary->path[0];
}

/* These take the lock themselves. They return a descriptor, or 0 for a folder, or -1 and errno. */
int ferry_temporary_create(ferry_temporary *temporary, const char *target, bool is_folder,
                           mode_t mode);
int ferry_temporary_add_part(const ferry_temporary *folder, size_t part, const char *ending);

/* Removes it, if it exists. Takes the lock. */
void ferry_temporary_discard(ferry_temporary *temporary);

/* Renames it to `target`, or sets errno. The caller holds the lock. */
bool ferry_temporary_publish(ferry_temporary *temporary, const char *target);

#endif
