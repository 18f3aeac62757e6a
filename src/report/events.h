/* The meaning of one event. Those of kinds that it does not know are passed over. */
#ifndef FERRY_REPORT_EVENTS_H
#define FERRY_REPORT_EVENTS_H

#include "report/fields.h"
#include "report/recording.h"

ferry_status report_event_add(report_trace *trace, json_object *object);

#endif
