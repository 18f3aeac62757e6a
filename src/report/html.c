#include "report/html.h"

#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

void report_put(ferry_text *page, const char *markup)
{
    ferry_text_add(page, markup, strlen(markup));
}

void report_escape(ferry_text *page, const char *before, const char *text, const char *after)
{
    report_put(page, before);
    while (*text) {
        size_t length = ferry_utf8_length(text);
        if (!length)
            report_put(page, "&#xfffd;");
        else if (strchr("&<>\"'", *text))
            ferry_text_print(page, "&#%d;", *text);
        else
            ferry_text_add(page, (unsigned char)*text < ' ' ? " " : text, length);
        text += ferry_max(length, 1);
    }
    report_put(page, after);
}

/* To three figures, with no zeros at the end of a fraction. */
static ferry_size_text spell(double amount, const char *unit)
{
    ferry_size_text spelled;
    snprintf(spelled.text, sizeof spelled.text, amount < 100 ? "%.3g %s" : "%.0f %s", amount, unit);
    return spelled;
}

ferry_size_text report_size(size_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    unsigned power = bytes ? ferry_log2(bytes) / 10 : 0;
    return spell((double)bytes / (double)((size_t)1 << 10 * power), units[power]);
}

ferry_size_text report_duration(double seconds)
{
    if (seconds >= 1 || seconds < 1e-9)
        return spell(seconds < 1 ? 0 : seconds, "s");
    return seconds >= 1e-3 ? spell(1e3 * seconds, "ms") : spell(1e6 * seconds, "µs");
}
