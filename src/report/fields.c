#include "report/fields.h"

#include <stdio.h>
#include <string.h>

#define MOST_MICROSECONDS 1e15

void report_fields_refuse(report_fields fields, const char *key, const char *why)
{
    if (*fields.status == FERRY_OK)
        *fields.status = ferry_error_set(FERRY_ERR_FORMAT, "\"%s\" %s", key, why);
}

bool report_has(report_fields fields, const char *key)
{
    return json_object_object_get_ex(fields.object, key, NULL);
}

json_object *report_member(report_fields fields, const char *key, json_type type)
{
    static const char *const complaints[] = {[json_type_double] = "is not a number",
                                             [json_type_object] = "is not an object",
                                             [json_type_array] = "is not a list",
                                             [json_type_string] = "is not a string"};
    json_object *member = NULL;
    if (!json_object_object_get_ex(fields.object, key, &member))
        report_fields_refuse(fields, key, "is missing");
    json_type found = json_object_get_type(member);
    if ((found == json_type_int ? json_type_double : found) != type)
        report_fields_refuse(fields, key, complaints[type]);
    return *fields.status == FERRY_OK ? member : NULL;
}

size_t report_number(report_fields fields, const char *key, size_t least, size_t most)
{
    double value = json_object_get_double(report_member(fields, key, json_type_double));
    if (value >= (double)least && value <= (double)most && value == (double)(size_t)value)
        return (size_t)value;
    char why[96];
    if (least > most)
        snprintf(why, sizeof why, "is %.17g, but no earlier event has introduced one", value);
    else if (least == most)
        snprintf(why, sizeof why, "is %.17g, and not %zu", value, least);
    else
        snprintf(why, sizeof why, "is %.17g, and not a whole number from %zu to %zu", value, least,
                 most);
    report_fields_refuse(fields, key, why);
    return 0;
}

size_t report_optional(report_fields fields, const char *key)
{
    return report_has(fields, key) ? report_number(fields, key, 0, REPORT_MOST) : 0;
}

const char *report_string(report_fields fields, const char *key)
{
    json_object *member =
        report_has(fields, key) ? report_member(fields, key, json_type_string) : NULL;
    return member ? json_object_get_string(member) : "";
}

double report_seconds(report_fields fields, const char *key)
{
    double value = json_object_get_double(report_member(fields, key, json_type_double));
    if (value >= 0 && value <= MOST_MICROSECONDS)
        return 1e-6 * value;
    report_fields_refuse(fields, key, "is not a time");
    return 0;
}

ferry_span report_span(report_fields fields, size_t most)
{
    size_t begin = report_number(fields, "begin", 0, most);
    size_t end = report_number(fields, "end", begin, most);
    return (ferry_span){begin, ferry_max(begin, end)};
}

size_t report_choice(report_fields fields, const char *key, const char *const *choices)
{
    const char *value = report_string(fields, key);
    size_t index = 0;
    while (choices[index] && strcmp(choices[index], value) != 0)
        index++;
    return index;
}
