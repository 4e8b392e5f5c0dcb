#include "site/parts/figure_chart.h"

#include "findings/figures/tracks.h"
#include "findings/figures/wording.h"
#include "findings/trends/quantile.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

enum { SIDE = 1000, SPARK_VALUES = 80, CHART_VALUES = 300, MOST_POINTS = 120, MOST_MARKS = 40 };
enum { BAND_DEVIATIONS = 2, DATE_LABELS = 3, LOGARITHMIC_RATIO = 20 };

typedef struct {
    const Page *page;
    const FigureTrack *track;
    GArray *levels;   /* FigureLevel */
    guint drawn;      /* how many values, evenly spread; two at least, which may be the same */
    double low, high; /* of the scale */
    gboolean is_logarithmic;
} Plot;

static void plot_clear(Plot *plot)
{
    g_array_unref(plot->levels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plot, plot_clear)

static guint drawn_index(const Plot *plot, guint number)
{
    return (guint)((gsize)number * (plot->track->values->len - 1) / (plot->drawn - 1));
}

/* One wild value must not flatten the rest, so the scale covers the bands and nearly all values. */
static Plot plot_of(const Page *page, const FigureTrack *track, guint most_values)
{
    guint count = MAX(MIN(track->values->len, page_limit(page, most_values)), 2);
    Plot plot = {page, track, g_array_new(FALSE, FALSE, sizeof(FigureLevel)), count};
    g_autofree double *work = g_new(double, count);
    for (guint i = 0; i < count; i++)
        work[i] = figure_track_values(track)[drawn_index(&plot, i)];
    double outer = floor(count / 40.0) / (count - 1), latest = work[count - 1];
    plot.low = fmin(quantile(work, count, outer), latest);
    plot.high = fmax(quantile(work, count, 1 - outer), latest);
    gboolean is_positive = plot.low > 0;
    for (guint i = 0; i < figure_level_count(track); i++) {
        FigureLevel level = figure_level(track, i);
        g_array_append_val(plot.levels, level);
        double below = level.level - BAND_DEVIATIONS * level.noise;
        plot.low = fmin(plot.low, is_positive ? fmax(below, level.level / 2) : below);
        plot.high = fmax(plot.high, level.level + BAND_DEVIATIONS * level.noise);
    }
    plot.is_logarithmic = plot.low > 0 && plot.high > LOGARITHMIC_RATIO * plot.low;
    /* Noise that filled its chart would look as dramatic as a change. */
    double margin =
        fmax((plot.high - plot.low) / (track->changes ? 8 : 2), fmax(fabs(plot.high) / 400, 1e-15));
    plot.low = plot.is_logarithmic ? plot.low / 1.3
               : plot.low >= 0     ? fmax(plot.low - margin, 0)
                                   : plot.low - margin;
    plot.high = plot.is_logarithmic ? plot.high * 1.3 : plot.high + (plot.high ? margin : 1);
    return plot;
}

/* Both are from 0 to 1. */
static double place_x(const Plot *plot, double index)
{
    return (index + 0.5) / plot->track->values->len;
}

static double place_y(const Plot *plot, double value)
{
    value = CLAMP(value, plot->low, plot->high);
    return plot->is_logarithmic ? log(plot->high / value) / log(plot->high / plot->low)
                                : (plot->high - value) / (plot->high - plot->low);
}

/* A site may have a million of these, and printf would take most of its time. */
static void append_number(GString *path, double place, char end)
{
    guint number = (guint)lround(place * SIDE);
    for (guint digit = SIDE; digit > 0; digit /= 10)
        if (number >= digit || digit == 1)
            g_string_append_c(path, (char)('0' + number / digit % 10));
    g_string_append_c(path, end);
}

static void append_point(GString *path, const Plot *plot, double index, double value)
{
    append_number(path, place_x(plot, index), ',');
    append_number(path, place_y(plot, value), ' ');
}

/* Along the levels, that many deviations above them, from the left or from the right. */
static void append_levels(GString *path, const Plot *plot, double deviations, gboolean backwards)
{
    guint corners = 2 * plot->levels->len;
    for (guint i = 0; i < corners; i++) {
        guint corner = backwards ? corners - 1 - i : i;
        const FigureLevel *level = &g_array_index(plot->levels, FigureLevel, corner / 2);
        append_point(path, plot, corner % 2 ? level->last + 0.5 : level->first - 0.5,
                     level->level + deviations * level->noise);
    }
}

static void put_marks(const Plot *plot, Data *data)
{
    const FigureTrack *track = plot->track;
    Data *marks = data_list(data, "marks");
    guint count = plot->levels->len - 1;
    double labelled = 2;
    for (guint i = count; i-- > count - MIN(count, MOST_MARKS);) {
        const Change *change = &g_array_index(track->changes, Change, i);
        double x = place_x(plot, change->at - 0.5);
        Data *mark = data_map(marks, NULL);
        data_decimal(mark, "x", 100 * x);
        data_flag(mark, "is_drift", change->shape == CHANGE_RAMP);
        put_tendency(mark, &track->label, change->before, change->after);
        /* Of two changes that are too close for both labels, the later has one. */
        gboolean has_room = labelled - x > 0.14;
        data_flag(mark, "is_early", x < 0.05);
        data_flag(mark, "is_labelled", has_room);
        labelled = has_room ? x : labelled;
    }
}

static Data *draw(const Plot *plot)
{
    const FigureTrack *track = plot->track;
    Data *data = data_new_map(plot->page->arena);
    g_autoptr(GString) path = g_string_new(NULL);
    for (guint i = 0; i < plot->drawn; i++) {
        guint index = drawn_index(plot, i);
        append_point(path, plot, index, figure_track_values(track)[index]);
    }
    data_copy(data, "line", path->str);
    append_levels(g_string_truncate(path, 0), plot, 0, FALSE);
    data_copy(data, "levels", path->str);
    append_levels(g_string_truncate(path, 0), plot, BAND_DEVIATIONS, FALSE);
    append_levels(path, plot, -BAND_DEVIATIONS, TRUE);
    data_copy(data, "band", path->str);
    put_marks(plot, data);
    return data;
}

void put_tendency(Data *data, const Metric *label, double before, double after)
{
    static const char *const tones[] = {
        [TENDENCY_WORSE] = "failed", [TENDENCY_BETTER] = "passed", [TENDENCY_UNKNOWN] = "plain"};
    put_owned(data, "shift", figure_shift_text(label, before, after));
    data_text(data, "tone", tones[figure_tendency(label, before, after)]);
}

Data *figure_spark_new(const Page *page, const FigureTrack *track)
{
    g_auto(Plot) plot = plot_of(page, track, SPARK_VALUES);
    return draw(&plot);
}

static void put_ticks(const Plot *plot, Data *data)
{
    enum { MOST_TICKS = 5 };
    double low = plot->is_logarithmic ? log10(plot->low) : plot->low;
    double high = plot->is_logarithmic ? log10(plot->high) : plot->high;
    double least = (high - low) / MOST_TICKS, step = pow(10, floor(log10(least)));
    step *= least > 5 * step ? 10 : least > 2 * step ? 5 : least > step ? 2 : 1;
    step = plot->is_logarithmic ? ceil(step) : step;
    Data *ticks = data_list(data, "ticks");
    for (guint i = 0; i <= MOST_TICKS && (ceil(low / step) + i) * step <= high; i++) {
        double value = (ceil(low / step) + i) * step;
        value = plot->is_logarithmic ? pow(10, value) : value;
        Data *tick = data_map(ticks, NULL);
        data_decimal(tick, "y", 100 * place_y(plot, value));
        /* A unit such as "allocs/op" is too long for the margin, and stands in the heading. */
        const Metric *label = &plot->track->label;
        put_owned(
            tick, "label",
            figure_value_text(figure_kind(label) == FIGURE_OTHER ? &(Metric){0} : label, value));
    }
}

static void add_point(const Plot *plot, Data *points, guint index)
{
    const Job *job = figure_track_job(plot->track, index);
    double value = figure_track_values(plot->track)[index];
    Data *point = data_map(points, NULL);
    data_text(point, "href", job_href(plot->page, job));
    data_child(point, "run", link_run(plot->page, job->run));
    put_owned(point, "value", figure_value_text(&plot->track->label, value));
    data_decimal(point, "x", 100 * place_x(plot, index));
    data_decimal(point, "y", 100 * place_y(plot, value));
}

/* Of a long series, only the values on each side of a change lead to their runs. */
static void put_points(const Plot *plot, Data *data)
{
    Data *points = data_list(data, "points");
    guint count = plot->track->values->len, most = page_limit(plot->page, MOST_POINTS);
    for (guint i = 0; count <= most && i < count; i++)
        add_point(plot, points, i);
    for (guint i = plot->levels->len - MIN(plot->levels->len, most / 2);
         count > most && i < plot->levels->len; i++) {
        add_point(plot, points, g_array_index(plot->levels, FigureLevel, i).first);
        add_point(plot, points, g_array_index(plot->levels, FigureLevel, i).last);
    }
}

Data *figure_chart_new(const Page *page, const FigureTrack *track)
{
    static const char *const places[DATE_LABELS] = {"first", "major", "last"};
    g_auto(Plot) plot = plot_of(page, track, CHART_VALUES);
    Data *data = draw(&plot);
    put_ticks(&plot, data);
    put_points(&plot, data);
    data_flag(data, "is_logarithmic", plot.is_logarithmic);
    Data *dates = data_list(data, "dates");
    guint last = track->values->len - 1;
    for (guint i = 0; i<DATE_LABELS; i += last> DATE_LABELS ? 1 : DATE_LABELS - 1) {
        guint index = i * last / (DATE_LABELS - 1);
        Data *date = data_map(dates, NULL);
        data_decimal(date, "x", 100 * place_x(&plot, index));
        data_text(date, "place", places[i]);
        data_child(date, "run", link_run(page, figure_track_job(track, index)->run));
    }
    return data;
}
