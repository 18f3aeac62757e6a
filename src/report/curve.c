#include "report/curve.h"

#include "base/try.h"
#include "report/optimum.h"
#include "report/replay.h"

#define SMALLEST_BUDGET (4 * FERRY_KIB)

enum {
    BELOW_PEAK = 3,   /* the curve starts at about this fraction of what was used */
    NEAR_FLOOR = 20,  /* within this fraction of it */
    AFTER_ENOUGH = 2, /* points, to show that the curve has become flat */
};

/* 4, 6, 8, 12, 16, 24... */
static size_t next_round(size_t budget)
{
    size_t step = ferry_power_of_two(budget / 2);
    return ferry_round_down(budget, step) + step;
}

static ferry_status add_point(report_curve *curve, const report_recording *recording,
                              const report_optimum *optimum, size_t budget)
{
    size_t fixed = curve->floor - optimum->compulsory;
    report_point *point = &curve->points[curve->count++];
    *point = (report_point){.budget = budget};
    point->outcome = report_replay(recording, budget, &point->predicted);
    if (point->outcome == FERRY_ERR_HOST_MEMORY)
        return point->outcome;
    FERRY_TRY(report_optimum_uploads(optimum, ferry_multiply(budget, recording->device_count - 1),
                                     &point->optimum));
    point->predicted = ferry_add(point->predicted, fixed);
    point->optimum = ferry_add(point->optimum, fixed);
    return FERRY_OK;
}

/* Several devices copy to each other by way of the host, so their floor is found by trying. */
static ferry_status find_flat(const report_recording *recording, size_t fixed, size_t *out)
{
    ferry_status status = report_replay(recording, SIZE_MAX / 4, out);
    *out = status == FERRY_OK ? ferry_add(*out, fixed) : 0;
    return status == FERRY_ERR_HOST_MEMORY ? status : FERRY_OK;
}

static ferry_status add_points(report_curve *curve, const report_recording *recording,
                               const report_traffic *traffic, const report_optimum *optimum)
{
    size_t flat, recorded = recording->devices[1].budget;
    curve->floor = ferry_add(optimum->compulsory, traffic->explicitly_uploaded);
    FERRY_TRY(find_flat(recording, traffic->explicitly_uploaded, &flat));
    size_t used = ferry_min(traffic->peak / (recording->device_count - 1), recorded);
    size_t budget = ferry_power_of_two(ferry_max(used / BELOW_PEAK, SMALLEST_BUDGET));
    while (curve->count < REPORT_MOST_POINTS &&
           !(curve->enough && curve->points + curve->count > curve->enough + AFTER_ENOUGH)) {
        FERRY_TRY(add_point(curve, recording, optimum, budget));
        const report_point *point = &curve->points[curve->count - 1];
        if (!curve->enough && point->outcome == FERRY_OK &&
            point->predicted <= ferry_add(flat, flat / NEAR_FLOOR))
            curve->enough = point;
        budget = budget < recorded ? ferry_min(next_round(budget), recorded) : next_round(budget);
    }
    return FERRY_OK;
}

ferry_status report_curve_init(report_curve *curve, const report_recording *recording,
                               const report_traffic *traffic)
{
    *curve = (report_curve){0};
    if (recording->device_count < 2 || !traffic->peak)
        return FERRY_OK;
    report_optimum optimum;
    ferry_status status = report_optimum_init(&optimum, recording);
    if (status == FERRY_OK)
        status = add_points(curve, recording, traffic, &optimum);
    free(optimum.reuses.items);
    return status;
}
