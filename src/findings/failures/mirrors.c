#include "findings/failures/mirrors.h"

#include "base/pattern.h"
#include "outcomes/run.h"

enum {
    LONGEST_SECONDS = 60, /* that a job may take to sum up */
    LEAST_FAILURES = 2,   /* that show what a job of another name does */
};

static const char SUMMING_NAME[] =
    "(?ix) (?:^|\\ /\\ ) [^a-z0-9]* (?:"
    "  (?: (?:alls?|ci|pr|required|final|merge|overall|workflow|builds?|tests?|checks?|jobs?|"
    "         status|are|have) [^a-z0-9]* )+"
    "  (?:pass|passed|green|good|ok|success|successful|succeeded|done|finished|completed?|gate|"
    "     status|results?|conclusion|required) (?:[^a-z0-9]+check)?"
    "  | (?:all|required) [^a-z0-9]* (?:status[^a-z0-9]*|required[^a-z0-9]*)? (?:checks|jobs)"
    "  | conclusion | success | required"
    ") [^a-z0-9]* $";

typedef struct {
    gboolean has_summing_name;
    gboolean is_independent; /* it once passed beside a failure, or failed in its own right */
    guint mirrored;
} Habit;

static gboolean is_troubled(const Job *job)
{
    return job_verdict(job) == VERDICT_FAIL || job->facts.status == STATUS_CANCELLED;
}

/* The short job that began once all others had ended, or NULL. */
static const Job *find_closing_job(const GPtrArray *jobs)
{
    const Job *last = NULL;
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (job->facts.status != STATUS_SKIPPED &&
            (!last || job->facts.started_at > last->facts.started_at))
            last = job;
    }
    for (guint i = 0; last && i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (job != last && job->facts.status != STATUS_SKIPPED &&
            !(job->facts.started_at + job->facts.duration <= last->facts.started_at))
            return NULL;
    }
    return last && last->facts.duration <= LONGEST_SECONDS ? last : NULL;
}

static void observe_run(const FailureList *list, const Run *run, Habit *habits,
                        GPtrArray *candidates)
{
    g_autoptr(GPtrArray) jobs = run_latest_jobs(run);
    guint troubled = 0;
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        troubled +=
            is_troubled(job) && (job->has_tests || !habits[job->series->index].has_summing_name);
    }
    const Job *closing = find_closing_job(jobs);
    for (guint i = 0; i < run->jobs->len; i++) {
        const Job *job = run->jobs->pdata[i];
        Habit *habit = &habits[job->series->index];
        guint count;
        Failure *failure = failure_list_of_job(list, job, &count);
        if (count && failure->test == NO_TEST && !job->has_tests && !failure->outage &&
            (habit->has_summing_name ? troubled > 0 : troubled > 1 && job == closing)) {
            habit->mirrored++;
            g_ptr_array_add(candidates, failure);
        } else if (job_verdict(job) != VERDICT_SKIP) {
            habit->is_independent = TRUE;
        }
    }
}

static gboolean has_failure(const Run *run)
{
    for (guint i = 0; i < run->jobs->len; i++)
        if (job_verdict(run->jobs->pdata[i]) == VERDICT_FAIL)
            return TRUE;
    return FALSE;
}

void mirrors_mark(const FailureList *list)
{
    static Pattern *summing;
    const History *history = list->history;
    g_autofree Habit *habits = g_new0(Habit, history->series->len);
    for (guint i = 0; i < history->series->len; i++) {
        const char *name = ((const Series *)history->series->pdata[i])->name;
        habits[i].has_summing_name =
            name && pattern_matches(pattern_once(&summing, SUMMING_NAME), name, strlen(name));
    }
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (guint i = 0; i < history->runs->len; i++)
        if (has_failure(history->runs->pdata[i]))
            observe_run(list, history->runs->pdata[i], habits, candidates);
    for (guint i = 0; i < candidates->len; i++) {
        Failure *failure = candidates->pdata[i];
        const Habit *habit = &habits[failure->job->series->index];
        failure->is_mirror = habit->has_summing_name ||
                             (!habit->is_independent && habit->mirrored >= LEAST_FAILURES);
    }
}
