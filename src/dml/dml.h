/**
 * The DML interpreter, as its callers see it.
 *
 * Inside, each folder depends only on those above it:
 *
 *     support/    memory, strings, names, places in a script, limits
 *     numerics/   random numbers, special functions, sums, sorting, Java's hash order
 *     values/     scalars, matrices and lists, their types, operators and indexing
 *     matrices/   for builtins: cells on the host, formulas, solving, laying out as text
 *     builtins/   the tables of builtins, by topic
 *     syntax/     the tree, the lexer and the grammar
 *     passes/     loading files, resolving names, rewrites, liveness, fusion, printing the plan
 *     run/        the evaluator and its profile
 */
#ifndef DML_DML_H
#define DML_DML_H

#include <ferry/engine.h>

#include <stdio.h>

typedef struct dml_program dml_program;

/** $name is `value`. Arguments given by position are named "1", "2" and so on. */
typedef struct {
    const char *name, *value;
} dml_argument;

/** All of it must outlive the program. */
typedef struct {
    const char *name; /**< A path, or what errors are to call `text`. */
    const char *text; /**< NULL to read the file. */
    const dml_argument *arguments;
    size_t argument_count;
    /** Where Apache's builtin/ and nn/ may be, in order. Ends with NULL; may itself be NULL. */
    const char *const *folders;
    /** Loading explains all that the script can reach and Ferry cannot run, and fails if any. */
    bool is_dry_run;
} dml_script;

/**
 * Parses a script and the files that it sources, and readies it to run. This needs no device and
 * reads no data. A failure is explained on `errors`.
 */
ferry_status dml_program_load(const dml_script *script, FILE *errors, dml_program **out);

/** Lists the statements that the script can reach, as they will run. A failure is not explained. */
ferry_status dml_program_print_plan(const dml_program *program, FILE *stream);

/** NULL is allowed. */
void dml_program_destroy(dml_program *program);

typedef struct {
    uint64_t on_host, on_device; /**< How often there was work there. A call may use both. */
    uint64_t bytes_to_device, bytes_to_host;
} dml_work;

typedef struct {
    const char *operation; /**< Lasts for ever. */
    uint64_t count;
    double seconds;
    dml_work work;
} dml_cost;

/** What each kind of operation cost, the heaviest first. Zero is an empty profile. */
typedef struct {
    dml_cost *costs;
    size_t count;
    dml_work before; /**< The engine's totals when the present operation began. */
} dml_profile;

void dml_profile_deinit(dml_profile *profile);

/** Told how far the reading of a file has come, and when whatever shows that must go. */
typedef struct {
    void (*show)(void *user, const char *path, uint64_t done, uint64_t total);
    void (*hide)(void *user);
    void *user;
} dml_progress;

typedef struct {
    ferry_engine *engine;
    ferry_type cell_type; /**< Of every matrix: FERRY_F64 or FERRY_F32. */
    /** The state from which rand() and sample() draw a seed when they are given none. */
    uint64_t *seeds;
    FILE *output, *errors;
    /** May be NULL. Otherwise each operation is waited for, so that its time is its own. */
    dml_profile *profile;
    const dml_progress *progress; /**< May be NULL. */
} dml_environment;

/**
 * Runs the script, and waits for all the work that it started. A failure is explained on the
 * environment's `errors`.
 */
ferry_status dml_program_run(const dml_program *program, const dml_environment *environment);

#endif
