/*
 * Every cell-wise operator and every fold, defined once. This file is compiled into the host's
 * loops and into the kernels, so a formula must be valid in C, and in OpenCL C on scalars and on
 * vectors. Whoever expands a table defines TRUTH(), which turns a condition into 0 or 1; BITS(),
 * the unsigned bits of the nearest 32-bit integer toward 0; and NUMBER(), their signed value.
 */
#ifndef FERRY_MATRIX_OPERATORS_H
#define FERRY_MATRIX_OPERATORS_H

/* A light operator takes a few instructions; a heavy one takes many, or calls the maths library. */
enum { LIGHT, HEAVY };

/* Unlike fmin() and fmax(), these keep a NaN. */
#define LESSER(x, y) ((((x) < (y)) | ((x) != (x))) ? (x) : (y))
#define GREATER(x, y) ((((x) > (y)) | ((x) != (x))) ? (x) : (y))

#define SAME(x, y) (((x) == (y)) | (((x) != (x)) & ((y) != (y))))

/* A zero prevails, so that it does not matter which factors are multiplied, and overflow, first. */
#define TIMES(x, y) ((((x) == 0) | ((y) == 0)) ? 0 : (x) * (y))

#define SHIFTED_LEFT(x, y) NUMBER(BITS(x) << (BITS(y) & 31U))
#define SHIFTED_RIGHT(x, y) \
    ((x) <= -1 ? NUMBER(~(~BITS(x) >> (BITS(y) & 31U))) : NUMBER(BITS(x) >> (BITS(y) & 31U)))

/* clang-format off */

/* X(name, weight, formula of the cells a, b and c) */
#define UNARY_OPERATORS(X)                                            \
    X(NEGATE,        LIGHT, -a)                                       \
    X(NOT,           LIGHT, TRUTH(a == 0))                            \
    X(ABS,           LIGHT, fabs(a))                                  \
    X(SIGN,          LIGHT, a != a ? a : TRUTH(a > 0) - TRUTH(a < 0)) \
    X(ROUND,         LIGHT, floor(a) + TRUTH(a - floor(a) >= 0.5F))   \
    X(FLOOR,         LIGHT, floor(a))                                 \
    X(CEIL,          LIGHT, ceil(a))                                  \
    X(SQRT,          LIGHT, sqrt(a))                                  \
    X(EXP,           HEAVY, exp(a))                                   \
    X(LOG,           HEAVY, log(a))                                   \
    X(SIN,           HEAVY, sin(a))                                   \
    X(COS,           HEAVY, cos(a))                                   \
    X(TAN,           HEAVY, tan(a))                                   \
    X(ASIN,          HEAVY, asin(a))                                  \
    X(ACOS,          HEAVY, acos(a))                                  \
    X(ATAN,          HEAVY, atan(a))                                  \
    X(SINH,          HEAVY, sinh(a))                                  \
    X(COSH,          HEAVY, cosh(a))                                  \
    X(TANH,          HEAVY, tanh(a))                                  \
    X(IS_NAN,        LIGHT, TRUTH(a != a))                            \
    X(IS_INFINITE,   LIGHT, TRUTH(fabs(a) == INFINITY))

#define BINARY_OPERATORS(X)                                           \
    X(ADD,           LIGHT, a + b)                                    \
    X(SUBTRACT,      LIGHT, a - b)                                    \
    X(MULTIPLY,      LIGHT, a * b)                                    \
    X(DIVIDE,        LIGHT, a / b)                                    \
    X(QUOTIENT,      LIGHT, trunc(a / b))                             \
    X(REMAINDER,     HEAVY, fmod(a, b))                               \
    X(POWER,         HEAVY, b == 2 ? a * a : pow(a, b))               \
    X(MIN,           LIGHT, LESSER(a, b))                             \
    X(MAX,           LIGHT, GREATER(a, b))                            \
    X(EQUAL,         LIGHT, TRUTH(a == b))                            \
    X(NOT_EQUAL,     LIGHT, TRUTH(a != b))                            \
    X(LESS,          LIGHT, TRUTH(a < b))                             \
    X(LESS_EQUAL,    LIGHT, TRUTH(a <= b))                            \
    X(GREATER,       LIGHT, TRUTH(a > b))                             \
    X(GREATER_EQUAL, LIGHT, TRUTH(a >= b))                            \
    X(AND,           LIGHT, TRUTH((a != 0) & (b != 0)))               \
    X(OR,            LIGHT, TRUTH((a != 0) | (b != 0)))               \
    X(XOR,           LIGHT, TRUTH((a != 0) ^ (b != 0)))               \
    X(BIT_AND,       HEAVY, NUMBER(BITS(a) & BITS(b)))                \
    X(BIT_OR,        HEAVY, NUMBER(BITS(a) | BITS(b)))                \
    X(BIT_XOR,       HEAVY, NUMBER(BITS(a) ^ BITS(b)))                \
    X(SHIFT_LEFT,    HEAVY, SHIFTED_LEFT(a, b) == -0x1p31F ? NAN : SHIFTED_LEFT(a, b)) \
    X(SHIFT_RIGHT,   HEAVY, SHIFTED_RIGHT(a, b))

#define OPERATORS(X)                                                  \
    UNARY_OPERATORS(X)                                                \
    BINARY_OPERATORS(X)                                               \
    X(IDENTITY,      LIGHT, a)                                        \
    X(SQUARE,        LIGHT, a * a)                                    \
    X(REPLACE,       LIGHT, SAME(a, b) ? c : a)                       \
    X(SAME_NONZERO,  LIGHT, TRUTH(SAME(a, b) & (a != 0)))             \
    X(SELECT,        LIGHT, a != 0 ? b : c)

/*
 * How a fold merges two values: X(name, formula of x and y, the value that changes nothing).
 * The last two pass over NaN.
 */
#define MERGES(X)                                                     \
    X(ADD,        x + y,                        0)                    \
    X(MULTIPLY,   TIMES(x, y),                  1)                    \
    X(MIN,        LESSER(x, y),                 INFINITY)             \
    X(MAX,        GREATER(x, y),                -INFINITY)            \
    X(MIN_NUMBER, ((y < x) | (x != x)) ? y : x, NAN)                  \
    X(MAX_NUMBER, ((y > x) | (x != x)) ? y : x, NAN)

/* What it merges: X(name, formula of the cells a and b and their column, counted from 1). */
#define TERMS(X)                                                      \
    X(CELL,      a)                                                   \
    X(SQUARE,    a * a)                                               \
    X(PRODUCT,   a * b)                                               \
    X(DEVIATION, (a - b) * (a - b))                                   \
    X(MATCH,     a == b ? column : 1)

/* clang-format on */

#define OPERATOR_NAME(name, weight, formula) OP_##name,
#define MERGE_NAME(name, formula, neutral) MERGE_##name,
#define TERM_NAME(name, formula) TERM_##name,

typedef enum { OPERATORS(OPERATOR_NAME) } operator_id;
typedef enum { MERGES(MERGE_NAME) } merge_id;
typedef enum { TERMS(TERM_NAME) } term_id;

#endif
