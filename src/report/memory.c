/* The section on memory over time. */
#include "base/try.h"
#include "report/page.h"
#include "report/plot.h"

enum { NAMED = 6, BANDS = NAMED + 1, COLUMNS = 220 };

typedef struct {
    size_t bands[BANDS], total;
} column;

typedef struct {
    const report_analysis *analysis;
    const report_group *named[NAMED];
    size_t named_count;
    column columns[COLUMNS]; /* each as it was when fullest */
} chart;

typedef struct {
    size_t now, most;
} holding;

typedef struct {
    const report_group *groups;
    holding *holdings;
} holdings;

static size_t most_held(const report_group *group, const void *user)
{
    const holdings *all = user;
    return all->holdings[group - all->groups].most;
}

static ferry_status choose_named(chart *c)
{
    const report_recording *recording = c->analysis->recording;
    const report_traffic *traffic = &c->analysis->traffic;
    holdings all = {traffic->groups.items, ferry_alloc(traffic->groups.count * sizeof(holding))};
    if (!all.holdings)
        return FERRY_ERR_HOST_MEMORY;
    REPORT_EACH (move, recording->moves) {
        holding *held = &all.holdings[report_array_at(recording, move->array)->group];
        held->now = report_resident_after(move, held->now);
        held->most = ferry_max(held->most, held->now);
    }
    c->named_count = report_groups_rank(traffic, most_held, &all, c->named, NAMED);
    free(all.holdings);
    return FERRY_OK;
}

static size_t band_of(const chart *c, const report_move *move)
{
    size_t group = report_array_at(c->analysis->recording, move->array)->group;
    for (size_t band = 0; band < c->named_count; band++)
        if (c->named[band] == &c->analysis->traffic.groups.items[group])
            return band;
    return NAMED;
}

static void fill_columns(chart *c)
{
    const report_recording *recording = c->analysis->recording;
    column now = {0};
    size_t next = 0;
    for (size_t i = 0; i < COLUMNS; i++) {
        c->columns[i] = now;
        for (; next < recording->moves.count; next++) {
            const report_move *move = &recording->moves.items[next];
            if (report_time_share(recording, move->time) * COLUMNS > (double)(i + 1))
                break;
            size_t *band = &now.bands[band_of(c, move)];
            now.total -= *band;
            *band = report_resident_after(move, *band);
            now.total += *band;
            if (now.total > c->columns[i].total)
                c->columns[i] = now;
        }
    }
}

/* From the foot of the chart to the top of `band`, to be painted over by those below it. */
static void draw_band(const chart *c, const report_plot *plot, size_t band, double top)
{
    ferry_text_print(plot->page, "<path class=band%zu d=\"", band);
    report_plot_point(plot, 'M', 0, 0);
    double last = 0;
    for (size_t i = 0; i <= COLUMNS; i++) {
        double height = 0;
        for (size_t below = 0; i < COLUMNS && below <= band; below++)
            height += (double)c->columns[i].bands[below] / top;
        if (height == last)
            continue;
        report_plot_point(plot, 'L', (double)i / COLUMNS, last);
        report_plot_point(plot, 'L', (double)i / COLUMNS, height);
        last = height;
    }
    report_put(plot->page, "z\"/>\n");
}

static void write_legend(ferry_text *page, const chart *c, bool has_others)
{
    report_put(page, "<p class=legend>");
    for (size_t band = 0; band < c->named_count; band++) {
        ferry_text_print(page, "<span><i class=band%zu></i>", band);
        report_escape(page, "<code>", c->named[band]->name, "</code></span>");
    }
    if (has_others)
        ferry_text_print(page, "<span><i class=band%d></i>Others</span>", NAMED);
    report_put(page, "</p>\n");
}

static void draw_chart(ferry_text *page, const chart *c)
{
    const report_recording *recording = c->analysis->recording;
    size_t budget = 0, peak = c->analysis->traffic.peak;
    for (unsigned i = 1; i < recording->device_count; i++)
        budget += recording->devices[i].budget;
    ferry_text_print(page, "<p>At most <b>%s</b> was resident, of a budget of %s.</p>\n",
                     report_size(peak).text, report_size(budget).text);
    bool shows_budget = budget / 2 <= peak; /* or it would flatten all else */
    report_plot plot = report_plot_begin(page, 540, 250, "Resident bytes over time, by array");
    double top = report_plot_bytes_axis(&plot, ferry_max(peak, shows_budget ? budget : 0));
    report_plot_time_axis(&plot, recording);

    bool has_others = false;
    for (size_t i = 0; i < COLUMNS; i++)
        has_others |= c->columns[i].bands[NAMED] > 0;
    if (has_others)
        draw_band(c, &plot, NAMED, top);
    for (size_t band = c->named_count; band--;)
        draw_band(c, &plot, band, top);
    if (shows_budget)
        ferry_text_print(page, "<path class=budget d=\"M%.1f %.1fh%.1f\"/>\n", plot.left,
                         report_plot_y(&plot, (double)budget / top), plot.width);
    report_plot_end(&plot);
    write_legend(page, c, has_others);
}

ferry_status report_memory_write(ferry_text *page, const report_analysis *analysis)
{
    if (!analysis->traffic.peak)
        return FERRY_OK;
    chart c = {.analysis = analysis};
    FERRY_TRY(choose_named(&c));
    fill_columns(&c);
    report_put(page, "<section><h2>Device memory over time</h2>\n");
    draw_chart(page, &c);
    report_put(page, "</section>\n");
    return FERRY_OK;
}
