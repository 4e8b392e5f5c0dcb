/* Every failure of a history, and what a job says about a test once they are sorted out. */
#pragma once

#include "findings/timeline/timeline.h"
#include "model/findings.h"

struct FailureList {
    const History *history;
    const Timeline *timeline;
    GArray *all;               /* Failure, by job and then by test, and then an empty one */
    GArray *retries;           /* Failure, likewise: tries that a retry mended, within the window */
    guint *job_starts;         /* by Job.index, and one more: where its failures start */
    guint *test_starts;        /* likewise, into by_test */
    const Failure **by_test;   /* ordered by test, then by job */
    const char **job_messages; /* by Job.index: why it failed, where no test did; else NULL */
};

/* `excerpts` is what excerpts_choose gave. Messages of jobs go to `text`. */
FailureList *failure_list_new(const History *history, const Timeline *timeline,
                              const char *const *excerpts, GStringChunk *text);
void failure_list_free(FailureList *list);

/* A job's failures, which are adjacent and ordered by test. */
Failure *failure_list_of_job(const FailureList *list, const Job *job, guint *count);

/* The first failure of `test` (or NO_TEST) in `job`, or NULL. */
Failure *failure_list_find(const FailureList *list, const Job *job, guint32 test);
Failure *failure_list_find_retry(const FailureList *list, const Job *job, guint32 test);

/* A test's failures in all projects, oldest first. */
const Failure *const *failure_list_of_test(const FailureList *list, guint32 test, guint *count);

/* The test's message or, where no test failed, the line that best says why the job did. */
const char *failure_list_message(const FailureList *list, const Failure *failure);

/* What the job says about a test, or about itself for NO_TEST. VERDICT_SKIP where that is nothing,
 * as after an outage. */
Verdict failure_list_verdict(const FailureList *list, const Job *job, guint32 test);

/* Whether a failure says anything about its test. */
static inline gboolean failure_is_telling(const Failure *failure)
{
    return !failure->outage && !failure->is_mirror &&
           failure->job->facts.status != STATUS_CANCELLED;
}

/* The failure's group, or NULL if its message names no cause. */
static inline const FailureGroup *failure_cause(const Failure *failure)
{
    return failure->group && failure->group->has_cause ? failure->group : NULL;
}

/* Stands for a test or, with NO_TEST, for the family of `series`. It is stable between builds. */
guint64 subject_hash(const History *history, guint32 test, const Series *series);

/* A new set of the names of the tests that have a notice with that message in the job. */
GHashTable *job_noticed_tests(const History *history, const Job *job, const char *message);

/* Orders an array of Failure, oldest first, as counting the runs that they failed needs. */
void failures_sort(GPtrArray *failures);
guint failures_run_count(const GPtrArray *failures);
