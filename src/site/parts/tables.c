#include "site/parts/tables.h"

#include "findings/compare/rulings.h"
#include "findings/findings.h"
#include "findings/sentences.h"
#include "outcomes/run.h"
#include "site/parts/grid.h"
#include "site/parts/links.h"
#include "site/parts/values.h"
#include "store/history.h"

/* Lower says more about why its run failed. */
static gint failure_rank(const Findings *findings, const Failure *failure)
{
    static const gint ranks[] = {
        [MARK_NEW] = 0, [MARK_BROKEN] = 1, [MARK_OUTAGE] = 2, [MARK_FLAKY] = 3};
    return failure->is_mirror ? (gint)G_N_ELEMENTS(ranks)
                              : ranks[rule_on_later_failure(findings, failure, FATE_NOT_RUN).mark];
}

/* Of the failures that say most, the first with the commonest error. Adds all their `tests`. */
static const Failure *find_telling_failure(const Findings *findings, const GPtrArray *jobs,
                                           GHashTable *tests)
{
    g_autoptr(GPtrArray) best = g_ptr_array_new();
    gint best_rank = G_MAXINT;
    for (guint i = 0; i < jobs->len; i++) {
        guint count;
        const Failure *failure = failure_list_of_job(findings->list, jobs->pdata[i], &count);
        for (; count > 0; failure++, count--) {
            if (failure->test != NO_TEST)
                g_hash_table_add(tests, GUINT_TO_POINTER(failure->test));
            gint rank = failure_rank(findings, failure);
            if (rank < best_rank)
                g_ptr_array_set_size(best, 0);
            best_rank = MIN(best_rank, rank);
            if (rank == best_rank)
                g_ptr_array_add(best, (gpointer)failure);
        }
    }
    g_autoptr(GHashTable) tallies = g_hash_table_new(NULL, NULL);
    const Failure *chosen = NULL;
    for (guint i = best->len, most = 0; i-- > 0;) {
        const Failure *failure = best->pdata[i];
        guint tally = GPOINTER_TO_UINT(g_hash_table_lookup(tallies, failure->group)) + 1;
        g_hash_table_insert(tallies, (gpointer)failure->group, GUINT_TO_POINTER(tally));
        chosen = tally >= most ? failure : chosen;
        most = MAX(most, tally);
    }
    return chosen;
}

/* `why`: {test, others, headline} */
static void put_why(const Page *page, Data *row, const GPtrArray *jobs)
{
    const Findings *findings = page->site->findings;
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    const Failure *chosen = find_telling_failure(findings, jobs, tests);
    if (!chosen)
        return;
    Data *why = data_map(row, "why");
    data_child(why, "test",
               link_subject(page, chosen->test, chosen->job->series->name, chosen->job));
    gboolean is_test = chosen->test != NO_TEST;
    put_counted(why, "others", g_hash_table_size(tests) - is_test, is_test ? "more test" : "test");
    put_owned(why, "headline", failure_headline(findings, chosen));
}

Data *run_row_new(const Page *page, const Run *run)
{
    g_autoptr(GPtrArray) jobs = run_latest_jobs(run);
    guint failed = 0;
    gboolean known = FALSE;
    for (guint i = 0; i < jobs->len; i++) {
        failed += job_verdict(jobs->pdata[i]) == VERDICT_FAIL;
        known |= state_of_job(jobs->pdata[i]) > STATE_SKIPPED;
    }
    Data *row = data_new_map(page->arena);
    data_child(row, "run", link_run(page, run));
    data_integer(row, "job_count", known ? jobs->len : 0);
    data_decimal(row, "failed_jobs", known ? (double)failed : NAN);
    if (status_is_failure(run->facts.status))
        put_why(page, row, jobs);
    if (status_is_failure(run->facts.status) ? !data_find(row, "why")
                                             : run->facts.status == STATUS_UNKNOWN)
        put_clipped(page, row, "unnamed_why", run->status_reason, LINE_SHOWN);
    return row;
}

void put_runs(const Page *page, Data *data, const GPtrArray *runs, guint skip, guint count)
{
    Listing listing = put_listing(page, data, "runs", count, count);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, run_row_new(page, runs->pdata[runs->len - 1 - skip - i]));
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
    put_url(row, "url", history_job_url(page->site->history, job));
    put_count(row, "passed", job->has_tests ? (double)job->tests.passed : NAN);
    put_count(row, "failed", job->has_tests ? (double)job->tests.failed : NAN);
    put_count(row, "skipped", job->has_tests ? (double)job->tests.skipped : NAN);
    put_duration(row, "queued", job->facts.queued);
    put_duration(row, "duration", job->facts.duration);
    return row;
}
