/* Checked reading of a JSON object's members. The first mistake is kept, and later calls give
 * zeros, so a caller reads all that it wants and checks `*status` once. */
#ifndef FERRY_REPORT_FIELDS_H
#define FERRY_REPORT_FIELDS_H

#include "base/span.h"

#include <ferry/status.h>

#include <json.h>

/* No size or count is greater, so sums of them are far from overflowing. */
#define REPORT_MOST ((size_t)1 << 50)

typedef struct {
    json_object *object;
    ferry_status *status;
} report_fields;

void report_fields_refuse(report_fields fields, const char *key, const char *why);
bool report_has(report_fields fields, const char *key);

/* A member that must be there, of that type; NULL if it is not. */
json_object *report_member(report_fields fields, const char *key, json_type type);

size_t report_number(report_fields fields, const char *key, size_t least, size_t most);
/* These two give 0 and "" for one that is absent. */
size_t report_optional(report_fields fields, const char *key);
const char *report_string(report_fields fields, const char *key);

/* From microseconds. */
double report_seconds(report_fields fields, const char *key);
/* "begin" and "end". */
ferry_span report_span(report_fields fields, size_t most);

/* The index of a string among `choices`, which end in NULL; that of the NULL if it is none. */
size_t report_choice(report_fields fields, const char *key, const char *const *choices);

#endif
