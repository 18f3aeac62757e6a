/* There is no lock: a signal handler reads the cells, and a forked child may go on using them. */
#include "check/quarantine.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define MOST_BYTES ((uint64_t)1 << 40)

enum { CELLS = 4096, SHARES_OF_ADDRESS_LIMIT = 16 };

typedef struct {
    char *_Atomic mapping; /* NULL while the rest is being set */
    _Atomic size_t size;
    atomic_bool was_touched;
    atomic_uint owner, unreported; /* a checker's number; in the second, 0 until it is touched */
    char finding[2 * sizeof(ferry_mention)];
} cell;

static cell cells[CELLS];
static atomic_size_t admitted, held_bytes, unreported_count;
static struct sigaction displaced;

static cell *find(const void *address)
{
    for (cell *one = cells; one < cells + CELLS; one++) {
        const char *mapping = one->mapping;
        if (mapping && (uintptr_t)address - (uintptr_t)mapping < one->size)
            return one;
    }
    return NULL;
}

static void say(const char *text)
{
    ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written; /* the next wait says it too */
}

/* Returns whether the program can go on. */
static bool forgive(cell *one)
{
    if (!atomic_exchange(&one->was_touched, true)) {
        say(one->finding);
        say("\n");
        unreported_count++;
        one->unreported = one->owner;
    }
    return mprotect(one->mapping, one->size, PROT_READ | PROT_WRITE) == 0;
}

/* As if Ferry had no handler. */
static void pass_on(int signal, siginfo_t *info, void *state)
{
    bool is_function = displaced.sa_handler != SIG_DFL && displaced.sa_handler != SIG_IGN;
    if (!is_function || displaced.sa_flags & SA_RESETHAND)
        sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (!is_function && info->si_code <= 0)
        raise(signal); /* a true fault comes again by itself */
    else if (is_function && displaced.sa_flags & SA_SIGINFO)
        displaced.sa_sigaction(signal, info, state);
    else if (is_function)
        displaced.sa_handler(signal);
}

static void on_fault(int signal, siginfo_t *info, void *state)
{
    int error = errno;
    cell *one = info->si_code > 0 ? find(info->si_addr) : NULL;
    bool is_forgiven = one && forgive(one);
    errno = error;
    if (!is_forgiven)
        pass_on(signal, info, state);
}

static void remember_handler(void)
{
    sigaction(SIGSEGV, NULL, &displaced);
}

/* Displaces only the handler that was there at first, though as often as a test framework puts it
 * back. A later one may pass faults on to this one, and passing them back would never end. */
static void install_handler(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, remember_handler);
    struct sigaction present;
    if (sigaction(SIGSEGV, NULL, &present) != 0 || present.sa_handler != displaced.sa_handler)
        return;
    struct sigaction ours = {.sa_sigaction = on_fault,
                             .sa_mask = present.sa_mask,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | (present.sa_flags & SA_NODEFER)};
    sigaction(SIGSEGV, &ours, NULL);
}

/* The library may be unloaded before the program ends. */
__attribute__((destructor(101))) static void remove_handler(void)
{
    struct sigaction present;
    if (admitted && sigaction(SIGSEGV, NULL, &present) == 0 && present.sa_sigaction == on_fault)
        sigaction(SIGSEGV, &displaced, NULL);
}

static void vacate(cell *one)
{
    char *mapping = one->mapping;
    size_t size = one->size;
    if (mapping && atomic_compare_exchange_strong(&one->mapping, &mapping, NULL)) {
        (void)munmap(mapping, size);
        held_bytes -= size;
    }
}

/* Addresses cost nothing until they run out, and then it is the program's allocations that fail. */
static uint64_t most_bytes(void)
{
    struct rlimit limit;
    bool is_lower =
        getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / SHARES_OF_ADDRESS_LIMIT < MOST_BYTES;
    return is_lower ? limit.rlim_cur / SHARES_OF_ADDRESS_LIMIT : MOST_BYTES;
}

/* Vacates the oldest cell, and as many after it as `size` more bytes call for. */
static cell *make_room(size_t size)
{
    size_t oldest = admitted++;
    cell *one = &cells[oldest % CELLS];
    vacate(one);
    if (atomic_exchange(&one->unreported, 0))
        unreported_count--;
    uint64_t most = most_bytes();
    for (size_t i = 1; i < CELLS && held_bytes + size > most; i++)
        vacate(&cells[(oldest + i) % CELLS]);
    return one;
}

void ferry_quarantine(ferry_checker *checker, void *mapping, size_t size, const char *what,
                      const char *when)
{
    install_handler();
    ferry_quarantine_collect(checker);
    cell *one = make_room(size);

    /* A new mapping in its place gives the memory back. */
    if (mmap(mapping, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1,
             0) == MAP_FAILED) {
        (void)munmap(mapping, size);
        return;
    }
    snprintf(one->finding, sizeof one->finding,
             FERRY_FINDING_PREFIX "a pointer into %s was used after %s", what, when);
    one->size = size;
    one->owner = checker->number;
    one->was_touched = false;
    held_bytes += size;
    one->mapping = mapping;
}

void ferry_quarantine_collect(ferry_checker *checker)
{
    for (cell *one = cells; unreported_count && one < cells + CELLS; one++) {
        unsigned ours = checker->number;
        if (one->unreported != ours || !atomic_compare_exchange_strong(&one->unreported, &ours, 0))
            continue;
        unreported_count--;
        ferry_error_set(FERRY_ERR_ARGUMENT, "%s", one->finding);
        ferry_finding_defer(checker);
    }
}
