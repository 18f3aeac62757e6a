/* Writing text into a page. Whatever came from a trace goes through report_escape(). */
#ifndef FERRY_REPORT_HTML_H
#define FERRY_REPORT_HTML_H

#include "base/size.h"
#include "base/text.h"

/* The markup as it is. */
void report_put(ferry_text *page, const char *markup);
/* `before` and `after` are markup. */
void report_escape(ferry_text *page, const char *before, const char *text, const char *after);

/* "1.5 MiB", "128 MiB", "12 ms". Each lasts to the end of the calling expression. */
ferry_size_text report_size(size_t bytes);
ferry_size_text report_duration(double seconds);

static inline double report_percent(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

#endif
