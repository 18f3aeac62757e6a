/* read() and write(). */
#include "dml/builtins/builtin.h"
#include "dml/values/list.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    dml_type type;
} scalar_kinds[] = {
    [FERRY_SCALAR_DOUBLE] = {"double", DML_TYPE_DOUBLE},
    [FERRY_SCALAR_INT] = {"int", DML_TYPE_INT},
    [FERRY_SCALAR_BOOLEAN] = {"boolean", DML_TYPE_BOOLEAN},
    [FERRY_SCALAR_STRING] = {"string", DML_TYPE_STRING},
};

static ferry_choice choice_at(const dml_call *call, size_t index)
{
    if (!dml_given(call, index))
        return FERRY_UNSTATED;
    return call->arguments[index].integer ? FERRY_YES : FERRY_NO;
}

static ferry_status format_at(const dml_call *call, size_t index, ferry_format *out)
{
    const char *name = dml_string_or(call, index, NULL);
    return name ? ferry_format_parse(name, out) : FERRY_OK;
}

static ferry_status check_format(const dml_value *name)
{
    ferry_format format;
    return name->kind == DML_STRING ? ferry_format_parse(name->string->chars, &format) : FERRY_OK;
}

/* Reading */

enum {
    READ_FILE,
    READ_FORMAT,
    READ_DATA_TYPE,
    READ_VALUE_TYPE,
    READ_ROWS,
    READ_COLS,
    READ_HEADER,
    READ_SEP,
    READ_FILL,
    READ_DEFAULT,
    READ_NA_STRINGS,
    READ_IND_SEP,
    READ_ZERO_BASED,
    READ_SCHEMA,
};

static ferry_status check_data_type(const char *name)
{
    if (strcasecmp(name, "matrix") == 0 || strcasecmp(name, "scalar") == 0)
        return FERRY_OK;
    return DML_FAIL(FERRY_ERR_UNSUPPORTED, "Ferry reads a matrix or a scalar, but not a %s", name);
}

static ferry_status check_read_setting(size_t parameter, const dml_value *literal)
{
    if (parameter == READ_DATA_TYPE && literal->kind == DML_STRING)
        return check_data_type(literal->string->chars);
    if (parameter == READ_SCHEMA)
        return check_data_type("frame");
    return parameter == READ_FORMAT ? check_format(literal) : FERRY_OK;
}

static const dml_signature read_signature = {
    DML_PARAMETERS(
        {"file", DML_TYPE_STRING, DML_REQUIRED}, {"format", DML_TYPE_STRING, DML_OPTIONAL},
        {"data_type", DML_TYPE_STRING, DML_OPTIONAL}, {"value_type", DML_TYPE_STRING, DML_OPTIONAL},
        {"rows", DML_TYPE_INT, DML_OPTIONAL}, {"cols", DML_TYPE_INT, DML_OPTIONAL},
        {"header", DML_TYPE_BOOLEAN, DML_OPTIONAL}, {"sep", DML_TYPE_STRING, DML_OPTIONAL},
        {"fill", DML_TYPE_BOOLEAN, DML_OPTIONAL}, {"default", DML_TYPE_DOUBLE, DML_OPTIONAL},
        {"naStrings", DML_TYPE_STRING_OR_LIST, DML_OPTIONAL},
        {"indSep", DML_TYPE_STRING, DML_OPTIONAL}, {"zeroBased", DML_TYPE_BOOLEAN, DML_OPTIONAL},
        {"schema", DML_TYPE_STRING, DML_OPTIONAL},
        /* Hints for SystemDS's optimiser, which change no result. */
        {"nnz", DML_TYPE_INT, DML_OPTIONAL}, {"rows_in_block", DML_TYPE_INT, DML_OPTIONAL},
        {"cols_in_block", DML_TYPE_INT, DML_OPTIONAL}),
    .result_count = 1,
    .check_literal = check_read_setting,
};

typedef struct {
    const dml_environment *environment;
    const char *path;
} reading;

static ferry_status show_progress(uint64_t done, uint64_t total, void *user)
{
    const reading *r = user;
    const dml_progress *progress = r->environment->progress;
    if (progress)
        progress->show(progress->user, r->path, done, total);
    return FERRY_OK;
}

static void hide_progress(const reading *r)
{
    const dml_progress *progress = r->environment->progress;
    if (progress)
        progress->hide(progress->user);
}

static void print_notice(const char *message, void *user)
{
    const reading *r = user;
    hide_progress(r);
    fprintf(r->environment->errors, "ferry: note: %s\n", message);
}

/** Scripts write -1 for a size that they do not know. */
static size_t known_size_at(const dml_call *call, size_t index)
{
    int64_t size = dml_int_or(call, index, -1);
    return size > 0 ? (size_t)size : 0;
}

static ferry_status join_words(const dml_list *words, dml_text **text)
{
    DML_TRY(dml_text_append(text, "", 0));
    for (size_t i = 0; i < words->count; i++) {
        const dml_value *word = &words->entries[i].value;
        if (word->kind == DML_STRING && strchr(word->string->chars, ','))
            return DML_MISTAKE("a word of naStrings cannot hold a comma, but one is \"%.60s\"",
                               word->string->chars);
        DML_TRY(dml_text_repeat(text, ',', i > 0));
        DML_TRY(dml_value_spell(word, text));
    }
    return FERRY_OK;
}

/** Turns ["NA", "?"] into the "NA,?" that the readers take. */
static ferry_status flatten_words(dml_value *words)
{
    if (words->kind != DML_LIST)
        return FERRY_OK;
    dml_value list = dml_value_take(words);
    ferry_status status = join_words(list.list, dml_new_string(words));
    dml_value_release(&list);
    return status;
}

static ferry_status read_matrix(const dml_call *call, const char *path, dml_value *out)
{
    DML_TRY(flatten_words(&call->arguments[READ_NA_STRINGS]));
    reading r = {call->environment, path};
    ferry_file_options options = {
        .header = choice_at(call, READ_HEADER),
        .separator = dml_string_or(call, READ_SEP, NULL),
        .rows = known_size_at(call, READ_ROWS),
        .cols = known_size_at(call, READ_COLS),
        .fill = choice_at(call, READ_FILL),
        .fill_value = dml_double_or(call, READ_DEFAULT, 0),
        .na_strings = dml_string_or(call, READ_NA_STRINGS, NULL),
        .notice = print_notice,
        .progress = show_progress,
        .user = &r,
        .index_separator = dml_string_or(call, READ_IND_SEP, NULL),
        .zero_based = choice_at(call, READ_ZERO_BASED),
    };
    DML_TRY(format_at(call, READ_FORMAT, &options.format));
    ferry_status status = ferry_matrix_read(call->environment->engine, call->environment->cell_type,
                                            path, &options, dml_new_matrix(out));
    hide_progress(&r);
    return status;
}

static ferry_status read_scalar(const char *path, ferry_scalar_kind kind, dml_value *out)
{
    char *chars;
    DML_TRY(ferry_scalar_read(path, &chars));
    ferry_status status = dml_text_append(dml_new_string(out), chars, strlen(chars));
    free(chars);
    if (status == FERRY_OK && dml_value_convert(out, scalar_kinds[kind].type) != FERRY_OK)
        return DML_FAIL(FERRY_ERR_FORMAT, "%s: %s", path, ferry_error_message());
    return status;
}

static ferry_status parse_value_type(const char *name, ferry_scalar_kind *out)
{
    for (*out = FERRY_SCALAR_DOUBLE; *out <= FERRY_SCALAR_STRING; ++*out)
        if (strcasecmp(name, scalar_kinds[*out].name) == 0)
            return FERRY_OK;
    return DML_MISTAKE("value_type must be double, int, boolean or string, not \"%s\"", name);
}

static ferry_status read_file(const dml_call *call, dml_value *out)
{
    const char *path = call->arguments[READ_FILE].string->chars;
    ferry_scalar_kind kind;
    DML_TRY(ferry_scalar_probe(path, &kind));

    const char *data_type =
        dml_string_or(call, READ_DATA_TYPE, kind == FERRY_SCALAR_NONE ? "matrix" : "scalar");
    DML_TRY(check_data_type(dml_given(call, READ_SCHEMA) ? "frame" : data_type));
    if (strcasecmp(data_type, "matrix") == 0)
        return read_matrix(call, path, out);
    if (kind == FERRY_SCALAR_NONE || dml_given(call, READ_VALUE_TYPE))
        DML_TRY(parse_value_type(dml_string_or(call, READ_VALUE_TYPE, "double"), &kind));
    return read_scalar(path, kind, out);
}

/* Writing */

enum {
    WRITE_TARGET,
    WRITE_FILE,
    WRITE_FORMAT,
    WRITE_HEADER,
    WRITE_SEP,
    WRITE_SPARSE,
    WRITE_IND_SEP,
    WRITE_ZERO_BASED,
    WRITE_VARIANT,
    WRITE_PARTS,
};

static ferry_status check_write_setting(size_t parameter, const dml_value *literal)
{
    return parameter == WRITE_FORMAT ? check_format(literal) : FERRY_OK;
}

static const dml_signature write_signature = {
    DML_PARAMETERS(
        {"target", DML_TYPE_SCALAR_OR_MATRIX, DML_REQUIRED},
        {"file", DML_TYPE_STRING, DML_REQUIRED}, {"format", DML_TYPE_STRING, DML_OPTIONAL},
        {"header", DML_TYPE_BOOLEAN, DML_OPTIONAL}, {"sep", DML_TYPE_STRING, DML_OPTIONAL},
        {"sparse", DML_TYPE_BOOLEAN, DML_OPTIONAL}, {"indSep", DML_TYPE_STRING, DML_OPTIONAL},
        {"zeroBased", DML_TYPE_BOOLEAN, DML_OPTIONAL}, {"variant", DML_TYPE_STRING, DML_OPTIONAL},
        {"parts", DML_TYPE_INT, DML_OPTIONAL}),
    .check_literal = check_write_setting,
};

static ferry_status write_scalar(dml_value *scalar, const char *path)
{
    ferry_scalar_kind kind = FERRY_SCALAR_DOUBLE;
    while (kind < FERRY_SCALAR_STRING && !dml_value_is(scalar, scalar_kinds[kind].type))
        kind++;
    DML_TRY(dml_value_convert(scalar, DML_TYPE_STRING));
    return ferry_scalar_write(scalar->string->chars, kind, path);
}

static ferry_status write_file(const dml_call *call, dml_value *out)
{
    (void)out;
    const char *path = call->arguments[WRITE_FILE].string->chars;
    if (call->arguments[WRITE_TARGET].kind != DML_MATRIX)
        return write_scalar(&call->arguments[WRITE_TARGET], path);

    int64_t parts = dml_int_or(call, WRITE_PARTS, 0);
    if (parts < 0)
        return DML_MISTAKE("parts must not be negative");
    ferry_file_options options = {
        .header = choice_at(call, WRITE_HEADER),
        .separator = dml_string_or(call, WRITE_SEP, NULL),
        .sparse = choice_at(call, WRITE_SPARSE),
        .index_separator = dml_string_or(call, WRITE_IND_SEP, NULL),
        .zero_based = choice_at(call, WRITE_ZERO_BASED),
        .variant = dml_string_or(call, WRITE_VARIANT, NULL),
        .parts = (size_t)parts,
    };
    DML_TRY(format_at(call, WRITE_FORMAT, &options.format));
    return ferry_matrix_write(dml_matrix_at(call, WRITE_TARGET), path, &options);
}

const dml_builtin dml_file_builtins[] = {
    {"read", &read_signature, read_file, 0},
    {"write", &write_signature, write_file, 0},
    {0},
};
