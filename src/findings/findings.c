#include "findings/findings.h"

#include "findings/excerpts.h"
#include "findings/failures/index.h"
#include "findings/failures/messages.h"
#include "findings/failures/timeline.h"
#include "findings/trends.h"
#include "outcomes/branch.h"
#include "outcomes/run.h"
#include "store/history.h"

/* Keeps the first text that names a cause; until there is one, the first of all. */
static gboolean offer_message(char **message, const char *text)
{
    char *cause = message_cause(text, NULL);
    if (cause || !*message) {
        g_free(*message);
        *message = cause ? cause : message_headline(text, NULL);
    }
    return cause != NULL;
}

/* A compiler's first error is surest; an excerpt is a guess, but it always says something. */
static char *find_job_message(const Findings *findings, const Job *job)
{
    char *message = NULL;
    g_autoptr(GArray) errors = history_read_diagnostics(findings->history, job);
    g_autoptr(GArray) annotations = history_read_annotations(findings->history, job);
    g_array_append_vals(errors, annotations->data, annotations->len);
    for (guint i = 0; i < errors->len; i++) {
        const Annotation *error = &g_array_index(errors, Annotation, i);
        if (error->level == LEVEL_ERROR && offer_message(&message, error->message))
            return message;
    }
    g_autoptr(GArray) excerpts = history_read_excerpts(findings->history, job);
    const char *chosen = findings->excerpts[job->index];
    if (excerpts->len)
        offer_message(&message, chosen ? chosen : g_array_index(excerpts, Excerpt, 0).text);
    return message;
}

static void collect_job(Findings *findings, const Job *job)
{
    guint start = findings->failures->len;
    const JobResults *results =
        job->tests.failed ? history_results(findings->history, job) : &(JobResults){0};
    for (guint i = 0; i < results->outcome_count; i++) {
        const Outcome *outcome = &results->outcomes[i];
        if (result_verdict(outcome->status) == VERDICT_FAIL) {
            Failure failure = {.job = job, .test = outcome->test, .message = outcome->message};
            g_array_append_val(findings->failures, failure);
        }
    }
    if (findings->failures->len == start && job_verdict(job) == VERDICT_FAIL) {
        Failure failure = {.job = job, .test = NO_TEST};
        g_array_append_val(findings->failures, failure);
        g_autofree char *message = find_job_message(findings, job);
        if (message)
            findings->job_messages[job->index] =
                g_string_chunk_insert(findings->index->text, message);
    }
    findings->index->job_starts[job->index + 1] = findings->failures->len;
}

/* A counting sort. Each start is counted one place late, and moves into place as it is filled. */
static void index_by_test(Findings *findings)
{
    const Failure *failures = (void *)findings->failures->data;
    guint test_count = findings->history->tests->len;
    guint *starts = findings->index->test_starts = g_new0(guint, test_count + 2);
    findings->index->by_test = g_new(const Failure *, findings->failures->len + 1);
    for (guint i = 0; i < findings->failures->len; i++)
        if (failures[i].test != NO_TEST)
            starts[failures[i].test + 2]++;
    for (guint i = 2; i < test_count + 2; i++)
        starts[i] += starts[i - 1];
    for (guint i = 0; i < findings->failures->len; i++)
        if (failures[i].test != NO_TEST)
            findings->index->by_test[starts[failures[i].test + 1]++] = &failures[i];
}

static void group_free(gpointer data)
{
    FailureGroup *group = data;
    g_ptr_array_unref(group->failures);
    g_array_unref(group->shapes);
    g_free(group);
}

static void breakage_free(gpointer data)
{
    Breakage *breakage = data;
    g_ptr_array_unref(breakage->series);
    g_ptr_array_unref(breakage->failures);
    g_free(breakage);
}

static void incident_free(gpointer data)
{
    Incident *incident = data;
    g_ptr_array_unref(incident->breakages);
    g_ptr_array_unref(incident->series);
    g_array_unref(incident->environment);
    g_free(incident);
}

static void flake_free(gpointer data)
{
    Flake *flake = data;
    g_ptr_array_unref(flake->jobs);
    g_free(flake);
}

static guint flake_hash(gconstpointer data)
{
    const Flake *flake = data;
    return flake->test * 31 + flake->project->index;
}

static gboolean flake_equal(gconstpointer a, gconstpointer b)
{
    const Flake *left = a, *right = b;
    return left->test == right->test && left->project == right->project;
}

static Findings *findings_new(const History *history)
{
    struct FindingsIndex *index = g_new(struct FindingsIndex, 1);
    *index = (struct FindingsIndex){
        .job_starts = g_new0(guint, history->jobs->len + 1),
        .outages = g_new0(const Outage *, history->jobs->len),
        .flaky_tests = g_hash_table_new(flake_hash, flake_equal),
        .flaky_jobs = g_new0(const Flake *, history->series->len),
        .timeline = timeline_new(history),
        .text = g_string_chunk_new(4096),
    };
    Findings *findings = g_new(Findings, 1);
    *findings = (Findings){
        .history = history,
        .failures = g_array_new(FALSE, FALSE, sizeof(Failure)),
        .groups = g_ptr_array_new_with_free_func(group_free),
        .outages = g_ptr_array_new_with_free_func(g_free),
        .breakages = g_ptr_array_new_with_free_func(breakage_free),
        .incidents = g_ptr_array_new_with_free_func(incident_free),
        .flakes = g_ptr_array_new_with_free_func(flake_free),
        .issues = g_ptr_array_new_with_free_func(issue_free),
        .excerpts = excerpts_choose(history),
        .job_messages = g_new0(const char *, history->jobs->len),
        .index = index,
    };
    return findings;
}

static int compare_flakes(gconstpointer a, gconstpointer b)
{
    const Flake *left = *(Flake *const *)a, *right = *(Flake *const *)b;
    if (left->runs_spoiled != right->runs_spoiled)
        return ORDER(right->runs_spoiled, left->runs_spoiled);
    if (left->failure_count != right->failure_count)
        return ORDER(right->failure_count, left->failure_count);
    return ORDER(left->test, right->test);
}

Findings *findings_compute(History *history, const Settings *settings, FindingsScope scope)
{
    Findings *findings = findings_new(history);
    findings->branches = branches_decide(history, settings);
    for (guint i = 0; i < history->jobs->len; i++)
        collect_job(findings, history->jobs->pdata[i]);
    index_by_test(findings);
    groups_find(findings);
    issues_match(findings);
    outages_find(findings);
    mirrors_find(findings);
    subjects_judge(findings);
    g_ptr_array_sort(findings->flakes, compare_flakes);
    incidents_find(findings);
    if (scope == FINDINGS_ALL)
        findings->trends = trends_compute(history, findings, settings);
    return findings;
}

void findings_free(Findings *findings)
{
    struct FindingsIndex *index = findings->index;
    g_free(index->job_starts);
    g_free(index->test_starts);
    g_free(index->by_test);
    g_free(index->outages);
    g_hash_table_unref(index->flaky_tests);
    g_free(index->flaky_jobs);
    timeline_free(index->timeline);
    g_string_chunk_free(index->text);
    g_free(index);

    g_clear_pointer(&findings->trends, trends_free);
    g_array_unref(findings->failures);
    g_ptr_array_unref(findings->groups);
    g_ptr_array_unref(findings->outages);
    g_ptr_array_unref(findings->breakages);
    g_ptr_array_unref(findings->incidents);
    g_ptr_array_unref(findings->flakes);
    g_ptr_array_unref(findings->issues);
    branches_free(findings->branches);
    g_free(findings->excerpts);
    g_free(findings->job_messages);
    g_free(findings);
}

const Failure *findings_of_job(const Findings *findings, const Job *job, guint *count)
{
    return index_failures(findings, job, count);
}

const Failure *findings_failure(const Findings *findings, const Job *job, guint32 test)
{
    guint count, low = 0;
    const Failure *failures = index_failures(findings, job, &count);
    for (guint high = count; low < high;) {
        guint middle = low + (high - low) / 2;
        if (failures[middle].test < test)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && failures[low].test == test ? &failures[low] : NULL;
}

const Failure *const *findings_of_test(const Findings *findings, guint32 test, guint *count)
{
    const guint *start = &findings->index->test_starts[test];
    *count = start[1] - start[0];
    return findings->index->by_test + start[0];
}

const Flake *findings_flaky_test(const Findings *findings, const Project *project, guint32 test)
{
    return g_hash_table_lookup(findings->index->flaky_tests,
                               &(Flake){.project = project, .test = test});
}

const Flake *findings_flaky_job(const Findings *findings, const Series *series)
{
    return findings->index->flaky_jobs[series->index];
}

const Outage *findings_outage(const Findings *findings, const Job *job)
{
    return findings->index->outages[job->index];
}

const WorkflowState *findings_state(const Findings *findings, const Workflow *workflow)
{
    return branch_workflow(branches_default(findings->branches, workflow->project), workflow);
}

const CellState *findings_cell(const Findings *findings, const Series *series)
{
    return branch_cell(branches_default(findings->branches, series->workflow->project), series);
}

const char *failure_message(const Findings *findings, const Failure *failure)
{
    return failure->test == NO_TEST ? findings->job_messages[failure->job->index]
                                    : history_message(findings->history, failure->message);
}

char *failure_headline(const Findings *findings, const Failure *failure)
{
    return message_headline(failure_message(findings, failure),
                            test_or_none(findings->history, failure->test).name);
}
