/* Joining matrices, and by the same names lengthening lists and strings. */
#include "dml/builtins/lists.h"

enum { SIDE_BY_SIDE, ONE_BELOW_ANOTHER };

/** Joins halves, so that a cell is copied log(count) times, not up to `count` times. */
static ferry_status join_all(int way, const dml_entry *parts, size_t count, ferry_matrix **out)
{
    if (count == 1)
        return ferry_matrix_clone(parts->value.matrix, out);

    size_t half = count / 2;
    ferry_matrix *first = NULL, *second = NULL;
    ferry_status status = join_all(way, parts, half, &first);
    if (status == FERRY_OK)
        status = join_all(way, parts + half, count - half, &second);
    if (status == FERRY_OK)
        status =
            (way == SIDE_BY_SIDE ? ferry_matrix_cbind : ferry_matrix_rbind)(first, second, out);
    ferry_matrix_destroy(second);
    ferry_matrix_destroy(first);
    return status;
}

/** Adds `part` to `*parts`, or if it is a list all the matrices within it. */
static ferry_status collect_parts(const char *callee, const dml_value *part, dml_list **parts)
{
    if (part->kind == DML_MATRIX)
        return dml_list_append(parts, NULL, part);
    if (part->kind != DML_LIST)
        return DML_MISTAKE("%s() joins matrices, but the list holds %s", callee,
                           dml_value_describe(part).text);
    for (size_t i = 0; i < part->list->count; i++)
        DML_TRY(collect_parts(callee, &part->list->entries[i].value, parts));
    return FERRY_OK;
}

static ferry_status join_parts(const dml_call *call, dml_value *parts, ferry_matrix **out)
{
    const char *name = call->builtin->name;
    DML_TRY(dml_list_create(call->argument_count, parts));
    for (size_t i = 0; i < call->argument_count; i++) {
        DML_TRY(dml_value_convert(&call->arguments[i], DML_TYPE_MATRIX_OR_LIST));
        DML_TRY(collect_parts(name, &call->arguments[i], &parts->list));
    }
    const dml_entry *entries = parts->list->entries;
    size_t count = parts->list->count;
    if (count == 0)
        return ferry_matrix_constant(call->environment->engine, call->environment->cell_type, 0, 0,
                                     0, out);

    int way = call->builtin->variant;
    size_t (*edge)(const ferry_matrix *) =
        way == SIDE_BY_SIDE ? ferry_matrix_rows : ferry_matrix_cols;
    for (size_t i = 1; i < count; i++)
        if (edge(entries[i].value.matrix) != edge(entries[0].value.matrix))
            return DML_MISTAKE("%s() needs equal numbers of %s, but got %s and %s", name,
                               way == SIDE_BY_SIDE ? "rows" : "columns",
                               dml_value_describe(&entries[0].value).text,
                               dml_value_describe(&entries[i].value).text);
    return join_all(way, entries, count, out);
}

static ferry_status join_lines(dml_value *first, const dml_value *second, dml_value *out)
{
    *out = dml_value_take(first);
    DML_TRY(dml_value_convert(out, DML_TYPE_STRING));
    DML_TRY(dml_text_append(&out->string, "\n", 1));
    return dml_value_spell(second, &out->string);
}

/** As in SystemDS, a pair that starts with a list or a string makes a longer one. */
static ferry_status join(const dml_call *call, dml_value *out)
{
    dml_value *first = &call->arguments[0], parts = {0};
    if (call->argument_count == 2 && first->kind == DML_LIST)
        return dml_append_to_list(call, out);
    if (call->argument_count == 2 && first->kind == DML_STRING)
        return join_lines(first, first + 1, out);
    ferry_status status = join_parts(call, &parts, dml_new_matrix(out));
    dml_value_release(&parts);
    return status;
}

/** cbind(), but a number too can start a string. */
static ferry_status append(const dml_call *call, dml_value *out)
{
    dml_value *first = &call->arguments[0];
    return dml_is_number(first) ? join_lines(first, first + 1, out) : join(call, out);
}

static const dml_signature takes_parts = {
    DML_PARAMETERS({"target", DML_TYPE_ANY, DML_REQUIRED}),
    .variadic = true,
    .result_count = 1,
};

static const dml_signature takes_two_values = {
    DML_PARAMETERS({"left", DML_TYPE_ANY, DML_REQUIRED}, {"right", DML_TYPE_ANY, DML_REQUIRED}),
    .result_count = 1,
};

const dml_builtin dml_join_builtins[] = {
    {"cbind", &takes_parts, join, SIDE_BY_SIDE},
    {"rbind", &takes_parts, join, ONE_BELOW_ANOTHER},
    {"append", &takes_two_values, append, SIDE_BY_SIDE},
    {0},
};
