/* The durations of jobs and steps: their figures, and their lasting shifts. */
#include "base/hash.h"
#include "findings/findings.h"
#include "findings/trends/quantile.h"
#include "findings/trends/time_limits.h"
#include "findings/trends/tracks.h"
#include "store/history.h"

static const ShiftSize JOB_SHIFT = {.ratio = 1.15, .seconds = 10};
static const double NEARLY_ALL = 0.9;

/* A job that failed may have stopped early. It did not if it reported about as many tests as the
 * last one that ran to its end, or took about as long. */
static gboolean ran_to_end(const Findings *findings, const Job *job, const Job *last)
{
    Status status = job->facts.status;
    if (!(job->facts.duration >= 0) || job->facts.cancel_reason != CANCEL_NONE)
        return FALSE;
    if (status == STATUS_SUCCESS || status == STATUS_UNKNOWN)
        return status == STATUS_SUCCESS || !job->has_tests || job->failures_named;
    if (status != STATUS_FAILURE)
        return FALSE;
    if (job->has_tests && job->failures_named && !findings_outage(findings, job) &&
        (!last || (double)(job->tests.passed + job->tests.failed) >=
                      NEARLY_ALL * (double)(last->tests.passed + last->tests.failed)))
        return TRUE;
    return last && job->facts.duration >= NEARLY_ALL * last->facts.duration;
}

/* It is empty for a series whose history goes on under a new name. */
static Lane *lane_of_ended_jobs(const Findings *findings, const Series *series)
{
    const Branch *branch = branches_default(findings->branches, series->workflow->project);
    const Lane *all = timeline_lanes(findings->timeline, branch, series->workflow, LANES_OF_JOBS)
                          ->of_series[series_position(series)];
    Lane *lane = lane_new(all);
    lane->cell = series;
    const Job *last = NULL;
    for (guint i = 0; all->cell == series && i < all->jobs->len; i++) {
        const Job *job = all->jobs->pdata[i];
        if (job->run->in_window && ran_to_end(findings, job, last))
            lane_add(lane, last = job);
    }
    return lane;
}

static guint32 to_milliseconds(double seconds)
{
    return (guint32)MIN(round(seconds * 1000), DURATION_UNKNOWN - 1.0);
}

static const Job *job_of_turn(const Lane *lane, guint turn)
{
    Turn jobs = lane_turn(lane, turn);
    return jobs.jobs[jobs.count - 1];
}

static Durations summarise(const Track *track)
{
    g_autoptr(GArray) seconds = g_array_new(FALSE, FALSE, sizeof(double));
    track_seconds(track, seconds);
    Durations durations = {seconds->len,
                           .latest = seconds->len ? g_array_index(seconds, double, seconds->len - 1)
                                                  : NAN};
    durations.median = quantile_of(seconds, 0.5);
    durations.p90 = quantile_of(seconds, 0.9);
    return durations;
}

static void add_job(const TrendContext *context, const Lane *lane)
{
    Track track = track_new(lane, 0);
    for (guint turn = 0; turn < lane->turns->len; turn++)
        track.milliseconds[turn] = to_milliseconds(job_of_turn(lane, turn)->facts.duration);
    trends_figures(context->trends, lane->cell)->durations = summarise(&track);
    track_find_shifts(&track, JOB_SHIFT);
    TimingChange subject = {.kind = TIMING_JOB, .name = lane->cell->name, .test = NO_TEST};
    tracks_add_changes(context, &subject, &track, 1);
    time_limits_add_warning(context, &track);
    track_clear(&track);
}

/* The steps of one name in the cells of one family. */
typedef struct {
    const char *name;
    GArray *tracks; /* Track */
} StepTracks;

typedef struct {
    GPtrArray *steps; /* StepTracks, as first met */
    GHashTable *by_key;
} StepTable;

static void step_tracks_free(gpointer data)
{
    g_array_unref(((StepTracks *)data)->tracks);
    g_free(data);
}

static Track *find_step_track(StepTable *table, const Lane *lane, const char *name)
{
    gpointer key = GSIZE_TO_POINTER(hash_text(hash_text(0, lane->cell->family), name));
    StepTracks *step = g_hash_table_lookup(table->by_key, key);
    if (!step) {
        step = g_new(StepTracks, 1);
        *step = (StepTracks){name, g_array_new(FALSE, FALSE, sizeof(Track))};
        g_array_set_clear_func(step->tracks, track_clear);
        g_ptr_array_add(table->steps, step);
        g_hash_table_insert(table->by_key, key, step);
    }
    GArray *tracks = step->tracks;
    if (!tracks->len || g_array_index(tracks, Track, tracks->len - 1).lane != lane) {
        Track track = track_new(lane, 0);
        g_array_append_val(tracks, track);
    }
    return &g_array_index(tracks, Track, tracks->len - 1);
}

/* Follows the steps that the latest job has, so names that change with each run cost nothing.
 * Steps that share a name add up. */
static void read_steps(const History *history, const Lane *lane, StepTable *table)
{
    g_autoptr(GHashTable) followed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint turn = lane->turns->len; turn-- > 0;) {
        g_autoptr(GArray) steps = history_read_steps(history, job_of_turn(lane, turn));
        gboolean is_latest = !g_hash_table_size(followed);
        for (guint i = 0; i < steps->len; i++) {
            const Step *step = &g_array_index(steps, Step, i);
            if (!step->name)
                continue;
            if (is_latest)
                g_hash_table_insert(followed, (gpointer)step->name,
                                    find_step_track(table, lane, step->name));
            Track *track = g_hash_table_lookup(followed, step->name);
            if (!track || !(step->duration >= 0) || step->status == STATUS_SKIPPED ||
                step->status == STATUS_CANCELLED)
                continue;
            guint32 *slot = &track->milliseconds[turn];
            *slot =
                to_milliseconds(step->duration + (*slot == DURATION_UNKNOWN ? 0 : *slot / 1000.0));
        }
    }
}

static void add_step(const TrendContext *context, const StepTracks *step)
{
    for (guint i = 0; i < step->tracks->len; i++) {
        Track *track = &g_array_index(step->tracks, Track, i);
        StepFigures figures = {track->lane->cell, step->name, summarise(track)};
        if (figures.durations.count)
            g_array_append_val(context->trends->steps, figures);
        track_find_shifts(track, JOB_SHIFT);
    }
    TimingChange subject = {.kind = TIMING_STEP, .name = step->name, .test = NO_TEST};
    tracks_add_changes(context, &subject, (Track *)step->tracks->data, step->tracks->len);
}

static void add_workflow(const TrendContext *context, const Workflow *workflow)
{
    g_autoptr(GPtrArray) lanes = g_ptr_array_new_with_free_func((GDestroyNotify)lane_free);
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func(step_tracks_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    StepTable table = {steps, by_key};
    for (guint i = 0; i < workflow->series->len; i++) {
        Lane *lane = lane_of_ended_jobs(context->findings, workflow->series->pdata[i]);
        g_ptr_array_add(lanes, lane);
        add_job(context, lane);
        read_steps(context->history, lane, &table);
    }
    for (guint i = 0; i < steps->len; i++)
        add_step(context, steps->pdata[i]);
}

void trends_add_job_timing(const TrendContext *context)
{
    for (guint i = 0; i < context->project->workflows->len; i++)
        add_workflow(context, context->project->workflows->pdata[i]);
}
