#include "cli/config.h"

#include "cli/xml.h"
#include "dml/support/failure.h"
#include "dml/support/names.h"
#include "dml/support/text.h"

#include <ferry/io.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MOST_BYTES = 1 << 20 };

static const char precision_setting[] = "sysds.floating.point.precision";

typedef struct {
    ferry_type *cell_type;
    bool has_precision;
    dml_arena arena;
    dml_names ignored;
    dml_text *list; /* of the same names, in the file's order */
} settings;

ferry_status cli_precision_parse(const char *setting, const char *mode, ferry_type *out)
{
    bool is_single = strcasecmp(mode, "single") == 0;
    if (!is_single && strcasecmp(mode, "double") != 0)
        return DML_MISTAKE("%s takes single or double, not '%s'", setting, mode);
    *out = is_single ? FERRY_F32 : FERRY_F64;
    return FERRY_OK;
}

static ferry_status ignore(settings *self, const char *name)
{
    if (dml_names_find(&self->ignored, name))
        return FERRY_OK;
    char *kept = dml_arena_copy(&self->arena, name, strlen(name));
    if (!kept)
        return DML_OUT_OF_MEMORY();
    DML_TRY(dml_names_add(&self->ignored, &self->arena, kept, kept));
    return dml_text_printf(&self->list, "%s%s", self->list ? ", " : "", name);
}

static ferry_status take_setting(void *user, const char *name, const char *value)
{
    settings *self = user;
    if (!self->cell_type || strcmp(name, precision_setting) != 0)
        return ignore(self, name);
    ferry_type type;
    DML_TRY(cli_precision_parse(name, value, &type));
    if (self->has_precision && type != *self->cell_type)
        return DML_MISTAKE("%s is set to both single and double", name);
    self->has_precision = true;
    *self->cell_type = type;
    return FERRY_OK;
}

/** The reader of scalars undoes byte order marks and UTF-16, but would take data files too. */
static ferry_status read_text(const char *path, char **out)
{
    struct stat file;
    bool exists = stat(path, &file) == 0;
    if (exists && !S_ISREG(file.st_mode) && !S_ISFIFO(file.st_mode))
        return DML_MISTAKE("%s is a folder or a device, and not a file of settings", path);
    if (exists && file.st_size > MOST_BYTES)
        return DML_MISTAKE("%s is too large to be a file of settings", path);
    ferry_status status = ferry_scalar_read(path, out);
    if (status == FERRY_ERR_FORMAT)
        return DML_FAIL(status, "%s is not text, so it cannot be a file of settings", path);
    return status;
}

ferry_status cli_config_read(const char *path, FILE *notes, ferry_type *cell_type)
{
    char *document;
    DML_TRY(read_text(path, &document));
    settings self = {.cell_type = cell_type};
    ferry_status status = cli_xml_walk(path, document, take_setting, &self);
    if (status == FERRY_OK && self.list)
        fprintf(notes, "ferry: note: ignoring these settings in %s: %s\n", path, self.list->chars);
    dml_text_release(self.list);
    dml_arena_deinit(&self.arena);
    free(document);
    return status;
}
