/* What benchmarks have in common: a race between Ferry and its peers, on one problem. */
#ifndef FERRY_BENCH_H
#define FERRY_BENCH_H

#include <ferry/ferry.h>
#include <ferry/matrix.h>

enum { MAX_RUNNERS = 4, MAX_ROUNDS = 11 };

typedef struct {
    const char *name;
    /* Timed. It does the work once, and waits for it. */
    void (*run)(void *state);
    /* Not timed. It gives the last run's answer. */
    void (*answer)(void *state, double *out);
    void *state;
} runner;

/* The time of one runner, over that of another, should be at most `ratio`. */
typedef struct {
    size_t runner, peer;
    double ratio;
} goal;

typedef struct {
    const char *title;
    runner runners[MAX_RUNNERS]; /* the first is the one that the others are compared with */
    size_t answer_length;
    goal goal, further_goals[2]; /* each if its ratio is not 0 */
    /* Not timed, and may be NULL. It is given a runner's state before each of its runs. */
    void (*prepare)(void *state);
} race;

typedef struct {
    size_t rounds;
    double pause; /* seconds before each turn, for the previous runner's threads to stop spinning */
    double turn;  /* seconds for which short work is repeated */
} race_pace;

typedef struct {
    size_t runners, rounds;
    double seconds[MAX_RUNNERS][MAX_ROUNDS];
} race_times;

/* Warms them up, then runs them in turn. Exits if their answers differ. */
race_times race_measure(const race *r, race_pace pace);

/* The medians of a runner's time, and of that over its peer's. */
double race_seconds(const race_times *times, size_t who);
double race_ratio(const race_times *times, size_t who, size_t peer);

/* Measures at a pace for work on the processor, and prints the medians. */
void race_run(const race *r);

/* Prints, records and judges a figure of the benchmark `title`, whose goal is at most `most`. */
void race_figure(const char *title, const char *figure, double value, double most);

/* Counts a goal that the caller prints. Returns "met" or "MISSED". */
const char *race_judge(bool is_met);

/* How many goals have been missed. */
unsigned race_misses(void);

/* Exits with Ferry's message, unless `status` is FERRY_OK. */
void require(ferry_status status);

/* Exits, naming `what` it was for, if `memory` is NULL. Inline, as glibc is timed through it. */
static inline void *require_memory(void *memory, const char *what)
{
    if (!memory)
        require(ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory for %s", what));
    return memory;
}

/* Seeded numbers from -1 to 1, for free(). Exits if there is no memory. */
double *random_cells(size_t count, uint64_t seed);

/* An array of doubles, and its cells. */
ferry_array *array_of(ferry_context *context, const double *cells, size_t count);
void read_array(ferry_array *array, double *out);

ferry_matrix *matrix_of(ferry_engine *engine, ferry_type type, size_t rows, size_t cols,
                        const void *cells);

/* The benchmarks. `context` has a device that runs kernels. */
void bench_launches(ferry_context *context);
void bench_tasks(ferry_context *context);
void bench_scaling(ferry_context *context);
void bench_footprint(ferry_context *context);
void bench_views(ferry_context *context);
void bench_pool(ferry_context *context);
void bench_scan(ferry_context *context);
void bench_dot(ferry_context *context);
void bench_gemv(ferry_context *context);
void bench_gemm(ferry_context *context);
void bench_chain(ferry_context *context);
void bench_spmv(ferry_context *context);
void bench_csv(ferry_context *context);
void bench_traffic(ferry_context *context);

#endif
