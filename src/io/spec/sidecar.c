#include "io/spec/sidecar.h"

#include "io/base/message.h"
#include "io/stream/temporary.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_SIDECAR_BYTES = 16 * 1024 * 1024 };

const char *const ferry_sidecar_value_types[][2] = {
    [FERRY_SCALAR_NONE] = {"double", "fp64"},     [FERRY_SCALAR_DOUBLE] = {"double", "fp64"},
    [FERRY_SCALAR_INT] = {"int", "int64"},        [FERRY_SCALAR_BOOLEAN] = {"boolean", "bool"},
    [FERRY_SCALAR_STRING] = {"string", "string"},
};

static bool name_sidecar(const char *path, char out[PATH_MAX])
{
    size_t size = ferry_chars_size(ferry_chars_trim_slashes(ferry_chars_of(path)));
    return size < PATH_MAX && snprintf(out, PATH_MAX, "%.*s.mtd", (int)size, path) < PATH_MAX;
}

ferry_status ferry_sidecar_load(const char *path, ferry_sidecar *out)
{
    *out = (ferry_sidecar){.spec = ferry_spec_unstated(path)};
    char name[PATH_MAX];
    if (!name_sidecar(path, name) || access(name, F_OK) != 0)
        return FERRY_OK;

    ferry_input *input;
    ferry_chars text;
    ferry_status status = ferry_input_open(name, NULL, &input);
    if (status == FERRY_OK)
        status = ferry_input_peek(input, MOST_SIDECAR_BYTES, &text);
    if (status == FERRY_OK && ferry_chars_size(text) >= MOST_SIDECAR_BYTES)
        status = ferry_error_set(FERRY_ERR_FORMAT, "%s is too large to be a sidecar", name);
    if (status == FERRY_OK)
        status = ferry_sidecar_parse(name, text, out);
    ferry_input_close(input);
    return status;
}

void ferry_sidecar_deinit(ferry_sidecar *sidecar)
{
    free(sidecar->separator);
    free(sidecar->index_separator);
    free(sidecar->na_strings);
}

/* Writing */

static void put_string(ferry_output *output, const char *text)
{
    ferry_output_text(output, "\"");
    for (; *text; text++) {
        char spelling[8] = {*text};
        if (*text == '\t')
            memcpy(spelling, "\\t", sizeof "\\t");
        else if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            snprintf(spelling, sizeof spelling, "\\u%04x", (unsigned char)*text);
        ferry_output_text(output, spelling);
    }
    ferry_output_text(output, "\"");
}

/* Starts any member but the first. */
static ferry_output *member(ferry_output *output, const char *key)
{
    ferry_output_text(output, ",\n    ");
    put_string(output, key);
    ferry_output_text(output, ": ");
    return output;
}

static void put_json(ferry_output *output, const ferry_sidecar *sidecar)
{
    const ferry_spec *spec = &sidecar->spec;
    ferry_output_text(output, "{\n    \"data_type\": ");
    put_string(output, sidecar->scalar == FERRY_SCALAR_NONE ? "matrix" : "scalar");
    put_string(member(output, "value_type"), ferry_sidecar_value_types[sidecar->scalar][0]);
    if (sidecar->scalar == FERRY_SCALAR_NONE) {
        ferry_output_count(member(output, "rows"), spec->rows);
        ferry_output_count(member(output, "cols"), spec->cols);
        if (spec->format == FERRY_FORMAT_BINARY) {
            ferry_output_count(member(output, "rows_in_block"), spec->block_rows);
            ferry_output_count(member(output, "cols_in_block"), spec->block_cols);
        }
        ferry_output_count(member(output, "nnz"), spec->nonzeros);
    }
    put_string(member(output, "format"), ferry_format_name(spec->format));
    if (spec->format == FERRY_FORMAT_CSV) {
        ferry_output_text(member(output, "header"), spec->header == FERRY_YES ? "true" : "false");
        put_string(member(output, "sep"), spec->separator);
    }
    if (spec->format == FERRY_FORMAT_LIBSVM) {
        put_string(member(output, "sep"), spec->separator);
        put_string(member(output, "indSep"), spec->index_separator);
        if (spec->zero_based == FERRY_YES) /* SystemDS refuses the key, and so cannot misread */
            ferry_output_text(member(output, "zeroBased"), "true");
    }
    ferry_output_text(output, "\n}\n");
}

ferry_status ferry_sidecar_publish(const ferry_sidecar *sidecar, ferry_output *data)
{
    ferry_status status = ferry_output_finish(data);
    if (status != FERRY_OK || ferry_output_is_stream(data))
        return status;
    char name[PATH_MAX];
    if (!name_sidecar(sidecar->spec.path, name)) {
        errno = ENAMETOOLONG;
        return ferry_file_error("write the sidecar of", sidecar->spec.path);
    }
    ferry_output *output;
    status = ferry_output_open(name, &output);
    if (status != FERRY_OK)
        return status;
    put_json(output, sidecar);
    status = ferry_output_finish(output);
    ferry_temporaries_lock();
    if (status == FERRY_OK)
        status = ferry_output_publish(data);
    if (status == FERRY_OK)
        status = ferry_output_publish(output);
    ferry_temporaries_unlock();
    ferry_output_close(output);
    return status;
}

static ferry_status remove_sidecar(const char *path)
{
    char name[PATH_MAX];
    if (!name_sidecar(path, name) || access(name, F_OK) != 0)
        return FERRY_OK;
    return unlink(name) == 0 ? FERRY_OK : ferry_file_error("remove", name);
}

ferry_status ferry_sidecar_publish_none(const char *path, ferry_output *data)
{
    ferry_status status = ferry_output_finish(data);
    if (status != FERRY_OK || ferry_output_is_stream(data))
        return status;
    ferry_temporaries_lock();
    status = ferry_output_publish(data);
    if (status == FERRY_OK)
        status = remove_sidecar(path);
    ferry_temporaries_unlock();
    return status;
}
