#include "outcomes/run.h"

#include "base/order.h"
#include "base/text.h"

enum { NAMED_JOBS = 3 };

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

/* `The job "a"`, or `The jobs "a", "b", "c" and 2 more`. */
static GString *name_series(const GPtrArray *series)
{
    GString *text = g_string_new(series->len == 1 ? "The job " : "The jobs ");
    guint named = MIN(series->len, NAMED_JOBS);
    for (guint i = 0; i < named; i++)
        g_string_append_printf(text, "%s“%s”",
                               i == 0                 ? ""
                               : i + 1 == series->len ? " and "
                                                      : ", ",
                               ((const Series *)series->pdata[i])->name);
    if (named < series->len)
        g_string_append_printf(text, " and %u more", series->len - named);
    return text;
}

/* The statuses of jobs, from the one that weighs most in a run's. */
static const struct {
    Status status;
    const char *of_one, *of_several;
} PRECEDENCE[] = {
    {STATUS_FAILURE, "failed", "failed"},
    {STATUS_TIMED_OUT, "timed out", "timed out"},
    {STATUS_RUNNING, "is still running", "are still running"},
    {STATUS_CANCELLED, "was cancelled", "were cancelled"},
    {STATUS_UNKNOWN, "has no outcome", "have no outcome"},
};

/* Says which jobs have the weightiest of those statuses from `rank` on, and sets `status` to it.
 * NULL if all passed or were skipped. */
static char *describe_jobs(const GPtrArray *jobs, gsize rank, Status *status)
{
    g_autoptr(GPtrArray) series = g_ptr_array_new();
    for (; rank < G_N_ELEMENTS(PRECEDENCE); rank++) {
        const Job *first = NULL;
        for (guint i = 0; i < jobs->len; i++) {
            const Job *job = jobs->pdata[i];
            if (job->facts.status == PRECEDENCE[rank].status) {
                first = first ? first : job;
                g_ptr_array_add(series, job->series);
            }
        }
        if (!first)
            continue;
        *status = PRECEDENCE[rank].status;
        if (series->len > NAMED_JOBS)
            return g_strdup_printf("%u jobs %s.", series->len, PRECEDENCE[rank].of_several);
        GString *text = name_series(series);
        g_string_append_printf(
            text, " %s.", series->len == 1 ? PRECEDENCE[rank].of_one : PRECEDENCE[rank].of_several);
        if (series->len == 1 && first->status_reason && !first->vouched)
            g_string_append_printf(text, " %s", first->status_reason);
        return g_string_free(text, FALSE);
    }
    return NULL;
}

/* Says what the run lacks and no service vouches for: a file, a job or a job's tests. */
static char *describe_gap(const Run *run, const GPtrArray *jobs, const Attendance *attendance)
{
    g_autoptr(GPtrArray) missing =
        run->jobs_listed ? NULL : attendance_find_missing(attendance, run, jobs);
    if (missing && missing->len) {
        const char *ending = missing->len == 1 ? " is missing, though it nearly always reports."
                                               : " are missing, though they nearly always report.";
        return g_string_free(g_string_append(name_series(missing), ending), FALSE);
    }
    if (run->gap)
        return g_strdup(run->gap);
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        gboolean is_vouched_for = job->vouched && job_verdict(job) != VERDICT_FAIL;
        gint64 usual = is_vouched_for || (!job->has_tests && job_verdict(job) != VERDICT_PASS)
                           ? 0
                           : attendance_usual_tests_if_lost(attendance, job, jobs);
        if (usual)
            return g_strdup_printf("The job “%s” ran %" G_GINT64_FORMAT
                                   " of its usual %" G_GINT64_FORMAT " test%s.",
                                   job->series->name, job->tests.passed + job->tests.failed, usual,
                                   text_plural(usual));
    }
    return NULL;
}

char *run_describe_doubt(const Run *run, const GPtrArray *jobs)
{
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (job->trouble && job_verdict(job) != VERDICT_PASS)
            return g_strdup_printf("The job “%s” had trouble beyond its tests. %s",
                                   job->series->name, job->trouble);
    }
    Status status;
    char *unfinished = describe_jobs(jobs, 1, &status);
    if (unfinished || run->lack)
        return unfinished ? unfinished : g_strdup(run->lack);
    return status_is_failure(run->facts.status) ? NULL : g_strdup(run->status_reason);
}

static const char *stated_reason(Status status)
{
    return (const char *const[]){
        [STATUS_SUCCESS] = "The service says that it passed.",
        [STATUS_FAILURE] = "The service says that it failed.",
        [STATUS_CANCELLED] = "The service says that it was cancelled.",
        [STATUS_TIMED_OUT] = "The service says that it timed out.",
        [STATUS_SKIPPED] = "The service says that it was skipped.",
        [STATUS_RUNNING] = "The service says that it is still running.",
    }[status];
}

static char *find_outcome(const Run *run, const GPtrArray *jobs, const char *gap, Status *status)
{
    g_autofree char *of_jobs = describe_jobs(jobs, 0, status);
    if (run->stated_status != STATUS_UNKNOWN) {
        gboolean jobs_agree =
            of_jobs && status_is_failure(*status) && status_is_failure(run->stated_status);
        *status = run->stated_status;
        return g_strdup(jobs_agree ? of_jobs : stated_reason(*status));
    }
    if (of_jobs)
        return g_strjoin(" ", of_jobs, g_strcmp0(gap, run->gap) ? gap : NULL, NULL);
    *status = STATUS_UNKNOWN;
    if (gap || !jobs->len)
        return g_strdup(gap ? gap : "Nothing is known of its jobs.");
    guint passed = 0;
    for (guint i = 0; i < jobs->len; i++)
        passed += job_verdict(jobs->pdata[i]) == VERDICT_PASS;
    *status = passed ? STATUS_SUCCESS : STATUS_SKIPPED;
    if (passed < jobs->len)
        return g_strdup(passed ? "Every job that ran passed." : "Every job was skipped.");
    return g_strdup(passed == 1 ? "Its one job passed." : "Every job passed.");
}

void run_decide(Run *run, const Attendance *attendance, GStringChunk *text)
{
    g_autoptr(GPtrArray) jobs = run_latest_jobs(run);
    g_autofree char *gap =
        run->stated_status == STATUS_SUCCESS ? NULL : describe_gap(run, jobs, attendance);
    g_autofree char *reason = find_outcome(run, jobs, gap, &run->facts.status);
    run->status_reason = g_string_chunk_insert_const(text, reason);
    run->lack = gap ? g_string_chunk_insert_const(text, gap) : NULL;
    gboolean is_settled =
        run->facts.status == STATUS_SUCCESS || run->facts.status == STATUS_SKIPPED;
    g_autofree char *doubt = is_settled ? NULL : run_describe_doubt(run, jobs);
    run->doubt = doubt ? g_string_chunk_insert_const(text, doubt) : NULL;
}
