/* Uploaded bytes against the budget of each device. */
#ifndef FERRY_REPORT_CURVE_H
#define FERRY_REPORT_CURVE_H

#include "report/traffic.h"

enum { REPORT_MOST_POINTS = 32 };

typedef struct {
    size_t budget;
    ferry_status outcome; /* of the replay; without FERRY_OK there is no prediction */
    size_t predicted, optimum;
} report_point;

typedef struct {
    report_point points[REPORT_MOST_POINTS]; /* in order of budget; none if no device was used */
    size_t count;
    size_t floor;               /* what no budget can spare */
    const report_point *enough; /* the first that comes near it; NULL if none does */
} report_curve;

ferry_status report_curve_init(report_curve *curve, const report_recording *recording,
                               const report_traffic *traffic);

#endif
