/* The durations of jobs, of their steps and of their wait for a runner. */
#include "base/hash.h"
#include "findings/findings.h"
#include "findings/trends/causes.h"
#include "findings/trends/episodes.h"
#include "findings/trends/time_limits.h"
#include "store/history.h"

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

/* For each turn of the lane, its last job in the window that ran to its end, or NULL. */
static const Job **find_ended_jobs(const Findings *findings, const Lane *lane)
{
    const Job **ended = g_new0(const Job *, lane->turns->len + 1), *last = NULL;
    for (guint turn = lane->first_turn_in_window; turn < lane->turns->len; turn++) {
        Turn jobs = lane_turn(lane, turn);
        for (guint j = 0; j < jobs.count; j++)
            if (ran_to_end(findings, jobs.jobs[j], last))
                ended[turn] = last = jobs.jobs[j];
    }
    return ended;
}

/* A drift that goes on has no jobs after it, so its latest stand for them. */
static TimingCause explain(const History *history, const Lane *lane, const Job *const *ended,
                           const TimingChange *change)
{
    g_autoptr(GPtrArray) before = g_ptr_array_new();
    g_autoptr(GPtrArray) after = g_ptr_array_new();
    guint most_before = MIN(change->count_before, CAUSE_JOBS);
    guint most_after = CLAMP(change->count_after, TIMING_MIN_RUNS, CAUSE_JOBS);
    for (guint turn = lane->turns->len; turn-- > 0 && before->len < most_before;) {
        if (!ended[turn])
            continue;
        Moment moment = lane_moment(lane, turn);
        if (moment < run_moment(change->first_after->run))
            g_ptr_array_add(before, (gpointer)ended[turn]);
        else if (change->settled ? moment >= run_moment(change->settled->run)
                                 : after->len < most_after)
            g_ptr_array_add(after, (gpointer)ended[turn]);
    }
    g_ptr_array_remove_range(after, 0, after->len - MIN(after->len, most_after));
    return cause_find(history, before, after, change->after - change->before);
}

static void add_changes(const TrendContext *context, Track *track, TimingKind kind)
{
    track_find_changes(track, kind);
    TimingChange subject = {.kind = kind, .name = track->lane->cell->name, .test = NO_TEST};
    episodes_add_changes(context, &subject, track, 1);
}

static void add_job(const TrendContext *context, const Lane *lane, const Job *const *ended)
{
    Track track = track_new(lane, lane->first_turn_in_window);
    for (guint turn = track.first_turn; turn < lane->turns->len; turn++)
        if (ended[turn])
            track_add(&track, turn, ended[turn]->facts.duration);
    trends_figures(context->trends, lane->cell)->durations = track_summarise(&track);
    time_limits_add(context, &track);

    GArray *changes = context->trends->changes;
    guint first_change = changes->len;
    add_changes(context, &track, TIMING_JOB);
    for (guint i = first_change; i < changes->len; i++) {
        TimingChange *change = &g_array_index(changes, TimingChange, i);
        change->cause = explain(context->history, lane, ended, change);
    }
    track_clear(&track);
}

/* A job has waited however it ended, unless it was skipped or cancelled while it waited. */
static void add_queue(const TrendContext *context, const Lane *lane)
{
    Track track = track_new(lane, lane->first_turn_in_window);
    for (guint turn = track.first_turn; turn < lane->turns->len; turn++) {
        const JobFacts *job = &lane_turn(lane, turn).jobs[0]->facts;
        if (job->status != STATUS_SKIPPED && job->status != STATUS_CANCELLED)
            track_add(&track, turn, job->queued);
    }
    add_changes(context, &track, TIMING_QUEUE);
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
        Track track = track_new(lane, lane->first_turn_in_window);
        g_array_append_val(tracks, track);
    }
    return &g_array_index(tracks, Track, tracks->len - 1);
}

/* Follows the steps that the latest job has, so names that change with each run cost nothing.
 * Steps that share a name add up. */
static void read_steps(const History *history, const Lane *lane, const Job *const *ended,
                       StepTable *table)
{
    g_autoptr(GHashTable) followed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint turn = lane->turns->len; turn-- > 0;) {
        if (!ended[turn])
            continue;
        g_autoptr(GArray) steps = history_read_steps(history, ended[turn]);
        gboolean is_latest = !g_hash_table_size(followed);
        for (guint i = 0; i < steps->len; i++) {
            const Step *step = &g_array_index(steps, Step, i);
            if (!step->name)
                continue;
            if (is_latest)
                g_hash_table_insert(followed, (gpointer)step->name,
                                    find_step_track(table, lane, step->name));
            Track *track = g_hash_table_lookup(followed, step->name);
            if (track && step->status != STATUS_SKIPPED && step->status != STATUS_CANCELLED)
                track_add(track, turn, step->duration);
        }
    }
}

static void add_step(const TrendContext *context, const StepTracks *step)
{
    for (guint i = 0; i < step->tracks->len; i++) {
        Track *track = &g_array_index(step->tracks, Track, i);
        StepFigures figures = {track->lane->cell, step->name, track_summarise(track)};
        if (figures.durations.count)
            g_array_append_val(context->trends->steps, figures);
        track_find_changes(track, TIMING_STEP);
    }
    TimingChange subject = {.kind = TIMING_STEP, .name = step->name, .test = NO_TEST};
    episodes_add_changes(context, &subject, (Track *)step->tracks->data, step->tracks->len);
}

static void add_workflow(const TrendContext *context, const Workflow *workflow)
{
    const Findings *findings = context->findings;
    const Branch *branch = branches_default(findings->branches, workflow->project);
    const GPtrArray *lanes =
        timeline_lanes(findings->timeline, branch, workflow, LANES_OF_JOBS)->lanes;
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func(step_tracks_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    StepTable table = {steps, by_key};
    for (guint i = 0; i < lanes->len; i++) {
        const Lane *lane = lanes->pdata[i];
        g_autofree const Job **ended = find_ended_jobs(findings, lane);
        add_job(context, lane, ended);
        add_queue(context, lane);
        read_steps(context->history, lane, ended, &table);
    }
    for (guint i = 0; i < steps->len; i++)
        add_step(context, steps->pdata[i]);
}

void trends_add_job_timing(const TrendContext *context)
{
    for (guint i = 0; i < context->project->workflows->len; i++)
        add_workflow(context, context->project->workflows->pdata[i]);
}
