#include "findings/failures/timeline.h"

#include "findings/failures/index.h"
#include "findings/trends/shards.h"
#include "outcomes/run.h"
#include "store/history.h"

/* A search gives up after this many jobs, so that tests that come and go cost little. */
enum { SEARCH_LIMIT = 100 };

struct Timeline {
    GPtrArray *jobs;   /* by Series.index, an array of Job */
    guint *lanes;      /* by Series.index */
    const Job **usual; /* by Job.index */
};

static Moment moment_at(const GPtrArray *jobs, guint position)
{
    return run_moment(((const Job *)jobs->pdata[position])->run);
}

guint timeline_position(const GPtrArray *jobs, Moment moment)
{
    guint low = 0, high = jobs->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (moment_at(jobs, middle) < moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void find_lanes(Timeline *timeline, const History *history, const Workflow *workflow)
{
    g_autofree ShardGroup *shards = shards_find(history, workflow);
    Series **series = (Series **)workflow->series->pdata;
    for (guint i = 0; i < workflow->series->len; i++)
        timeline->lanes[series[i]->index] = series[shards[i].first]->index;
}

Timeline *timeline_new(const History *history)
{
    Timeline *timeline = g_new(Timeline, 1);
    timeline->jobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    timeline->lanes = g_new(guint, history->series->len);
    for (guint i = 0; i < history->series->len; i++)
        g_ptr_array_add(timeline->jobs, g_ptr_array_new());
    for (guint i = 0; i < history->jobs->len; i++) {
        Job *job = history->jobs->pdata[i];
        if (job->run->on_default_branch)
            g_ptr_array_add(timeline->jobs->pdata[job->series->index], job);
    }
    timeline->usual = g_new0(const Job *, history->jobs->len);
    for (guint i = 0; i < history->series->len; i++) {
        const GPtrArray *jobs = ((const Series *)history->series->pdata[i])->jobs;
        const Job *usual = NULL;
        for (guint j = 0; j < jobs->len && !usual; j++)
            usual = ((const Job *)jobs->pdata[j])->has_tests ? jobs->pdata[j] : NULL;
        for (guint j = 0; j < jobs->len; j++) {
            const Job *job = jobs->pdata[j];
            usual = job->has_tests ? job : usual;
            if (!job->has_tests && job->vouched && job_verdict(job) == VERDICT_PASS)
                timeline->usual[job->index] = usual;
        }
    }
    for (guint i = 0; i < history->workflows->len; i++)
        find_lanes(timeline, history, history->workflows->pdata[i]);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    g_ptr_array_unref(timeline->jobs);
    g_free(timeline->lanes);
    g_free(timeline->usual);
    g_free(timeline);
}

const GPtrArray *timeline_jobs(const Findings *findings, const Series *series)
{
    return findings->index->timeline->jobs->pdata[series->index];
}

const Job *timeline_usual_job(const Findings *findings, const Job *job)
{
    return findings->index->timeline->usual[job->index];
}

guint timeline_lane(const Findings *findings, const Series *series)
{
    return findings->index->timeline->lanes[series->index];
}

gboolean failure_is_telling(const Failure *failure)
{
    return !failure->outage && !failure->is_mirror &&
           failure->job->facts.status != STATUS_CANCELLED;
}

static int compare_outcome(const void *test, const void *outcome)
{
    return ORDER(*(const guint32 *)test, ((const Outcome *)outcome)->test);
}

const Outcome *job_outcome(const History *history, const Job *job, guint32 test)
{
    const JobResults *results = history_results(history, job);
    if (!results->outcome_count)
        return NULL;
    return bsearch(&test, results->outcomes, results->outcome_count, sizeof(Outcome),
                   compare_outcome);
}

static gboolean ran_before_or_after(const Findings *findings, const Job *job, guint32 test)
{
    const Job *model = timeline_usual_job(findings, job);
    if (!model || test_list_find(history_results(findings->history, model)->list, test) < 0)
        return model && model->has_unnamed;
    const Outcome *outcome = job_outcome(findings->history, model, test);
    return !outcome || result_verdict(outcome->status) != VERDICT_SKIP;
}

Verdict timeline_verdict(const Findings *findings, const Job *job, guint32 test)
{
    const Failure *failure = findings_failure(findings, job, test);
    if (failure)
        return failure_is_telling(failure) ? VERDICT_FAIL : VERDICT_SKIP;
    /* A job whose tests failed did get as far as running them. */
    if (test == NO_TEST)
        return job_has_outcome(job) ? VERDICT_PASS : VERDICT_SKIP;
    if (!job->has_tests && job->vouched && job_verdict(job) == VERDICT_PASS)
        return ran_before_or_after(findings, job, test) ? VERDICT_PASS : VERDICT_SKIP;
    if (test_list_find(history_results(findings->history, job)->list, test) < 0)
        return job_implies_passes(job) ? VERDICT_PASS : VERDICT_SKIP;
    const Outcome *outcome = job_outcome(findings->history, job, test);
    return outcome ? result_verdict(outcome->status) : VERDICT_PASS;
}

Moment timeline_find_pass(const Findings *findings, const Series *series, guint32 test,
                          Moment after, Moment before, End end)
{
    const GPtrArray *jobs = timeline_jobs(findings, series);
    guint position =
        end == EARLIEST ? timeline_position(jobs, after + 1) : timeline_position(jobs, before) - 1;
    int step = end == EARLIEST ? 1 : -1;
    /* Going back past the first job wraps around, which also ends the loop. */
    for (int i = 0; position < jobs->len && i < SEARCH_LIMIT; i++, position += step) {
        Moment moment = moment_at(jobs, position);
        if (moment <= after || moment >= before)
            break;
        if (timeline_verdict(findings, jobs->pdata[position], test) == VERDICT_PASS)
            return moment;
    }
    return MOMENT_NEVER;
}

gboolean timeline_was_dropped(const Findings *findings, const Failure *failure)
{
    const CellState *cell = findings_cell(findings, failure->job->series);
    if (!cell)
        return TRUE;
    if (cell->last_green && cell->last_green->index > failure->job->index)
        return TRUE;
    return failure->test != NO_TEST && cell->job->has_tests && cell->job->failures_named &&
           !findings_failure(findings, cell->job, failure->test) &&
           !findings_outage(findings, cell->job);
}
