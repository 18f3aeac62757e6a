/*
 * SLEEF is loaded when it is first needed. Linking it would slow the start of every program, and
 * rule out static ones, since Debian has no archive of it.
 */
#include "matrix/host/vector_math.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

enum { WIDEST_BYTES = 64, BLOCK = 256 };

static const char *const sleef_names[] = {
    [OP_EXP] = "exp",   [OP_LOG] = "log",   [OP_SIN] = "sin",   [OP_COS] = "cos",
    [OP_TAN] = "tan",   [OP_ASIN] = "asin", [OP_ACOS] = "acos", [OP_ATAN] = "atan",
    [OP_SINH] = "sinh", [OP_COSH] = "cosh", [OP_TANH] = "tanh", [OP_POWER] = "pow",
};

enum { OPERATOR_LIMIT = sizeof sleef_names / sizeof *sleef_names };

typedef void sleef_function(void);

/* The arrays are aligned, and padded to whole vectors. `b` is NULL for a unary function. */
typedef void vector_loop(sleef_function *function, real *out, const real *a, const real *b,
                         size_t count);

typedef struct {
    const char *sleef_name;
    size_t bytes;
    vector_loop *loop;
} instruction_set;

#ifdef __x86_64__

#define DEFINE_LOOP(set, bytes)                                                          \
    __attribute__((target(#set))) static void loop_##set(                                \
        sleef_function *function, real *out, const real *a, const real *b, size_t count) \
    {                                                                                    \
        typedef real vector __attribute__((vector_size(bytes), may_alias));              \
        for (size_t i = 0; i < count; i += (bytes) / sizeof(real)) {                     \
            vector x = *(const vector *)(a + i);                                         \
            *(vector *)(out + i) =                                                       \
                b ? ((vector(*)(vector, vector))function)(x, *(const vector *)(b + i))   \
                  : ((vector(*)(vector))function)(x);                                    \
        }                                                                                \
    }

DEFINE_LOOP(avx512f, 64)
DEFINE_LOOP(avx2, 32)

static instruction_set best_instruction_set(void)
{
    if (__builtin_cpu_supports("avx512f"))
        return (instruction_set){"avx512f", 64, loop_avx512f};
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return (instruction_set){"avx2", 32, loop_avx2};
    return (instruction_set){0};
}

#else

static instruction_set best_instruction_set(void)
{
    return (instruction_set){0};
}

#endif

static instruction_set instructions;
static sleef_function *functions[OPERATOR_LIMIT];

static void load_sleef(void)
{
    instructions = best_instruction_set();
    bool is_static_program = getauxval(AT_BASE) == 0;
    if (!instructions.loop || is_static_program)
        return;
    void *library = dlopen("libsleef.so.3", RTLD_NOW | RTLD_LOCAL);
    for (size_t op = 0; library && op < OPERATOR_LIMIT; op++) {
        if (!sleef_names[op])
            continue;
        /* In the "finz" functions no lane affects another, and all widths give the same bits. */
        char symbol[64];
        snprintf(symbol, sizeof symbol, "Sleef_finz_%s%c%zu_u10%s", sleef_names[op],
                 DOUBLES ? 'd' : 'f', instructions.bytes / sizeof(real), instructions.sleef_name);
        void *address = dlsym(library, symbol);
        memcpy(&functions[op], &address, sizeof address);
    }
}

/* SLEEF overflows a little early, and a square must be the rounded product. */
INLINED bool needs_c_library(operator_id op, real result, real a, real b)
{
    return ((op == OP_POWER) & (b == 2)) |
           (((result == INFINITY) | (result == -INFINITY)) & (a != 0));
}

VECTORIZED void TYPED(mend)(operator_id op, real *results, const real *a, const real *b,
                            size_t count)
{
    size_t needy = 0;
    for (size_t i = 0; i < count; i++)
        needy += needs_c_library(op, results[i], a[i], b[i]);
    for (size_t i = 0; needy > 0 && i < count; i++) {
        if (needs_c_library(op, results[i], a[i], b[i]))
            results[i] = TYPED(host_apply)(op, a[i], b[i]);
    }
}

static const real *padded(real *buffer, const real *cells, size_t count)
{
    memcpy(buffer, cells, count * sizeof *cells);
    for (size_t i = count; i % (WIDEST_BYTES / sizeof *cells) != 0; i++)
        buffer[i] = 1;
    return buffer;
}

bool TYPED(apply_by_vectors)(operator_id op, real *out, const real *a, const real *b, size_t count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if ((size_t)op >= OPERATOR_LIMIT || !sleef_names[op])
        return false;
    pthread_once(&once, load_sleef);
    if (!functions[op])
        return false;

    _Alignas(WIDEST_BYTES) real results[BLOCK], buffers[2][BLOCK];
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t length = smaller(BLOCK, count - first);
        const real *x = padded(buffers[0], a + first, length);
        const real *y = op == OP_POWER ? padded(buffers[1], b + first, length) : NULL;
        instructions.loop(functions[op], results, x, y, length);
        TYPED(mend)(op, results, x, y ? y : x, length);
        memcpy(out + first, results, length * sizeof *out);
    }
    return true;
}
