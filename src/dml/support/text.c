#include "dml/support/text.h"

#include "dml/support/failure.h"
#include "dml/support/limits.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_CAPACITY = 31 };

dml_text *dml_text_in_arena(dml_arena *arena, const char *chars, size_t length)
{
    dml_text *text = dml_arena_alloc(arena, 1, sizeof *text + length + 1);
    if (!text)
        return NULL;
    /* The arena's share is never released, so the text is neither freed nor changed. */
    *text = (dml_text){.owners = 1, .length = length, .capacity = length};
    memcpy(text->chars, chars, length);
    return text;
}

void dml_text_release(dml_text *text)
{
    if (text && --text->owners == 0)
        free(text);
}

ferry_status dml_text_refuse_length(void)
{
    return DML_MISTAKE("a string cannot be longer than %d bytes", DML_MAX_STRING);
}

/** Lengthens `*text` by `extra` bytes, which the caller is to fill. */
static ferry_status lengthen(dml_text **text, size_t extra, char **out_room)
{
    dml_text *old = *text;
    size_t length = old ? old->length : 0;
    if (extra > DML_MAX_STRING - length)
        return dml_text_refuse_length();

    size_t needed = length + extra;
    if (!old || old->owners > 1 || needed > old->capacity) {
        size_t capacity = needed < LEAST_CAPACITY ? LEAST_CAPACITY : needed + length / 2;
        dml_text *grown = malloc(sizeof *grown + capacity + 1);
        if (!grown)
            return DML_OUT_OF_MEMORY();
        *grown = (dml_text){.owners = 1, .capacity = capacity};
        if (old)
            memcpy(grown->chars, old->chars, length);
        dml_text_release(old);
        *text = grown;
    }
    (*text)->length = needed;
    (*text)->chars[needed] = '\0';
    *out_room = (*text)->chars + length;
    return FERRY_OK;
}

ferry_status dml_text_append(dml_text **text, const char *chars, size_t length)
{
    char *room = NULL;
    DML_TRY(lengthen(text, length, &room));
    memcpy(room, chars, length);
    return FERRY_OK;
}

ferry_status dml_text_repeat(dml_text **text, char filler, size_t count)
{
    char *room = NULL;
    DML_TRY(lengthen(text, count, &room));
    memset(room, filler, count);
    return FERRY_OK;
}

ferry_status dml_text_printf(dml_text **text, const char *format, ...)
{
    char *chars;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&chars, format, arguments);
    va_end(arguments);
    if (length < 0)
        return DML_OUT_OF_MEMORY();
    ferry_status status = dml_text_append(text, chars, (size_t)length);
    free(chars);
    return status;
}
