#include "dml/values/value.h"

#include "dml/values/list.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void dml_value_unshare(dml_value value)
{
    if (value.kind == DML_STRING)
        dml_text_release(value.string);
    else if (value.kind == DML_MATRIX)
        ferry_matrix_destroy(value.matrix);
    else if (value.kind == DML_DEFERRED)
        ferry_expression_destroy(value.deferred);
    else
        dml_list_release(value.list);
}

ferry_status dml_value_spell(const dml_value *scalar, dml_text **text)
{
    char digits[FERRY_DOUBLE_TEXT_SIZE];
    const char *spelling = digits;
    switch (scalar->kind) {
    case DML_STRING:
        return dml_text_append(text, scalar->string->chars, scalar->string->length);
    case DML_BOOLEAN:
        spelling = scalar->integer ? "TRUE" : "FALSE";
        break;
    case DML_INT:
        snprintf(digits, sizeof digits, "%" PRId64, scalar->integer);
        break;
    case DML_DOUBLE:
        ferry_double_format(scalar->real, digits);
        break;
    default:
        return DML_MISTAKE("%s cannot be part of a string; use toString() or as.scalar()",
                           dml_value_describe(scalar).text);
    }
    return dml_text_append(text, spelling, strlen(spelling));
}

dml_phrase dml_value_describe(const dml_value *value)
{
    static const dml_phrase scalars[] = {
        [DML_UNSET] = {"nothing"},   [DML_BOOLEAN] = {"a boolean"}, [DML_INT] = {"an int"},
        [DML_DOUBLE] = {"a double"}, [DML_STRING] = {"a string"},
    };
    dml_phrase phrase;
    if (value->kind == DML_MATRIX)
        snprintf(phrase.text, sizeof phrase.text, "a %zu x %zu matrix",
                 ferry_matrix_rows(value->matrix), ferry_matrix_cols(value->matrix));
    else if (value->kind == DML_LIST)
        snprintf(phrase.text, sizeof phrase.text, "a list of %zu %s", value->list->count,
                 value->list->count == 1 ? "entry" : "entries");
    else
        phrase = scalars[value->kind];
    return phrase;
}

dml_phrase dml_shape_describe(dml_shape shape)
{
    dml_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%zu x %zu", shape.rows, shape.cols);
    return phrase;
}
