#include "record.h"

#include "bench.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static FILE *file;
static const char *file_name;

static void expect(bool is_well)
{
    if (!is_well)
        require(ferry_error_set(FERRY_ERR_IO, "cannot write %s: %s", file_name, strerror(errno)));
}

void record_to(const char *path)
{
    file_name = path;
    file = fopen(path, "ae");
    expect(file != NULL);
}

static void put_text(const char *before, const char *key, const char *text)
{
    fprintf(file, "%s\"%s\": \"", before, key);
    for (; *text; text++)
        fprintf(file, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    fputc('"', file);
}

static void put_number(const char *key, double number)
{
    if (isfinite(number))
        fprintf(file, ", \"%s\": %.6g", key, number);
    else
        fprintf(file, ", \"%s\": null", key);
}

static void end_line(void)
{
    fputs("}\n", file);
    expect(fflush(file) == 0);
}

void record_seconds(const char *benchmark, const char *who, time_range seconds)
{
    if (!file)
        return;
    put_text("{", "benchmark", benchmark);
    put_text(", ", "runner", who);
    put_number("seconds", seconds.median);
    put_number("least", seconds.least);
    put_number("most", seconds.most);
    end_line();
}

void record_goal(const char *benchmark, const char *figure, double value, double most, bool is_met)
{
    if (!file)
        return;
    put_text("{", "benchmark", benchmark);
    put_text(", ", "figure", figure);
    put_number("value", value);
    put_number("at_most", most);
    fprintf(file, ", \"met\": %s", is_met ? "true" : "false");
    end_line();
}
