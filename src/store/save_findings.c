#include "store/save_findings.h"

#include "store/finding_rows.h"
#include "store/history.h"
#include "store/save_figures.h"
#include "store/save_trends.h"
#include "store/scope_json.h"

/* clang-format off */
#define chosen_excerpt_COLUMNS(X) \
    X(COUNT, job_id) X(KEYWORD, text)
FINDING_TABLE(chosen_excerpt);

#define failed_job_COLUMNS(X) \
    X(COUNT, job_id) X(COUNT, project) X(KEYWORD, message) X(INTEGER, group_id)
FINDING_TABLE(failed_job);

#define message_shape_COLUMNS(X) \
    X(COUNT, message_id) X(COUNT, shape)
FINDING_TABLE(message_shape);

#define shape_group_COLUMNS(X) \
    X(COUNT, shape) X(COUNT, project) X(COUNT, group_id)
FINDING_TABLE(shape_group);

#define test_group_COLUMNS(X) \
    X(KEYWORD, name) X(KEYWORD, suite) X(COUNT, project) X(COUNT, group_id)
FINDING_TABLE(test_group);

#define failure_group_COLUMNS(X) \
    X(COUNT, id) X(KEYWORD, project) X(KEYWORD, title) X(COUNT, failures) X(COUNT, tests) \
    X(COUNT, runs) X(COUNT, retries)
FINDING_TABLE(failure_group);

#define retried_failure_COLUMNS(X) \
    X(COUNT, job_id) X(KEYWORD, suite) X(KEYWORD, name) X(INTEGER, message_id) X(COUNT, group_id)
FINDING_TABLE(retried_failure);

#define open_failure_COLUMNS(X) \
    X(KEYWORD, workflow) X(KEYWORD, series) X(KEYWORD, suite) X(KEYWORD, name) X(KEYWORD, kind) \
    X(COUNT, streak) X(NUMBER, chance_lasting) X(KEYWORD, project) X(KEYWORD, branch) \
    X(COUNT, job_id) X(COUNT, group_id) X(INTEGER, incident_id)
FINDING_TABLE(open_failure);

#define outage_COLUMNS(X) \
    X(COUNT, job_id) X(KEYWORD, kind) X(COUNT, tests) X(INTEGER, group_id) X(KEYWORD, project) \
    X(KEYWORD, branch)
FINDING_TABLE(outage);

#define flake_COLUMNS(X) \
    X(KEYWORD, suite) X(KEYWORD, name) X(KEYWORD, evidence) X(COUNT, failures) \
    X(COUNT, executions) X(KEYWORD, confined_to) X(KEYWORD, last_seen) X(KEYWORD, project) \
    X(COUNT, runs_spoiled) X(COUNT, broken_now) X(INTEGER, group_id) X(KEYWORD, issue_url) \
    X(KEYWORD, workflow) X(KEYWORD, family) X(KEYWORD, branch) X(KEYWORD, trend) \
    X(COUNT, quiet_runs)
FINDING_TABLE(flake);

#define breakage_COLUMNS(X) \
    X(KEYWORD, workflow) X(KEYWORD, suite) X(KEYWORD, name) X(KEYWORD, last_good_commit) \
    X(KEYWORD, first_bad_commit) X(KEYWORD, fixed_commit) X(KEYWORD, confined_to) \
    X(COUNT, incident_id) X(KEYWORD, project) X(COUNT, id) X(KEYWORD, family) X(COUNT, is_open) \
    X(INTEGER, last_good_run_id) X(COUNT, first_bad_run_id) X(INTEGER, fixed_run_id) \
    X(COUNT, failures) X(COUNT, runs) X(COUNT, cells) X(COUNT, group_id) X(KEYWORD, issue_url) \
    X(KEYWORD, branch)
FINDING_TABLE(breakage);

#define incident_COLUMNS(X) \
    X(COUNT, id) X(KEYWORD, project) X(KEYWORD, title) X(COUNT, is_open) X(KEYWORD, since) \
    X(KEYWORD, last_good_commit) X(KEYWORD, first_bad_commit) X(KEYWORD, fixed_commit) \
    X(KEYWORD, compare_url) X(KEYWORD, confined_to) X(COUNT, tests) X(COUNT, failures) \
    X(COUNT, runs) X(COUNT, group_id) X(KEYWORD, issue_url) X(KEYWORD, branch) X(COUNT, cells) \
    X(COUNT, pull_requests) X(NUMBER, impact) X(NUMBER, chance_lasting)
FINDING_TABLE(incident);

#define incident_change_COLUMNS(X) \
    X(COUNT, incident_id) X(KEYWORD, key) X(KEYWORD, before) X(KEYWORD, after) X(COUNT, cells)
FINDING_TABLE(incident_change);

#define known_issue_COLUMNS(X) \
    X(KEYWORD, path) X(KEYWORD, title) X(KEYWORD, url) X(COUNT, failures) X(KEYWORD, problem) X(KEYWORD, waive_until)
FINDING_TABLE(known_issue);

#define branch_state_COLUMNS(X) \
    X(KEYWORD, project) X(KEYWORD, name) X(COUNT, is_default) X(KEYWORD, status) \
    X(KEYWORD, status_reason) X(COUNT, jobs) X(COUNT, failing_jobs)
FINDING_TABLE(branch_state);
/* clang-format on */

static const char *commit_of(const Run *run)
{
    return run ? run->facts.commit : NULL;
}

static gint64 id_of(const Run *run)
{
    return run ? run->id : 0;
}

static const char *url_of(const KnownIssue *issue)
{
    return issue ? issue->url : NULL;
}

static double in_thousandths(double number)
{
    return round(number * 1000) / 1000;
}

/* Most runs keep their outcome from one save to the next, and their rows are left alone. */
static void save_runs(Store *store, const History *history)
{
    for (guint i = 0; i < history->runs->len; i++) {
        const Run *run = history->runs->pdata[i];
        sql_run(store,
                "UPDATE run SET status = ?2, status_reason = ?3 "
                "WHERE key = ?1 AND (status IS NOT ?2 OR status_reason IS NOT ?3)",
                "ids", run->key, run->facts.status, run->status_reason);
    }
}

static void save_branch(Store *store, const Branch *branch)
{
    const Standing *standing = &branch->standing;
    FINDING_INSERT(store, branch_state, .project = branch->project->name, .name = branch->name,
                   .is_default = branch->is_default, .status = status_name(standing->status),
                   .status_reason = standing->reason, .jobs = standing->jobs,
                   .failing_jobs = standing->red_jobs);
}

static void save_jobs(Store *store, const History *history, const Findings *findings)
{
    for (guint i = 0; i < history->jobs->len; i++)
        if (findings->excerpts[i])
            FINDING_INSERT(store, chosen_excerpt,
                           .job_id = ((const Job *)history->jobs->pdata[i])->id,
                           .text = findings->excerpts[i]);
    const Failure *failures = (void *)findings->failures->data;
    for (guint i = 0; i < findings->failures->len; i++) {
        const Job *job = failures[i].job;
        if (i == 0 || failures[i - 1].job != job)
            FINDING_INSERT(store, failed_job, .job_id = job->id,
                           .project = job->run->workflow->project->index,
                           .message = findings->job_messages[job->index],
                           .group_id = failures[i].test == NO_TEST ? failures[i].group->id : 0);
    }
}

static void save_shapes(Store *store, const History *history)
{
    const GArray *shapes = history_message_shapes(history);
    gint64 last = sql_integer(store, "SELECT max(message_id) FROM message_shape", "");
    for (gint64 id = MAX(last, 0) + 1; id < shapes->len; id++)
        if (g_array_index(shapes, guint64, id))
            FINDING_INSERT(store, message_shape, .message_id = id,
                           .shape = g_array_index(shapes, gint64, id));
}

static void save_group(Store *store, const History *history, const FailureGroup *group)
{
    guint project = group->project->index;
    FINDING_INSERT(store, failure_group, .id = group->id, .project = group->project->name,
                   .title = group->title, .failures = group->failures->len - group->retry_count,
                   .tests = group->test_count, .runs = group->run_count,
                   .retries = group->retry_count);
    for (guint i = 0; i < group->shapes->len; i++)
        FINDING_INSERT(store, shape_group, .shape = g_array_index(group->shapes, gint64, i),
                       .project = project, .group_id = group->id);
    Test test = test_or_none(history, ((const Failure *)group->failures->pdata[0])->test);
    if (!group->has_cause && test.name)
        FINDING_INSERT(store, test_group, .name = test.name, .suite = test.suite ? test.suite : "",
                       .project = project, .group_id = group->id);
    for (guint i = 0; group->retry_count && i < group->failures->len; i++) {
        const Failure *failure = group->failures->pdata[i];
        test = test_or_none(history, failure->test);
        if (failure->is_retry)
            FINDING_INSERT(store, retried_failure, .job_id = failure->job->id, .suite = test.suite,
                           .name = test.name, .message_id = failure->message,
                           .group_id = group->id);
    }
}

static void save_open_failure(Store *store, const History *history, const Failure *failure)
{
    const Job *job = failure->job;
    Test test = test_or_none(history, failure->test);
    const char *kind = failure_kind(failure);
    FINDING_INSERT(store, open_failure, .workflow = job->run->workflow->name,
                   .series = job->series->key, .suite = test.suite, .name = test.name,
                   .kind = kind ? kind : "unclear", .streak = failure->streak,
                   .chance_lasting = in_thousandths(failure->chance_lasting),
                   .project = job->run->workflow->project->name, .branch = job->run->branch->name,
                   .job_id = job->id, .group_id = failure->group->id,
                   .incident_id = failure->breakage ? failure->breakage->incident->id : 0);
}

static void save_outage(Store *store, const Outage *outage)
{
    const Run *run = outage->job->run;
    FINDING_INSERT(store, outage, .job_id = outage->job->id,
                   .kind = outage->kind == OUTAGE_RUNNER_LOST ? "runner_lost" : "many_tests",
                   .tests = outage->test_count, .group_id = outage->group ? outage->group->id : 0,
                   .project = run->workflow->project->name,
                   .branch = run->branch ? run->branch->name : run->facts.branch);
}

static void save_flake(Store *store, const History *history, const Flake *flake)
{
    Test test = test_or_none(history, flake->test);
    g_autofree char *scope = store_scope_json(&flake->scope, NULL);
    const Job *last = flake_last_job(flake);
    DateText seen = date_format(isnan(last->run->facts.started_at) ? last->facts.started_at
                                                                   : last->run->facts.started_at);
    FINDING_INSERT(store, flake, .suite = test.suite, .name = test.name,
                   .evidence = flake->proven ? "proven" : "suspected",
                   .failures = flake->failure_count, .executions = flake->executions,
                   .confined_to = scope, .last_seen = finding_date(&seen),
                   .project = flake->branch->project->name, .runs_spoiled = flake->runs_spoiled,
                   .broken_now = flake->broken_now, .group_id = flake->group ? flake->group->id : 0,
                   .issue_url = url_of(flake->issue),
                   .workflow = flake->workflow ? flake->workflow->name : NULL,
                   .family = flake->family, .branch = flake->branch->name,
                   .trend = flake_trend_name(flake->trend), .quiet_runs = flake->quiet_runs);
}

static void save_breakage(Store *store, const History *history, const Breakage *breakage)
{
    Test test = test_or_none(history, breakage->test);
    const Period *span = &breakage->span;
    g_autofree char *scope = store_scope_json(&breakage->scope, breakage->series);
    FINDING_INSERT(store, breakage, .workflow = breakage->workflow->name, .suite = test.suite,
                   .name = test.name, .last_good_commit = commit_of(span->last_good),
                   .first_bad_commit = commit_of(span->first_bad),
                   .fixed_commit = commit_of(span->fixed), .confined_to = scope,
                   .incident_id = breakage->incident->id,
                   .project = breakage->workflow->project->name, .id = breakage->id,
                   .family = breakage->family, .is_open = span->is_open,
                   .last_good_run_id = id_of(span->last_good),
                   .first_bad_run_id = span->first_bad->id, .fixed_run_id = id_of(span->fixed),
                   .failures = breakage->failures->len, .runs = breakage->run_count,
                   .cells = breakage->series->len, .group_id = breakage->group->id,
                   .issue_url = url_of(breakage->issue), .branch = breakage->branch->name);
}

static void save_incident(Store *store, const Incident *incident)
{
    const Period *span = &incident->span;
    g_autofree char *scope = store_scope_json(&incident->scope, incident->series);
    DateText since = date_format(span->first_bad->facts.started_at);
    FINDING_INSERT(
        store, incident, .id = incident->id, .project = incident->branch->project->name,
        .title = incident->group->title, .is_open = span->is_open, .since = finding_date(&since),
        .last_good_commit = commit_of(span->last_good),
        .first_bad_commit = commit_of(span->first_bad), .fixed_commit = commit_of(span->fixed),
        .compare_url = span->compare_url, .confined_to = scope, .tests = incident->test_count,
        .failures = incident->failure_count, .runs = incident->run_count,
        .group_id = incident->group->id, .issue_url = url_of(incident->issue),
        .branch = incident->branch->name, .cells = incident->series->len,
        .pull_requests = incident->pull_count, .impact = in_thousandths(incident->impact),
        .chance_lasting = in_thousandths(incident->chance_lasting));
    for (guint i = 0; i < incident->environment->len; i++) {
        const EnvironmentChange *change =
            &g_array_index(incident->environment, EnvironmentChange, i);
        FINDING_INSERT(store, incident_change, .incident_id = incident->id, .key = change->key,
                       .before = change->before, .after = change->after,
                       .cells = change->cell_count);
    }
}

static void save_issue(Store *store, const KnownIssue *issue)
{
    FINDING_INSERT(store, known_issue, .path = issue->path, .title = issue->title,
                   .url = issue->url, .failures = issue->failure_count,
                   .problem = issue->problem ? issue->problem : issue->oddity,
                   .waive_until = issue->waive_until);
}

void store_save_findings(Store *store, const History *history, const Findings *findings)
{
    sql_script(store, "DELETE FROM chosen_excerpt; DELETE FROM failed_job; DELETE FROM test_group;"
                      "DELETE FROM failure_group; DELETE FROM outage; DELETE FROM flake;"
                      "DELETE FROM breakage; DELETE FROM incident; DELETE FROM incident_change;"
                      "DELETE FROM known_issue; DELETE FROM shape_group; DELETE FROM branch_state;"
                      "DELETE FROM open_failure; DELETE FROM retried_failure;");
    save_runs(store, history);
    save_jobs(store, history, findings);
    save_shapes(store, history);
    for (guint i = 0; i < findings->groups->len; i++)
        save_group(store, history, findings->groups->pdata[i]);
    for (guint i = 0; i < findings->branches->all->len; i++)
        save_branch(store, findings->branches->all->pdata[i]);
    for (guint i = 0; i < findings->open_failures->len; i++)
        save_open_failure(store, history, findings->open_failures->pdata[i]);
    for (guint i = 0; i < findings->outages->len; i++)
        save_outage(store, findings->outages->pdata[i]);
    for (guint i = 0; i < findings->flakes->len; i++)
        save_flake(store, history, findings->flakes->pdata[i]);
    for (guint i = 0; i < findings->breakages->len; i++)
        save_breakage(store, history, findings->breakages->pdata[i]);
    for (guint i = 0; i < findings->incidents->len; i++)
        save_incident(store, findings->incidents->pdata[i]);
    for (guint i = 0; i < findings->issues->len; i++)
        save_issue(store, findings->issues->pdata[i]);
    store_save_trends(store, history, findings->trends);
    store_save_figures(store, findings->figures);
}
