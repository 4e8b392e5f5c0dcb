#include "findings/figures/moves.h"

#include "base/order.h"
#include "findings/changes/stretches.h"
#include "findings/figures/tracks.h"
#include "findings/timeline/timeline.h"
#include "outcomes/run.h"
#include "store/history.h"

enum { RUNS_COMPARED = 60, FEWEST_RUNS = 5, DEVIATIONS = 4 };

/* The level that a run is held against, and how far the values on it have strayed. */
typedef struct {
    double level, noise, lowest, highest;
} Baseline;

/* A size or a coverage is exact and carries over from commit to commit, so its last value is its
 * level, and one run is enough. Returns FALSE if the noise is not yet known. */
static gboolean find_baseline(const FigureTrack *track, Baseline *baseline)
{
    FigureKind kind = figure_kind(&track->label);
    gboolean is_exact = kind == FIGURE_SIZE || kind == FIGURE_COVERAGE;
    const double *values = figure_track_values(track);
    guint count = track->values->len;
    FigureLevel last = figure_level(track, figure_level_count(track) - 1);
    *baseline = (Baseline){last.level, last.noise, last.level, last.level};
    if (is_exact) {
        double noise = count >= FEWEST_RUNS ? G_SQRT2 * stretches_noise(values, count) : 0;
        *baseline = (Baseline){values[count - 1], noise, values[count - 1], values[count - 1]};
        return TRUE;
    }
    /* A few values say little about their noise, and this allows for that. */
    baseline->noise *= 1 + 3.0 / (last.last - last.first + 1);
    for (guint i = last.first; i <= last.last; i++) {
        baseline->lowest = fmin(baseline->lowest, values[i]);
        baseline->highest = fmax(baseline->highest, values[i]);
    }
    return count >= FEWEST_RUNS;
}

/* A value that the base branch has had by chance, on a slow machine say, is no move. Neither is one
 * that the branch has just stepped to. */
static gboolean has_moved(const Baseline *baseline, double value)
{
    return fabs(value - baseline->level) > DEVIATIONS * baseline->noise &&
           (value < baseline->lowest - 2 * baseline->noise ||
            value > baseline->highest + 2 * baseline->noise) &&
           change_matters(baseline->level, value, FIGURE_RULES);
}

static GHashTable *index_metrics(GArray *metrics)
{
    GHashTable *by_key = g_hash_table_new(NULL, NULL);
    for (guint i = 0; metrics && i < metrics->len; i++) {
        Metric *metric = &g_array_index(metrics, Metric, i);
        g_hash_table_insert(by_key, GSIZE_TO_POINTER(figure_key(metric)), metric);
    }
    return by_key;
}

static void add_moves(GArray *moves, const Findings *findings, const Job *job, const Job *other,
                      GStringChunk *text)
{
    g_autoptr(GArray) metrics = figures_of_job(findings->history, job, text);
    const Lane *lane = timeline_lane_of(findings->timeline, job, LANES_OF_JOBS);
    if (!metrics->len || !lane->is_history)
        return;
    guint end = lane->turns->len;
    while (end && lane_moment(lane, end - 1) >= run_moment(job->run))
        end--;
    g_autoptr(GPtrArray) tracks =
        figure_tracks_read(findings->history, lane, end - MIN(end, RUNS_COMPARED), end, text);
    g_autoptr(GArray) others = other ? figures_of_job(findings->history, other, text) : NULL;
    g_autoptr(GHashTable) own = index_metrics(metrics);
    g_autoptr(GHashTable) theirs = index_metrics(others);
    for (guint i = 0; i < tracks->len; i++) {
        const FigureTrack *track = tracks->pdata[i];
        gpointer key = GSIZE_TO_POINTER(figure_key(&track->label));
        const Metric *now = g_hash_table_lookup(own, key), *then = g_hash_table_lookup(theirs, key);
        Baseline baseline;
        if (!now || (other && !then) || !find_baseline(track, &baseline))
            continue;
        if (then)
            baseline = (Baseline){then->value, baseline.noise * G_SQRT2, then->value, then->value};
        FigureMove move = {*now, job, baseline.level, now->value,
                           baseline.level ? baseline.noise / fabs(baseline.level) : 0};
        if (has_moved(&baseline, now->value))
            g_array_append_val(moves, move);
    }
}

static int compare_moves(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const FigureMove *a = a_pointer, *b = b_pointer;
    int order = ORDER(figure_tendency(&a->label, a->before, a->after),
                      figure_tendency(&b->label, b->before, b->after));
    return order
               ? order
               : ORDER(figure_distance(b->before, b->after), figure_distance(a->before, a->after));
}

GArray *figure_moves_find(const Findings *findings, const Run *run, const Run *against,
                          GStringChunk *text)
{
    GArray *moves = g_array_new(FALSE, FALSE, sizeof(FigureMove));
    g_autoptr(GPtrArray) jobs = run_latest_jobs(run);
    g_autoptr(GPtrArray) others = against ? run_latest_jobs(against) : g_ptr_array_new();
    for (guint i = 0; i < jobs->len && history_has_metrics(findings->history); i++) {
        const Job *job = jobs->pdata[i], *other = NULL;
        for (guint k = 0; k < others->len && !other; k++)
            other =
                ((const Job *)others->pdata[k])->series == job->series ? others->pdata[k] : NULL;
        if (other || !against)
            add_moves(moves, findings, job, other, text);
    }
    g_array_sort(moves, compare_moves);
    return moves;
}
