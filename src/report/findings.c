/* What a person would look for in the trace, in words. */
#include "report/page.h"

enum {
    MOST_OF_A_KIND = 3,
    FEWEST_BOUNCES = 3,
    THRASHING_SHARE = 4, /* at least this fraction of the uploads could have been spared */
};

static size_t bytes_wasted(const report_group *group, const void *kind)
{
    report_waste_kind wanted = *(const report_waste_kind *)kind;
    bool is_rare = wanted == REPORT_BOUNCED && group->round_trips < FEWEST_BOUNCES;
    return is_rare ? 0 : group->wastes[wanted].bytes;
}

static void write_last_task(ferry_text *page, const report_analysis *analysis, const char *lead,
                            const report_waste *waste)
{
    report_put(page, lead);
    if (waste->last_task)
        report_escape(page, "<code>", report_task_at(analysis->recording, waste->last_task)->title,
                      "</code>");
    else
        report_put(page, "a task");
}

static void write_bounce(ferry_text *page, const report_analysis *analysis,
                         const report_group *group)
{
    const report_waste *waste = &group->wastes[REPORT_BOUNCED];
    report_escape(page, "<li data-finding=bouncing><h3><code>", group->name,
                  "</code> bounces between the host and the device</h3>");
    ferry_text_print(page, "It came to the host and went back %zu times, which moved %s each way",
                     group->round_trips, report_size(waste->bytes).text);
    write_last_task(page, analysis, ", the last time for ", waste);
    report_put(page, ". Do the host's part of that loop on the device, or the other way round, or "
                     "give the host only the range that it changes.\n");
}

static void write_unread(ferry_text *page, const report_analysis *analysis,
                         const report_group *group)
{
    const report_waste *waste = &group->wastes[REPORT_UNREAD];
    report_escape(page, "<li data-finding=overwrite><h3><code>", group->name,
                  "</code> is uploaded for a kernel that never reads it</h3>");
    write_last_task(page, analysis, "The kernel ", waste);
    ferry_text_print(
        page,
        " takes it as <code>FERRY_READWRITE</code>, but only assigns to it. If it sets "
        "the whole range, <code>FERRY_OVERWRITE</code> would save %s of uploads.\n",
        report_size(waste->bytes).text);
}

static size_t
write_wastes(ferry_text *page, const report_analysis *analysis, report_waste_kind kind,
             void (*write)(ferry_text *, const report_analysis *, const report_group *))
{
    const report_group *worst[MOST_OF_A_KIND];
    size_t count =
        report_groups_rank(&analysis->traffic, bytes_wasted, &kind, worst, MOST_OF_A_KIND);
    for (size_t i = 0; i < count; i++)
        write(page, analysis, worst[i]);
    return count;
}

static bool write_thrashing(ferry_text *page, const report_analysis *analysis)
{
    const report_traffic *traffic = &analysis->traffic;
    size_t reloaded = 0;
    REPORT_EACH (group, traffic->groups)
        reloaded = ferry_add(reloaded, group->wastes[REPORT_RELOADED].bytes);
    /* What the host had changed meanwhile would have been uploaded anyway. */
    size_t excess = ferry_min(reloaded, ferry_subtract(traffic->uploaded, analysis->curve.floor));
    const report_group *worst;
    if (!excess || excess < traffic->uploaded / THRASHING_SHARE ||
        !report_groups_rank(traffic, bytes_wasted, &(report_waste_kind){REPORT_RELOADED}, &worst,
                            1))
        return false;

    report_put(page, "<li data-finding=thrashing><h3>The device is thrashing</h3>");
    ferry_text_print(
        page, "%s of the uploads, or %.0f%%, brought back what had been evicted to make room. ",
        report_size(excess).text, report_percent((double)excess, (double)traffic->uploaded));
    report_escape(page, "<code>", worst->name, "</code> came back most");
    write_last_task(page, analysis, ", the last time for ", &worst->wastes[REPORT_RELOADED]);
    /* The replay knows nothing of a driver that had less to give than the budget. */
    const report_point *enough = analysis->curve.enough;
    if (enough && enough->budget > analysis->recording->devices[1].budget)
        ferry_text_print(page, ". With a budget of %s, the uploads would fall to %s",
                         report_size(enough->budget).text, report_size(enough->predicted).text);
    report_put(page, ".\n");
    return true;
}

static bool write_spilling(ferry_text *page, const report_recording *recording)
{
    if (!recording->spilled)
        return false;
    ferry_text_print(page,
                     "<li data-finding=spilling><h3>The host spilled to disk</h3>To keep to its "
                     "budget of %s, it wrote %s and read %s back. Raise "
                     "<code>FERRY_HOST_MEMORY</code> if there is room.\n",
                     report_size(recording->devices[0].budget).text,
                     report_size(recording->spilled).text, report_size(recording->unspilled).text);
    return true;
}

void report_findings_write(ferry_text *page, const report_analysis *analysis)
{
    report_put(page, "<ul class=\"wide findings\">\n");
    size_t count = write_thrashing(page, analysis);
    count += write_wastes(page, analysis, REPORT_BOUNCED, write_bounce);
    count += write_wastes(page, analysis, REPORT_UNREAD, write_unread);
    count += write_spilling(page, analysis->recording);
    if (!count)
        report_put(page,
                   analysis->traffic.peak
                       ? "<li class=clear><h3>Nothing stands out</h3>No array bounces between "
                         "the host and a device, none is uploaded only to be overwritten, and "
                         "little is uploaded again after eviction.\n"
                       : "<li class=clear><h3>No data went to a device</h3>All of this "
                         "context's work stayed on the host.\n");
    report_put(page, "</ul>\n");
}
