/* The timeline's file. It is whole JSON after every write, however the process then ends, because
 * each write replaces the closing brackets and brings its own.
 *
 * Each context opens it for itself. The header names the process, so a context can tell a file that
 * it should join from one that it should replace. */
#ifndef FERRY_TRACE_FILE_H
#define FERRY_TRACE_FILE_H

#include "base/text.h"

typedef struct {
    int descriptor;
    char *path;
    char header[256];
} ferry_trace_file;

/* "%p" in `path` stands for the process's number. */
ferry_status ferry_trace_file_open(ferry_trace_file *file, const char *path);
void ferry_trace_file_close(ferry_trace_file *file);

/* Appends events, each of which begins with a comma, and empties `events`. All or none. */
ferry_status ferry_trace_file_append(ferry_trace_file *file, ferry_text *events);

/* The ferry_clock() from which this process's times are counted. */
double ferry_trace_epoch(void);

#endif
