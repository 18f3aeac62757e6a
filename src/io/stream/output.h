/*
 * A file being written. It grows under a temporary name and takes its own only when published, so
 * a failure leaves the old file whole. Pipes, devices and the process's own standard output are
 * streams, and are written in place. A path that ends in .gz is gzipped.
 */
#ifndef FERRY_IO_OUTPUT_H
#define FERRY_IO_OUTPUT_H

#include <ferry/status.h>

typedef struct ferry_output ferry_output;

/* Creates missing folders. `path` must outlive the output. */
ferry_status ferry_output_open(const char *path, ferry_output **out);

/* The same for a folder of part files, the first of which is open. */
ferry_status ferry_output_open_parts(const char *path, ferry_output **out);

/* Finishes one part, and opens the next. */
ferry_status ferry_output_next_part(ferry_output *output);

/* Discards the file unless it was published. NULL is allowed. */
void ferry_output_close(ferry_output *output);

bool ferry_output_is_stream(const ferry_output *output);

/* These do nothing once one has failed; ferry_output_status() tells. */
void ferry_output_text(ferry_output *output, const char *text);
void ferry_output_bytes(ferry_output *output, const void *bytes, size_t size);
void ferry_output_count(ferry_output *output, size_t value);
void ferry_output_double(ferry_output *output, double value);

ferry_status ferry_output_status(const ferry_output *output);

/* Ends the contents, and waits until they are on the disk. */
ferry_status ferry_output_finish(ferry_output *output);

/*
 * Gives a finished file its name, in place of any old file or folder of parts. The caller holds
 * ferry_temporaries_lock(), so that a process cannot be stopped between a file and its sidecar.
 */
ferry_status ferry_output_publish(ferry_output *output);

#endif
