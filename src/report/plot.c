#include "report/plot.h"

#include <math.h>

enum { LEFT = 76, RIGHT = 28, TOP = 12, BOTTOM = 26, MOST_TICKS = 6 };

report_plot report_plot_begin(ferry_text *page, int width, int height, const char *description)
{
    ferry_text_print(page, "<svg viewBox=\"0 0 %d %d\" role=img aria-label=\"%s\">\n", width,
                     height, description);
    return (report_plot){page, LEFT, TOP, width - LEFT - RIGHT, height - TOP - BOTTOM};
}

void report_plot_end(const report_plot *plot)
{
    report_put(plot->page, "</svg>\n");
}

void report_plot_point(const report_plot *plot, char command, double x, double y)
{
    ferry_text_print(plot->page, "%c%.1f %.1f", command, report_plot_x(plot, x),
                     report_plot_y(plot, y));
}

void report_plot_label_x(const report_plot *plot, double share, const char *text)
{
    ferry_text_print(plot->page, "<text x=%.1f y=%.1f text-anchor=middle>%s</text>\n",
                     report_plot_x(plot, share), report_plot_y(plot, 0) + 18, text);
}

void report_plot_label_y(const report_plot *plot, double share, const char *text)
{
    ferry_text_print(plot->page, "<text x=%.1f y=%.1f text-anchor=end>%s</text>\n", plot->left - 8,
                     report_plot_y(plot, share) + 4, text);
}

double report_plot_bytes_axis(const report_plot *plot, size_t most)
{
    size_t step = 2 * ferry_power_of_two(most / MOST_TICKS);
    size_t ticks = ferry_max(ferry_divide_up(most, step), 1);
    for (size_t i = 0; i <= ticks; i++) {
        double share = (double)i / (double)ticks;
        ferry_text_print(plot->page, "<path class=grid d=\"M%.1f %.1fh%.1f\"/>", plot->left,
                         report_plot_y(plot, share), plot->width);
        report_plot_label_y(plot, share, i ? report_size(ferry_multiply(i, step)).text : "0");
    }
    return (double)ticks * (double)step;
}

static double length_of(const report_recording *recording)
{
    return fmax(recording->stop - recording->start, 1e-6);
}

double report_time_share(const report_recording *recording, double time)
{
    return fmin(fmax((time - recording->start) / length_of(recording), 0), 1);
}

void report_plot_time_axis(const report_plot *plot, const report_recording *recording)
{
    double length = length_of(recording), least = length / MOST_TICKS;
    double step = pow(10, floor(log10(least)));
    step *= 2 * step >= least ? 2 : 5 * step >= least ? 5 : 10;
    for (int i = 0; i * step <= length; i++)
        report_plot_label_x(plot, i * step / length, i ? report_duration(i * step).text : "0");
}
