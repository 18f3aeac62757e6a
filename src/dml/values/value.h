/**
 * The values that scripts compute with.
 *
 * A value owns its string, matrix or list. A function with an `out` value expects it unset, and the
 * caller releases it whether or not the function succeeded.
 */
#ifndef DML_VALUES_VALUE_H
#define DML_VALUES_VALUE_H

#include "dml/support/failure.h"
#include "dml/support/text.h"

#include <ferry/expression.h>
#include <ferry/io.h>

typedef enum {
    DML_UNSET, /**< A variable not yet assigned, or an argument left out. */
    DML_BOOLEAN,
    DML_INT,
    DML_DOUBLE,
    DML_STRING,
    DML_MATRIX,
    DML_LIST,
    DML_DEFERRED, /**< A matrix still to be computed. Only run/defer.h looks into one. */
} dml_kind;

/* The rest of lists is in list.h. */
typedef struct dml_list dml_list;
void dml_list_share(dml_list *list);
void dml_list_release(dml_list *list);

/** Zero is unset. */
typedef struct {
    dml_kind kind;
    union {
        int64_t integer; /**< For a boolean too: 0 or 1. */
        double real;
        dml_text *string;
        ferry_matrix *matrix;
        dml_list *list;
        ferry_expression *deferred;
    };
} dml_value;

static inline dml_value dml_boolean(bool truth)
{
    return (dml_value){.kind = DML_BOOLEAN, .integer = truth};
}

static inline dml_value dml_int(int64_t integer)
{
    return (dml_value){.kind = DML_INT, .integer = integer};
}

static inline dml_value dml_double(double real)
{
    return (dml_value){.kind = DML_DOUBLE, .real = real};
}

/** Makes `*out` a string, and returns where the dml_text_*() functions are to build it. */
static inline dml_text **dml_new_string(dml_value *out)
{
    *out = (dml_value){.kind = DML_STRING, .string = NULL};
    return &out->string;
}

/** Makes `*out` a matrix, and returns where a ferry_matrix_*() function is to put it. */
static inline ferry_matrix **dml_new_matrix(dml_value *out)
{
    *out = (dml_value){.kind = DML_MATRIX, .matrix = NULL};
    return &out->matrix;
}

/** Likewise for a ferry_expression_*() function. */
static inline ferry_expression **dml_new_deferred(dml_value *out)
{
    *out = (dml_value){.kind = DML_DEFERRED, .deferred = NULL};
    return &out->deferred;
}

/** A boolean, an int or a double. */
static inline bool dml_is_number(const dml_value *value)
{
    return value->kind >= DML_BOOLEAN && value->kind <= DML_DOUBLE;
}

/** `value` must be a number. */
static inline double dml_number(const dml_value *value)
{
    return value->kind == DML_DOUBLE ? value->real : (double)value->integer;
}

/** A string, a matrix or a list: what has memory of its own. */
static inline bool dml_is_shared(const dml_value *value)
{
    return value->kind >= DML_STRING;
}

/** Gives up the share that such a value has. */
void dml_value_unshare(dml_value value);

/** Leaves `*value` unset. */
static inline void dml_value_release(dml_value *value)
{
    if (dml_is_shared(value))
        dml_value_unshare(*value);
    value->kind = DML_UNSET;
}

/**
 * `*value`, field by field. A value is usually read just after its fields were written, and one
 * load that spans two recent stores stalls the processor.
 */
static inline dml_value dml_value_load(const dml_value *value)
{
    return (dml_value){.kind = value->kind, .integer = value->integer};
}

/** Hands over what `*value` owns, and leaves it unset. */
static inline dml_value dml_value_take(dml_value *value)
{
    dml_value taken = dml_value_load(value);
    value->kind = DML_UNSET;
    return taken;
}

/** Shares the characters, cells or entries until one side changes them. */
static inline ferry_status dml_value_copy(const dml_value *value, dml_value *out)
{
    if (value->kind == DML_MATRIX)
        return ferry_matrix_clone(value->matrix, dml_new_matrix(out));
    if (value->kind == DML_DEFERRED)
        return ferry_expression_clone(value->deferred, dml_new_deferred(out));
    if (value->kind == DML_STRING)
        value->string->owners++;
    else if (value->kind == DML_LIST)
        dml_list_share(value->list);
    *out = dml_value_load(value);
    return FERRY_OK;
}

/** Adds a scalar to `*text` as print() spells it. */
ferry_status dml_value_spell(const dml_value *scalar, dml_text **text);

/** A few words for a message. */
typedef struct {
    char text[64];
} dml_phrase;

/** "a double", "a 3 x 2 matrix", "a list of 4 entries". */
dml_phrase dml_value_describe(const dml_value *value);

typedef struct {
    size_t rows, cols;
} dml_shape;

static inline dml_shape dml_shape_of(const ferry_matrix *matrix)
{
    return (dml_shape){ferry_matrix_rows(matrix), ferry_matrix_cols(matrix)};
}

static inline bool dml_shape_equals(dml_shape a, dml_shape b)
{
    return a.rows == b.rows && a.cols == b.cols;
}

/** "3 x 2". */
dml_phrase dml_shape_describe(dml_shape shape);

#endif
