#include "findings/figures/tracks.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "findings/changes/stretches.h"
#include "findings/timeline/timeline.h"
#include "findings/trends/quantile.h"
#include "store/history.h"

guint64 figure_key(const Metric *label)
{
    return hash_text(hash_text(hash_text(0, label->suite), label->name), label->unit);
}

FigureKind figure_kind(const Metric *label)
{
    static Pattern *bytes;
    const char *unit = label->unit ? label->unit : "";
    if (g_str_equal(unit, "s"))
        return FIGURE_TIME;
    if (g_str_equal(unit, "%") && strstr(label->name, "coverage"))
        return FIGURE_COVERAGE;
    pattern_once(&bytes, "(?i)^(?:(?:[kmgt]i?)?b|\\w*bytes?)$");
    return pattern_matches(bytes, unit, strlen(unit)) ? FIGURE_SIZE : FIGURE_OTHER;
}

/* A tool that writes a file prints its table too, rounded and with shorter names: "test_sort" for
 * "test_shelf.py::test_sort". */
static void add_printed(GArray *written, const GArray *printed)
{
    g_autoptr(GHashTable) endings = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; printed->len && i < written->len; i++) {
        const char *name = g_array_index(written, Metric, i).name;
        for (const char *at = name; *at; at++)
            if (at == name || at[-1] == '.' || at[-1] == ':')
                g_hash_table_add(endings, (char *)at);
    }
    for (guint i = 0; i < printed->len; i++)
        if (!g_hash_table_contains(endings, g_array_index(printed, Metric, i).name))
            g_array_append_val(written, g_array_index(printed, Metric, i));
}

/* Two files of a job may both have a "line coverage". That is one figure in two formats if the
 * values agree, and otherwise two parts of the project. */
static void number_namesakes(GArray *metrics, GStringChunk *text)
{
    static const double ROUNDING = 2e-4;
    Metric *all = (Metric *)(void *)metrics->data;
    g_autofree guint *namesakes = g_new0(guint, metrics->len);
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < metrics->len; i++) {
        gpointer key = GSIZE_TO_POINTER(figure_key(&all[i]));
        const Metric *first = g_hash_table_lookup(firsts, key);
        if (first && figure_distance(first->value, all[i].value) < ROUNDING)
            continue;
        all[kept] = all[i];
        if (first) {
            g_autofree char *name =
                g_strdup_printf("%s #%u", first->name, ++namesakes[first - all] + 1);
            all[kept].name = g_string_chunk_insert_const(text, name);
        } else {
            g_hash_table_insert(firsts, key, &all[kept]);
        }
        kept++;
    }
    g_array_set_size(metrics, kept);
}

GArray *figures_of_job(const History *history, const Job *job, GStringChunk *text)
{
    GArray *metrics = g_array_new(FALSE, FALSE, sizeof(Metric));
    g_autoptr(GArray) printed = g_array_new(FALSE, FALSE, sizeof(Metric));
    if (history_read_metrics(history, job, metrics, printed) > 1) {
        add_printed(metrics, printed);
        number_namesakes(metrics, text);
    } else {
        g_array_append_vals(metrics, printed->data, printed->len);
    }
    return metrics;
}

void figure_track_free(gpointer data)
{
    FigureTrack *track = data;
    g_ptr_array_unref(track->jobs);
    g_array_unref(track->values);
    g_clear_pointer(&track->changes, g_array_unref);
    g_free(track);
}

typedef struct {
    const Lane *lane;
    GPtrArray *tracks;
    GHashTable *by_key;
    GPtrArray *last_order; /* the tracks of the last job's figures */
    GPtrArray *last_names; /* and those figures' names */
} TrackMaker;

/* Nearly every job has the figures of the one before, and the store then gives the same pointers.
 */
static FigureTrack *find_track(TrackMaker *maker, const Metric *metric, guint place)
{
    FigureTrack *track = maker->last_order->pdata[place];
    if (maker->last_names->pdata[place] == metric->name && track &&
        !g_strcmp0(track->label.suite, metric->suite) &&
        !g_strcmp0(track->label.unit, metric->unit))
        return track;
    gpointer key = GSIZE_TO_POINTER(figure_key(metric));
    track = g_hash_table_lookup(maker->by_key, key);
    if (!track) {
        track = g_new(FigureTrack, 1);
        *track = (FigureTrack){*metric, maker->lane, maker->lane->cell, g_ptr_array_new(),
                               g_array_new(FALSE, FALSE, sizeof(double))};
        g_hash_table_insert(maker->by_key, key, track);
        g_ptr_array_add(maker->tracks, track);
    }
    maker->last_names->pdata[place] = (char *)metric->name;
    return maker->last_order->pdata[place] = track;
}

/* A later attempt of a run takes the place of an earlier one. */
static void add_job(TrackMaker *maker, const Job *job, const GArray *metrics)
{
    guint room = MAX(metrics->len, maker->last_order->len);
    g_ptr_array_set_size(maker->last_order, (gint)room);
    g_ptr_array_set_size(maker->last_names, (gint)room);
    for (guint i = 0; i < metrics->len; i++) {
        const Metric *metric = &g_array_index(metrics, Metric, i);
        if (!isfinite(metric->value) || !metric->name)
            continue;
        FigureTrack *track = find_track(maker, metric, i);
        guint count = track->jobs->len;
        if (count &&
            figure_track_job(track, count - 1)->run->first_attempt == job->run->first_attempt) {
            g_ptr_array_set_size(track->jobs, (gint)count - 1);
            g_array_set_size(track->values, count - 1);
        }
        track->label.better = metric->better;
        g_ptr_array_add(track->jobs, (Job *)job);
        g_array_append_val(track->values, metric->value);
    }
}

static gboolean has_job(const FigureTrack *track, const Job *job)
{
    return g_ptr_array_find(track->jobs, job, NULL);
}

/* The tracks are in the order in which they began. One name may also have two units at once, such
 * as a time and a size, and that is no change. */
static void find_new_units(const GPtrArray *tracks)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < tracks->len; i++) {
        FigureTrack *track = tracks->pdata[i];
        gpointer key =
            GSIZE_TO_POINTER(hash_text(hash_text(0, track->label.suite), track->label.name));
        const FigureTrack *earlier = g_hash_table_lookup(by_name, key);
        if (earlier && !has_job(earlier, figure_track_job(track, 0)))
            track->earlier_unit = earlier->label.unit ? earlier->label.unit : "";
        g_hash_table_insert(by_name, key, track);
    }
}

GPtrArray *figure_tracks_read(const History *history, const Lane *lane, guint first, guint end,
                              GStringChunk *text)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) last_order = g_ptr_array_new();
    g_autoptr(GPtrArray) last_names = g_ptr_array_new();
    TrackMaker maker = {lane, g_ptr_array_new_with_free_func(figure_track_free), by_key, last_order,
                        last_names};
    g_autoptr(GArray) measured = g_array_new(FALSE, FALSE, sizeof(Moment));
    for (guint turn = first; turn < end; turn++) {
        Turn jobs = lane_turn(lane, turn);
        for (guint i = 0; i < jobs.count; i++) {
            g_autoptr(GArray) metrics = figures_of_job(history, jobs.jobs[i], text);
            add_job(&maker, jobs.jobs[i], metrics);
            if (metrics->len)
                g_array_append_vals(measured, &(Moment){lane_moment(lane, turn)}, 1);
        }
    }
    for (guint i = 0; i < maker.tracks->len; i++) {
        FigureTrack *track = maker.tracks->pdata[i];
        const Run *latest = figure_track_job(track, track->jobs->len - 1)->run;
        guint recent = measured->len - MIN(measured->len, LANE_RECENT_TURNS);
        track->is_current = lane->is_current && latest->in_window &&
                            run_moment(latest) >= g_array_index(measured, Moment, recent);
        /* The runs of unrelated pull requests are no history. */
        if (lane->is_history)
            track->changes =
                changes_find(figure_track_values(track), track->values->len, FIGURE_RULES);
    }
    find_new_units(maker.tracks);
    return maker.tracks;
}

FigureLevel figure_level(const FigureTrack *track, guint index)
{
    static const double DEVIATION_SCALE = 1.4826;
    enum { NOISE_SAMPLE = 150 };
    const Change *changes = track->changes ? (const Change *)(void *)track->changes->data : NULL;
    const Change *into = changes && index > 0 ? &changes[index - 1] : NULL;
    const Change *out = changes && index < track->changes->len ? &changes[index] : NULL;
    FigureLevel level = {into ? into->until : 0};
    level.last = MAX((out ? out->at : track->values->len) - 1, level.first);
    guint count = level.last - level.first + 1;
    const double *values = figure_track_values(track) + level.first;
    g_autofree double *work = g_memdup2(values, count * sizeof *values);
    level.level = quantile(work, count, 0.5);
    /* The latest values tell the noise well enough, and a site may draw thousands of levels. */
    values += count - MIN(count, NOISE_SAMPLE);
    count = MIN(count, NOISE_SAMPLE);
    for (guint i = 0; i < count; i++)
        work[i] = fabs(values[i] - level.level);
    level.noise =
        fmax(DEVIATION_SCALE * quantile(work, count, 0.5), stretches_noise(values, count));

    /* The end of a drift may have too few values to measure. */
    const Change *drift = into && into->shape == CHANGE_RAMP ? into : out;
    if (drift && drift->shape == CHANGE_RAMP && count < 5) {
        level.level = drift == into ? drift->after : drift->before;
        level.noise = fabs(drift->noise * level.level);
    }
    return level;
}
