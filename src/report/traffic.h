/* Who moved what, and why. Arrays of one name, or else from one line, count as one group, since a
 * script makes a new array for every result. */
#ifndef FERRY_REPORT_TRAFFIC_H
#define FERRY_REPORT_TRAFFIC_H

#include "report/recording.h"

/* Uploads of one cause. */
typedef struct {
    size_t bytes;
    size_t last_task;
} report_waste;

typedef enum {
    REPORT_RELOADED, /* after being evicted for room */
    REPORT_BOUNCED,  /* after being downloaded for the host's use */
    REPORT_UNREAD,   /* for a kernel that only assigns to them */
    REPORT_WASTES,
} report_waste_kind;

typedef struct {
    char name[192];
    const char *origin; /* of the first of its arrays, if that is not its name; or NULL */
    size_t arrays, largest;
    size_t uploaded, downloaded;
    report_waste wastes[REPORT_WASTES];
    size_t round_trips; /* that the bounced bytes made */
} report_group;

typedef struct {
    REPORT_LIST(report_group) groups;
    size_t uploaded, downloaded, explicitly_uploaded;
    size_t evictions, peak; /* resident, over all devices */
} report_traffic;

/* Sets each array's `group`. Whatever the outcome, the caller frees `groups.items`. */
ferry_status report_traffic_init(report_traffic *traffic, report_recording *recording);

/* Lists up to `most` of the groups whose `measure` is not 0, greatest first, and says how many. */
size_t report_groups_rank(const report_traffic *traffic,
                          size_t (*measure)(const report_group *, const void *), const void *user,
                          const report_group **out, size_t most);

/* What is resident after the move, if `resident` was before it. */
size_t report_resident_after(const report_move *move, size_t resident);

#endif
