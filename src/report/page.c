#include "report/page.h"

#include "base/try.h"
#include "report_sources.h"

#include <ferry/version.h>

#include <string.h>

enum { MOST_CONTEXTS = 8, MOST_ROWS = 10 };

static void write_devices(ferry_text *page, const report_recording *recording)
{
    report_put(page, "<p class=devices>");
    for (unsigned i = recording->device_count > 1; i < recording->device_count; i++) {
        const report_device *device = &recording->devices[i];
        report_escape(page, "<span><b>", device->spec, "</b> ");
        report_escape(page, "", device->model, "");
        if (device->budget)
            ferry_text_print(page, ", with a budget of %s", report_size(device->budget).text);
        report_put(page, "</span>");
    }
    report_put(page, "</p>\n");
}

static void write_totals(ferry_text *page, const report_analysis *analysis)
{
    const report_recording *recording = analysis->recording;
    const report_traffic *traffic = &analysis->traffic;
    ferry_text_print(page,
                     "<dl class=totals><div><dt>Time<dd>%s</div><div><dt>Tasks<dd>%zu</div>\n"
                     "<div><dt>Uploaded<dd data-uploaded=%zu>%s</div>"
                     "<div><dt>Downloaded<dd data-downloaded=%zu>%s</div>\n"
                     "<div><dt>Most resident<dd>%s</div><div><dt>Evictions<dd>%zu</div></dl>\n",
                     report_duration(recording->stop - recording->start).text,
                     recording->tasks.count, traffic->uploaded, report_size(traffic->uploaded).text,
                     traffic->downloaded, report_size(traffic->downloaded).text,
                     report_size(traffic->peak).text, traffic->evictions);
}

static size_t bytes_moved(const report_group *group, const void *unused)
{
    (void)unused;
    return ferry_add(group->uploaded, group->downloaded);
}

static void write_mover(ferry_text *page, const report_group *group, double most)
{
    report_escape(page, "<tr><th><code>", group->name, "</code>");
    if (group->origin)
        report_escape(page, "<small>from ", group->origin, "</small>");
    ferry_text_print(page, "<td>%zu<td>", group->arrays);
    ferry_text_print(page,
                     "%s<td>%s<td>%s<td>%s<td class=bar><i class=up style=\"width:%.1f%%\"></i>"
                     "<i class=down style=\"width:%.1f%%\"></i>\n",
                     report_size(group->largest).text, report_size(group->uploaded).text,
                     report_size(group->wastes[REPORT_RELOADED].bytes).text,
                     report_size(group->downloaded).text,
                     report_percent((double)group->uploaded, most),
                     report_percent((double)group->downloaded, most));
}

static void write_movers(ferry_text *page, const report_traffic *traffic)
{
    const report_group *movers[MOST_ROWS];
    size_t count = report_groups_rank(traffic, bytes_moved, NULL, movers, MOST_ROWS);
    if (!count)
        return;
    report_put(
        page,
        "<section class=\"wide movers\"><h2>The arrays that moved most</h2>\n<table>"
        "<thead><tr><th>Name<th>Arrays<th>Largest<th>Uploaded<th>After eviction<th>Downloaded<th>"
        "<tbody>\n");
    for (size_t i = 0; i < count; i++)
        write_mover(page, movers[i], (double)bytes_moved(movers[0], NULL));
    report_put(page, "</table></section>\n");
}

static ferry_status write_sections(ferry_text *page, const report_analysis *analysis)
{
    write_devices(page, analysis->recording);
    write_totals(page, analysis);
    report_put(page, "<div class=sections>\n");
    report_findings_write(page, analysis);
    report_budgets_write(page, analysis);
    FERRY_TRY(report_memory_write(page, analysis));
    report_lanes_write(page, analysis->recording);
    write_movers(page, &analysis->traffic);
    report_put(page, "</div>\n");
    return FERRY_OK;
}

static ferry_status write_context(ferry_text *page, report_recording *recording)
{
    report_analysis analysis = {.recording = recording};
    ferry_status status = report_traffic_init(&analysis.traffic, recording);
    if (status == FERRY_OK)
        status = report_curve_init(&analysis.curve, recording, &analysis.traffic);
    if (status == FERRY_OK)
        status = write_sections(page, &analysis);
    free(analysis.traffic.groups.items);
    return status;
}

static int by_activity(const void *a, const void *b)
{
    const report_recording *x = a, *y = b;
    size_t own = x->tasks.count + x->moves.count, other = y->tasks.count + y->moves.count;
    return own != other ? (own < other) - (own > other)
                        : (x->number > y->number) - (x->number < y->number);
}

static ferry_status write_contexts(ferry_text *page, report_trace *trace)
{
    size_t count = trace->contexts.count;
    if (!count)
        report_put(page, "<p>The trace has no events.</p>\n");
    else
        qsort(trace->contexts.items, count, sizeof(report_recording), by_activity);
    if (count > MOST_CONTEXTS)
        ferry_text_print(page, "<p>These are the busiest %d of its %zu contexts.</p>\n",
                         MOST_CONTEXTS, count);
    for (size_t i = 0; i < ferry_min(count, MOST_CONTEXTS); i++) {
        report_recording *recording = &trace->contexts.items[i];
        if (count > 1)
            ferry_text_print(page, "<h2 class=context>Context %llu</h2>\n",
                             (unsigned long long)recording->number);
        FERRY_TRY(write_context(page, recording));
    }
    return FERRY_OK;
}

ferry_status report_page_write(ferry_text *page, report_trace *trace, const char *title)
{
    const char *slash = strrchr(title, '/');
    title = slash ? slash + 1 : title;
    report_put(page, "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
                     "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
                     "<meta http-equiv=Content-Security-Policy "
                     "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    report_escape(page, "<title>Ferry report: ", title, "</title>\n");
    ferry_text_print(page, "<style>\n%s</style>\n<main>\n", page_css);
    report_escape(page, "<h1>Where the data went <small>", title, "</small></h1>\n");
    if (trace->is_cut_short)
        report_put(page, "<p>The trace breaks off, as it may when its program is killed. This is "
                         "what came before.</p>\n");
    FERRY_TRY(write_contexts(page, trace));
    report_put(page, "<footer>Made by Ferry " FERRY_VERSION
                     ". To see every event, open the trace in Perfetto.</footer>\n</main>\n");
    return page->status;
}
