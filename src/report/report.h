/* `ferry report`: a trace, explained in one page.
 *
 * Predicting traffic means running the real splitting and eviction code, which libferry does not
 * export. So this folder is linked with a copy of libferry's objects, and shows only this name. */
#ifndef FERRY_REPORT_REPORT_H
#define FERRY_REPORT_REPORT_H

#include <ferry/status.h>

#include <stdio.h>

/* Explains its own failures, on `errors`. */
ferry_status report_write(const char *trace_path, const char *page_path, FILE *errors);

#endif
