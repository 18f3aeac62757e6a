/* What the tests of FERRY_CHECK share. Each gets a fresh checked context, and all that it prints to
 * stderr must be expected. */
#ifndef FERRY_TESTS_RUNTIME_CHECKED_H
#define FERRY_TESTS_RUNTIME_CHECKED_H

#include "runtime/spaces.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHECKED_BUDGET (4 * FERRY_MIB)

static struct {
    int file, real;
    off_t heard;
    char text[8192];
} overheard;

static inline int overhear(void **state)
{
    (void)state;
    overheard.file = memfd_create("stderr", 0);
    overheard.real = dup(STDERR_FILENO);
    overheard.heard = 0;
    return dup2(overheard.file, STDERR_FILENO) < 0 || setenv("FERRY_CHECK", "1", 1) != 0;
}

/* What has been printed since the last call. */
static inline const char *hear(void)
{
    ssize_t size =
        pread(overheard.file, overheard.text, sizeof overheard.text - 1, overheard.heard);
    assert_true(size >= 0);
    overheard.heard += size;
    overheard.text[size] = '\0';
    return overheard.text;
}

static inline int stop_overhearing(void **state)
{
    (void)state;
    dup2(overheard.real, STDERR_FILENO);
    const char *rest = hear();
    fputs(rest, stderr);
    close(overheard.real);
    close(overheard.file);
    return strstr(rest, "FERRY_CHECK") != NULL;
}

static inline void assert_contains(const char *text, const char *words)
{
    if (!strstr(text, words))
        fail_msg("expected \"%s\" in \"%s\"", words, text);
}

/* The call fails with a finding, which has been printed too. */
#define assert_finds(call, words)                      \
    do {                                               \
        assert_fails(call, FERRY_ERR_ARGUMENT, words); \
        assert_contains(hear(), words);                \
    } while (0)

typedef struct {
    const char *devices;
    void (*test)(const rig *on);
} checked_case;

static inline void run_checked_case(void **state)
{
    const checked_case *one = *state;
    rig on = rig_open(one->devices, CHECKED_BUDGET);
    one->test(&on);
    assert_ok(ferry_queue_wait(on.device));
    assert_true(ferry_context_stats(on.context).peak_device_bytes <= CHECKED_BUDGET);
    ferry_context_destroy(on.context);
}

#define CHECKED(devices, test)                                                            \
    {                                                                                     \
        devices ": " #test, run_checked_case, overhear, stop_overhearing, &(checked_case) \
        {                                                                                 \
            devices, test                                                                 \
        }                                                                                 \
    }

#define CHECKED_EVERYWHERE(test) CHECKED("cpu", test), CHECKED("tested", test)

static inline ferry_array *make_named(const rig *on, const char *name, size_t count)
{
    ferry_array *array = make_array(on, FERRY_I32, count, NULL);
    ferry_array_set_name(array, name);
    return array;
}

#endif
