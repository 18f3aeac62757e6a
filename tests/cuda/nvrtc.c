/* NVIDIA's own compiler accepts every kernel that Ferry ships or generates. The kernels come from
 * the tables and calls that make them, through a back end that compiles each and runs none. */
#include "api/context.h"
#include "backend/catalog.h"
#include "backend/cuda/cuda.h"
#include "cuda/dialect.h"
#include "kernel/outline.h"
#include "matrix/generate.h"

#include <dlfcn.h>
#include <glob.h>

enum { SKIPPED = 77 };

static ferry_backend compiler;
static size_t compiled;
static bool has_own_cache;

/* The oldest that CUDA 13 knows, and a recent one. */
static ferry_status compile(ferry_driver *driver, const ferry_build_request *request,
                            ferry_built *out)
{
    static const int architectures[] = {75, 90};
    /* NVRTC's cache lives in the driver, and it crashes on one that lacks those private calls. */
    char options[256];
    snprintf(options, sizeof options, "%s%s", request->options, has_own_cache ? " --no-cache" : "");
    ferry_build_request uncached = *request;
    uncached.options = options;
    for (size_t i = 0; i < FERRY_COUNT_OF(architectures); i++) {
        void *cubin;
        size_t size;
        ferry_status status = ferry_nvrtc_compile(architectures[i], &uncached, &cubin, &size);
        if (status != FERRY_OK)
            return status;
        assert_memory_equal(cubin, "\177ELF", 4);
        assert_non_null(memmem(cubin, size, request->name, strlen(request->name) + 1));
        free(cubin);
    }
    compiled++;
    *out = (ferry_built){.program = (ferry_executable *)driver, .max_group_size = 1024};
    return FERRY_OK;
}

static void discard_nothing(ferry_executable *program)
{
    (void)program;
}

static ferry_status enqueue_all_but_launches(ferry_driver *driver, ferry_lane lane,
                                             const ferry_command *command,
                                             ferry_signal *const *after, size_t after_count,
                                             ferry_signal **out)
{
    static const ferry_command mark = {.kind = FERRY_COMMAND_MARK};
    return ferry_cuda_backend.enqueue(driver, lane,
                                      command->kind == FERRY_COMMAND_LAUNCH ? &mark : command,
                                      after, after_count, out);
}

static int open_rig(void **state)
{
    static const ferry_backend *const backends[] = {&ferry_cpu_backend, &compiler, NULL};
    static rig on;
    compiler = ferry_cuda_backend;
    compiler.build = compile;
    compiler.discard = discard_nothing;
    compiler.enqueue = enqueue_all_but_launches;
    ferry_options options = {.devices = "cuda:0", .cache_dir = ""};
    assert_ok(ferry_context_create_on(backends, &options, &on.context));
    on.device = ferry_context_queue(on.context, 0);
    compiled = 0;
    *state = &on;
    return 0;
}

static int close_rig(void **state)
{
    ferry_context_destroy(((rig *)*state)->context);
    return 0;
}

static void every_matrix_routine_compiles(void **state)
{
#ifdef WITH_MATRIX
    const rig *on = *state;
    ferry_kernel *kernel;
    for (routine_id id = 0; id < ROUTINE_COUNT; id++) {
        assert_ok(routine_build(id, FERRY_F32, true, on->context, &kernel));
        assert_ok(routine_build(id, FERRY_F64, true, on->context, &kernel));
    }
    assert_int_equal(compiled, 2 * ROUTINE_COUNT);
#else
    (void)state;
    skip();
#endif
}

static void each_kind_of_generated_kernel_compiles(void **state)
{
#ifdef WITH_MATRIX
    static const routine_id kinds[] = {ROUTINE_MAP_LIGHT, ROUTINE_FOLD_ROWS, ROUTINE_FOLD_COLUMNS};
    const rig *on = *state;
    const cell_program program = {
        .leaf_count = 5,
        .step_count = 3,
        .spreads = {SPREAD_FULL, SPREAD_ROW, SPREAD_COLUMN, SPREAD_CELL, SPREAD_CONSTANT},
        .steps = {{OP_SELECT, 3, {0, 1, 2}},
                  {OP_BIT_AND, 2, {MAX_LEAVES, 3, MAX_LEAVES}},
                  {OP_POWER, 2, {4, MAX_LEAVES + 1, 4}}},
    };
    for (size_t i = 0; i < 3; i++) {
        ferry_kernel *kernel;
        kernel_order order = {program, kinds[i], MERGE_MIN, .doubles = i % 2};
        assert_ok(generated_kernel_build(&order, true, on->context, &kernel));
    }
    assert_int_equal(compiled, 3);
#else
    (void)state;
    skip();
#endif
}

/* The ranges are long enough for two levels, so each type is both an input and an output. */
static void the_collectives_compile_for_every_type(void **state)
{
    const rig *on = *state;
    size_t types = 0;
    for (ferry_type type = 0; type < FERRY_FIRST_STRUCT && ferry_type_size(type); type++, types++) {
        ferry_array *in = make_array(on, type, 1000, NULL), *out = make_array(on, type, 1000, NULL);
        assert_ok(ferry_reduce(on->device, FERRY_REDUCE_SUM, ferry_whole(in, FERRY_READ),
                               ferry_range(out, FERRY_OVERWRITE, 0, 1), NULL));
        assert_ok(ferry_scan(on->device, FERRY_SCAN_INCLUSIVE, ferry_whole(in, FERRY_READ),
                             ferry_whole(out, FERRY_OVERWRITE), NULL));
    }
    assert_true(types >= 10 && compiled >= 2 * types);
}

/* Adds a call of each public function that the snippet `generic` defines. */
static void add_group_calls(ferry_text *out, const char *generic, const char *type)
{
    static const char prefix[] = "inline TYPE ferry_group_";
    for (const char *at = generic; (at = strstr(at, prefix));) {
        at += strlen(prefix);
        bool takes_rank = memmem(at, strcspn(at, "{"), "uint", strlen("uint"));
        ferry_text_print(out, "*out++ = ferry_group_%.*s%s(&scratch, (%s)*in++%s);\n",
                         (int)(strstr(at, "TYPE") - at), at, type, type, takes_rank ? ", 1" : "");
    }
}

static void the_work_group_collectives_compile_for_every_type(void **state)
{
    char *shared = read_text(SOURCE_DIR "/src/kernel/snippets/group.cl");
    char *generic = read_text(SOURCE_DIR "/src/kernel/snippets/group_generic.cl");
    ferry_text source = {0};
    ferry_text_print(&source, "kernel void k(global long *out, global long *in) {\n"
                              "local ferry_group_scratch scratch;\n");
    char type[16];
    for (const char *at = shared; (at = strstr(at, " of_")) && sscanf(++at, "of_%15[a-z]", type);)
        add_group_calls(&source, generic, type);
    ferry_text_print(&source, "}");
    assert_non_null(strstr(source.data, "ferry_group_exclusive_scan_double"));
    make_kernel(*state, source.data, "k");
    free(source.data);
    free(generic);
    free(shared);
}

/* NVRTC checks a function's body even if nothing calls it. */
static void every_built_in_compiles(void **state)
{
    glob_t found;
    ferry_text source = {0};
    ferry_text_print(&source, "kernel void k(float4 v) {\n");
    assert_int_equal(glob(SOURCE_DIR "/src/kernel/cuda/prelude/*.cuh", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *text = read_text(found.gl_pathv[i]), name[64];
        for (const char *at = text; (at = strstr(at, "\nFERRY_")); at++)
            if (sscanf(at, " FERRY_%*[A-Z0-9_](%63[a-z0-9_]", name) == 1 &&
                strchr(at, '(')[1 + strlen(name)] == ',')
                ferry_text_print(&source, "{ int %s; }\n", name);
        free(text);
    }
    ferry_text_print(&source, "}");
    assert_non_null(strstr(source.data, " smoothstep;"));
    make_kernel(*state, source.data, "k");
    free(source.data);
    globfree(&found);
}

static void the_tests_of_the_language_compile(void **state)
{
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/tests/cuda/dialect/*.cl", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *source = read_text(found.gl_pathv[i]);
        build_checks(*state, source);
        free(source);
    }
    globfree(&found);
}

/* With any options that `example` sets, which it does as: compiler_options = "...". */
static void build_every_kernel(const rig *on, const char *source, const char *example)
{
    char options[256] = "";
    const char *setting = strstr(example, "compiler_options");
    assert_true(!setting || sscanf(setting, "compiler_options = \"%255[^\"]", options) == 1);
    ferry_tokens tokens;
    assert_ok(ferry_tokenize(source, &tokens));
    for (ferry_declaration kernel = {0}; ferry_next_declaration(&tokens, NULL, &kernel);) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)kernel.name->length, kernel.name->text);
        assert_ok(build_with(on, source, name, options, &(ferry_kernel *){NULL}));
    }
    free(tokens.items);
}

/* Joins the string literals that start at `token`, and returns the last. */
static const ferry_token *join_literals(const ferry_token *token, ferry_text *out)
{
    for (; *token->text == '"'; token++) {
        for (const char *c = token->text + 1; c < token->text + token->length - 1; c++) {
            bool is_escape = *c == '\\';
            c += is_escape;
            ferry_text_add(out, is_escape && *c == 'n' ? "\n" : c, 1);
        }
    }
    return token - 1;
}

static void the_examples_kernels_compile(void **state)
{
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/examples/*.c", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *text = read_text(found.gl_pathv[i]);
        size_t before = compiled;
        ferry_tokens tokens;
        assert_ok(ferry_tokenize(text, &tokens));
        for (const ferry_token *token = tokens.items; token->length; token++) {
            ferry_text literal = {0};
            if (*token->text == '"')
                token = join_literals(token, &literal);
            if (literal.data)
                build_every_kernel(*state, literal.data, text);
            free(literal.data);
        }
        assert_true(compiled > before || !strstr(text, "__kernel"));
        free(tokens.items);
        free(text);
    }
    globfree(&found);
}

static void its_log_has_the_users_lines_and_its_refusals_are_told(void **state)
{
    static const struct {
        const char *code;
        ferry_status status;
        const char *words;
    } cases[] = {
        {"*p = undeclared;", FERRY_ERR_BUILD, "kernel:3: error"},
        {"float4 v = {1, 2};", FERRY_ERR_UNSUPPORTED, "line 3 of kernel"},
        {"struct { int a, b; } s = {.b = 1, .a = 2};", FERRY_ERR_UNSUPPORTED, "kernel:3: error"},
        {"float4 v; v.lo.x = 1;", FERRY_ERR_BUILD, "kernel:3: error"},
    };
    for (size_t i = 0; i < FERRY_COUNT_OF(cases); i++) {
        char source[256];
        ferry_kernel *kernel;
        snprintf(source, sizeof source, "kernel void k(global int *p) {\n\n%s\n}", cases[i].code);
        assert_fails(build_with(*state, source, "k", NULL, &kernel), cases[i].status,
                     cases[i].words);
    }
}

static void it_takes_every_option_that_is_passed_on(void **state)
{
    ferry_kernel *kernel;
    assert_ok(build_with(*state, "#pragma OPENCL FP_CONTRACT OFF\nkernel void norm() {}", "norm",
                         "-cl-fast-relaxed-math -cl-denorms-are-zero -w", &kernel));
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, open_rig, close_rig)

int main(void)
{
    /* Once it is loaded, it is what the back end finds under that name, and not the stand-in. */
#ifdef REAL_NVRTC
    void *nvrtc = dlopen(REAL_NVRTC, RTLD_NOW);
#else
    void *nvrtc = NULL;
#endif
    if (!nvrtc) {
        puts("skipped: there is no NVRTC, or this build has a sanitizer");
        return SKIPPED;
    }
    int major, minor;
    char version[16];
    int (*ask)(int *, int *) = (int (*)(int *, int *))dlsym(nvrtc, "nvrtcVersion");
    if (!ask || ask(&major, &minor) != 0)
        return EXIT_FAILURE;
    has_own_cache = major * 100 + minor >= 1209;
    snprintf(version, sizeof version, "%d", major * 1000);
    setenv("FERRY_STANDIN_VERSION", version, 1);

    const struct CMUnitTest tests[] = {
        TEST(every_matrix_routine_compiles),
        TEST(each_kind_of_generated_kernel_compiles),
        TEST(the_collectives_compile_for_every_type),
        TEST(the_work_group_collectives_compile_for_every_type),
        TEST(every_built_in_compiles),
        TEST(the_tests_of_the_language_compile),
        TEST(the_examples_kernels_compile),
        TEST(its_log_has_the_users_lines_and_its_refusals_are_told),
        TEST(it_takes_every_option_that_is_passed_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
