/** The text of a script, places in it, and errors that point at them. */
#ifndef DML_SUPPORT_SOURCE_H
#define DML_SUPPORT_SOURCE_H

#include "dml/support/arena.h"

#include <ferry/status.h>

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *name; /**< The path as the user wrote it. */
    const char *text;
} dml_source;

/** Zero is nowhere. */
typedef struct {
    const dml_source *source;
    const char *at; /**< Within its text. */
} dml_place;

/** The text of the file at `path`, kept in `arena`. */
ferry_status dml_source_read(dml_arena *arena, const char *path, const char **out_text);

/** A line may end with LF, CR LF or a lone CR. */
static inline bool dml_ends_line(const char *c)
{
    return *c == '\n' || (*c == '\r' && c[1] != '\n');
}

/** Prints one line of a call stack. */
void dml_place_print_call(const char *callee, dml_place place, FILE *stream);

/** Prints ferry_error_message() with the place, its line of source and a caret. */
void dml_place_print_error(dml_place place, FILE *stream);

#endif
