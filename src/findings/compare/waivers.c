#include "findings/compare/waivers.h"

#include "findings/findings.h"
#include "outcomes/run.h"

/* A test can fail twice in one job, with a message that the note does not cover. */
static const KnownIssue *find_waiver(const FailureList *list, const Difference *difference)
{
    for (guint i = 0; i < difference->jobs->len; i++) {
        const Job *job = difference->jobs->pdata[i];
        for (const Failure *failure = failure_list_find(list, job, difference->test);
             failure->job == job && failure->test == difference->test; failure++)
            if (!failure->waiver)
                return NULL;
    }
    return difference->failure->waiver;
}

static void waive_list(const FailureList *failures, Unwaived *unwaived, const GPtrArray *list,
                       gboolean is_new)
{
    for (guint i = 0; i < list->len; i++) {
        Difference *difference = list->pdata[i];
        difference->waiver = find_waiver(failures, difference);
        if (difference->waiver)
            continue;
        unwaived->failures++;
        unwaived->own += is_new && difference->mark == MARK_NEW;
    }
}

static gboolean has_only_waived_failures(const FailureList *list, const Job *job)
{
    guint count = 0;
    const Failure *failures = failure_list_of_job(list, job, &count);
    for (guint i = 0; i < count; i++)
        if (!failures[i].waiver)
            return FALSE;
    return count > 0;
}

void waivers_apply(const Findings *findings, Comparison *comparison, const GPtrArray *jobs)
{
    Unwaived *unwaived = &comparison->unwaived;
    waive_list(findings->list, unwaived, comparison->new_failures, TRUE);
    waive_list(findings->list, unwaived, comparison->unresolved, FALSE);

    /* The waiver of a test says nothing of a crash beside it, but that of a job covers the job. */
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        gboolean is_waived = has_only_waived_failures(findings->list, job);
        unwaived->outages += !is_waived && findings_outage(findings, job);
        if (!is_waived || !failure_list_find(findings->list, job, NO_TEST))
            g_ptr_array_add(others, (gpointer)job);
    }
    if (comparison->run->doubt)
        unwaived->doubt = run_describe_doubt(comparison->run, others);
}
