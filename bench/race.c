#include "bench.h"
#include "record.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_REPEATS = 31 };

static unsigned misses;

static double seconds_for(const race *r, const runner *who)
{
    if (r->prepare)
        r->prepare(who->state);
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    who->run(who->state);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) * 1e-9;
}

static int compare_times(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Sorts the times. */
static double median(double *times, size_t count)
{
    qsort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

static double take_turn(const race *r, const runner *who, race_pace pace)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)(pace.pause * 1e9)}, NULL);
    double times[MAX_REPEATS], total = 0;
    size_t count = 0;
    for (; count < MAX_REPEATS && total <= pace.turn; count++) {
        times[count] = seconds_for(r, who);
        total += times[count];
    }
    return median(times, count);
}

static void check_answers(const race *r, size_t runners)
{
    double *want = random_cells(r->answer_length, 0), *got = random_cells(r->answer_length, 1);
    r->runners[0].answer(r->runners[0].state, want);
    double scale = 0;
    for (size_t i = 0; i < r->answer_length; i++)
        scale = fmax(scale, fabs(want[i]));

    for (const runner *who = r->runners + 1; who < r->runners + runners; who++) {
        who->answer(who->state, got);
        for (size_t i = 0; i < r->answer_length; i++) {
            if (fabs(got[i] - want[i]) <= 1e-10 * scale)
                continue;
            fprintf(stderr, "%s: cell %zu is %.17g from %s, but %.17g from %s\n", r->title, i,
                    got[i], who->name, want[i], r->runners[0].name);
            exit(EXIT_FAILURE);
        }
    }
    free(got);
    free(want);
}

race_times race_measure(const race *r, race_pace pace)
{
    race_times times = {.rounds = pace.rounds};
    for (; times.runners < MAX_RUNNERS && r->runners[times.runners].name; times.runners++)
        seconds_for(r, &r->runners[times.runners]); /* builds kernels, moves data */
    for (size_t round = 0; round < pace.rounds; round++)
        for (size_t i = 0; i < times.runners; i++)
            times.seconds[i][round] = take_turn(r, &r->runners[i], pace);
    check_answers(r, times.runners);
    return times;
}

double race_seconds(const race_times *times, size_t who)
{
    race_times sorted = *times;
    return median(sorted.seconds[who], times->rounds);
}

/* Taken round by round, because a shared machine's speed drifts. */
double race_ratio(const race_times *times, size_t who, size_t peer)
{
    double ratios[MAX_ROUNDS] = {0};
    for (size_t round = 0; round < times->rounds; round++)
        ratios[round] = times->seconds[who][round] / times->seconds[peer][round];
    return median(ratios, times->rounds);
}

static void print_times(const race *r, const race_times *times, size_t who)
{
    race_times sorted = *times;
    double *own = sorted.seconds[who], middle = median(own, times->rounds);
    time_range seconds = {middle, own[0], own[times->rounds - 1]};
    printf("  %-14s %9.2f ms  %6.2fx   (%.2f to %.2f)\n", r->runners[who].name, middle * 1e3,
           race_ratio(times, who, 0), seconds.least * 1e3, seconds.most * 1e3);
    record_seconds(r->title, r->runners[who].name, seconds);
}

static void judge(const race *r, const race_times *times, goal aim)
{
    if (aim.ratio == 0)
        return;
    char figure[128];
    snprintf(figure, sizeof figure, "%s's time over %s's", r->runners[aim.runner].name,
             r->runners[aim.peer].name);
    race_figure(r->title, figure, race_ratio(times, aim.runner, aim.peer), aim.ratio);
}

void race_run(const race *r)
{
    printf("\n%s\n", r->title);
    fflush(stdout);
    race_times times = race_measure(r, (race_pace){MAX_ROUNDS, .pause = 0.12, .turn = 0.12});
    for (size_t i = 0; i < times.runners; i++)
        print_times(r, &times, i);
    judge(r, &times, r->goal);
    for (size_t i = 0; i < sizeof r->further_goals / sizeof(goal); i++)
        judge(r, &times, r->further_goals[i]);
}

void race_figure(const char *title, const char *figure, double value, double most)
{
    printf("  %s: %.4g; the goal is at most %.4g: %s\n", figure, value, most,
           race_judge(value <= most));
    record_goal(title, figure, value, most, value <= most);
}

const char *race_judge(bool is_met)
{
    misses += !is_met;
    return is_met ? "met" : "MISSED";
}

unsigned race_misses(void)
{
    return misses;
}
