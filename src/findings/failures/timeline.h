/* How a test, or a job by itself (NO_TEST), fared over the default branch. */
#pragma once

#include "model/findings.h"

/* A run's place in time, which its attempts share: the index of the first. */
typedef gint Moment;

#define MOMENT_NEVER (-1)
#define MOMENT_NOT_YET G_MAXINT

static inline Moment run_moment(const Run *run)
{
    return (Moment)run->first_attempt->index;
}

typedef struct Timeline Timeline;

Timeline *timeline_new(const History *history);
void timeline_free(Timeline *timeline);

/* The series' jobs on the default branch, oldest first. */
const GPtrArray *timeline_jobs(const Findings *findings, const Series *series);

/* The position in those of the first job at or after `moment`. */
guint timeline_position(const GPtrArray *jobs, Moment moment);

/* For a job that the service calls green and that left no report, a job of its series that shows
 * which tests it passed. NULL for any other. */
const Job *timeline_usual_job(const Findings *findings, const Job *job);

/* Shards, among which tests move, share a lane. Any other series has one of its own. */
guint timeline_lane(const Findings *findings, const Series *series);

/* Whether a failure says anything about its test: it is no mirror, and not in an outage or a
 * cancelled job. */
gboolean failure_is_telling(const Failure *failure);

/* Whether a test that the job does not name must have passed, if it was run at all. */
static inline gboolean job_implies_passes(const Job *job)
{
    return job->has_unnamed && job->failures_named;
}

/* The job's result for the test, unless that is a plain pass or there is none. */
const Outcome *job_outcome(const History *history, const Job *job, guint32 test);

/* VERDICT_SKIP where the job says nothing about the test. */
Verdict timeline_verdict(const Findings *findings, const Job *job, guint32 test);

typedef enum { EARLIEST, LATEST } End;

/* The earliest or latest moment between the two at which the test passed in the series.
 * MOMENT_NEVER if there is none, or none before a long silence. */
Moment timeline_find_pass(const Findings *findings, const Series *series, guint32 test,
                          Moment after, Moment before, End end);

/* Whether the series has stopped running what `failure` is about, or is gone itself. */
gboolean timeline_was_dropped(const Findings *findings, const Failure *failure);
