#include "io/stream/temporary.h"

#include "io/stream/replace.h"

#include <ferry/io.h>

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ferry_link temporaries = {&temporaries, &temporaries};

void ferry_temporaries_lock(void)
{
    pthread_mutex_lock(&lock);
}

void ferry_temporaries_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static int create_file(const char *path, mode_t mode)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

int ferry_temporary_create(ferry_temporary *temporary, const char *target, bool is_folder,
                           mode_t mode)
{
    char path[PATH_MAX];
    if (!ferry_name_temporary(target, path))
        return -1;
    ferry_temporaries_lock();
    /* A folder may be entered by those who could read a file of this mode. */
    int result = is_folder ? mkdir(path, mode | (mode & 0444) >> 2) : create_file(path, mode);
    if (result >= 0) {
        memcpy(temporary->path, path, strlen(path) + 1);
        ferry_list_append(&temporaries, &temporary->link);
    }
    ferry_temporaries_unlock();
    return result;
}

int ferry_temporary_add_part(const ferry_temporary *folder, size_t part, const char *ending)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/part-%05zu%s", folder->path, part, ending) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    ferry_temporaries_lock();
    int descriptor = create_file(path, 0666);
    ferry_temporaries_unlock();
    return descriptor;
}

static void forget(ferry_temporary *temporary)
{
    ferry_link_remove(&temporary->link);
    temporary->path[0] = '\0';
}

void ferry_temporary_discard(ferry_temporary *temporary)
{
    if (!ferry_temporary_exists(temporary))
        return;
    ferry_temporaries_lock();
    ferry_remove(temporary->path);
    forget(temporary);
    ferry_temporaries_unlock();
}

bool ferry_temporary_publish(ferry_temporary *temporary, const char *target)
{
    if (!ferry_replace(temporary->path, target))
        return false;
    forget(temporary);
    return true;
}

void ferry_files_abandon(void)
{
    ferry_temporaries_lock(); /* for good */
    FERRY_LIST_EACH (temporary, &temporaries, ferry_temporary, link)
        ferry_remove(temporary->path);
}
