/*
 * Feeds libFuzzer's inputs to the parser and the passes as scripts, in the working folder, whose
 * `corpus` it first seeds. Nothing is run.
 *
 * Besides not crashing, loading must point at a line when it fails, and a dry run must refuse
 * whatever an ordinary load refuses.
 */
#include "dml/passes/load.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct {
    const char *path, *text;
} files[] = {
    {"library/builtin/lm.dml", "source('nn/a.dml') as a source('nn/none.dml') as b\n"
                               "m_lm = function(matrix[double] X) return (int r) { r = a::f(X) }\n"
                               "s_lm = function(double x) return (int r) { r = b::f(lm(x)) }"},
    {"library/builtin/pca.dml", "m_pca = function("},
    {"library/nn/a.dml", "source('scripts/nn/a.dml') as a\n"
                         "f = function(int n = a::f(1)) return (int r, int s) { r = n; s = $s }"},

    {"corpus/operators",
     "x = -2^2 %% 3 %/% 1e-3 * .5 / 5L + pi <= Inf & !TRUE | NaN != 'a\\n' # c\n"
     "x += $1; y <- ifdef($name, ifdef($none, \"b\")) /* c */ z = x && y"},
    {"corpus/blocks",
     "for (i in 1:3) { while (i > 0) i = i - 1 } parfor (j in seq(1, 9, 2), check=0)"
     " if (exists(k)) k = 1 else if (exists('j')) { stop(j) } else assert(FALSE)"},
    {"corpus/rewrites",
     "X = matrix(1, rows=2, cols=2); X[1, 1:2] = -t(X) %*% X %*% t(X) %*% X[, 2]\n"
     "X = t(X) %*% (X %*% X) + sum(X * X) + rowSums(X ^ 2) + as.scalar(X[1, 2])"},
    {"corpus/functions",
     "f = function(matrix[double] X, list[unknown] L = list(), Integer n = 1) return (string a,"
     " boolean b) { [a, b] = f(X, n=n) } [u, v[1]] = f(X=1, L=[1, 2], n=3)\n"
     "g = externalFunction(frame[string] F) implemented in (a='b') g(1)"},
    {"corpus/lists", "L = list(a=1, b=list(2, 'c')); L['a':'b'] = L; [L, x] = remove(L, 1)\n"
                     "write(read($1, data_type='frame', naStrings=['?']), 'f', format='csv')"},
    {"corpus/files", "setwd('library') source('nn/a.dml') as a; [r, s] = a::f()\n"
                     "if (r) x = lm(1) + lm(X=1) + lm(x=1) + pca(1) + kmeans(eval('f'))"},
};

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        abort();
    }
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    const char *const folders[] = {"corpus", "library", "library/builtin", "library/nn"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        mkdir(folders[i], 0777);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        FILE *file = fopen(files[i].path, "we");
        require(file && fputs(files[i].text, file) >= 0 && fclose(file) == 0, files[i].path);
    }
    return 0;
}

static bool loads(const char *text, bool is_dry_run)
{
    static const dml_argument arguments[] = {{"1", "7"}, {"name", "csv"}};
    static const char *const folders[] = {"library", NULL};
    const dml_script script = {
        .name = "input",
        .text = text,
        .arguments = arguments,
        .argument_count = sizeof arguments / sizeof *arguments,
        .folders = folders,
        .is_dry_run = is_dry_run,
    };
    char *message = NULL;
    size_t length;
    FILE *errors = open_memstream(&message, &length);
    require(errors, "memory for the errors");

    /* Not dml_program_load(), whose deep stack would take most of the time under a sanitizer. */
    dml_program program = {.script = script, .errors = errors};
    bool loaded = dml_load(&program) == FERRY_OK;
    if (!loaded)
        dml_place_print_error(program.failure, errors);
    require(fclose(errors) == 0, "memory for the errors");
    require(loaded ? length == 0 : strstr(message, "^\n") != NULL, "a failure points at a line");
    dml_arena_deinit(&program.arena);
    free(message);
    return loaded;
}

/** Whether source() could be sent out of the working folder, to a terminal or a huge file. */
static bool may_stray(const char *text)
{
    bool has_empty_string = strstr(text, "''") || strstr(text, "\"\"");
    return strstr(text, "'/") || strstr(text, "\"/") || strstr(text, "..") ||
           (strstr(text, "setwd") && has_empty_string);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    require(text, "memory for the script");
    if (!may_stray(text)) {
        bool passes_dry_run = loads(text, true);
        require(loads(text, false) || !passes_dry_run, "a dry run overlooks nothing");
    }
    free(text);
    return 0;
}
