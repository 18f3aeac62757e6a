/* The section on when copies, kernels and the host's tasks ran. */
#include "report/page.h"
#include "report/plot.h"

#include <math.h>

enum { COLUMNS = 500, LANE_HEIGHT = 30 };

static double seconds_in(const report_intervals *intervals)
{
    double seconds = 0;
    REPORT_EACH (one, *intervals)
        seconds += one->stop - one->start;
    return seconds;
}

static double seconds_in_both(const report_intervals *a, const report_intervals *b)
{
    double seconds = 0;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        report_interval x = a->items[i], y = b->items[j];
        seconds += fmax(fmin(x.stop, y.stop) - fmax(x.start, y.start), 0);
        ++*(x.stop < y.stop ? &i : &j);
    }
    return seconds;
}

/* Each column is as high as the share of it for which the lane was busy, and never too low to see.
 */
static void draw_lane(const report_plot *plot, const report_recording *recording, report_lane lane)
{
    static const char *const titles[] = {"Host tasks", "Uploads", "Kernels", "Downloads"};
    static const char *const classes[] = {"host", "up", "kernel", "down"};
    double busy[COLUMNS + 1] = {0};
    REPORT_EACH (one, recording->busy[lane]) {
        double from = COLUMNS * report_time_share(recording, one->start);
        double to = COLUMNS * report_time_share(recording, one->stop);
        for (int i = (int)from; i < to; i++)
            busy[i] += fmin(to, i + 1) - fmax(from, i);
    }
    double height = 0.8 / REPORT_LANES, foot = (double)(REPORT_LANES - 1 - lane) / REPORT_LANES;
    report_plot_label_y(plot, foot + height / 2, titles[lane]);
    ferry_text_print(plot->page,
                     "<path class=track d=\"M%.1f %.1fh%.1fv%.1fH%.1fz\"/><path class=%s d=\"",
                     plot->left, report_plot_y(plot, foot), plot->width, -height * plot->height,
                     plot->left, classes[lane]);
    report_plot_point(plot, 'M', 0, foot);
    for (int i = 0; i < COLUMNS; i++)
        ferry_text_print(
            plot->page, "V%.1fH%.1f",
            report_plot_y(plot, foot + (busy[i] > 0 ? height * fmax(busy[i], 0.08) : 0)),
            report_plot_x(plot, (double)(i + 1) / COLUMNS));
    ferry_text_print(plot->page, "V%.1fz\"/>\n", report_plot_y(plot, foot));
}

static void write_overlap(ferry_text *page, const report_intervals *busy)
{
    double copies = seconds_in(&busy[REPORT_UPLOADS]) + seconds_in(&busy[REPORT_DOWNLOADS]);
    double hidden = seconds_in_both(&busy[REPORT_UPLOADS], &busy[REPORT_KERNELS]) +
                    seconds_in_both(&busy[REPORT_DOWNLOADS], &busy[REPORT_KERNELS]);
    report_put(page, "<p>");
    if (busy[REPORT_HOST].count)
        ferry_text_print(page, "The host's tasks ran for %s. ",
                         report_duration(seconds_in(&busy[REPORT_HOST])).text);
    if (busy[REPORT_KERNELS].count)
        ferry_text_print(page, "Kernels ran for %s. ",
                         report_duration(seconds_in(&busy[REPORT_KERNELS])).text);
    if (copies > 0)
        ferry_text_print(
            page,
            "Copies took %s, and <b data-overlap>%.0f%%</b> of that was hidden behind kernels.",
            report_duration(copies).text, report_percent(hidden, copies));
    report_put(page, "</p>\n");
}

void report_lanes_write(ferry_text *page, const report_recording *recording)
{
    report_put(page, "<section class=wide><h2>Copies and kernels</h2>\n");
    write_overlap(page, recording->busy);
    report_plot plot =
        report_plot_begin(page, 1130, (REPORT_LANES + 1) * LANE_HEIGHT, "When each lane was busy");
    report_plot_time_axis(&plot, recording);
    for (report_lane lane = 0; lane < REPORT_LANES; lane++)
        draw_lane(&plot, recording, lane);
    report_plot_end(&plot);
    report_put(page, "</section>\n");
}
