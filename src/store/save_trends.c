#include "store/save_trends.h"

#include "base/dates.h"
#include "store/scope_json.h"
#include "store/sql.h"

static const Test *test_at(const History *history, guint32 index)
{
    return &g_array_index(history->tests, Test, index);
}

static void save_change(Store *store, const Trends *trends, const TimingChange *change)
{
    const Run *run = change->first_after->run;
    DateText since = date_format(run->facts.started_at);
    g_autofree char *scope = store_scope_json(&change->reach.scope);
    const char *step = change->step_change < 0
                           ? NULL
                           : g_array_index(trends->changes, TimingChange, change->step_change).name;
    sql_run(store,
            "INSERT INTO trend_change VALUES (?,?,?,?,?,?,?,?,?,?,?,nullif(?,''),?,?,?,?,?,?)",
            "isssssffssssidddds", change->id, change->project->name, timing_kind_name(change->kind),
            change->suite, change->name, run->facts.commit, change->before, change->after, scope,
            run->workflow->name, change->last_before->run->facts.commit, since.text,
            change->first_after->id, change->reach.series->len, change->count_before,
            change->count_after, change->is_current, step);
}

static void save_limit_warning(Store *store, const LimitWarning *warning)
{
    const Workflow *workflow = warning->series->workflow;
    sql_run(store, "INSERT INTO trend_limit VALUES (?,?,?,?,?,?,?,?,?)", "sssfdfffd",
            workflow->project->name, workflow->name, warning->series->name, warning->limit,
            warning->limit_assumed, warning->recent, warning->growth, warning->runs_left,
            warning->timeouts);
}

static void save_disabled(Store *store, const History *history, const DisabledTest *entry)
{
    const Test *test = test_at(history, entry->test);
    const RunFacts *run = &entry->first_skipped->run->facts;
    DateText since = date_format(run->started_at);
    g_autofree char *scope = store_scope_json(&entry->reach.scope);
    sql_run(store, "INSERT INTO trend_disabled VALUES (?,?,nullif(?,''),?,?,?,?,?,?,?,?,?,?,?,?,?)",
            "sssssnsifdddsddn", test->suite, test->name, since.text, run->commit, scope,
            entry->pull_request ? entry->pull_request->number : 0, entry->project->name,
            entry->first_skipped->id, entry->age_days, entry->runs_skipped,
            entry->reach.series->len, entry->expected_failure, entry->reason,
            entry->failures_before, entry->executions_before, (gint64)entry->clean_runs_needed);
}

static void save_unexpected_pass(Store *store, const History *history, const UnexpectedPass *pass)
{
    const Test *test = test_at(history, pass->test);
    const RunFacts *run = &pass->since->run->facts;
    DateText since = date_format(run->started_at);
    g_autofree char *scope = store_scope_json(&pass->reach.scope);
    sql_run(store, "INSERT INTO trend_unexpected_pass VALUES (?,?,nullif(?,''),?,?,?,?)", "ssssssd",
            test->suite, test->name, since.text, run->commit, scope, pass->project->name,
            pass->passes);
}

static void save_vanished(Store *store, const History *history, const VanishedTest *vanished)
{
    const Test *test = test_at(history, vanished->test);
    const RunFacts *run = &vanished->first_missing->run->facts;
    DateText since = date_format(run->started_at);
    sql_run(store, "INSERT INTO trend_vanished VALUES (?,?,nullif(?,''),?,?,?,?)", "sssssid",
            test->suite, test->name, since.text, run->commit, vanished->project->name,
            vanished->last_seen->id, vanished->was_failing);
}

static void save_slow_test(Store *store, const History *history, const SlowTest *slow)
{
    const Test *test = test_at(history, slow->test);
    sql_run(store, "INSERT INTO trend_slow_test VALUES (?,?,?,?,?,?,?,?)", "sssffdsf", test->suite,
            test->name, slow->project->name, slow->typical, slow->per_run, slow->cells,
            slow->slowest_series->name, slow->slowest);
}

static void save_job_durations(Store *store, const SeriesFigures *figures)
{
    const Workflow *workflow = figures->series->workflow;
    const Durations *durations = &figures->durations;
    sql_run(store, "INSERT INTO trend_duration VALUES (?,?,?,NULL,?,?,?,?,?,?,?)", "sssdfffddf",
            workflow->project->name, workflow->name, figures->series->name, durations->count,
            durations->median, durations->p90, durations->latest, figures->runs_shared,
            figures->runs_last, figures->wait_median);
}

static void save_step_durations(Store *store, const StepFigures *step)
{
    const Workflow *workflow = step->series->workflow;
    const Durations *durations = &step->durations;
    sql_run(store, "INSERT INTO trend_duration VALUES (?,?,?,?,?,?,?,?,NULL,NULL,NULL)", "ssssdfff",
            workflow->project->name, workflow->name, step->series->name, step->name,
            durations->count, durations->median, durations->p90, durations->latest);
}

static void save_cost(Store *store, const char *kind, const Project *project, const char *workflow,
                      const char *name, const Cost *cost)
{
    if (!cost->total.jobs)
        return;
    sql_run(store,
            "INSERT INTO trend_cost VALUES (?,?,?,?,?,?,round(?,4),?,?,round(?,4),?,?,?,?,?,?)",
            "ssssdfffffffffff", kind, project->name, workflow, name, cost->total.jobs,
            cost->total.minutes, cost->total.price, cost->total.unpriced_minutes,
            cost->wasted.minutes, cost->wasted.price, cost->waste[WASTE_SUPERSEDED].minutes,
            cost->waste[WASTE_FLAKE].minutes, cost->waste[WASTE_RERUN].minutes,
            cost->waste[WASTE_CANCELLED].minutes, cost->queue_median, cost->queue_p90);
}

static void save_project_cost(Store *store, const ProjectCost *cost)
{
    const Project *project = cost->project;
    save_cost(store, "project", project, NULL, project->name, &cost->cost);
    for (guint i = 0; i < cost->workflows->len; i++) {
        const WorkflowCost *own = &g_array_index(cost->workflows, WorkflowCost, i);
        save_cost(store, "workflow", project, own->workflow->name, own->workflow->name, &own->cost);
    }
    for (guint i = 0; i < cost->systems->len; i++) {
        const SystemCost *own = &g_array_index(cost->systems, SystemCost, i);
        save_cost(store, "os", project, NULL, own->name, &own->cost);
    }
}

void store_save_trends(Store *store, const History *history, const Trends *trends)
{
    sql_script(store, "DELETE FROM trend_change; DELETE FROM trend_limit;"
                      "DELETE FROM trend_disabled; DELETE FROM trend_unexpected_pass;"
                      "DELETE FROM trend_vanished; DELETE FROM trend_slow_test;"
                      "DELETE FROM trend_duration; DELETE FROM trend_cost;");
    for (guint i = 0; i < trends->changes->len; i++)
        save_change(store, trends, &g_array_index(trends->changes, TimingChange, i));
    for (guint i = 0; i < trends->limit_warnings->len; i++)
        save_limit_warning(store, &g_array_index(trends->limit_warnings, LimitWarning, i));
    for (guint i = 0; i < trends->disabled->len; i++)
        save_disabled(store, history, &g_array_index(trends->disabled, DisabledTest, i));
    for (guint i = 0; i < trends->unexpected_passes->len; i++)
        save_unexpected_pass(store, history,
                             &g_array_index(trends->unexpected_passes, UnexpectedPass, i));
    for (guint i = 0; i < trends->vanished->len; i++)
        save_vanished(store, history, &g_array_index(trends->vanished, VanishedTest, i));
    for (guint i = 0; i < trends->slowest_tests->len; i++)
        save_slow_test(store, history, &g_array_index(trends->slowest_tests, SlowTest, i));
    for (guint i = 0; i < trends->slowest_series->len; i++)
        save_job_durations(store, trends->slowest_series->pdata[i]);
    for (guint i = 0; i < trends->steps->len; i++)
        save_step_durations(store, &g_array_index(trends->steps, StepFigures, i));
    for (guint i = 0; i < trends->costs->len; i++)
        save_project_cost(store, &g_array_index(trends->costs, ProjectCost, i));
    for (guint i = 0; i < trends->dearest_series->len; i++) {
        const SeriesFigures *figures = trends->dearest_series->pdata[i];
        const Workflow *workflow = figures->series->workflow;
        save_cost(store, "job", workflow->project, workflow->name, figures->series->name,
                  &figures->cost);
    }
}
