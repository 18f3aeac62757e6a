/* ferry-gpu-races [--tiny] [NAME...]: runs the races named, or all, and prints their table. */
#include "cuda/standin/control.h"
#include "gpu/races.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *name;
    void (*run)(const track *on);
    size_t budget;
} fixture;

static const fixture races[] = {
    {"launch", race_launch, ROOMY_BUDGET},
    {"allocation", race_allocation, ROOMY_BUDGET},
    {"upload", race_upload, ROOMY_BUDGET},
    {"bandwidth", race_bandwidth, ROOMY_BUDGET},
    {"gemm", race_gemm, ROOMY_BUDGET},
    {"spmv", race_spmv, ROOMY_BUDGET},
    {"convolution", race_convolution, ROOMY_BUDGET},
    {"passes", race_passes, TIGHT_BUDGET},
    {"regression", race_regression, TIGHT_BUDGET},
};

enum { RACES = sizeof races / sizeof *races, EXIT_USAGE = 2, EXIT_MISSED = 3 };
enum { RACE_SECONDS = 120, TINY_RACE_SECONDS = 300 /* the stand-in compiles slowly */ };

static void introduce(const track *on)
{
    const ferry_device_info *card = ferry_queue_device(on->queue);
    if (on->is_tiny || standin_find())
        printf("A REHEARSAL: these numbers measure nothing.\n");
    printf("Card:    %s, %u multiprocessors, %zu MiB\n", card->name, card->compute_units,
           card->memory / MIB);
    printf("Host:    %u threads, %s\n",
           ferry_queue_device(ferry_context_host_queue(on->context))->compute_units,
           HAS_OPENBLAS ? "with OpenBLAS" : "WITHOUT OpenBLAS");
    raw_print_versions();
}

typedef struct {
    unsigned failed, missed;
} tally;

/* In a process of its own, so that a crash, a hang or a sticky error spoils nothing else. */
static void run_apart(const fixture *one, bool is_tiny, tally *so_far)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(is_tiny ? TINY_RACE_SECONDS : RACE_SECONDS);
        track on = track_open(is_tiny, one->budget);
        one->run(&on);
        ferry_context_destroy(on.context);
        exit(race_misses() ? EXIT_MISSED : EXIT_SUCCESS);
    }

    int status;
    const char *why = NULL;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        why = "it could not be started";
    else if (WIFSIGNALED(status))
        why = WTERMSIG(status) == SIGALRM ? "it ran out of time" : strsignal(WTERMSIG(status));
    else if (WEXITSTATUS(status) == EXIT_MISSED)
        so_far->missed++;
    else if (WEXITSTATUS(status) != EXIT_SUCCESS)
        why = "see the message above";
    if (why) {
        table_print_failure(one->name, why);
        so_far->failed++;
    }
}

static const fixture *find_race(const char *name)
{
    for (size_t i = 0; i < RACES; i++)
        if (strcmp(name, races[i].name) == 0)
            return &races[i];
    fprintf(stderr, "ferry-gpu-races: there is no race '%s'. There are:", name);
    for (size_t i = 0; i < RACES; i++)
        fprintf(stderr, " %s", races[i].name);
    fputc('\n', stderr);
    exit(EXIT_USAGE);
}

int main(int argc, char **argv)
{
    bool is_tiny = argc > 1 && strcmp(argv[1], "--tiny") == 0;
    int first_name = 1 + is_tiny;
    for (int i = first_name; i < argc; i++)
        find_race(argv[i]);
    setvbuf(stdout, NULL, _IOLBF, 0); /* or each child would print what is buffered again */

    tally total = {0};
    run_apart(&(fixture){"starting", introduce, ROOMY_BUDGET}, is_tiny, &total);
    if (total.failed)
        return EXIT_FAILURE;
    table_print_heading();
    for (int i = first_name; i < argc; i++)
        run_apart(find_race(argv[i]), is_tiny, &total);
    for (size_t i = 0; first_name == argc && i < RACES; i++)
        run_apart(&races[i], is_tiny, &total);

    printf("\nRaces that failed: %u. Races that missed a goal: %u.\n", total.failed, total.missed);
    return total.failed || total.missed ? EXIT_FAILURE : EXIT_SUCCESS;
}
