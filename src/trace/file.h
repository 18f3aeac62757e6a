/* The timeline's file. It is whole JSON between writes, since each replaces the closing brackets
 * and brings its own.
 *
 * Each context opens it for itself. The header names the process, so a context can tell a file that
 * it should join from one that it should replace.
 *
 * A call that returns false has said why on stderr, and closed the file. It leaves the thread's
 * error message alone, since the public call that it is part of may be about to return one. */
#ifndef FERRY_TRACE_FILE_H
#define FERRY_TRACE_FILE_H

#include "base/text.h"

#include <stdbool.h>

typedef struct {
    int descriptor;
    char *path;
    char header[256];
} ferry_trace_file;

/* "%p" in `path` stands for the process's number. */
bool ferry_trace_file_open(ferry_trace_file *file, const char *path);
void ferry_trace_file_close(ferry_trace_file *file);

/* Appends events, each of which begins with a comma, and empties `events`. All or none. */
bool ferry_trace_file_append(ferry_trace_file *file, ferry_text *events);

/* The ferry_clock() from which this process's times are counted. */
double ferry_trace_epoch(void);

#endif
