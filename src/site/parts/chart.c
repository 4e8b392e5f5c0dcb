#include "site/parts/chart.h"

#include "outcomes/run.h"
#include "site/parts/links.h"
#include "site/parts/timing.h"
#include "site/parts/values.h"

enum { MOST_TICKS = 4, DATE_LABELS = 5, PATH_SCALE = 10 };
enum { LIMIT_REACH = 3 }; /* a limit this many times the highest point would flatten the line */
enum { WILD_FACTOR = 5, FEWEST_FOR_WILD = 10 };

typedef struct {
    const Page *page;
    const Chart *chart;
    guint layers;
    double top;   /* of the scale */
    double pitch; /* from one point to the next */
} ChartPlot;

static const ChartPoint *point_at(const Chart *chart, guint index)
{
    return &g_array_index(chart->points, ChartPoint, index);
}

static double total_of(const ChartPlot *plot, const ChartPoint *point)
{
    double total = NAN;
    for (guint i = 0; i < MAX(plot->layers, 1); i++)
        if (isfinite(point->values[i]))
            total = (isnan(total) ? 0 : total) + MAX(point->values[i], 0);
    return total;
}

static double place_y(const ChartPlot *plot, double value)
{
    return 100 - 100 * MIN(value / plot->top, 1);
}

static const char *value_text(const ChartPlot *plot, double value)
{
    Arena *arena = plot->page->arena;
    return plot->chart->unit == UNIT_SECONDS   ? duration_text(arena, value)
           : plot->chart->unit == UNIT_PERCENT ? share_text(arena, value / 100)
                                               : count_text(arena, llround(value));
}

/* The round step with which a few ticks reach `highest`. */
static double tick_step(Unit unit, double highest)
{
    static const double clock[] = {10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800};
    static const double decimal[] = {1, 2, 5, 10};
    if (unit == UNIT_PERCENT)
        return 100.0 / MOST_TICKS;
    double least = MAX(highest / MOST_TICKS, unit == UNIT_SECONDS ? 0.001 : 1), base = 1;
    if (unit == UNIT_SECONDS && least > 5) {
        for (gsize i = 0; i < G_N_ELEMENTS(clock); i++)
            if (clock[i] >= least)
                return clock[i];
        base = 3600;
    }
    base *= pow(10, floor(log10(least / base)));
    gsize i = 0;
    while (i + 1 < G_N_ELEMENTS(decimal) && decimal[i] * base < least)
        i++;
    return decimal[i] * base;
}

/* All ticks of a scale are in the unit of its step. */
static const char *tick_text(const ChartPlot *plot, double value, double step)
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{3600, "h"}, {60, "min"}, {1, "s"}, {0, "ms"}};
    if (plot->chart->unit != UNIT_SECONDS)
        return value_text(plot, value);
    gsize i = 0;
    while (step < units[i].seconds)
        i++;
    return arena_printf(plot->page->arena, "%.0f %s", value / MAX(units[i].seconds, 0.001),
                        units[i].name);
}

static void put_scale(ChartPlot *plot, Data *data, double highest)
{
    double step = tick_step(plot->chart->unit, highest);
    guint steps =
        plot->chart->unit == UNIT_PERCENT ? MOST_TICKS : (guint)CLAMP(ceil(highest / step), 1, 10);
    plot->top = steps * step;
    Data *ticks = data_list(data, "ticks");
    for (guint i = 0; i <= steps; i++) {
        Data *tick = data_map(ticks, NULL);
        data_decimal(tick, "y", place_y(plot, i * step));
        data_text(tick, "label", tick_text(plot, i * step, step));
    }
}

static void put_dates(const ChartPlot *plot, Data *data)
{
    guint last = plot->chart->points->len - 1;
    guint gaps = last >= 2 * DATE_LABELS || last == DATE_LABELS - 1 ? DATE_LABELS - 1 : 1;
    Data *dates = data_list(data, "dates");
    for (guint i = 0; i <= gaps; i++) {
        guint index = (i * last + gaps / 2) / gaps;
        Data *date = data_map(dates, NULL);
        data_decimal(date, "x", (index + 0.5) * plot->pitch);
        data_text(date, "place", i == 0 ? "first" : i == gaps ? "last" : i % 2 ? "minor" : "major");
        data_child(date, "run", link_run(plot->page, point_at(plot->chart, index)->run));
    }
}

static void put_bars(const ChartPlot *plot, Data *data, const ChartPoint *point)
{
    Data *bars = data_list(data, "bars");
    double below = 0;
    for (guint i = 0; i < plot->layers; i++) {
        if (!(point->values[i] > 0))
            continue;
        below += point->values[i];
        Data *bar = data_map(bars, NULL);
        data_integer(bar, "layer", i + 1);
        data_text(bar, "name", plot->chart->layers[i]);
        data_text(bar, "value", value_text(plot, point->values[i]));
        data_decimal(bar, "y", place_y(plot, below));
        data_decimal(bar, "height", 100 * point->values[i] / plot->top);
    }
}

static void put_points(const ChartPlot *plot, Data *data)
{
    const Page *page = plot->page;
    Data *points = data_list(data, "points");
    for (guint i = 0; i < plot->chart->points->len; i++) {
        const ChartPoint *point = point_at(plot->chart, i);
        double total = total_of(plot, point);
        if (isnan(total))
            continue;
        Data *item = data_map(points, NULL);
        data_text(item, "href",
                  point->job ? job_href(page, point->job) : site_page_of(page->site, point->run));
        data_child(item, "run", link_run(page, point->run));
        data_child(item, "state", link_state(page, point->state));
        data_text(item, "value", value_text(plot, total));
        data_flag(item, "is_off_scale", total > plot->top);
        data_decimal(item, "left", i * plot->pitch);
        data_decimal(item, "x", (i + 0.5) * plot->pitch);
        data_decimal(item, "y", place_y(plot, total));
        data_integer(item, "path_x", llround((i + 0.5) * plot->pitch * PATH_SCALE));
        data_integer(item, "path_y", llround(place_y(plot, total) * PATH_SCALE));
        if (plot->layers)
            put_bars(plot, item, point);
    }
}

static void put_guide(const ChartPlot *plot, Data *data, const char *key, double value)
{
    Data *guide = value > 0 && value <= plot->top ? data_new_map(data->arena) : NULL;
    data_child(data, key, guide);
    if (guide) {
        data_decimal(guide, "y", place_y(plot, value));
        data_text(guide, "value", value_text(plot, value));
    }
}

static guint points_before(const Chart *chart, const Job *job)
{
    guint index = 0;
    while (index < chart->points->len && point_at(chart, index)->run->index < job->run->index)
        index++;
    return index;
}

/* A shift is a line, and a drift a band. */
static void put_marks(const ChartPlot *plot, Data *data)
{
    const Chart *chart = plot->chart;
    guint count = chart->points->len;
    Data *marks = data_list(data, "changes");
    for (guint i = 0; chart->changes && i < chart->changes->len; i++) {
        const TimingChange *change = chart->changes->pdata[i];
        guint index = points_before(chart, change->first_after);
        guint end = change->settled ? points_before(chart, change->settled) : count;
        if (end == 0 || index == count)
            continue;
        Data *mark = data_map(marks, NULL);
        data_decimal(mark, "x", index * plot->pitch);
        data_decimal(mark, "width", (end - index) * plot->pitch);
        data_flag(mark, "is_drift", change->is_drift);
        data_flag(mark, "late", 2 * index > count);
        data_flag(mark, "slower", change->after > change->before);
        data_text(mark, "share", shift_text(data->arena, change->before, change->after));
    }
}

const Data *chart_new(const Page *page, const Chart *chart)
{
    ChartPlot plot = {page, chart, .pitch = 100.0 / MAX(chart->points->len, 1)};
    while (plot.layers < CHART_LAYERS && chart->layers[plot.layers])
        plot.layers++;
    double highest = 0, second = 0;
    guint known = 0;
    for (guint i = 0; i < chart->points->len; i++) {
        double total = total_of(&plot, point_at(chart, i));
        known += !isnan(total);
        second = total > highest ? highest : fmax(second, total);
        highest = fmax(highest, total);
    }
    if (known < 2)
        return NULL;
    /* One wild point would flatten the line, so it stands at the top with its value. */
    if (!plot.layers && known >= FEWEST_FOR_WILD && second > 0 && highest > WILD_FACTOR * second)
        highest = second;

    Data *data = data_new_map(page->arena);
    data_text(data, "title", chart->title);
    Data *layers = data_list(data, "layers");
    for (guint i = 0; i < plot.layers; i++) {
        Data *layer = data_map(layers, NULL);
        data_integer(layer, "layer", i + 1);
        data_text(layer, "name", chart->layers[i]);
    }
    put_scale(&plot, data,
              chart->limit <= LIMIT_REACH * highest ? fmax(highest, chart->limit) : highest);
    put_dates(&plot, data);
    put_points(&plot, data);
    put_guide(&plot, data, "median", chart->median);
    put_guide(&plot, data, "p90", chart->p90);
    put_guide(&plot, data, "limit", chart->limit);
    data_text(data, "limit_text", chart->limit > 0 ? value_text(&plot, chart->limit) : NULL);
    put_marks(&plot, data);
    data_decimal(data, "pitch", plot.pitch);
    return data;
}

GPtrArray *chart_jobs(const GPtrArray *all)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (int any_branch = 0; any_branch < 2 && !jobs->len; any_branch++) {
        for (guint i = all->len; i-- > 0;) {
            Job *job = all->pdata[i];
            if (!job->run->in_window && jobs->len >= CHART_POINTS)
                break;
            gboolean finished =
                job_verdict(job) != VERDICT_SKIP || job->facts.status == STATUS_UNKNOWN;
            if (finished && (job->run->on_default_branch || any_branch))
                g_ptr_array_add(jobs, job);
        }
    }
    guint count = MIN(jobs->len, CHART_POINTS);
    GPtrArray *chosen = g_ptr_array_sized_new(count);
    for (guint i = count; i-- > 0;)
        g_ptr_array_add(chosen, jobs->pdata[(gsize)i * (jobs->len - 1) / MAX(count - 1, 1)]);
    return chosen;
}
