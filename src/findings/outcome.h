/* How runs and jobs came out. */
#pragma once

#include "model/history.h"

/* VERDICT_FAIL if the job or any test in it failed, VERDICT_PASS if it succeeded, and otherwise
 * (cancelled, skipped, running, unknown) VERDICT_SKIP. */
Verdict job_verdict(const Job *job);

/* Whether it has a verdict, or nothing states one but all its tests are known. */
gboolean job_has_outcome(const Job *job);

const Run *run_last_attempt(const Run *run);

/* The attempt's own job of that series, or NULL. */
const Job *run_job(const Run *run, const Series *series);

/* A run's outcome: each series' latest job in the attempts up to `run`, in the workflow's order.
 * A later job that was cancelled or skipped does not hide a failure. The caller frees the array. */
GPtrArray *run_latest_jobs(const Run *run);

/* A run's status over the attempts up to it. Any failed job or test makes it a failure, and it is
 * no success while a job is unfinished. */
Status run_outcome(const Run *run);
