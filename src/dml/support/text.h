/** Strings that are shared by counting, and grow in place while they have one owner. */
#ifndef DML_SUPPORT_TEXT_H
#define DML_SUPPORT_TEXT_H

#include "dml/support/arena.h"

#include <ferry/status.h>

typedef struct {
    size_t owners, length, capacity;
    char chars[]; /**< Terminated. */
} dml_text;

/** A copy of `chars` that `arena` owns; NULL when memory has run out. */
dml_text *dml_text_in_arena(dml_arena *arena, const char *chars, size_t length);

/** Gives up one share. NULL is allowed. */
void dml_text_release(dml_text *text);

/*
 * These add to `*text`, which may be NULL to start one. Other owners see no change. On failure
 * `*text` is as it was.
 */

ferry_status dml_text_append(dml_text **text, const char *chars, size_t length);
ferry_status dml_text_repeat(dml_text **text, char filler, size_t count);
ferry_status dml_text_printf(dml_text **text, const char *format, ...) FERRY_PRINTF(2, 3);

/** The failure of a string that would be longer than DML_MAX_STRING. */
ferry_status dml_text_refuse_length(void);

/** Whether `byte` begins a character of UTF-8, rather than continuing one. */
static inline bool dml_begins_character(char byte)
{
    return ((unsigned char)byte & 0xC0) != 0x80;
}

#endif
