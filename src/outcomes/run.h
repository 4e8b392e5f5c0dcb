/* How a run came out. */
#pragma once

#include "outcomes/attendance.h"

/* VERDICT_SKIP for a job that was cancelled or skipped, is running, or is unknown. */
static inline Verdict job_verdict(const Job *job)
{
    if (status_is_failure(job->facts.status))
        return VERDICT_FAIL;
    return job->facts.status == STATUS_SUCCESS ? VERDICT_PASS : VERDICT_SKIP;
}

/* Whether it has a verdict, or nothing states one but all its tests are known. */
gboolean job_has_outcome(const Job *job);

const Run *run_last_attempt(const Run *run);

/* The attempt's own job of that series, or NULL. */
const Job *run_job(const Run *run, const Series *series);

/* Each series' latest job in the attempts up to `run`, in the workflow's order. A later job that
 * was cancelled or skipped does not hide a failure. The caller frees the array. */
GPtrArray *run_latest_jobs(const Run *run);

/* Decides the outcome of the attempts up to `run`, and sets its `facts.status`, `status_reason` and
 * `doubt`. Nothing else works these out. `attendance` is of its workflow on its base branch. The
 * sentences go to `text`. */
void run_decide(Run *run, const Attendance *attendance, GStringChunk *text);

/* A new sentence on what keeps the failed tests of these jobs from being the whole story of a run
 * that did not pass, or NULL. Of all its latest jobs, that is Run.doubt. */
char *run_describe_doubt(const Run *run, const GPtrArray *jobs);
