/* The frame that the charts share. Positions within it are shares of its width and height, from the
 * bottom left. */
#ifndef FERRY_REPORT_PLOT_H
#define FERRY_REPORT_PLOT_H

#include "report/html.h"
#include "report/recording.h"

typedef struct {
    ferry_text *page;
    double left, top, width, height;
} report_plot;

/* Opens an <svg> of that size, with `description` for those who cannot see it. */
report_plot report_plot_begin(ferry_text *page, int width, int height, const char *description);
void report_plot_end(const report_plot *plot);

static inline double report_plot_x(const report_plot *plot, double share)
{
    return plot->left + share * plot->width;
}

static inline double report_plot_y(const report_plot *plot, double share)
{
    return plot->top + (1 - share) * plot->height;
}

/* One step of a path: `command` is 'M' or 'L'. */
void report_plot_point(const report_plot *plot, char command, double x, double y);

/* Below the frame, and to its left. */
void report_plot_label_x(const report_plot *plot, double share, const char *text);
void report_plot_label_y(const report_plot *plot, double share, const char *text);

/* Draws an axis that reaches at least `most`, and returns what it reaches. */
double report_plot_bytes_axis(const report_plot *plot, size_t most);
void report_plot_time_axis(const report_plot *plot, const report_recording *recording);

/* Where `time` lies between the recording's start and its stop. */
double report_time_share(const report_recording *recording, double time);

#endif
