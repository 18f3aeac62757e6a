#include "dml/support/source.h"

#include "dml/support/failure.h"
#include "dml/support/text.h"

#include <errno.h>
#include <string.h>

/* Of a longer line, only this many bytes are shown on each side of the caret. */
enum { SHOWN_EACH_SIDE = 100 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static ferry_status read_all(FILE *file, const char *path, dml_text **text)
{
    do {
        char block[4096];
        size_t length = fread(block, 1, sizeof block, file);
        if (ferror(file))
            return DML_FAIL(FERRY_ERR_IO, "cannot read %s: %s", path, strerror(errno));
        if (memchr(block, '\0', length))
            return DML_FAIL(FERRY_ERR_FORMAT, "%s is not a script: it holds binary data", path);
        DML_TRY(dml_text_append(text, block, length));
    } while (!feof(file));
    return FERRY_OK;
}

ferry_status dml_source_read(dml_arena *arena, const char *path, const char **out_text)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return DML_FAIL(FERRY_ERR_IO, "cannot open %s: %s", path, strerror(errno));

    dml_text *text = NULL;
    ferry_status status = read_all(file, path, &text);
    if (status == FERRY_OK) {
        size_t mark = sizeof byte_order_mark - 1;
        size_t skipped = strncmp(text->chars, byte_order_mark, mark) == 0 ? mark : 0;
        *out_text = dml_arena_copy(arena, text->chars + skipped, text->length - skipped);
        if (!*out_text)
            status = DML_OUT_OF_MEMORY();
    }
    dml_text_release(text);
    fclose(file);
    return status;
}

typedef struct {
    size_t line, column; /* from 1 */
    const char *line_start;
} position;

static position locate(dml_place place)
{
    position found = {1, 1, place.source->text};
    for (const char *c = place.source->text; c < place.at; c++) {
        if (dml_ends_line(c))
            found = (position){found.line + 1, 1, c + 1};
        else
            found.column += dml_begins_character(*c);
    }
    return found;
}

static void print_place(dml_place place, FILE *stream)
{
    position found = locate(place);
    fprintf(stream, "%s:%zu:%zu", place.source->name, found.line, found.column);
}

void dml_place_print_call(const char *callee, dml_place place, FILE *stream)
{
    fprintf(stream, "  in %s(), called at ", callee);
    print_place(place, stream);
    fputc('\n', stream);
}

static void print_line_and_caret(dml_place place, FILE *stream)
{
    position found = locate(place);
    const char *start = found.line_start, *end = place.at + strcspn(place.at, "\r\n");
    const char *cut_before = "", *cut_after = "";
    if (place.at - start > SHOWN_EACH_SIDE) {
        cut_before = "...";
        for (start = place.at - SHOWN_EACH_SIDE; start < place.at && !dml_begins_character(*start);)
            start++;
    }
    if (end - place.at > SHOWN_EACH_SIDE) {
        cut_after = "...";
        for (end = place.at + SHOWN_EACH_SIDE; end > place.at && !dml_begins_character(*end);)
            end--;
    }
    fprintf(stream, "%5zu | %s%.*s%s\n", found.line, cut_before, (int)(end - start), start,
            cut_after);

    /* Tabs are repeated, so that the caret lines up however wide the terminal draws them. */
    int margin = snprintf(NULL, 0, "%5zu", found.line);
    fprintf(stream, "%*s | %*s", margin, "", (int)strlen(cut_before), "");
    for (const char *c = start; c < place.at; c++)
        if (dml_begins_character(*c))
            fputc(*c == '\t' ? '\t' : ' ', stream);
    fputs("^\n", stream);
}

void dml_place_print_error(dml_place place, FILE *stream)
{
    if (place.source)
        print_place(place, stream);
    else
        fputs("ferry", stream);
    fprintf(stream, ": error: %s\n", ferry_error_message());
    if (place.source)
        print_line_and_caret(place, stream);
}
