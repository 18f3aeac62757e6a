/* The fewest bytes that any policy could upload, knowing the future: Belady's rule, for bytes.
 *
 * Tasks keep their order. It is a bound that may be out of reach, since it gives the running task
 * no room, keeps any bytes without regard to windows, and treats all devices as one. */
#ifndef FERRY_REPORT_OPTIMUM_H
#define FERRY_REPORT_OPTIMUM_H

#include "report/recording.h"

/* Bytes that need no upload if they stay on the device from one task to a later one. */
typedef struct {
    size_t from, to, size;
} report_reuse;

typedef struct {
    size_t compulsory;                /* what the host wrote and a device then read */
    REPORT_LIST(report_reuse) reuses; /* in order of `to` */
    size_t task_count;
} report_optimum;

/* Whatever the outcome, the caller frees `reuses.items`. */
ferry_status report_optimum_init(report_optimum *optimum, const report_recording *recording);

ferry_status report_optimum_uploads(const report_optimum *optimum, size_t capacity, size_t *out);

#endif
