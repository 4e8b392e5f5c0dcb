#include "findings/outcome.h"

#include "findings/failures/index.h"

Verdict job_verdict(const Job *job)
{
    if (status_is_failure(job->facts.status) || job->tests.failed > 0)
        return VERDICT_FAIL;
    return job->facts.status == STATUS_SUCCESS ? VERDICT_PASS : VERDICT_SKIP;
}

gboolean job_has_outcome(const Job *job)
{
    return job_verdict(job) != VERDICT_SKIP ||
           (job->facts.status == STATUS_UNKNOWN && job->has_tests && job->failures_named);
}

const Run *run_last_attempt(const Run *run)
{
    while (run->next_attempt)
        run = run->next_attempt;
    return run;
}

const Job *run_job(const Run *run, const Series *series)
{
    for (guint i = 0; i < run->jobs->len; i++)
        if (((const Job *)run->jobs->pdata[i])->series == series)
            return run->jobs->pdata[i];
    return NULL;
}

static int compare_by_series(gconstpointer a, gconstpointer b)
{
    const Job *left = *(const Job *const *)a, *right = *(const Job *const *)b;
    if (left->series != right->series)
        return ORDER(left->series->index, right->series->index);
    return ORDER(left->index, right->index);
}

GPtrArray *run_latest_jobs(const Run *run)
{
    GPtrArray *jobs = g_ptr_array_new();
    for (const Run *attempt = run->first_attempt; attempt; attempt = attempt->next_attempt) {
        g_ptr_array_extend(jobs, attempt->jobs, NULL, NULL);
        if (attempt == run)
            break;
    }
    g_ptr_array_sort(jobs, compare_by_series);

    guint kept = 0;
    for (guint i = 0; i < jobs->len; i++) {
        Job *job = jobs->pdata[i];
        const Job *earlier = kept ? jobs->pdata[kept - 1] : NULL;
        if (!earlier || earlier->series != job->series)
            jobs->pdata[kept++] = job;
        else if (job_has_outcome(job) || job_verdict(earlier) != VERDICT_FAIL)
            jobs->pdata[kept - 1] = job;
    }
    g_ptr_array_set_size(jobs, (gint)kept);
    return jobs;
}

Status run_outcome(const Run *run)
{
    g_autoptr(GPtrArray) jobs = run_latest_jobs(run);
    Status status = run->facts.status, unfinished = STATUS_SUCCESS;
    gboolean any_passed = FALSE;
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (job_verdict(job) == VERDICT_FAIL)
            return STATUS_FAILURE;
        if (job_verdict(job) == VERDICT_PASS)
            any_passed = TRUE;
        else if (job->facts.status != STATUS_SKIPPED)
            unfinished = job->facts.status;
    }
    if (status == STATUS_UNKNOWN && any_passed)
        return unfinished;
    /* A service that calls a run a success knows more than a job whose end was not archived. */
    return status == STATUS_SUCCESS && unfinished != STATUS_UNKNOWN ? unfinished : status;
}
