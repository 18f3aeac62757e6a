/*
 * A file or a folder of parts under its temporary name. The process keeps a list of them, from
 * which ferry_files_abandon() removes them. Whoever creates, adds to or renames one holds the lock.
 */
#ifndef FERRY_IO_DRAFT_H
#define FERRY_IO_DRAFT_H

#include "base/list.h"

#include <limits.h>
#include <sys/types.h>

/* Zero is no draft. */
typedef struct {
    ferry_link link;
    char path[PATH_MAX];
} ferry_draft;

/* Neither changes errno. */
void ferry_drafts_lock(void);
void ferry_drafts_unlock(void);

static inline bool ferry_draft_exists(const ferry_draft *draft)
{
    return draft->path[0];
}

/* These take the lock themselves. They return a descriptor, or 0 for a folder, or -1 and errno. */
int ferry_draft_create(ferry_draft *draft, const char *target, bool is_folder, mode_t mode);
int ferry_draft_add_part(const ferry_draft *folder, size_t part, const char *ending);

/* Removes it, if it exists. Takes the lock. */
void ferry_draft_discard(ferry_draft *draft);

/* Renames it to `target`, or sets errno. The caller holds the lock. */
bool ferry_draft_publish(ferry_draft *draft, const char *target);

#endif
