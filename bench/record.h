/* The figures again, for programs: one JSON object a line. */
#ifndef FERRY_BENCH_RECORD_H
#define FERRY_BENCH_RECORD_H

#include <stdbool.h>

/* Adds to the file from now on. Until then, nothing is recorded. Exits if it cannot be written. */
void record_to(const char *path);

typedef struct {
    double median, least, most;
} time_range;

void record_seconds(const char *benchmark, const char *who, time_range seconds);
void record_goal(const char *benchmark, const char *figure, double value, double most, bool is_met);

#endif
