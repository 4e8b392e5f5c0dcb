#include "findings/compare/baseline.h"

#include "findings/findings.h"
#include "outcomes/run.h"

enum { LOOK_BACK = 100 }; /* jobs of a series */

/* A plain log may never say how its job ended. */
static gboolean has_ended(const Job *job)
{
    return job_has_outcome(job) || (job->facts.status == STATUS_UNKNOWN && job->has_tests);
}

static gboolean ran_tests(const Findings *findings, const Job *job)
{
    return job->has_tests && has_ended(job) && !findings_outage(findings, job);
}

/* The series' last finished job on the run's base branch before it, or NULL. */
static Job *find_earlier_job(const Findings *findings, const Run *run, const Series *series,
                             GHashTable *stand_ins)
{
    const Lane *lane = timeline_lanes(findings->timeline, run->base, run->workflow, LANES_OF_JOBS)
                           ->of_series[series_position(series)];
    const GPtrArray *jobs = lane->jobs;
    guint end = lane->is_history ? lane_position(lane, run_moment(run)) : 0;
    Job *found = NULL;
    for (guint i = end; i-- > 0 && end - i <= LOOK_BACK;) {
        Job *job = jobs->pdata[i];
        if (!found && has_ended(job))
            found = job;
        if (!found)
            continue;
        if (job != found && ran_tests(findings, job))
            g_hash_table_insert(stand_ins, found, job);
        gboolean is_whole = ran_tests(findings, job) && (job->failures_named || job != found);
        if (is_whole || job_verdict(job) == VERDICT_PASS)
            break;
    }
    return found;
}

/* For a run none of whose cells ran before. */
static const Run *find_earlier_run(const Run *run)
{
    const GPtrArray *runs = run->workflow->runs;
    for (guint i = runs->len; i-- > 0;) {
        const Run *earlier = runs->pdata[i];
        if (earlier->branch == run->base && run_moment(earlier) < run_moment(run))
            return earlier;
    }
    return NULL;
}

GPtrArray *baseline_find(const Findings *findings, Comparison *comparison, const GPtrArray *cells,
                         GHashTable *stand_ins)
{
    GPtrArray *jobs = g_ptr_array_new();
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cells->len; i++) {
        Job *job = find_earlier_job(findings, comparison->run,
                                    ((const Job *)cells->pdata[i])->series, stand_ins);
        if (!job)
            continue;
        g_ptr_array_add(jobs, job);
        g_hash_table_add(covered, job->series);
        if (!comparison->against || job->run->index > comparison->against->index)
            comparison->against = run_last_attempt(job->run);
    }
    for (guint i = 0; i < jobs->len; i++)
        if (run_last_attempt(((const Job *)jobs->pdata[i])->run) != comparison->against)
            comparison->older_jobs++;
    if (!comparison->against)
        comparison->against = find_earlier_run(comparison->run);
    g_autoptr(GPtrArray) rest = comparison->against ? run_latest_jobs(comparison->against) : NULL;
    for (guint i = 0; rest && i < rest->len; i++)
        if (!g_hash_table_contains(covered, ((const Job *)rest->pdata[i])->series))
            g_ptr_array_add(jobs, rest->pdata[i]);
    return jobs;
}
