#include "io/stream/draft.h"

#include "io/stream/replace.h"

#include <ferry/io.h>

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ferry_link drafts = {&drafts, &drafts};

void ferry_drafts_lock(void)
{
    pthread_mutex_lock(&lock);
}

void ferry_drafts_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static int create_file(const char *path, mode_t mode)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

int ferry_draft_create(ferry_draft *draft, const char *target, bool is_folder, mode_t mode)
{
    char path[PATH_MAX];
    if (!ferry_name_temporary(target, path))
        return -1;
    ferry_drafts_lock();
    /* A folder may be entered by those who could read a file of this mode. */
    int result = is_folder ? mkdir(path, mode | (mode & 0444) >> 2) : create_file(path, mode);
    if (result >= 0) {
        memcpy(draft->path, path, strlen(path) + 1);
        ferry_list_append(&drafts, &draft->link);
    }
    ferry_drafts_unlock();
    return result;
}

int ferry_draft_add_part(const ferry_draft *folder, size_t part, const char *ending)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/part-%05zu%s", folder->path, part, ending) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    ferry_drafts_lock();
    int descriptor = create_file(path, 0666);
    ferry_drafts_unlock();
    return descriptor;
}

static void forget(ferry_draft *draft)
{
    ferry_link_remove(&draft->link);
    draft->path[0] = '\0';
}

void ferry_draft_discard(ferry_draft *draft)
{
    if (!ferry_draft_exists(draft))
        return;
    ferry_drafts_lock();
    ferry_remove(draft->path);
    forget(draft);
    ferry_drafts_unlock();
}

bool ferry_draft_publish(ferry_draft *draft, const char *target)
{
    if (!ferry_replace(draft->path, target))
        return false;
    forget(draft);
    return true;
}

void ferry_files_abandon(void)
{
    ferry_drafts_lock(); /* for good */
    FERRY_LIST_EACH (draft, &drafts, ferry_draft, link)
        ferry_remove(draft->path);
}
