#include "store/save_findings.h"

#include "base/dates.h"
#include "store/history.h"
#include "store/save_trends.h"
#include "store/scope_json.h"
#include "store/sql.h"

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

/* Most runs keep their outcome from one save to the next, and their rows are left alone. */
static void save_runs(Store *store, const History *history)
{
    for (guint i = 0; i < history->runs->len; i++) {
        const Run *run = history->runs->pdata[i];
        sql_run(store,
                "UPDATE run SET status = ?2, status_reason = ?3 "
                "WHERE id = ?1 AND (status IS NOT ?2 OR status_reason IS NOT ?3)",
                "ids", run->id, run->facts.status, run->status_reason);
    }
}

static void save_jobs(Store *store, const History *history, const Findings *findings)
{
    for (guint i = 0; i < history->jobs->len; i++)
        if (findings->excerpts[i])
            sql_run(store, "INSERT INTO chosen_excerpt VALUES (?,?)", "is",
                    ((const Job *)history->jobs->pdata[i])->id, findings->excerpts[i]);
    const Failure *failures = (void *)findings->failures->data;
    for (guint i = 0; i < findings->failures->len; i++) {
        const Job *job = failures[i].job;
        if (i == 0 || failures[i - 1].job != job)
            sql_run(store, "INSERT INTO failed_job VALUES (?,?,?,?)", "idsn", job->id,
                    job->run->workflow->project->index, findings->job_messages[job->index],
                    failures[i].test == NO_TEST ? failures[i].group->id : 0);
    }
}

static void save_shapes(Store *store, const History *history)
{
    const GArray *shapes = history_message_shapes(history);
    gint64 last = sql_integer(store, "SELECT max(message_id) FROM message_shape", "");
    for (gint64 id = MAX(last, 0) + 1; id < shapes->len; id++)
        if (g_array_index(shapes, guint64, id))
            sql_run(store, "INSERT INTO message_shape VALUES (?,?)", "ii", id,
                    g_array_index(shapes, gint64, id));
}

static void save_group(Store *store, const History *history, const FailureGroup *group)
{
    sql_run(store, "INSERT INTO failure_group VALUES (?,?,?,?,?,?)", "issddd", group->id,
            group->project->name, group->title, group->failures->len, group->test_count,
            group->run_count);
    for (guint i = 0; i < group->shapes->len; i++)
        sql_run(store, "INSERT INTO shape_group VALUES (?,?,?)", "idi",
                g_array_index(group->shapes, gint64, i), group->project->index, group->id);
    Test test = test_or_none(history, ((const Failure *)group->failures->pdata[0])->test);
    if (!group->has_cause && test.name)
        sql_run(store, "INSERT OR IGNORE INTO test_group VALUES (?,coalesce(?,''),?,?)", "ssdi",
                test.name, test.suite, group->project->index, group->id);
}

static void save_outage(Store *store, const Outage *outage)
{
    sql_run(store, "INSERT INTO outage VALUES (?,?,?,?,?)", "isdns", outage->job->id,
            outage->kind == OUTAGE_RUNNER_LOST ? "runner_lost" : "many_tests", outage->test_count,
            outage->group ? outage->group->id : 0, outage->job->run->workflow->project->name);
}

static void save_flake(Store *store, const History *history, const Flake *flake)
{
    Test test = test_or_none(history, flake->test);
    g_autofree char *scope = store_scope_json(&flake->scope);
    const Job *last = flake->jobs->pdata[flake->jobs->len - 1];
    DateText seen = date_format(isnan(last->run->facts.started_at) ? last->facts.started_at
                                                                   : last->run->facts.started_at);
    sql_run(store, "INSERT INTO flake VALUES (?,?,?,?,?,?,nullif(?,''),?,?,?,?,?,?,?)",
            "sssddsssddnsss", test.suite, test.name, flake->proven ? "proven" : "suspected",
            flake->failure_count, flake->executions, scope, seen.text, flake->project->name,
            flake->runs_spoiled, flake->broken_now, flake->group ? flake->group->id : 0,
            url_of(flake->issue), flake->workflow ? flake->workflow->name : NULL, flake->family);
}

static void save_breakage(Store *store, const History *history, const Breakage *breakage)
{
    Test test = test_or_none(history, breakage->test);
    const Period *span = &breakage->span;
    g_autofree char *scope = store_scope_json(&breakage->scope);
    sql_run(store, "INSERT INTO breakage VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
            "sssssssisisdnindddis", breakage->workflow->name, test.suite, test.name,
            commit_of(span->last_good), commit_of(span->first_bad), commit_of(span->fixed), scope,
            breakage->incident->id, breakage->workflow->project->name, breakage->id,
            breakage->family, span->is_open, id_of(span->last_good), span->first_bad->id,
            id_of(span->fixed), breakage->failures->len, breakage->run_count, breakage->series->len,
            breakage->group->id, url_of(breakage->issue));
}

static void save_incident(Store *store, const Incident *incident)
{
    const Period *span = &incident->span;
    g_autofree char *scope = store_scope_json(&incident->scope);
    DateText since = date_format(span->first_bad->facts.started_at);
    sql_run(store, "INSERT INTO incident VALUES (?,?,?,?,nullif(?,''),?,?,?,?,?,?,?,?,?,?)",
            "issdssssssdddis", incident->id, incident->project->name, incident->group->title,
            span->is_open, since.text, commit_of(span->last_good), commit_of(span->first_bad),
            commit_of(span->fixed), span->compare_url, scope, incident->test_count,
            incident->failure_count, incident->run_count, incident->group->id,
            url_of(incident->issue));
    for (guint i = 0; i < incident->environment->len; i++) {
        const EnvironmentChange *change =
            &g_array_index(incident->environment, EnvironmentChange, i);
        sql_run(store, "INSERT INTO incident_change VALUES (?,?,?,?,?)", "isssd", incident->id,
                change->key, change->before, change->after, change->cell_count);
    }
}

static void save_issue(Store *store, const KnownIssue *issue)
{
    sql_run(store, "INSERT INTO known_issue VALUES (?,?,?,?,?)", "sssds", issue->path, issue->title,
            issue->url, issue->failure_count, issue->problem);
}

void store_save_findings(Store *store, const History *history, const Findings *findings)
{
    sql_script(store, "DELETE FROM chosen_excerpt; DELETE FROM failed_job; DELETE FROM test_group;"
                      "DELETE FROM failure_group; DELETE FROM outage; DELETE FROM flake;"
                      "DELETE FROM breakage; DELETE FROM incident; DELETE FROM incident_change;"
                      "DELETE FROM known_issue; DELETE FROM shape_group;");
    save_runs(store, history);
    save_jobs(store, history, findings);
    save_shapes(store, history);
    for (guint i = 0; i < findings->groups->len; i++)
        save_group(store, history, findings->groups->pdata[i]);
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
}
