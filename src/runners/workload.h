/* The tests that some jobs run nowadays, and how long each takes. */
#pragma once

#include "model/history.h"

/* How many of a workflow's latest runs count. */
enum { WORKLOAD_RUNS = 5 };

typedef struct {
    guint32 test;
    guint32 milliseconds; /* at least 1 */
    gboolean is_guess;    /* it ran without a stated duration, and counts as a typical test */
} TimedTest;

/* A new array of the jobs with tests in each workflow's latest runs, oldest first. Those
 * are the default branch's runs, if it has any. The names may be NULL, or have wildcards. */
GPtrArray *workload_jobs(const Project *project, const char *workflow_name, const char *job_name);

/* A new array of TimedTest, by test, of those that each series has named since its last success. A
 * test's time is the median of its passes in `jobs`, else of its failures. */
GArray *workload_tests(const History *history, const GPtrArray *jobs);
