/* What the tests of traces share: a folder to work in, and something to trace. */
#ifndef FERRY_TESTS_REPORT_SCRATCH_H
#define FERRY_TESTS_REPORT_SCRATCH_H

#include "runtime/fixture.h"

#define TRACE_PATH "trace.json"

/* A group's setup and teardown. In between, the working folder is a new one. */
int scratch_enter(void **state);
int scratch_leave(void **state);

/* For the caller to free. */
char *read_file(const char *path);

/* A context that writes TRACE_PATH, which then has no other. */
rig rig_open_traced(const char *devices, size_t budget);

/* Bytes that the host has written. */
ferry_array *make_written(const rig *on, const char *name, size_t size);
void touch_on_host(ferry_arg access);

/* Launches a kernel that adds one to each byte, by rows. */
void launch_increment(const rig *on, ferry_kernel **kernel, ferry_array *array);

#endif
