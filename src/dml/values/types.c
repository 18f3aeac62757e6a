#include "dml/values/types.h"

#include "dml/values/list.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int64_t dml_truncate(double real)
{
    if (isnan(real))
        return 0;
    if (fabs(real) >= 0x1p63)
        return real > 0 ? INT64_MAX : INT64_MIN;
    return (int64_t)(real + copysign(0x1p-53, real));
}

static bool spells(const char *chars, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(chars, word, length) == 0;
}

bool dml_parse_double(const char *chars, size_t length, double *out)
{
    if (length == 0)
        return false;
    /* strtod() alone would also take "inf", "nan" and hexadecimal, which are strings in DML. */
    size_t sign = *chars == '-' || *chars == '+';
    if (strspn(chars, "+-.0123456789eE") < length && !spells(chars, length, "NaN") &&
        !spells(chars + sign, length - sign, "Infinity"))
        return false;
    char *end;
    *out = strtod(chars, &end);
    return end == chars + length;
}

dml_value dml_parse_scalar(const char *chars)
{
    if (strcmp(chars, "TRUE") == 0 || strcmp(chars, "FALSE") == 0)
        return dml_boolean(*chars == 'T');

    double real;
    if (!dml_parse_double(chars, strlen(chars), &real))
        return (dml_value){0};
    char *end;
    errno = 0;
    int64_t integer = strtoll(chars, &end, 10);
    return *end == '\0' && errno == 0 ? dml_int(integer) : dml_double(real);
}

static const char *describe_type(dml_type type)
{
    switch (type) {
    case DML_TYPE_BOOLEAN:
        return "a boolean";
    case DML_TYPE_INT:
        return "an int";
    case DML_TYPE_DOUBLE:
        return "a double";
    case DML_TYPE_STRING:
        return "a string";
    case DML_TYPE_MATRIX:
        return "a matrix";
    case DML_TYPE_LIST:
        return "a list";
    case DML_TYPE_MATRIX_OR_LIST:
        return "a matrix or a list";
    case DML_TYPE_STRING_OR_LIST:
        return "a string or a list";
    case DML_TYPE_SCALAR_OR_MATRIX:
        return "a scalar or a matrix";
    case DML_TYPE_NUMERIC:
        return "a number or a matrix";
    case DML_TYPE_ANY:
        break;
    }
    return "a value";
}

static ferry_status parse_string(dml_value *value, dml_type type)
{
    const char *chars = value->string->chars;
    dml_value number = dml_parse_scalar(chars);
    if (strcasecmp(chars, "true") == 0 || strcasecmp(chars, "false") == 0)
        number = dml_boolean(strcasecmp(chars, "true") == 0);
    if (number.kind == DML_UNSET)
        return DML_MISTAKE("expected %s, but got the string \"%.60s\"", describe_type(type), chars);
    dml_value_release(value);
    *value = number;
    return FERRY_OK;
}

/** X[i, j] and L[i] look as if they gave what they select, and do not. */
static const char *advise_unwrapping(const dml_value *value, dml_type type)
{
    if (value->kind == DML_LIST && value->list->count == 1)
        return value->list->entries[0].value.kind == DML_MATRIX ? "; use as.matrix()"
                                                                : "; use as.scalar()";
    bool is_cell = value->kind == DML_MATRIX &&
                   dml_shape_equals(dml_shape_of(value->matrix), (dml_shape){1, 1});
    return is_cell && type != DML_TYPE_LIST ? "; use as.scalar()" : "";
}

ferry_status dml_value_convert(dml_value *value, dml_type type)
{
    if (dml_value_is(value, type))
        return FERRY_OK;
    if (dml_value_is(value, DML_TYPE_MATRIX_OR_LIST) || (type & DML_TYPE_MATRIX) ||
        type == DML_TYPE_LIST)
        return DML_MISTAKE("expected %s, but got %s%s", describe_type(type),
                           dml_value_describe(value).text, advise_unwrapping(value, type));

    if (type & DML_TYPE_STRING) {
        dml_value number = *value;
        return dml_value_spell(&number, dml_new_string(value));
    }
    if (value->kind == DML_STRING)
        DML_TRY(parse_string(value, type));
    if (type == DML_TYPE_BOOLEAN)
        *value = dml_boolean(dml_number(value) != 0);
    else if (type == DML_TYPE_DOUBLE)
        *value = dml_double(dml_number(value));
    else
        *value = dml_int(value->kind == DML_DOUBLE ? dml_truncate(value->real) : value->integer);
    return FERRY_OK;
}
