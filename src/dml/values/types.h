/** What a parameter accepts, and how scalars are converted to suit it. */
#ifndef DML_VALUES_TYPES_H
#define DML_VALUES_TYPES_H

#include "dml/values/value.h"

/** A set of kinds. Where it has just one kind of scalar, other scalars are converted to it. */
typedef enum {
    DML_TYPE_BOOLEAN = 1 << DML_BOOLEAN,
    DML_TYPE_INT = 1 << DML_INT,
    DML_TYPE_DOUBLE = 1 << DML_DOUBLE,
    DML_TYPE_STRING = 1 << DML_STRING,
    DML_TYPE_MATRIX = 1 << DML_MATRIX,
    DML_TYPE_LIST = 1 << DML_LIST,
    DML_TYPE_NUMERIC = DML_TYPE_BOOLEAN | DML_TYPE_INT | DML_TYPE_DOUBLE | DML_TYPE_MATRIX,
    DML_TYPE_MATRIX_OR_LIST = DML_TYPE_MATRIX | DML_TYPE_LIST,
    DML_TYPE_STRING_OR_LIST = DML_TYPE_STRING | DML_TYPE_LIST,
    DML_TYPE_SCALAR_OR_MATRIX = DML_TYPE_NUMERIC | DML_TYPE_STRING,
    DML_TYPE_ANY = DML_TYPE_SCALAR_OR_MATRIX | DML_TYPE_LIST,
} dml_type;

typedef enum { DML_REQUIRED, DML_OPTIONAL } dml_presence;

typedef struct {
    const char *name;
    dml_type type;
    dml_presence presence;
} dml_parameter;

/** How a builtin, or one of the script's own functions, is called. */
typedef struct {
    const dml_parameter *parameters;
    size_t parameter_count;
    bool variadic; /**< The last parameter may be repeated. */
    size_t result_count;
    /** May be NULL. Refuses, in a dry run, a literal that will not do for a parameter. */
    ferry_status (*check_literal)(size_t parameter, const dml_value *literal);
} dml_signature;

/** For a dml_signature's initialiser: its parameters, and their count. */
#define DML_PARAMETERS(...)                             \
    .parameters = (const dml_parameter[]){__VA_ARGS__}, \
    .parameter_count = sizeof((const dml_parameter[]){__VA_ARGS__}) / sizeof(dml_parameter)

static inline bool dml_value_is(const dml_value *value, dml_type type)
{
    return (type & (1U << value->kind)) != 0;
}

/** Converts `*value` in place. If that cannot be done, the message says what was expected. */
ferry_status dml_value_convert(dml_value *value, dml_type type);

/** SystemDS's way to an int: toward zero, forgiving the last bit. NaN is 0; the rest saturates. */
int64_t dml_truncate(double real);

/** Reads all of `length` bytes as a decimal number, NaN or Infinity. A terminator must follow. */
bool dml_parse_double(const char *chars, size_t length, double *out);

/** TRUE or FALSE, an int or a double: the first that `chars` spells. Unset if it is none. */
dml_value dml_parse_scalar(const char *chars);

#endif
