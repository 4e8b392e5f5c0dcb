#include "site/parts/tables.h"

#include "findings/findings.h"
#include "findings/sentences.h"
#include "outcomes/run.h"
#include "site/parts/grid.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

static void add_run(const Page *page, Data *list, const Run *run)
{
    g_autoptr(GPtrArray) jobs = run_latest_jobs(run);
    guint failed = 0;
    gboolean known = FALSE;
    for (guint i = 0; i < jobs->len; i++) {
        failed += job_verdict(jobs->pdata[i]) == VERDICT_FAIL;
        known |= state_of_job(jobs->pdata[i]) > STATE_SKIPPED;
    }
    Data *item = data_map(list, NULL);
    data_child(item, "run", link_run(page, run));
    data_integer(item, "job_count", known ? jobs->len : 0);
    data_integer(item, "failed_jobs", failed);
}

void put_runs(const Page *page, Data *data, const GPtrArray *runs, guint skip, guint count)
{
    Listing listing = put_listing(page, data, "runs", count, count);
    for (guint i = 0; i < listing.shown; i++)
        add_run(page, listing.items, runs->pdata[runs->len - 1 - skip - i]);
}

void put_workflow_state(const Page *page, Data *data, const Workflow *workflow)
{
    const WorkflowState *state = findings_state(page->site->findings, workflow);
    data_child(data, "state", link_state(page, state_of_status(state->status)));
    put_owned(data, "sentence", state->run ? sentence_state(state) : NULL);
    data_flag(data, "dormant", state->run && !workflow_is_current(state));
}

static gint rank(const Findings *findings, const Workflow *workflow)
{
    const WorkflowState *state = findings_state(findings, workflow);
    if (!workflow_is_current(state))
        return state->run ? 4 : 3;
    return status_is_failure(state->status) ? 0 : state->status == STATUS_SUCCESS ? 2 : 1;
}

static gint compare_worst_first(gconstpointer a, gconstpointer b, gpointer findings)
{
    return rank(findings, *(const Workflow *const *)a) -
           rank(findings, *(const Workflow *const *)b);
}

void put_workflows(const Page *page, Data *data, guint limit, guint strip_length)
{
    const Site *site = page->site;
    g_autoptr(GPtrArray) workflows = g_ptr_array_new();
    g_ptr_array_extend(workflows, site->history->workflows, NULL, NULL);
    g_ptr_array_sort_with_data(workflows, compare_worst_first, (gpointer)site->findings);
    Listing listing = put_listing(page, data, "workflows", workflows->len, limit);
    for (guint i = 0; i < listing.shown; i++) {
        const Workflow *workflow = workflows->pdata[i];
        const Board *board = site_board(site, workflow);
        Data *item = data_map(listing.items, NULL);
        data_child(item, "workflow", link_workflow(page, workflow));
        put_workflow_state(page, item, workflow);
        data_child(item, "strip", strip_new(page, board, strip_length));
        data_child(item, "latest",
                   board->runs->len ? link_run(page, board->runs->pdata[board->runs->len - 1])
                                    : NULL);
    }
}

Data *job_row_new(const Page *page, const Job *job)
{
    static const char *const reasons[] = {
        [CANCEL_NONE] = NULL,
        [CANCEL_SUPERSEDED] = "superseded by a newer run",
        [CANCEL_FAIL_FAST] = "another job failed first",
        [CANCEL_MANUAL] = "stopped by hand",
        [CANCEL_RUNNER_LOST] = "the runner was lost",
    };
    Data *row = link_job(page, job);
    data_text(row, "why", reasons[job->facts.cancel_reason]);
    put_url(row, "url", job->facts.url);
    put_count(row, "passed", job->has_tests ? (double)job->tests.passed : NAN);
    put_count(row, "failed", job->has_tests ? (double)job->tests.failed : NAN);
    put_count(row, "skipped", job->has_tests ? (double)job->tests.skipped : NAN);
    put_duration(row, "queued", job->facts.queued);
    put_duration(row, "duration", job->facts.duration);
    return row;
}
