/* The section on uploads against budget. */
#include "report/page.h"
#include "report/plot.h"

#include <math.h>

enum { MOST_LABELS = 6 };

typedef struct {
    report_plot plot;
    const report_curve *curve;
    double top;
} chart;

static double share_of(const report_curve *curve, size_t budget)
{
    double least = (double)curve->points->budget;
    return log((double)budget / least) /
           log((double)curve->points[curve->count - 1].budget / least);
}

static void draw_line(const chart *c, bool is_optimum)
{
    ferry_text_print(c->plot.page, "<path class=%s d=\"", is_optimum ? "optimum" : "predicted");
    char command = 'M';
    for (const report_point *at = c->curve->points; at < c->curve->points + c->curve->count; at++) {
        if (at->outcome == FERRY_OK)
            report_plot_point(&c->plot, command, share_of(c->curve, at->budget),
                              (double)(is_optimum ? at->optimum : at->predicted) / c->top);
        command = at->outcome == FERRY_OK ? 'L' : 'M';
    }
    report_put(c->plot.page, "\"/>\n");
}

static void draw_dot(const chart *c, const char *class, int radius, size_t budget, size_t bytes)
{
    ferry_text_print(c->plot.page,
                     "<circle class=%s r=%d cx=%.1f cy=%.1f><title>%s at %s</title></circle>\n",
                     class, radius, report_plot_x(&c->plot, share_of(c->curve, budget)),
                     report_plot_y(&c->plot, (double)bytes / c->top), report_size(bytes).text,
                     report_size(budget).text);
}

static void draw_chart(ferry_text *page, const report_analysis *analysis)
{
    const report_curve *curve = &analysis->curve;
    const report_point *end = curve->points + curve->count;
    size_t most = analysis->traffic.uploaded, recorded = analysis->recording->devices[1].budget;
    for (const report_point *at = curve->points; at < end; at++)
        most = ferry_max(most, at->outcome == FERRY_OK ? at->predicted : 0);
    chart c = {report_plot_begin(page, 540, 250, "Uploaded bytes against budget"), curve, 0};
    c.top = report_plot_bytes_axis(&c.plot, most);
    size_t stride = ferry_divide_up(curve->count, 2 * MOST_LABELS);
    for (const report_point *at = curve->points; at < end; at++)
        if (at->budget == ferry_power_of_two(at->budget) &&
            ferry_log2(at->budget / curve->points->budget) % stride == 0)
            report_plot_label_x(&c.plot, share_of(curve, at->budget), report_size(at->budget).text);

    draw_line(&c, true);
    draw_line(&c, false);
    for (const report_point *at = curve->points; at < end; at++)
        if (at->outcome == FERRY_OK)
            draw_dot(&c, "dot", 3, at->budget, at->predicted);
    bool shows_run = recorded >= curve->points->budget && recorded <= end[-1].budget;
    if (shows_run)
        draw_dot(&c, "run", 7, recorded, analysis->traffic.uploaded);
    report_plot_end(&c.plot);
    ferry_text_print(page,
                     "<p class=legend><span><i class=predicted></i>Ferry, replayed</span>"
                     "<span><i class=optimum></i>The optimum</span>%s</p>\n",
                     shows_run ? "<span><i class=run></i>This run</span>" : "");
}

static void write_table(ferry_text *page, const report_curve *curve)
{
    report_put(page, "<details><summary>The figures, and how they are found</summary>\n"
                     "<table><thead><tr><th>Budget<th>Ferry would upload<th>The optimum<tbody>\n");
    for (const report_point *at = curve->points; at < curve->points + curve->count; at++) {
        if (at->outcome != FERRY_OK) {
            ferry_text_print(page, "<tr data-budget=%zu><th>%s<td>%s<td>\n", at->budget,
                             report_size(at->budget).text,
                             at->outcome == FERRY_ERR_DEVICE_MEMORY
                                 ? "a recorded task would not fit"
                                 : "it cannot be replayed");
            continue;
        }
        ferry_text_print(
            page, "<tr data-budget=%zu data-predicted=%zu data-optimum=%zu><th>%s<td>%s<td>%s\n",
            at->budget, at->predicted, at->optimum, report_size(at->budget).text,
            report_size(at->predicted).text, report_size(at->optimum).text);
    }
    report_put(page,
               "</table><p>The recorded tasks and waits go through Ferry's own splitting and "
               "eviction, on a device that holds nothing. A program that chooses its tasks by "
               "the budget may differ. The optimum is Belady's: the least that any policy "
               "could upload for these tasks in this order.</p></details>\n");
}

void report_budgets_write(ferry_text *page, const report_analysis *analysis)
{
    const report_curve *curve = &analysis->curve;
    if (curve->count < 2)
        return;
    report_put(page, "<section><h2>How much device memory do I need?</h2>\n<p>");
    if (curve->enough)
        ferry_text_print(
            page,
            "<b data-enough=%zu>%s</b>%s%s. Uploads then come to %s, and more would save little.",
            curve->enough->budget, report_size(curve->enough->budget).text,
            curve->enough == curve->points ? " or less" : "",
            analysis->recording->device_count > 2 ? " on each device" : "",
            report_size(curve->enough->predicted).text);
    else
        report_put(page, "None of these budgets brought the uploads down to their least.");
    const report_point *cramped = curve->points;
    while (cramped < curve->points + curve->count && cramped->outcome == FERRY_ERR_DEVICE_MEMORY)
        cramped++;
    if (cramped > curve->points)
        ferry_text_print(page,
                         " With %s, a task would not fit, unless the program chose smaller ones, "
                         "as matrix operations can.",
                         report_size(cramped[-1].budget).text);
    report_put(page, "</p>\n");
    draw_chart(page, analysis);
    write_table(page, curve);
    report_put(page, "</section>\n");
}
